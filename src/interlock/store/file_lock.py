"""A lock between processes, which the system releases when its holder dies."""

import os
import sys
from io import FileIO
from pathlib import Path


class FileLock:
    def __init__(self, beside: Path, suffix: str) -> None:
        """The lock's file gets the permissions of `beside`, so the same users can open both."""
        real = beside.resolve()
        mode = real.stat().st_mode & 0o666 if real.exists() else 0o600
        self._file = FileIO(os.open(f"{real}{suffix}", os.O_CREAT | os.O_RDWR, mode), "r+")
        self._is_held = False

    def try_acquire(self) -> bool:
        try:
            _set_lock(self._file.fileno(), held=True)
        except (BlockingIOError, PermissionError):
            return False
        self._is_held = True
        return True

    def release(self) -> None:
        """Does nothing if the lock is not held."""
        if self._is_held:
            self._is_held = False
            _set_lock(self._file.fileno(), held=False)

    def close(self) -> None:
        self._file.close()


if sys.platform == "win32":
    import msvcrt

    def _set_lock(descriptor: int, *, held: bool) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _set_lock(descriptor: int, *, held: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN)
