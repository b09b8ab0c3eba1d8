"""Runs jobs in transactions, with the jobs that queue up in one community sharing a commit.

A job may be run more than once, since a transaction that is known not to have committed is tried
again. It must therefore touch nothing but its transaction, and leave the rest to
`tx.after_commit`. One job's failure never fails another.
"""

from __future__ import annotations

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from interlock.errors import NotFound, Overloaded, Refusal
from interlock.store.driver import (
    Driver,
    Locked,
    OutcomeUnknown,
    RolledBack,
    Session,
    StoreUnavailable,
    write_fault,
)
from interlock.store.migrate import migrate
from interlock.store.opening import connect
from interlock.store.outage import Outage
from interlock.store.transaction import Transaction

T = TypeVar("T")
Job = Callable[[Transaction], Awaitable[T]]
Clock = Callable[[], int]

# Stands in for a community in work that belongs to none.
SYSTEM = ""
# A larger or longer batch saves little more, and delays its first caller and other writers.
BATCH_JOBS = 128
BATCH_SECONDS = 0.1
QUEUED_JOBS = 4096
# Fewer than a driver's connections, so that one community's readers cannot take them all.
READS_AT_ONCE = 4
ATTEMPTS = 3
LOCKED_SECONDS = 10.0

log = logging.getLogger(__name__)


class RunAgain(Exception):
    """Raised by a job that needs something fetched first. Its caller does that, and repeats it."""


class _RollBack(Exception):
    pass


@dataclass(slots=True)
class _Queued:
    job: Job[Any]
    answer: asyncio.Future[Any]
    asked_at: float
    dry_run: bool
    result: Any = None
    error: Exception | None = None
    # A dry run has a transaction to itself, as does a job that has made a shared one fail.
    alone: bool = False


