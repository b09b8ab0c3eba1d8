"""A lock between processes, which the system releases when its holder dies.

The lock is an empty SQLite file, because SQLite locks files correctly on every platform, and also
between two holders in one process.
"""

import sqlite3
from pathlib import Path

from interlock.store.files import create_private


def primary_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


class FileLock:
    def __init__(self, beside: Path, purpose: str) -> None:
        real = beside.resolve()
        path = real.with_name(f"{real.name}-{purpose}.lock")
        create_private(path, real.stat().st_mode & 0o666 if real.exists() else 0o600)
        self._file = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        self._prepared = False

    def try_acquire(self) -> bool:
        try:
            if not self._prepared:
                self._file.execute("PRAGMA journal_mode = MEMORY")
                self._prepared = True
            self._file.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if primary_code(error) != sqlite3.SQLITE_BUSY:
                raise
            return False
        return True

    def release(self) -> None:
        """Does nothing if the lock is not held."""
        self._file.rollback()

    def close(self) -> None:
        self._file.close()
