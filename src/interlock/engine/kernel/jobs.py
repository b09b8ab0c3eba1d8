"""Runs jobs: the functions that read or change a community's data, each in a transaction."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from interlock.engine.kernel.deferred import Deferred
from interlock.engine.kernel.feed import Feed
from interlock.engine.kernel.work import STEPS_PER_JOB, Node, Work
from interlock.errors import InterlockError, Refusal
from interlock.store.database import Database, RunAgain
from interlock.store.transaction import Transaction

T = TypeVar("T")
Job = Callable[[Work], Awaitable[T]]

log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, database: Database, node: Node) -> None:
        self.database = database
        self.node = node
        self.feed = Feed(database.driver)

    async def write(
        self,
        community: str,
        job: Job[T],
        *,
        shed: bool = False,
        dry_run: bool = False,
        steps: int = STEPS_PER_JOB,
    ) -> T:
        """Run a job in a transaction, and return once it has committed.

        The job may be run again, so it must change nothing but the database. If it raises, it
        has changed nothing. With `shed`, an overloaded community answers Overloaded at once.
        With `dry_run`, its result is returned and its writes are undone.
        """
        deferred = Deferred()
        while True:
            attempt = partial(self._attempt, job, deferred, steps)
            try:
                return await self.database.write(community, attempt, shed=shed, dry_run=dry_run)
            except RunAgain:
                await deferred.fetch_missing()
            except Exception as error:
                if isinstance(error, InterlockError) or not steps:
                    raise
                # The bug may be in a run that the job started. If that run's steps are left to a
                # task, only the run fails.
                log.exception("a job failed, and is tried again without running any steps")
                steps = 0

    async def read(self, community: str, job: Job[T]) -> T:
        """Run a job on a snapshot. It must not write, nor wait for anything but the database."""
        return await self.database.read(community, lambda tx: job(Work(tx, self.node)))

    async def _attempt(self, job: Job[T], deferred: Deferred, steps: int, tx: Transaction) -> T:
        writes = tx.writes
        try:
            result = await job(Work(tx, self.node, steps, deferred))
        except Refusal:
            # A refusal may be due to a result that is missing.
            deferred.require()
            raise
        deferred.require()
        if tx.writes != writes:
            tx.after_commit.append(partial(self.feed.changed, tx.community))
        return result
