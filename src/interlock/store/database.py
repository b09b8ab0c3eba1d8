"""Runs jobs in transactions, with the jobs that queue up in one community sharing a commit.

A job may be run more than once, since a transaction that is known not to have committed is tried
again. It must therefore touch nothing but its transaction, and leave the rest to
`tx.after_commit`. One job's failure never fails another.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

from msgspec import Struct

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

# The community of work that belongs to no community.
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


class _Queued(Struct):
    job: Job[Any]
    answer: asyncio.Future[Any]
    asked_at: float
    dry_run: bool
    result: Any = None
    error: Exception | None = None
    # Whether it needs its own transaction: it is a dry run, or it made a shared one fail.
    alone: bool = False


class _Attempt(Struct):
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


class Database:
    def __init__(self, driver: Driver, clock: Clock | None = None) -> None:
        self.driver = driver
        self.outage = Outage(driver)
        self._clock = clock
        self._queues: dict[str, deque[_Queued]] = {}
        self._writers: set[asyncio.Task[None]] = set()
        self._readers: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._closed = False
        # Called after each commit with its number of jobs and its duration in seconds.
        self.on_commit: Callable[[int, float], None] = lambda jobs, seconds: None

    @property
    def queued_writes(self) -> int:
        return sum(map(len, self._queues.values()))

    @classmethod
    async def open(cls, url: str | None, clock: Clock | None = None) -> Self:
        """Connect and migrate. With no URL the data is in memory; `clock` replaces real time."""
        driver = await connect(url)
        try:
            await _with_retries(lambda: migrate(driver))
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
            writer = asyncio.create_task(self._drain(community, queue))
            self._writers.add(writer)
            writer.add_done_callback(self._writers.discard)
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
            return await _with_retries(attempt)
        slots = self._readers.get(community)
        if slots is None:
            slots = self._readers[community] = asyncio.Semaphore(READS_AT_ONCE)
        async with slots:
            return await _with_retries(attempt)

    async def close(self) -> None:
        """Finish the writes that are queued, and refuse any more."""
        self._closed = True
        if self._writers:
            await asyncio.wait(self._writers)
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
                    size = await self._run_batch(community, batch, queue)
                # A database in memory never suspends, and would block the event loop.
                await asyncio.sleep(0)
        finally:
            del self._queues[community]
            for queued in (*batch, *queue):
                queued.answer.cancel()

    async def _run_batch(self, community: str, batch: list[_Queued], queue: deque[_Queued]) -> int:
        """Run a batch, and answer or requeue each job. Returns the size for the next batch."""
        attempt = _Attempt(batch)
        try:
            with suppress(_RollBack):
                await _with_retries(lambda: self._commit(community, attempt))
        except Exception as error:
            # Splitting finds a single job that is too large for the disk, but not in an outage.
            is_outage = self.outage.cause and write_fault(error)
            may_split = attempt.begun > 1 and not (is_outage or isinstance(error, OutcomeUnknown))
            if not may_split:
                self.outage.note(error)
            if not attempt.begun:
                # No job has begun, and every queued job would wait as long for the same error.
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


async def _with_retries(attempt: Callable[[], Awaitable[T]]) -> T:
    """Retry after a temporary failure that is known to have written nothing."""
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
    """Store the job's result or refusal. Raises if the transaction must be rolled back."""
    writes, callbacks = tx.writes, len(tx.after_commit)
    tx.job_asked_at = queued.asked_at
    try:
        queued.result, queued.error = await queued.job(tx), None
    except asyncio.CancelledError as error:
        if (writer := asyncio.current_task()) and writer.cancelling():
            raise
        raise RuntimeError("a job waited for something that was cancelled") from error
    except Exception as error:
        if tx.writes != writes or not isinstance(error, Refusal | RunAgain):
            raise
        queued.error = error
        del tx.after_commit[callbacks:]