class Database:
    def __init__(self, driver: Driver, clock: Clock | None = None) -> None:
        self.driver = driver
        self.outage = Outage(driver)
        self._clock = clock
        self._queues: dict[str, deque[_Queued]] = {}
        self._lanes: set[asyncio.Task[None]] = set()
        self._readers: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._closed = False
        # Told how many jobs each commit held, and how many seconds its transaction took.
        self.on_commit: Callable[[int, float], None] = lambda jobs, seconds: None

    @property
    def queued_writes(self) -> int:
        return sum(map(len, self._queues.values()))

    @classmethod
    async def open(cls, url: str | None, clock: Clock | None = None) -> Database:
        """Connect and migrate. With no URL the data is in memory; `clock` replaces real time."""
        driver = await connect(url)
        try:
            await _patiently(lambda: migrate(driver))
        except BaseException:
            await driver.close()
            raise
        return cls(driver, clock)

    async def write(
        self,
        community: str,
        job: Job[T],
        *,
        shed: bool = False,
        urgent: bool = False,
        dry_run: bool = False,
    ) -> T:
        """Run a job and return after its commit.

        If it raises, it has changed nothing, unless the error is OutcomeUnknown. With `shed`,
        raises Overloaded rather than join a long queue. An `urgent` job goes to the front.
        A `dry_run` is rolled back.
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
        queued = _Queued(job, answer, time.monotonic(), dry_run, alone=dry_run)
        (queue.appendleft if urgent else queue.append)(queued)
        return await answer

    async def read(self, community: str, job: Job[T], *, urgent: bool = False) -> T:
        """Run a job on a snapshot of what has been committed. It too may be run again.

        An `urgent` job does not wait behind the community's other readers.
        """

        async def attempt() -> T:
            async with self.driver.reading() as session:
                return await job(Transaction(session, community, await self._now(session)))

        if urgent:
            return await _patiently(attempt)
        turn = self._readers.get(community)
        if turn is None:
            turn = self._readers[community] = asyncio.Semaphore(READS_AT_ONCE)
        async with turn:
            return await _patiently(attempt)

    async def close(self) -> None:
        """Finish the writes that are queued, and refuse any more."""
        self._closed = True
        if self._lanes:
            await asyncio.wait(self._lanes)
        await self.outage.close()
        await self.driver.close()

    async def _now(self, session: Session) -> int:
        return self._clock() if self._clock else await session.now()

    async def _drain(self, community: str, queue: deque[_Queued]) -> None:
        batch: list[_Queued] = []
        size = BATCH_JOBS
        try:
            while queue:
                if batch := _take(queue, size):
                    size = await self._settle(community, batch, queue)
                # A database in memory never suspends, and must not keep the loop to itself.
                await asyncio.sleep(0)
        finally:
            del self._queues[community]
            for queued in (*batch, *queue):
                queued.answer.cancel()

    async def _settle(self, community: str, batch: list[_Queued], queue: deque[_Queued]) -> int:
        """Answer jobs or put them back in the queue. Returns the size for the next batch."""
        attempt = _Attempt(batch)
        try:
            with suppress(_RollBack):
                await _patiently(lambda: self._commit(community, attempt))
        except Exception as error:
            # One large job may be all that does not fit. In an outage it is no use to look for it.
            is_outage = self.outage.cause and write_fault(error)
            may_split = attempt.begun > 1 and not (is_outage or isinstance(error, OutcomeUnknown))
            if not may_split:
                self.outage.note(error)
            if not attempt.begun:
                # No job is to blame, and those behind would each wait as long for the same answer.
                _fail([*batch, *queue], error)
                queue.clear()
                return BATCH_JOBS
            if may_split:
                queue.extendleft(reversed(batch))
                if attempt.running is None:
                    return attempt.begun // 2
                attempt.running.alone = True
                return BATCH_JOBS
            _fail(batch[: attempt.begun], error)
        queue.extendleft(reversed(batch[attempt.begun :]))
        for queued in batch[: attempt.begun]:
            _answer(queued)
        return BATCH_JOBS

    async def _commit(self, community: str, attempt: _Attempt) -> None:
        attempt.begun, attempt.running = 0, None
        began = time.monotonic()
        async with self.driver.writing() as session:
            seq = await session.lock_community(community)
            if seq is None:
                raise NotFound("there is no such community", code="unknown_community")
            tx = Transaction(session, community, await self._now(session), seq)
            await attempt.run_jobs(tx)
            if attempt.batch[0].dry_run:
                raise _RollBack
            await tx.finish()
        self.on_commit(attempt.begun, time.monotonic() - began)
        for callback in tx.after_commit:
            try:
                callback()
            except Exception:
                log.exception("a callback failed after its commit")


@dataclass(slots=True)
class _Attempt:
    """How far one transaction has got with a batch."""

    batch: list[_Queued]
    begun: int = 0
    running: _Queued | None = None

    async def run_jobs(self, tx: Transaction) -> None:
        deadline = time.monotonic() + BATCH_SECONDS
        for queued in self.batch:
            self.begun, self.running = self.begun + 1, queued
            await _run(tx, queued)
            if time.monotonic() > deadline:
                break
        self.running = None


async def _patiently(attempt: Callable[[], Awaitable[T]]) -> T:
    """Try again after those failures that are sure to have written nothing and soon pass."""
    deadline, tries_left = time.monotonic() + LOCKED_SECONDS, ATTEMPTS
    while True:
        try:
            return await attempt()
        except RolledBack:
            tries_left -= 1
            if not tries_left:
                raise
        except Locked:
            if time.monotonic() > deadline:
                raise


def _take(queue: deque[_Queued], size: int) -> list[_Queued]:
    batch: list[_Queued] = []
    while queue and len(batch) < size and not (batch and (batch[0].alone or queue[0].alone)):
        if not (queued := queue.popleft()).answer.done():
            batch.append(queued)
    return batch


def _fail(jobs: list[_Queued], error: Exception) -> None:
    for queued in jobs:
        queued.error = error
        _answer(queued)


def _answer(queued: _Queued) -> None:
    if queued.answer.done():
        return
    if queued.error is None:
        queued.answer.set_result(queued.result)
    else:
        queued.answer.set_exception(queued.error)


async def _run(tx: Transaction, queued: _Queued) -> None:
    """Keeps the job's answer. Raises if its failure has spoilt the transaction."""
    writes, callbacks = tx.writes, len(tx.after_commit)
    tx.job_asked_at = queued.asked_at
    try:
        queued.result, queued.error = await queued.job(tx), None
    except asyncio.CancelledError as error:
        if (lane := asyncio.current_task()) and lane.cancelling():
            raise
        raise RuntimeError("a job waited for something that was cancelled") from error
    except Exception as error:
        if tx.writes != writes or not isinstance(error, Refusal | RunAgain):
            raise
        queued.error = error
        del tx.after_commit[callbacks:]
