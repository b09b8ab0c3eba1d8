"""Runs jobs in transactions, with the jobs that queue up in one community sharing a commit.

A job may be run more than once, since a shared commit that fails is retried job by job. It must
therefore touch nothing but its transaction, and leave the rest to `tx.after_commit`.
"""

from __future__ import annotations

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from interlock.errors import InterlockError, Invalid, NotFound, Overloaded
from interlock.store.driver import Driver, Session, StoreUnavailable
from interlock.store.migrate import migrate
from interlock.store.sqlite import SQLiteDriver
from interlock.store.transaction import Transaction

T = TypeVar("T")
Job = Callable[[Transaction], Awaitable[T]]
Clock = Callable[[], int]

# Stands in for a community in work that belongs to none.
SYSTEM = ""
# A larger batch saves little more, and delays its first caller.
BATCH_JOBS = 128
QUEUED_JOBS = 4096

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Queued:
    job: Job[Any]
    answer: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Database:
    def __init__(self, driver: Driver, clock: Clock | None = None) -> None:
        self.driver = driver
        self._clock = clock
        self._queues: dict[str, deque[_Queued]] = {}
        self._lanes: set[asyncio.Task[None]] = set()
        self._closed = False

    @classmethod
    async def open(cls, url: str | None, clock: Clock | None = None) -> Database:
        """Connect and migrate. With no URL the data is in memory; `clock` replaces real time."""
        driver = await _connect(url)
        try:
            await migrate(driver)
        except BaseException:
            await driver.close()
            raise
        return cls(driver, clock)

    async def write(self, community: str, job: Job[T], *, shed: bool = False) -> T:
        """Run a job and return after its commit. If it raises, it has changed nothing.

        With `shed`, raises Overloaded rather than join a long queue.
        """
        if self._closed:
            raise StoreUnavailable("the database is closed")
        queue = self._queues.get(community)
        if queue is None:
            queue = self._queues[community] = deque()
            lane = asyncio.create_task(self._drain(community, queue))
            self._lanes.add(lane)
            lane.add_done_callback(self._lanes.discard)
        if shed and len(queue) >= QUEUED_JOBS:
            raise Overloaded("too many requests are waiting in this community; try again shortly")
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        queue.append(_Queued(job, answer))
        return await answer

    async def read(self, community: str, job: Job[T]) -> T:
        """Run a job on a snapshot of what has been committed."""
        async with self.driver.reading() as session:
            return await job(Transaction(session, community, await self._now(session)))

    async def close(self) -> None:
        self._closed = True
        await asyncio.gather(*self._lanes)
        await self.driver.close()

    async def _now(self, session: Session) -> int:
        return self._clock() if self._clock else await session.now()

    async def _drain(self, community: str, queue: deque[_Queued]) -> None:
        try:
            while queue:
                taken = [queue.popleft() for _ in range(min(len(queue), BATCH_JOBS))]
                if batch := [queued for queued in taken if not queued.answer.done()]:
                    await self._settle(community, batch)
                # A database in memory never suspends, and must not keep the loop to itself.
                await asyncio.sleep(0)
        finally:
            del self._queues[community]

    async def _settle(self, community: str, batch: list[_Queued]) -> None:
        try:
            await self._commit(community, batch)
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, StoreUnavailable):
                for queued in batch:
                    await self._settle(community, [queued])
                return
            for queued in batch:
                queued.error = error
        for queued in batch:
            if queued.answer.done():
                continue
            if queued.error is None:
                queued.answer.set_result(queued.result)
            else:
                queued.answer.set_exception(queued.error)

    async def _commit(self, community: str, batch: list[_Queued]) -> None:
        async with self.driver.writing() as session:
            seq = await session.lock_community(community)
            if seq is None:
                raise NotFound("there is no such community", code="unknown_community")
            tx = Transaction(session, community, await self._now(session), seq)
            for queued in batch:
                await _run(tx, queued)
            await tx.finish()
        for callback in tx.after_commit:
            try:
                callback()
            except Exception:
                log.exception("a callback failed after its commit")


async def _run(tx: Transaction, queued: _Queued) -> None:
    """Keeps the job's answer. Raises if its failure has spoilt the transaction."""
    writes, callbacks = tx.writes, len(tx.after_commit)
    try:
        queued.result, queued.error = await queued.job(tx), None
    except Exception as error:
        is_refusal = isinstance(error, InterlockError) and not isinstance(error, StoreUnavailable)
        if tx.writes != writes or not is_refusal:
            raise
        queued.error = error
        del tx.after_commit[callbacks:]


def sqlite_path(url: str | None) -> Path | None:
    """The file that a `sqlite:///relative` or `sqlite:////absolute` URL names, if any."""
    if url is None or not url.startswith("sqlite:///"):
        return None
    path = url.removeprefix("sqlite:///")
    return None if path in ("", ":memory:") else Path(path).expanduser()


async def _connect(url: str | None) -> Driver:
    if url is None or url == "sqlite://" or url.startswith("sqlite:///"):
        return SQLiteDriver(sqlite_path(url))
    if url.startswith(("postgresql://", "postgres://")):
        from interlock.store.postgres import PostgresDriver

        return await PostgresDriver.connect(url)
    raise Invalid(
        "a database URL starts with sqlite:/// (then a file) or postgresql://", code="bad_database"
    )
