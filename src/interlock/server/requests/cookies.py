"""The session cookie, and the checks that keep other sites from using it."""

from urllib.parse import urlsplit

from aiohttp import web

from interlock.engine.commands.sessions import SESSION_SECONDS
from interlock.errors import Forbidden
from interlock.server.service import Service

# No form can send this header, and another origin's script would need a preflight, which fails.
HEADER = "X-Interlock-Console"
_PREFIX = "interlock_"


def has_any(request: web.Request) -> bool:
    return any(name.startswith(_PREFIX) for name in request.cookies)


def session_secret(request: web.Request, community: str) -> str:
    return request.cookies.get(_name(community), "")


def keep(
    service: Service, request: web.Request, response: web.Response, community: str, secret: str
) -> None:
    """An empty secret removes the cookie."""
    urls = (service.engine.node.public_url, request.headers.get("Origin", ""), request.scheme)
    response.set_cookie(
        _name(community),
        secret,
        max_age=SESSION_SECONDS if secret else 0,
        httponly=True,
        samesite="Strict",
        secure=any(url.startswith("https") for url in urls),
    )


def require_same_origin(service: Service, request: web.Request) -> None:
    """SameSite is not enough: another port or subdomain is the same site."""
    site = request.headers.get("Sec-Fetch-Site")
    if request.method in ("GET", "HEAD"):
        is_ours = site in (None, "same-origin", "none")
    elif HEADER not in request.headers:
        is_ours = False
    else:
        # Browsers send Sec-Fetch-Site only to https and loopback.
        is_ours = site == "same-origin" if site else _origin_is_ours(service, request)
    if not is_ours:
        raise Forbidden(
            "the console's cookie works only from the console; programs send a token",
            code="cross_origin",
        )


def _origin_is_ours(service: Service, request: web.Request) -> bool:
    public, host = urlsplit(service.engine.node.public_url), request.headers.get("Host", "")
    ours = (f"{public.scheme}://{public.netloc}", f"http://{host}", f"https://{host}")
    return request.headers.get("Origin") in ours


def _name(community: str) -> str:
    """Cookies ignore ports, so servers on one host must not share a name."""
    return _PREFIX + community
