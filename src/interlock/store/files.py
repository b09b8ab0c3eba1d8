"""Making files that are private, and that stay made."""

import os
from contextlib import suppress
from pathlib import Path


def create_private(path: Path, mode: int = 0o600) -> None:
    # Never opens a file that exists: closing it would drop every lock this process has on it.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, mode))


def sync_folder(folder: Path) -> None:
    """Without this, a power cut can take back a file's new name.

    The file is in place by now, so a folder that cannot be read or synced is no error.
    """
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
