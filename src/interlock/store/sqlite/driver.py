"""Transactions on SQLite."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing
from pathlib import Path

from interlock.store.driver import BadDatabase, Session, StoreUnavailable
from interlock.store.sqlite import connections, faults, locks
from interlock.store.sqlite.faults import unless_busy
from interlock.store.sqlite.session import SQLiteSession, in_thread

# A further reader is opened only while the others are busy with slow queries.
READERS = 6


class SQLiteDriver:
    shared = False

    def __init__(self, path: Path | None) -> None:
        """With no path, the database is in memory, and readers take the write lock too."""
        connections.require_suitable()
        self._path = path and path.absolute()
        self._write_lock = asyncio.Lock()
        self._reader_slots = asyncio.Semaphore(READERS)
        self._idle_readers: list[sqlite3.Connection] = []
        self._threads: ThreadPoolExecutor | None = None
        self._file_lock: locks.WriteLock | None = None
        self._closed = False
        self._closing = asyncio.Lock()
        if self._path is None:
            self._writer = connections.in_memory()
            return
        try:
            with ExitStack() as opened:
                self._writer = opened.enter_context(closing(connections.open_writer(self._path)))
                reader = opened.enter_context(closing(connections.open_reader(self._path)))
                self._file_lock = locks.WriteLock(self._path)
                opened.pop_all()
        except (OSError, sqlite3.Error) as error:
            refusal = faults.unavailable(error)
            why = (refusal and refusal.write_fault) or error
            raise BadDatabase(f"cannot open the database {path}: {why}") from error
        self._idle_readers.append(reader)
        self._threads = ThreadPoolExecutor(READERS + 1, thread_name_prefix="interlock-sqlite")

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Session]:
        async with self._write_lock:
            self._require_open()
            with faults.classified():
                try:
                    await self._begin()
                    yield (session := SQLiteSession(self._writer, self._threads))
                    session.raise_if_failed()
                    await self._commit()
                finally:
                    self._end()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Session]:
        async with self._reader_slots if self._path else self._write_lock:
            self._require_open()
            reader = self._take_reader()
            try:
                with faults.classified(), faults.reporting_damage():
                    reader.execute("BEGIN")
                    yield SQLiteSession(reader, self._threads)
            finally:
                reader.rollback()
                if reader is not self._writer:
                    self._idle_readers.append(reader)

    def hint(self, topic: str) -> None:
        """SQLite cannot notify another process, which finds out by polling."""

    def on_hint(self, callback: Callable[[str], None]) -> None:
        """No hint ever comes."""

    async def close(self) -> None:
        self._closed = True
        async with self._closing, AsyncExitStack() as held:
            for _ in range(READERS):
                await held.enter_async_context(self._reader_slots)
            await held.enter_async_context(self._write_lock)
            while self._idle_readers:
                self._idle_readers.pop().close()
            if self._threads:
                self._threads.shutdown()
            self._writer.close()
            if self._file_lock:
                self._file_lock.close()

    def _require_open(self) -> None:
        if self._closed:
            raise StoreUnavailable("the database is closed")

    def _take_reader(self) -> sqlite3.Connection:
        if self._path is None:
            return self._writer
        if self._idle_readers:
            return self._idle_readers.pop()
        try:
            return connections.open_reader(self._path)
        except sqlite3.Error as error:
            raise StoreUnavailable(f"cannot open the database {self._path}: {error}") from error

    async def _begin(self) -> None:
        deadline = locks.new_deadline()
        if self._file_lock:
            await self._file_lock.acquire(deadline)
        await locks.keep_trying(lambda: unless_busy(self._writer, "BEGIN IMMEDIATE"), deadline)

    async def _commit(self) -> None:
        if self._threads is None:
            self._writer.commit()
            return
        try:
            await in_thread(self._threads, self._writer.commit)
        except sqlite3.Error as error:
            if unknown := faults.unknown_outcome(error):
                raise unknown from error
            raise

    def _end(self) -> None:
        try:
            self._writer.rollback()
        finally:
            if self._file_lock:
                self._file_lock.release()
