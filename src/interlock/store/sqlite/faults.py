"""What SQLite's errors mean to a caller."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from interlock.store.driver import Damaged, StoreUnavailable
from interlock.store.file_lock import primary_code

PASSING = {
    sqlite3.SQLITE_BUSY: "another process holds the database's lock",
    sqlite3.SQLITE_FULL: "the database's disk is full",
    sqlite3.SQLITE_IOERR: "the database's disk reported an error",
    sqlite3.SQLITE_READONLY: "the database file is read-only",
}


def unavailable(code: int) -> StoreUnavailable:
    return StoreUnavailable(f"nothing was saved: {PASSING[code]}; try again")


@contextmanager
def classified() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if primary_code(error) in PASSING:
            raise unavailable(primary_code(error)) from error
        raise


@contextmanager
def damage_named() -> Iterator[None]:
    """For readers. To a writer damage is a fault like any other, which fails one run alone."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Damaged(str(error)) from error
        # The one error of this class that is Python's own, and so has no code. It quotes the text.
        if isinstance(error, sqlite3.OperationalError) and not primary_code(error):
            raise Damaged("it holds text that is not UTF-8") from None
        raise
