"""A lock between processes, which the system releases when its holder dies.

The lock is an empty SQLite file, because SQLite locks files correctly on every platform, and also
between two holders in one process.
"""

import sqlite3
from pathlib import Path

from interlock.store.files import create_private


def primary_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def unless_busy(connection: sqlite3.Connection, sql: str) -> bool:
    """Run a statement. Returns False if another connection holds the lock that it needs."""
    try:
        connection.execute(sql)
    except sqlite3.OperationalError as error:
        if primary_code(error) != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


class FileLock:
    def __init__(self, beside: Path, purpose: str) -> None:
        real = beside.resolve()
        path = real.with_name(f"{real.name}-{purpose}.lock")
        create_private(path, real.stat().st_mode & 0o666 if real.exists() else 0o600)
        self._file = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
        self._prepared = False

    def try_acquire(self) -> bool:
        self._prepared = self._prepared or unless_busy(self._file, "PRAGMA journal_mode = MEMORY")
        return self._prepared and unless_busy(self._file, "BEGIN IMMEDIATE")

    def release(self) -> None:
        """Does nothing if the lock is not held."""
        self._file.rollback()

    def close(self) -> None:
        self._file.close()
