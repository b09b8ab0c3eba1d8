"""SQLite: one writer and one reader connection.

Statements run on the event loop, where they take microseconds; a thread would pay for the GIL
on every row. The two things that can take long stay off it: waiting for another process's lock,
and the commit's fsync.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import Any

from interlock.errors import Invalid
from interlock.store.driver import (
    STREAMED_ROWS,
    OutcomeUnknown,
    Record,
    Session,
    StoreUnavailable,
    portable,
)
from interlock.store.file_lock import FileLock, create_private, primary_code

BUSY_SECONDS = 10.0
WAL_BYTES_KEPT = 16 * 1024 * 1024
_BUSY_PAUSE_SECONDS = 0.001
_PASSING_FAULTS = {
    sqlite3.SQLITE_BUSY: "another process holds the database's lock",
    sqlite3.SQLITE_FULL: "the database's disk is full",
    sqlite3.SQLITE_IOERR: "the database's disk reported an error",
    sqlite3.SQLITE_READONLY: "the database file is read-only",
}


def _unavailable(code: int) -> StoreUnavailable:
    return StoreUnavailable(f"nothing was saved: {_PASSING_FAULTS[code]}; try again")


@contextmanager
def _classified() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if primary_code(error) in _PASSING_FAULTS:
            raise _unavailable(primary_code(error)) from error
        raise


class _Session:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._failure: Exception | None = None

    async def fetch(self, sql: str, args: Sequence[Any] = ()) -> Sequence[Record]:
        self.require_unspoilt()
        try:
            return self._connection.execute(sql, *portable(sql, [args])).fetchall()
        except Exception as error:
            self._spoil(error)
            raise

    async def fetch_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> Sequence[Record]:
        return [record for args in rows for record in await self.fetch(sql, args)]

    async def stream(self, sql: str) -> AsyncIterator[Sequence[Record]]:
        with _classified():
            cursor = self._connection.execute(sql)
            while records := cursor.fetchmany(STREAMED_ROWS):
                yield records

    async def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        self.require_unspoilt()
        try:
            self._connection.executemany(sql, portable(sql, rows))
        except Exception as error:
            self._spoil(error)
            raise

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

    def require_unspoilt(self) -> None:
        # SQLite may have rolled back by itself, and would then commit each later statement alone.
        if self._failure is not None:
            raise self._failure

    def _spoil(self, error: Exception) -> None:
        self._failure = error
        if isinstance(error, sqlite3.Error) and primary_code(error) in _PASSING_FAULTS:
            self._failure = _unavailable(primary_code(error))
            raise self._failure from error


class _Turns:
    """Has the processes that write one file take turns, each with its checkpoint.

    SQLite drops its own lock before the checkpoint that follows a commit, and before 3.51.3 a
    write that resets the log just then can corrupt the file. Whoever waits holds `next`, so that
    a busy server cannot keep the turn to itself.
    """

    def __init__(self, path: Path) -> None:
        self._next = FileLock(path, "next")
        self._turn = FileLock(path, "write")

    async def take(self, deadline: float) -> None:
        await _keep_trying(self._next.try_acquire, deadline)
        try:
            await _keep_trying(self._turn.try_acquire, deadline)
        finally:
            self._next.release()

    def give_up(self) -> None:
        self._turn.release()

    def close(self) -> None:
        self._next.close()
        self._turn.close()


class SQLiteDriver:
    dialect = "sqlite"
    shared = False

    def __init__(self, path: Path | None) -> None:
        """With no path, the database is in memory."""
        self.path = path
        self._write_turn = asyncio.Lock()
        self._committer = ThreadPoolExecutor(1, thread_name_prefix="interlock-commit")
        self._closed = False
        self._turns: _Turns | None = None
        if path is None:
            self._writer = self._reader = sqlite3.connect(
                ":memory:", isolation_level=None, check_same_thread=False
            )
            self._read_turn = self._write_turn
            return
        self._read_turn = asyncio.Lock()
        try:
            with ExitStack() as opened:
                self._writer = opened.enter_context(closing(_connect(path)))
                self._writer.execute("PRAGMA busy_timeout = 0")
                self._reader = opened.enter_context(closing(_connect(path)))
                self._reader.execute("PRAGMA query_only = ON")
                self._turns = _Turns(path)
                opened.pop_all()
        except (OSError, sqlite3.Error) as error:
            message = f"cannot open the database {path}: {error}"
            raise Invalid(message, code="bad_database") from error

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Session]:
        async with self._write_turn:
            self._require_open()
            with _classified():
                try:
                    await self._begin()
                    yield (session := _Session(self._writer))
                    session.require_unspoilt()
                    await self._commit()
                finally:
                    self._end()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Session]:
        async with self._read_turn:
            self._require_open()
            self._reader.execute("BEGIN")
            try:
                yield _Session(self._reader)
            finally:
                self._reader.rollback()

    def hint(self, topic: str) -> None:
        """SQLite has no way to tell another process, which finds out by polling."""

    def on_hint(self, callback: Callable[[str], None]) -> None:
        """No hint ever comes."""

    async def close(self) -> None:
        self._closed = True
        async with self._read_turn:
            if self._reader is not self._writer:
                self._reader.close()
        async with self._write_turn:
            self._committer.shutdown()
            self._writer.close()
            if self._turns:
                self._turns.close()

    def _require_open(self) -> None:
        if self._closed:
            raise StoreUnavailable("the database is closed")

    async def _begin(self) -> None:
        deadline = time.monotonic() + BUSY_SECONDS
        if self._turns:
            await self._turns.take(deadline)
        await _keep_trying(lambda: _unless_busy(self._writer, "BEGIN IMMEDIATE"), deadline)

    async def _commit(self) -> None:
        if self.path is None:
            self._writer.commit()
            return
        try:
            await self._commit_in_thread()
        except sqlite3.Error as error:
            # After a failed fsync the commit is in the log, from which a restart may recover it.
            if primary_code(error) == sqlite3.SQLITE_IOERR:
                raise OutcomeUnknown(_PASSING_FAULTS[sqlite3.SQLITE_IOERR]) from error
            raise

    async def _commit_in_thread(self) -> None:
        try:
            commit = self._committer.submit(self._writer.commit)
        except RuntimeError:
            # Executors take no work once the main thread has ended, but other threads go on.
            self._writer.commit()
            return
        try:
            await asyncio.wrap_future(commit)
        except asyncio.CancelledError:
            # The thread cannot be stopped, and the connection is its own until it has finished.
            if not commit.cancel():
                wait([commit])
            raise

    def _end(self) -> None:
        try:
            self._writer.rollback()
        finally:
            if self._turns:
                self._turns.give_up()


async def _keep_trying(attempt: Callable[[], bool], deadline: float) -> None:
    while not attempt():
        if time.monotonic() > deadline:
            raise _unavailable(sqlite3.SQLITE_BUSY)
        await asyncio.sleep(_BUSY_PAUSE_SECONDS)


def _unless_busy(connection: sqlite3.Connection, sql: str) -> bool:
    try:
        connection.execute(sql)
    except sqlite3.OperationalError as error:
        if primary_code(error) != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    create_private(path)
    connection = sqlite3.connect(
        path,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=512,
    )
    try:
        _use_wal(connection)
        # NORMAL can lose an acknowledged commit when the power fails.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute(f"PRAGMA journal_size_limit = {WAL_BYTES_KEPT}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _use_wal(connection: sqlite3.Connection) -> None:
    # When two processes switch a new file to WAL at once, one fails without waiting.
    deadline = time.monotonic() + BUSY_SECONDS
    while not _unless_busy(connection, "PRAGMA journal_mode = WAL"):
        if time.monotonic() > deadline:
            raise _unavailable(sqlite3.SQLITE_BUSY)
        time.sleep(_BUSY_PAUSE_SECONDS)
