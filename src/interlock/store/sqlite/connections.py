"""Opens connections, with the settings that the durability guarantees depend on."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from interlock.store.driver import BadDatabase
from interlock.store.files import create_private
from interlock.store.sqlite import locks
from interlock.store.sqlite.faults import locked, unless_busy

# For AS MATERIALIZED.
OLDEST_VERSION = (3, 35)
WAL_BYTES_KEPT = 16 * 1024 * 1024


@cache
def require_suitable() -> None:
    if sqlite3.sqlite_version_info < OLDEST_VERSION or not _has_json():
        raise BadDatabase(
            f"Interlock needs SQLite {'.'.join(map(str, OLDEST_VERSION))} or later with its JSON"
            f" functions, and this Python has {sqlite3.sqlite_version}; use a newer Python or"
            " libsqlite3"
        )


def in_memory() -> sqlite3.Connection:
    return sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)


def open_writer(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    create_private(path)
    with _opening(path) as connection:
        _use_wal(connection)
        # NORMAL can lose an acknowledged commit when the power fails.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute(f"PRAGMA journal_size_limit = {WAL_BYTES_KEPT}")
        # The driver waits for a lock itself, without blocking the event loop.
        connection.execute("PRAGMA busy_timeout = 0")
    return connection


def open_reader(path: Path) -> sqlite3.Connection:
    with _opening(path) as connection:
        connection.execute("PRAGMA query_only = ON")
    return connection


@contextmanager
def _opening(path: Path) -> Iterator[sqlite3.Connection]:
    connection = sqlite3.connect(
        # As a URI, so that a file which has been moved away is not created again, empty.
        f"{path.as_uri()}?mode=rw",
        uri=True,
        timeout=locks.BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=512,
    )
    try:
        yield connection
    except BaseException:
        connection.close()
        raise


def _use_wal(connection: sqlite3.Connection) -> None:
    # When two processes switch a new file to WAL at once, one fails without waiting.
    deadline = locks.new_deadline()
    while not unless_busy(connection, "PRAGMA journal_mode = WAL"):
        if time.monotonic() > deadline:
            raise locked()
        time.sleep(locks.PAUSE_SECONDS)


def _has_json() -> bool:
    with closing(in_memory()) as connection:
        try:
            connection.execute("SELECT * FROM json_each('[]')")
        except sqlite3.OperationalError:
            return False
    return True
