"""Putting work off until later, and waking it early."""

from enum import StrEnum
from functools import partial
from typing import Any

from msgspec.structs import replace

from interlock.engine.kernel.work import Work
from interlock.store.tasks import TASKS, TaskRow

# A node renews its leases well within this, so a dead one is replaced within 15 s.
LEASE_MS = 10_000


class TaskKind(StrEnum):
    """Stored, as each task's id and data are, and read by later releases: add, and rename none."""

    ADVANCE = "advance"  # move a run on
    PERFORM = "perform"  # begin an inside step
    WAIT = "wait"  # a step that waits for a time or a signal
    CALL = "call"  # an attempt at an outside step
    SCHEDULE = "schedule"  # a workflow's next slot
    EFFECT = "effect"  # an attempt at a machine's effect
    HOLD = "hold"  # the lease on a library caller's reservation
    ADMIT = "admit"  # judge the next run that waits for an entity
    DRAIN = "drain"  # follows the runs that a change of their workflow has let go
    REVIEW = "review"  # look again at what waits on a machine that has changed
    NOTICE = "notice"  # the end of a time in which someone is not told the same again
    ANNOUNCE = "announce"  # tell workflows that an entity changed
    QUEUE = "queue"  # wake the first of the steps that wait for an entity


def put_task(work: Work, task: TaskRow) -> TaskRow:
    work.tx.after_commit.append(partial(work.node.wakeup.task_added, task.due_at))
    return TASKS.put(work.tx, task)


def step_task_id(run: str, entry: int) -> str:
    return f"{run}:{entry}"


def advance_task(run: str, due_at: int) -> TaskRow:
    return TaskRow(f"{run}:advance", TaskKind.ADVANCE, due_at, run)


def advance_soon(work: Work, run: str) -> None:
    put_task(work, advance_task(run, work.now))


async def signal(work: Work, task_id: str, payload: dict[str, Any]) -> bool:
    """End a wait now. Only the first signal counts, and none does once the wait is over."""
    task = await TASKS.get(work.tx, task_id)
    if task is None or task.signal is not None:
        return False
    put_task(work, replace(task, due_at=work.now, signal=payload))
    return True
