"""Computes the marks that identify a project's folder, even after it is moved or cloned."""

import hashlib
import os
import platform
import re
import subprocess
from pathlib import Path

from interlock.core.marks import WEAK_MARK

# What differs between the URLs of one repository: the scheme, the user and the ending.
_URL_TRIMMINGS = re.compile(r"^\w+://|[^/@]*@|(\.git)?/*$")


def folder_marks(folder: Path) -> list[str]:
    """The mark of this copy alone, followed by the marks that survive a clone or a move.

    They are digests, so that the server learns no path or URL.
    """
    path, found = Path(os.path.normpath(folder.absolute())), folder.stat()
    inode = f"inode {platform.node()} {found.st_dev} {found.st_ino}"
    if origin := _origin(folder):
        # A build machine checks many repositories out at one path.
        marks = [f"{path} from {origin}", origin]
    else:
        marks = [str(path), f"{inode} {path.name}"]
    return [*map(_digest, marks), WEAK_MARK + _digest(inode)]


def _digest(mark: str) -> str:
    return hashlib.sha256(os.fsencode(mark)).hexdigest()


def _origin(folder: Path) -> str | None:
    """Where the folder is in the repository that it was cloned from."""
    url = _git(folder, "config", "remote.origin.url")
    if not url or (place := _git(folder, "rev-parse", "--show-prefix")) is None:
        return None
    if Path(url := url.removeprefix("file://")).is_absolute():
        return os.path.normpath(Path(url.removesuffix("/.git"), place))
    return f"git {_URL_TRIMMINGS.sub('', url).replace(':', '/').lower()} {place}"


def _git(folder: Path, *arguments: str) -> str | None:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, check=True, timeout=10
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(done.stdout).strip()
