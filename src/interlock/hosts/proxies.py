"""Finds the HTTP proxy that the environment names for a host.

aiohttp's `trust_env` is not used, because it would replace our `Authorization` header with a
password from `~/.netrc`.
"""

from urllib.request import getproxies, proxy_bypass

from yarl import URL

from interlock.errors import Invalid


def proxy_for(web_url: str) -> URL | None:
    """It reads `HTTPS_PROXY` or `HTTP_PROXY`, and `NO_PROXY`, in upper or lower case."""
    target = URL(web_url)
    named = getproxies().get(target.scheme, "").strip()
    spellings = (f"{target.host_subcomponent}:{target.port}", target.raw_host or "")
    if not named or any(map(proxy_bypass, spellings)):
        return None
    try:
        proxy = URL(named if "://" in named else f"http://{named}")
    except ValueError:
        proxy = URL()
    if proxy.scheme not in ("http", "https") or not proxy.host:
        raise Invalid(
            f"{target.scheme.upper()}_PROXY must look like http://proxy.example.com:3128; to do"
            f" without it, add {target.host} to NO_PROXY",
            code="invalid_proxy",
        )
    return proxy
