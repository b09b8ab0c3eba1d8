"""The address that a server listens on, and the URL that others reach it by."""

import errno
import re
import socket
import sys
from contextlib import suppress
from urllib.parse import urlsplit

from interlock.errors import Conflict, Invalid

_ADDRESS = re.compile(r"(?:\[(?P<v6>[0-9A-Za-z:.%]+)\]:|(?P<host>[\w.-]*):)?(?P<port>[0-9]{1,5})")
_LOOPBACK = "127.0.0.1"
# The second number is the most that macOS allows.
_OPEN_FILES_WANTED = (65536, 10240)
_LOCAL_FORM = {"0.0.0.0": _LOOPBACK, "::": "::1"}


def parse_address(text: str) -> tuple[str, int]:
    """A port by itself is on loopback."""
    found = _ADDRESS.fullmatch(text.strip())
    if found is None or int(found["port"]) > 65535:
        raise Invalid(
            f'--listen "{text}" is not HOST:PORT; write 127.0.0.1:8420 or [::1]:8420',
            code="invalid_listen",
        )
    return found["v6"] or found["host"] or _LOOPBACK, int(found["port"])


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise Conflict(
                f"port {port} on {host} is in use; stop what holds it, or choose another with"
                " --listen",
                code="port_in_use",
            ) from None
        raise Invalid(f"cannot listen on {host}:{port}: {error}", code="invalid_listen") from None


def allow_many_connections() -> None:
    """A shell allows 1,024 open files, or 256, and idle sockets would leave the database none."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _OPEN_FILES_WANTED:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(OSError, ValueError):
            if 0 <= soft < allowed:
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return


def open_files_allowed() -> int:
    if sys.platform == "win32":
        return _OPEN_FILES_WANTED[0]
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return soft if soft >= 0 else _OPEN_FILES_WANTED[0]


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = _LOCAL_FORM.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def checked_public_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not url.isprintable() or re.search(r"[\s?#@]", url):
        raise Invalid(
            f'--public-url "{url}" is not a base URL, such as https://interlock.example.com',
            code="invalid_public_url",
        )
    return url.rstrip("/")
