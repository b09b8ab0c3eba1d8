"""Parses database URLs."""

import os
import re
from pathlib import Path

from interlock.store.driver import BadDatabase

# SQLAlchemy's URLs may name a driver, which says nothing about the database.
_URL = re.compile(r"(sqlite|postgres(?:ql)?)(?:\+\w+)?://(.*)", re.IGNORECASE | re.DOTALL)
_OPTIONS = re.compile(r"\?\w+=[^/]*$")


def postgres_url(url: str | None) -> str | None:
    """The URL as libpq knows it, or None if it is SQLite's."""
    scheme, rest = _split(url)
    return None if scheme == "sqlite" else f"postgresql://{rest.rstrip()}"


def sqlite_path(url: str | None) -> Path | None:
    """The file that a `sqlite:///relative` or `sqlite:////absolute` URL names, if any.

    The path is taken as written, with no percent-decoding.
    """
    scheme, rest = _split(url)
    written = rest.removeprefix("/")
    if scheme != "sqlite" or written in ("", ":memory:"):
        return None
    try:
        path = Path(written).expanduser()
        if b"\0" in os.fsencode(path):
            raise ValueError
    except (RuntimeError, ValueError):
        raise BadDatabase(f"{written!r} cannot be the path of a database") from None
    # Either would quietly make a new, empty database under a name that nobody meant.
    if (_OPTIONS.search(written) or written != written.rstrip()) and not os.access(path, os.F_OK):
        raise BadDatabase(
            f"a SQLite URL ends with its file, and takes no ?options or space: {written!r}"
        )
    return path


def _split(url: str | None) -> tuple[str, str]:
    if url is None:
        return "sqlite", ""
    if parts := _URL.fullmatch(url):
        scheme, rest = parts[1].lower(), parts[2]
        if scheme != "sqlite" or rest[:1] in ("", "/"):
            return scheme, rest
    raise BadDatabase("a database URL starts with sqlite:/// (then a file) or postgresql://")
