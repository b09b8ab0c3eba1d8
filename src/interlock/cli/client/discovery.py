"""Finds the server that a client command talks to, and the token to send it."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from interlock.cli.options import DEFAULT_DATA
from interlock.errors import Invalid, Unauthenticated, Unavailable

NO_SERVER = "no_server"


@dataclass(frozen=True)
class Server:
    url: str
    token: str = field(repr=False)
    # Whether the token came from the environment although the data folder has one too.
    has_own_token_too: bool = field(default=False, compare=False)


def find_server(data: Path | None = None) -> Server:
    """`data` wins over INTERLOCK_URL. A token goes only to the server that it was meant for."""
    url, token = (os.environ.get(f"INTERLOCK_{name}", "").strip() for name in ("URL", "TOKEN"))
    if not (token.isascii() and token.isprintable()):
        raise Invalid("INTERLOCK_TOKEN holds characters that no token has", code="invalid_token")
    if url and not data:
        return _named_server(url.rstrip("/").removesuffix("/api/v1"), token)
    local = _local_server(data)
    if local is None:
        place = data or os.environ.get("INTERLOCK_DATA") or f"{DEFAULT_DATA} here or above"
        raise Unavailable(
            f"found no running server (looked in {place}). Start one with `interlock serve`,"
            " name its data folder with --data, or set INTERLOCK_URL and INTERLOCK_TOKEN",
            code=NO_SERVER,
        )
    is_for_local = token and (not url or _origin(url) == _origin(local.url))
    return Server(local.url, token, has_own_token_too=True) if is_for_local else local


def _named_server(url: str, token: str) -> Server:
    origin = _origin(url)
    if token:
        return Server(url, token)
    local = _local_server(None)
    if local is None or _origin(local.url) != origin:
        raise Unauthenticated(f"set INTERLOCK_TOKEN to your token for {url}", code="no_token")
    # Use the address in server.json, because `localhost` may lead to another listener.
    return Server(local.url + urlsplit(url).path, local.token)


def find_data_folder(data: Path | None) -> Path | None:
    if named := data or os.environ.get("INTERLOCK_DATA"):
        # As the server does. Path.expanduser would raise for an unknown user.
        return Path(os.path.expanduser(named))  # noqa: PTH111
    try:
        here = Path.cwd()
    except FileNotFoundError:
        return None
    folders = (place / DEFAULT_DATA for place in (here, *here.parents))
    # The nearest folder decides, even if its server is down and an outer folder's is running.
    return next(filter(_is_own_folder, folders), None)


def _local_server(data: Path | None) -> Server | None:
    folder = find_data_folder(data)
    return announced_in(folder) if folder else None


def _is_own_folder(folder: Path) -> bool:
    """Another user's folder, in a shared parent such as /tmp, could name any server."""
    try:
        return folder.is_dir() and (os.name == "nt" or folder.stat().st_uid == os.getuid())
    except OSError:
        return False


def announced_in(folder: Path) -> Server | None:
    file = folder / "server.json"
    try:
        written = json.loads(file.read_bytes())
        return Server(written["url"].rstrip("/"), written["token"])
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Invalid(f"cannot read {file}: {error.strerror}", code="unreadable_file") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Invalid(f"{file} is damaged; restart the server", code="unreadable_file") from None


def _origin(url: str) -> tuple[str, str, int | None]:
    try:
        parts = urlsplit(url)
        is_plain = not (parts.username or parts.query or parts.fragment or " " in url)
        if parts.scheme in ("http", "https") and parts.hostname and is_plain:
            host = "127.0.0.1" if parts.hostname == "localhost" else parts.hostname
            return parts.scheme, host, parts.port
    except ValueError:
        pass  # reported below, like any other invalid URL
    raise Invalid("INTERLOCK_URL must look like http://127.0.0.1:8420", code="invalid_url")
