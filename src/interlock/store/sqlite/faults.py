"""Translates SQLite's errors into the store's."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from interlock.store.driver import Damaged, OutcomeUnknown, StoreUnavailable, cannot_write

# By extended code, or else by primary code.
_WRITE_FAULTS = {
    # SQLite knows only ENOSPC as a full disk, and not a quota or a limit on a file's size.
    sqlite3.SQLITE_IOERR_WRITE: "the database's disk is full, over its quota or failing",
    sqlite3.SQLITE_IOERR_SHMSIZE: "the database's disk is full, over its quota or failing",
    sqlite3.SQLITE_FULL: "the database's disk is full",
    sqlite3.SQLITE_IOERR: "the database's disk reported an error",
    sqlite3.SQLITE_READONLY: "the database file is read-only",
}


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


def locked() -> StoreUnavailable:
    return StoreUnavailable(
        "nothing was saved: another process holds the database's lock; try again"
    )


def unavailable(error: Exception) -> StoreUnavailable | None:
    """Returns None for an error that is the statement's own fault."""
    if not isinstance(error, sqlite3.Error):
        return None
    if primary_code(error) == sqlite3.SQLITE_BUSY:
        return locked()
    cause = _cause(error)
    return cannot_write(cause) if cause else None


def unknown_outcome(error: sqlite3.Error) -> OutcomeUnknown | None:
    """A commit that failed after it reached the log may still be recovered at a restart."""
    is_unwritten = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_IOERR_WRITE
    if is_unwritten or primary_code(error) != sqlite3.SQLITE_IOERR:
        return None
    return OutcomeUnknown(_cause(error), write_fault=_cause(error))


def _cause(error: sqlite3.Error) -> str:
    code = getattr(error, "sqlite_errorcode", 0)
    return _WRITE_FAULTS.get(code) or _WRITE_FAULTS.get(primary_code(error), "")


@contextmanager
def classified() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if refusal := unavailable(error):
            raise refusal from error
        raise


@contextmanager
def reporting_damage() -> Iterator[None]:
    """Raise Damaged for a corrupt file. Only readers use this: in a write, it fails one run."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Damaged(str(error)) from error
        # Python raises this error itself, so it has no code. Its message would quote the text.
        if isinstance(error, sqlite3.OperationalError) and not primary_code(error):
            raise Damaged("it holds text that is not UTF-8") from None
        raise
