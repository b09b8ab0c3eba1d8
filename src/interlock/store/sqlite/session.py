"""Runs the statements of one transaction, so that none blocks the event loop for long."""

import asyncio
import itertools
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Executor, wait
from functools import partial
from typing import Any, TypeVar

from interlock.store.driver import STREAMED_ROWS, Garbled, Record, portable
from interlock.store.sqlite.faults import primary_code, unavailable

T = TypeVar("T")

# Steps of SQLite's virtual machine. Twice this takes about 15 ms, and covers a page of 1,000 rows.
QUERY_STEPS = 50_000
_WRITING_SECONDS = 0.02
_ROWS_AT_ONCE = 16
_INTERRUPT_SECONDS = 0.005


class SQLiteSession:
    dialect = "sqlite"

    def __init__(self, connection: sqlite3.Connection, threads: Executor | None) -> None:
        """With no `threads`, it never suspends."""
        self._connection = connection
        self._threads = threads
        self._failure: Exception | None = None

    async def fetch(self, sql: str, args: Sequence[Any] = ()) -> Sequence[Record]:
        return await self.fetch_each(sql, [args])

    async def fetch_as_found(self, sql: str, args: Sequence[Any] = ()) -> Sequence[Record]:
        self._connection.text_factory = _text_or_garbled
        try:
            return await self.fetch(sql, args)
        finally:
            self._connection.text_factory = str

    async def fetch_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> Sequence[Record]:
        self.raise_if_failed()
        try:
            run = partial(self._execute_each, sql, portable(sql, rows))
            if self._threads and sql.startswith("SELECT"):
                return await self._query(self._threads, run)
            return run()
        except Exception as error:
            self._mark_failed(error)
            raise

    async def stream(self, sql: str) -> AsyncIterator[Sequence[Record]]:
        cursor = self._connection.execute(sql)
        while records := cursor.fetchmany(STREAMED_ROWS):
            yield records

    async def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        self.raise_if_failed()
        try:
            checked, since = portable(sql, rows), time.monotonic()
            for start in range(0, len(checked), _ROWS_AT_ONCE):
                if self._threads and time.monotonic() - since > _WRITING_SECONDS:
                    await asyncio.sleep(0)
                    since = time.monotonic()
                self._connection.executemany(sql, checked[start : start + _ROWS_AT_ONCE])
        except Exception as error:
            self._mark_failed(error)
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

    def raise_if_failed(self) -> None:
        # SQLite may have rolled back by itself, and would then commit each later statement alone.
        if self._failure is not None:
            raise self._failure

    def _execute_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> list[Record]:
        found = []
        for args in rows:
            found += self._connection.execute(sql, args).fetchall()
        return found

    async def _query(self, threads: Executor, run: Callable[[], list[Record]]) -> list[Record]:
        """A slow query is interrupted and run again in a thread. That undoes no write."""
        connection = self._connection
        # Steps count over all runs of a statement, so the handler may be called at once. It
        # returns 0 the first time, which lets the query go on.
        connection.set_progress_handler(itertools.count().__next__, QUERY_STEPS)
        try:
            return run()
        except sqlite3.OperationalError as error:
            if primary_code(error) != sqlite3.SQLITE_INTERRUPT:
                raise
        finally:
            connection.set_progress_handler(None, 0)
        return await in_thread(threads, run, connection.interrupt)

    def _mark_failed(self, error: Exception) -> None:
        self._failure = unavailable(error) or error
        if self._failure is not error:
            raise self._failure from error


async def in_thread(
    threads: Executor, call: Callable[[], T], interrupt: Callable[[], None] = lambda: None
) -> T:
    """Run a call in a thread. A cancellation waits for its end, since it uses the connection."""
    try:
        running = threads.submit(call)
    except RuntimeError:
        # Executors take no work once the main thread has ended, but other threads go on.
        return call()
    try:
        return await asyncio.wrap_future(running)
    except asyncio.CancelledError:
        if not running.cancel():
            while wait([running], _INTERRUPT_SECONDS).not_done:
                interrupt()
        raise


def _text_or_garbled(data: bytes) -> str | Garbled:
    try:
        return Garbled(data) if 0 in data else data.decode()
    except UnicodeDecodeError:
        return Garbled(data)
