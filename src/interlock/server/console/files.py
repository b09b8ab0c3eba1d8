"""Serves the console's files. They hold no data, so they ask for no identity."""

import hashlib
from functools import cache
from pathlib import Path

from aiohttp import web

_FOLDER = Path(__file__).parent / "static"
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def add_routes(router: web.UrlDispatcher, prefix: str) -> None:
    router.add_get(prefix + "/console", _add_slash)
    router.add_get(prefix + "/console/{file:.*}", _serve)


async def _add_slash(request: web.Request) -> web.Response:
    # Relative, so that it holds behind a proxy's prefix too.
    return web.Response(status=302, headers={"Location": "console/"})


async def _serve(request: web.Request) -> web.Response:
    found = _files().get(request.match_info["file"] or "index.html")
    if found is None:
        raise web.HTTPNotFound
    content_type, content, tag = found
    headers = _HEADERS | {"ETag": tag}
    if request.headers.get("If-None-Match") == tag:
        return web.Response(status=304, headers=headers)
    return web.Response(body=content, content_type=content_type, charset="utf-8", headers=headers)


@cache
def _files() -> dict[str, tuple[str, bytes, str]]:
    """The files by name, read in advance so that no request ever chooses a path on disk."""
    files = {}
    for path in _FOLDER.rglob("*"):
        if path.suffix in _TYPES:
            content = path.read_bytes()
            tag = f'"{hashlib.sha256(content).hexdigest()[:20]}"'
            files[path.relative_to(_FOLDER).as_posix()] = (_TYPES[path.suffix], content, tag)
    return files
