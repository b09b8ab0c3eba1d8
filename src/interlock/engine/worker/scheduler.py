"""Starts tasks as they come due. `take_due` is one pass; `start` repeats it for ever."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from interlock.async_tools import cancel_all, wait_at_most
from interlock.egress.messages import Caller
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.tasks import LEASE_MS
from interlock.engine.kernel.work import STEPS_PER_JOB, Work
from interlock.engine.worker import leases
from interlock.engine.worker.call_slots import CallSlots
from interlock.engine.worker.prefetch import Prefetcher
from interlock.errors import InterlockError, Unavailable
from interlock.store.database import BATCH_JOBS, SYSTEM
from interlock.store.tasks import NEVER, DueTask, due_tasks, next_due, services_with_due_calls
from interlock.store.transaction import Transaction

# Other processes' tasks are noticed within this long.
POLL_SECONDS = 0.5
RETRY_SECONDS = 0.5
RENEW_SECONDS = LEASE_MS / 4000
HAND_BACK_SECONDS = 3.0
# Tasks that are due together share one job's step budget, since a request may queue behind them.
FEWEST_STEPS = 16
# How many services behind a backlog are checked in one pass.
FURTHER_SERVICES = 8

log = logging.getLogger(__name__)
T = TypeVar("T")
# A community and the id of its task.
TaskKey = tuple[str, str]
Pool = dict[TaskKey, asyncio.Task[None]]


class Worker:
    def __init__(self, jobs: Jobs, caller: Caller) -> None:
        self._jobs = jobs
        self._caller = caller
        self._inside: Pool = {}
        self._outside: Pool = {}
        # A call that has been made, and waits only to be recorded, holds no slot.
        self._slots = CallSlots(jobs.node.limits.executing_runs)
        self._prefetchers: defaultdict[str, Prefetcher] = defaultdict(Prefetcher)
        self._latest_suspect: TaskKey | None = None
        self._wakeup = jobs.node.wakeup
        self._loop: asyncio.Task[None] | None = None

    @property
    def calls_in_flight(self) -> int:
        return self._slots.taken

    async def start(self) -> None:
        if not self._jobs.database.driver.shared:
            # No other server can be using this database, so every lease in it is dead.
            for due in await self._jobs.read(SYSTEM, lambda work: next_due(work.tx)):
                await self._jobs.write(due.community, leases.end_all_leases)
        self._wakeup.listen_to_other_nodes()
        self._loop = asyncio.create_task(self._run())

    async def stop(self, grace_seconds: float) -> None:
        """Take nothing new, let calls finish for a while, then hand the rest back."""
        if self._loop is not None:
            await cancel_all(self._loop)
            self._loop, self._wakeup.has_room = None, False
        if busy := self._busy():
            await asyncio.wait(busy, timeout=grace_seconds)
        holding = {community for community, _ in self._outside}
        await cancel_all(*self._busy())
        # A task that is cancelled before its first step never gets to remove itself.
        self._inside.clear()
        self._outside.clear()
        self._slots = CallSlots(self._slots.total)
        # A task that cannot be handed back is taken over when its lease ends.
        with suppress(TimeoutError):
            async with asyncio.timeout(HAND_BACK_SECONDS):
                writes = [self._jobs.write(each, leases.hand_back) for each in holding]
                await asyncio.gather(*writes, return_exceptions=True)

    async def take_due(self) -> tuple[int, int]:
        """Start the due tasks that there is room for. Returns the time and the next due time."""
        return await self._jobs.database.read(SYSTEM, self._take_due, urgent=True)

    async def settle(self) -> int:
        """Work until nothing is due or under way, and return the next due time."""
        while True:
            now, next_at = await self.take_due()
            if busy := self._busy():
                await asyncio.wait(busy, return_when=asyncio.FIRST_COMPLETED)
            elif next_at > now:
                return next_at

    def _busy(self) -> list[asyncio.Task[None]]:
        return [*self._inside.values(), *self._outside.values()]

    async def _take_due(self, tx: Transaction) -> tuple[int, int]:
        next_at = NEVER
        calls: list[DueTask] = []
        communities = await next_due(tx)
        for community, inside_at, outside_at in communities:
            next_at = min(next_at, inside_at or NEVER, outside_at or NEVER)
            if (inside_at or NEVER) <= tx.now:
                for task in await due_tasks(tx, community, BATCH_JOBS // 2, outside=False):
                    if task.key not in self._inside:
                        self._spawn(self._inside, task.key, self._do_inside)
            if (outside_at or NEVER) <= tx.now and self._slots.free:
                calls += await self._due_calls(tx, community)
        self._start_calls(calls, len(communities) > 1)
        return tx.now, next_at

    async def _due_calls(self, tx: Transaction, community: str) -> list[DueTask]:
        # Twice the slots, since a call that is being claimed still looks due.
        limit = 2 * self._slots.total
        below = leases.SUSPECT_ATTEMPTS if self._has_suspect() else NEVER
        find = partial(due_tasks, tx, community, limit, outside=True, failed_below=below)
        due = await find()
        if len(due) == limit:
            # One service's backlog must not hide the calls to others.
            seen = {task.service for task in due}
            services = await services_with_due_calls(tx, community, len(seen) + FURTHER_SERVICES)
            for service in services:
                due += [] if service in seen else await find(service=service)
        return due

    def _has_suspect(self) -> bool:
        return self._latest_suspect in self._outside

    def _start_calls(self, calls: list[DueTask], has_other_communities: bool) -> None:
        unclaimed = [call for call in calls if call.key not in self._outside]
        for call in self._slots.in_fair_order(unclaimed, has_other_communities):
            if call.failed_attempts >= leases.SUSPECT_ATTEMPTS:
                if self._has_suspect():
                    continue
                self._latest_suspect = call.key
            self._slots.take(call)
            self._spawn(self._outside, call.key, self._do_outside)

    def _spawn(self, pool: Pool, key: TaskKey, do: Callable[[str, str], Awaitable[None]]) -> None:
        async def guarded() -> None:
            try:
                await do(*key)
            except Unavailable:
                await asyncio.sleep(RETRY_SECONDS)
            except Exception as error:
                log.exception("a task failed", extra={"community": key[0], "task": key[1]})
                await self._record_failure(*key, error)
            finally:
                del pool[key]
                if pool is self._outside:
                    self._slots.give_back(key)
                self._wakeup.event.set()

        pool[key] = asyncio.create_task(guarded())

    async def _write(self, community: str, task_id: str, job: Callable[[Work], Awaitable[T]]) -> T:
        """Run a task's job. The first job in a transaction also reads the rows of the next ones."""
        prefetcher = self._prefetchers[community]

        async def after_prefetch(work: Work) -> T:
            await prefetcher.begin(work, task_id)
            return await job(work)

        prefetcher.join(task_id)
        try:
            steps = max(STEPS_PER_JOB // (len(self._inside) or 1), FEWEST_STEPS)
            return await self._jobs.write(community, after_prefetch, steps=steps)
        finally:
            prefetcher.leave(task_id)

    async def _do_inside(self, community: str, task_id: str) -> None:
        await self._write(community, task_id, partial(leases.do_inside, task_id))

    async def _do_outside(self, community: str, task_id: str) -> None:
        claimed = await self._write(community, task_id, partial(leases.claim, task_id))
        if claimed is None:
            return None
        fence, attempt = claimed
        renewing = asyncio.create_task(self._keep_renewing(community, task_id, fence))
        try:
            await attempt.make(self._caller)
            self._slots.give_back((community, task_id))
            self._wakeup.event.set()
            # The call has been made: wait for the database rather than make it again.
            record = partial(leases.record, task_id, fence, attempt)
            while True:
                with suppress(Unavailable):
                    return await self._write(community, task_id, record)
                await asyncio.sleep(RETRY_SECONDS)
                await self._jobs.database.outage.until_over()
        finally:
            renewing.cancel()

    async def _keep_renewing(self, community: str, task_id: str, fence: int) -> None:
        async def renew(tx: Transaction) -> None:
            await leases.renew(task_id, fence, Work(tx, self._jobs.node))

        while True:
            await asyncio.sleep(RENEW_SECONDS)
            with suppress(Unavailable):
                # Behind a long queue the lease would run out, and the call be made twice.
                await self._jobs.database.write(community, renew, urgent=True)

    async def _record_failure(self, community: str, task_id: str, error: Exception) -> None:
        unexpected = f"Interlock itself failed ({type(error).__name__}); see its log"
        why = str(error) if isinstance(error, InterlockError) else unexpected
        try:
            await self._jobs.write(community, partial(leases.record_failure, task_id, why))
        except Exception as again:
            if not isinstance(again, Unavailable):
                about = {"community": community, "task": task_id}
                log.exception("a task could not be put off", extra=about)
            await asyncio.sleep(RETRY_SECONDS)

    async def _run(self) -> None:
        is_database_down = False
        while True:
            # No call is made while its result could not be saved.
            await self._jobs.database.outage.until_over()
            self._wakeup.event.clear()
            self._wakeup.wakes_at = NEVER
            pause = POLL_SECONDS
            try:
                now, next_at = await self.take_due()
                self._wakeup.has_room = self._slots.taken * 2 < self._slots.total
                # An overdue task is under way or has no slot, and the end of a task wakes this.
                if next_at > now:
                    pause = min(pause, (next_at - now) / 1000)
                self._wakeup.wakes_at = now + int(pause * 1000)
                if is_database_down:
                    log.warning("the database is back")
                is_database_down = False
            except Unavailable as error:
                if not is_database_down:
                    log.warning("%s", error)
                is_database_down = True
            except Exception:
                log.exception("looking for due tasks failed")
            await wait_at_most(pause, self._wakeup.event)
