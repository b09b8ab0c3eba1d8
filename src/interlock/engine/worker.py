"""Takes up tasks as they come due. `take_due` is one pass; `start` repeats it for ever."""

from __future__ import annotations

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from interlock.engine import leases
from interlock.engine.tasks import LEASE_MS
from interlock.engine.work import Work
from interlock.errors import InterlockError, Unavailable
from interlock.store.database import BATCH_JOBS, SYSTEM
from interlock.store.tasks import NEVER, due_task_ids, next_due

if TYPE_CHECKING:
    from interlock.engine.engine import Engine

# Other processes' tasks are noticed within this long.
POLL_SECONDS = 0.5
RETRY_SECONDS = 0.5

log = logging.getLogger(__name__)
TaskKey = tuple[str, str]


class Worker:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._inside: dict[TaskKey, asyncio.Task[None]] = {}
        self._outside: dict[TaskKey, asyncio.Task[None]] = {}
        # The fences of the outside tasks that this node has claimed.
        self._claims: dict[TaskKey, int] = {}
        self._wake = asyncio.Event()
        self._wakes_at = NEVER
        self._loops: list[asyncio.Task[None]] = []
        engine.node.on_task = self._on_task

    async def start(self) -> None:
        if not self._engine.database.driver.shared:
            # No other server can be using this database, so every lease in it is dead.
            for due in await self._engine.read(SYSTEM, lambda work: next_due(work.tx)):
                await self._engine.write(due.community, leases.end_all_leases)
        self._loops = [asyncio.create_task(self._run()), asyncio.create_task(self._renew_leases())]

    async def stop(self, grace_seconds: float) -> None:
        """Take nothing new, let calls finish for a while, then hand the rest back."""
        for loop in self._loops[:1]:
            loop.cancel()
        if busy := [*self._inside.values(), *self._outside.values()]:
            await asyncio.wait(busy, timeout=grace_seconds)
        left = [*self._loops, *self._inside.values(), *self._outside.values()]
        claims = dict(self._claims)
        for task in left:
            task.cancel()
        await asyncio.gather(*left, return_exceptions=True)
        self._loops = []
        handing_back = [
            self._engine.write(community, partial(leases.hand_back, task_id, fence))
            for (community, task_id), fence in claims.items()
        ]
        # One that cannot be handed back is taken over when its lease ends.
        await asyncio.gather(*handing_back, return_exceptions=True)

    async def take_due(self) -> tuple[int, int]:
        """Start what is due and there is room for. Returns the time, and the next due time."""
        return await self._engine.read(SYSTEM, self._take_due)

    async def settle(self) -> int:
        """Work until nothing is due or under way, and return the next due time."""
        while True:
            now, next_at = await self.take_due()
            if busy := [*self._inside.values(), *self._outside.values()]:
                await asyncio.wait(busy, return_when=asyncio.FIRST_COMPLETED)
            elif next_at > now:
                return next_at

    async def _take_due(self, work: Work) -> tuple[int, int]:
        next_at = NEVER
        calls: dict[str, list[str]] = {}
        for community, inside_at, outside_at in await next_due(work.tx):
            next_at = min(next_at, inside_at or NEVER, outside_at or NEVER)
            if (inside_at or NEVER) <= work.now:
                for task_id in await due_task_ids(work.tx, community, False, BATCH_JOBS // 2):
                    if (community, task_id) not in self._inside:
                        self._spawn(self._inside, (community, task_id), self._do_inside)
            if (outside_at or NEVER) <= work.now and self._free_slots():
                due = await due_task_ids(work.tx, community, True, work.limits.executing_runs)
                calls[community] = [each for each in due if (community, each) not in self._outside]
        self._start_calls(calls)
        return work.now, next_at

    def _free_slots(self) -> int:
        return self._engine.node.limits.executing_runs - len(self._outside)

    def _start_calls(self, calls: dict[str, list[str]]) -> None:
        """Each free slot goes to the community that has the fewest."""
        using = Counter(community for community, _ in self._outside)
        while self._free_slots() and (waiting := [each for each in calls if calls[each]]):
            community = min(waiting, key=using.__getitem__)
            using[community] += 1
            self._spawn(self._outside, (community, calls[community].pop(0)), self._do_outside)

    def _spawn(
        self,
        pool: dict[TaskKey, asyncio.Task[None]],
        key: TaskKey,
        do: Callable[[str, str], Coroutine[Any, Any, None]],
    ) -> None:
        async def guarded() -> None:
            try:
                await do(*key)
            except Unavailable:
                await asyncio.sleep(RETRY_SECONDS)
            except Exception as error:
                log.exception("the task %s failed", key[1])
                await self._strike(*key, error)
            finally:
                del pool[key]
                self._wake.set()

        pool[key] = asyncio.create_task(guarded())

    async def _do_inside(self, community: str, task_id: str) -> None:
        await self._engine.write(community, partial(leases.do_inside, task_id))

    async def _do_outside(self, community: str, task_id: str) -> None:
        claimed = await self._engine.write(community, partial(leases.claim, task_id))
        if claimed is None:
            return None
        fence, attempt = claimed
        self._claims[community, task_id] = fence
        try:
            await attempt.make(self._engine.caller)
            # The call has been made: wait for the database rather than make it again.
            while True:
                with suppress(Unavailable):
                    return await self._engine.write(
                        community, partial(leases.record, task_id, fence, attempt)
                    )
                await asyncio.sleep(RETRY_SECONDS)
        finally:
            del self._claims[community, task_id]

    async def _strike(self, community: str, task_id: str, error: Exception) -> None:
        known = isinstance(error, InterlockError)
        why = (
            str(error)
            if known
            else f"Interlock itself failed ({type(error).__name__}); see its log"
        )
        try:
            await self._engine.write(community, partial(leases.strike, task_id, why))
        except Exception:
            log.exception("the task %s could not be put off", task_id)
            await asyncio.sleep(RETRY_SECONDS)

    def _on_task(self, due_at: int) -> None:
        if due_at < self._wakes_at:
            self._wake.set()

    async def _run(self) -> None:
        while True:
            self._wake.clear()
            self._wakes_at = NEVER
            pause = POLL_SECONDS
            try:
                now, next_at = await self.take_due()
                # What is overdue is under way or has no slot; its end will wake this loop.
                if next_at > now:
                    pause = min(pause, (next_at - now) / 1000)
                self._wakes_at = now + int(pause * 1000)
            except Unavailable as error:
                log.warning("%s", error)
            except Exception:
                log.exception("looking for due tasks failed")
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._wake.wait()

    async def _renew_leases(self) -> None:
        while True:
            await asyncio.sleep(LEASE_MS / 4000)
            renewals = [
                self._engine.write(community, partial(leases.renew, task_id, fence))
                for (community, task_id), fence in self._claims.items()
            ]
            await asyncio.gather(*renewals, return_exceptions=True)
