"""Tells a folder from another of the same name, even after it has been moved or cloned."""

import hashlib
import os
import platform
import re
import subprocess
from pathlib import Path

# What differs between the URLs of one repository: the scheme, the user and the ending.
_URL_TRIMMINGS = re.compile(r"^\w+://|[^/@]*@|(\.git)?/*$")


def folder_marks(folder: Path) -> list[str]:
    """Digests, so that the server learns no path or URL."""
    marks = _in_repository(folder) or _on_disk(folder)
    return [hashlib.sha256(os.fsencode(mark)).hexdigest() for mark in marks]


def _in_repository(folder: Path) -> list[str]:
    if (place := _git(folder, "rev-parse", "--show-prefix")) is None:
        return []
    # A shallow clone lacks the first commit, and the original may have no remote.
    first_commits = (_git(folder, "rev-list", "--max-parents=0", "HEAD") or "").split()[-1:]
    url = _URL_TRIMMINGS.sub("", _git(folder, "config", "remote.origin.url") or "")
    names = [*first_commits, url.replace(":", "/").lower()]
    return [f"git {name} {place}" for name in names if name]


def _on_disk(folder: Path) -> list[str]:
    # The path survives a new release behind a link, and the inode survives a move.
    found, path = folder.stat(), os.path.normpath(folder.absolute())
    return [f"path {path}", f"inode {platform.node()} {found.st_dev} {found.st_ino}"]


def _git(folder: Path, *arguments: str) -> str | None:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, check=True, timeout=10
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(done.stdout).strip()
