"""SQLite: one writer and one reader connection.

Statements run on the event loop, where they take microseconds; a thread would pay for the GIL
on every row. The two things that can take long stay off it: waiting for another process's lock,
and the commit's fsync.
"""

import asyncio
import os
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from interlock.errors import Invalid
from interlock.store.driver import Record, Session, StoreUnavailable

BUSY_SECONDS = 10.0
_BUSY_PAUSE_SECONDS = 0.002
_PASSING_FAULTS = {
    sqlite3.SQLITE_BUSY: "another process holds the database's lock",
    sqlite3.SQLITE_FULL: "the database's disk is full",
    sqlite3.SQLITE_IOERR: "the database's disk reported an error",
    sqlite3.SQLITE_READONLY: "the database file is read-only",
}


def _primary_code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


@contextmanager
def _classified() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if cause := _PASSING_FAULTS.get(_primary_code(error)):
            raise StoreUnavailable(f"nothing was saved: {cause}; try again") from error
        raise


class _Session:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    async def fetch(self, sql: str, args: Sequence[Any] = ()) -> Sequence[Record]:
        with _classified():
            return self._connection.execute(sql, args).fetchall()

    async def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        with _classified():
            self._connection.executemany(sql, rows)

    async def execute_script(self, sql: str) -> None:
        # `executescript` would commit the open transaction.
        statement = ""
        for line in sql.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                await self.fetch(statement)
                statement = ""

    async def lock_community(self, community: str) -> int | None:
        found = await self.fetch("SELECT seq FROM counter WHERE community = ?", (community,))
        return int(found[0][0]) if found else None

    async def lock_schema(self) -> None:
        """BEGIN IMMEDIATE has locked the whole file already."""

    async def now(self) -> int:
        return time.time_ns() // 1_000_000


class SQLiteDriver:
    dialect = "sqlite"
    shared = False

    def __init__(self, path: Path | None) -> None:
        """With no path, the database is in memory."""
        self.path = path
        self._write_turn = asyncio.Lock()
        self._committer = ThreadPoolExecutor(1, thread_name_prefix="interlock-commit")
        if path is None:
            self._writer = self._reader = sqlite3.connect(
                ":memory:", isolation_level=None, check_same_thread=False
            )
            self._read_turn = self._write_turn
            return
        self._writer = _connect(path)
        self._writer.execute("PRAGMA busy_timeout = 0")
        self._reader = _connect(path)
        self._reader.execute("PRAGMA query_only = ON")
        self._read_turn = asyncio.Lock()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Session]:
        async with self._write_turn:
            with _classified():
                await self._begin()
                try:
                    yield _Session(self._writer)
                    await self._commit()
                finally:
                    self._writer.rollback()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Session]:
        async with self._read_turn:
            self._reader.execute("BEGIN")
            try:
                yield _Session(self._reader)
            finally:
                self._reader.rollback()

    async def close(self) -> None:
        async with self._write_turn:
            self._committer.shutdown()
            self._reader.close()
            self._writer.close()

    async def _begin(self) -> None:
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._writer.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(_BUSY_PAUSE_SECONDS)

    async def _commit(self) -> None:
        if self.path is None:
            self._writer.commit()
            return
        try:
            committed = self._committer.submit(self._writer.commit)
        except RuntimeError:
            # Executors take no work once the main thread has ended, but other threads go on.
            self._writer.commit()
        else:
            await asyncio.wrap_future(committed)


def _connect(path: Path) -> sqlite3.Connection:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
        connection = sqlite3.connect(
            path,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=512,
        )
        _use_wal(connection)
        # NORMAL can lose an acknowledged commit when the power fails.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA journal_size_limit = 67108864")
    except (OSError, sqlite3.Error) as error:
        raise Invalid(f"cannot open the database {path}: {error}", code="bad_database") from error
    return connection


def _use_wal(connection: sqlite3.Connection) -> None:
    # When two processes switch a new file to WAL at once, one fails without waiting.
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(_BUSY_PAUSE_SECONDS)
