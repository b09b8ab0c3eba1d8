"""The proxy that the environment names for a relay.

aiohttp's `trust_env` would also send the passwords of `~/.netrc`, in place of our signature.
"""

from urllib.request import getproxies, proxy_bypass

from yarl import URL

from interlock.errors import Invalid


def proxy_for(web_url: str) -> URL | None:
    """By `HTTPS_PROXY` or `HTTP_PROXY`, and `NO_PROXY`, in either letter case."""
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
