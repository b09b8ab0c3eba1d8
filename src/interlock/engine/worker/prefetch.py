"""Reads the rows of many tasks together, which their jobs would otherwise read one by one."""

from collections.abc import Collection
from contextlib import suppress
from itertools import islice

import msgspec

from interlock.engine.kernel.tasks import CallTask, PerformTask, StepTask, WaitTask
from interlock.engine.kernel.work import Work
from interlock.engine.runs import memory
from interlock.store.approvals import APPROVALS
from interlock.store.runs import RUNS, STEPS, VALUES
from interlock.store.tasks import LISTENERS, TASKS

MOST_AHEAD = 64
_STEP_KINDS = (PerformTask.kind, WaitTask.kind, CallTask.kind)


class Prefetcher:
    """Tracks one community's tasks whose jobs are queued, and reads ahead for them."""

    def __init__(self) -> None:
        self._waiting: dict[str, None] = {}
        self._read_and_waiting: set[str] = set()
        self._width = MOST_AHEAD

    def join(self, task_id: str) -> None:
        self._waiting[task_id] = None

    def leave(self, task_id: str) -> None:
        self._waiting.pop(task_id, None)
        self._read_and_waiting.discard(task_id)

    async def begin(self, work: Work, task_id: str) -> None:
        if len(self._waiting) > 1 and not TASKS.knows(work.tx, task_id):
            # Slow jobs end a transaction early, and what was read for the rest is thrown away.
            wasted = len(self._read_and_waiting)
            self._width = (
                max(self._width - wasted, 1) if wasted else min(self._width * 2, MOST_AHEAD)
            )
            self._read_and_waiting = {task_id, *islice(self._waiting, self._width)}
            await _prefetch(work, self._read_and_waiting)
        self.leave(task_id)


async def _prefetch(work: Work, task_ids: Collection[str]) -> None:
    """This changes no outcome. A damaged row is skipped, and fails only the job that needs it."""
    tx = work.tx
    with suppress(msgspec.MsgspecError):
        await TASKS.preload(tx, [(each,) for each in task_ids])
        tasks = [task for each in task_ids if (task := await TASKS.get(tx, each)) and task.run]
        run_ids = {task.run for task in tasks}
        await RUNS.preload(tx, [(each,) for each in run_ids])
        runs = [run for each in run_ids if (run := await RUNS.get(tx, each))]
        await VALUES.preload_groups(tx, [run.id for run in runs if not memory.cached(work, run)])
        of_steps = (task for task in tasks if task.kind in _STEP_KINDS)
        await STEPS.preload(tx, [(task.run, StepTask.of(task).entry) for task in of_steps])
        # A run releases these when it ends. It cannot end while its call is only being claimed.
        may_end = {task.run for task in tasks if task.holder or not task.outside}
        for table in (TASKS, LISTENERS, APPROVALS):
            await table.preload_groups(tx, may_end)
