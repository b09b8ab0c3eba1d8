"""What is done for each kind of task."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol

from interlock.egress.messages import Caller
from interlock.engine.chat import keeper_notices, notices
from interlock.engine.entities import (
    effects,
    guard,
    holds,
    machine_versions,
    queue,
    reservations,
    waitlists,
)
from interlock.engine.intake import waiting_runs
from interlock.engine.kernel.tasks import AdvanceTask, CallTask, PerformTask, WaitTask
from interlock.engine.kernel.work import Work
from interlock.engine.runs import calls, concurrency
from interlock.engine.triggers import entity_changed, schedule
from interlock.engine.waiting import dead_ends
from interlock.engine.worker import run_tasks
from interlock.store.tasks import TaskRow


class Attempt(Protocol):
    async def make(self, caller: Caller) -> None:
        """Act, outside any transaction, and keep the result. A failure is a result too."""

    async def record(self, work: Work, task: TaskRow) -> None: ...


Handler = Callable[[Work, TaskRow], Awaitable[None]]


async def _prepare_call(work: Work, task: TaskRow) -> Attempt | None:
    if await run_tasks.is_cancelled(work, task):
        return None
    return await calls.prepare_call(work, task)


# Each of these deletes its task or moves it to a later time.
INSIDE: Mapping[str, Handler] = {
    AdvanceTask.kind: run_tasks.advance_run,
    PerformTask.kind: run_tasks.resume_step,
    WaitTask.kind: run_tasks.resume_step,
    schedule.ScheduleTask.kind: schedule.fire,
    guard.AnnounceTask.kind: entity_changed.announce,
    waitlists.AdmitTask.kind: waiting_runs.admit_next,
    concurrency.DrainTask.kind: concurrency.end_drain,
    machine_versions.ReviewTask.kind: dead_ends.review,
    notices.QuietPeriodTask.kind: notices.end_quiet,
    holds.HoldTask.kind: holds.expire,
    reservations.KeeperNoticeTask.kind: keeper_notices.send,
    queue.QueueTask.kind: queue.wake_first,
}

# Each prepares an attempt, or settles the task itself and returns None.
OUTSIDE: Mapping[str, Callable[[Work, TaskRow], Awaitable[Attempt | None]]] = {
    CallTask.kind: _prepare_call,
    reservations.EffectTask.kind: effects.prepare,
}

# For a task that keeps breaking. Other kinds are tried again for ever, ever less often.
GIVE_UP: Mapping[str, Callable[[Work, TaskRow, str], Awaitable[None]]] = {
    AdvanceTask.kind: run_tasks.give_up_on_run,
    PerformTask.kind: run_tasks.give_up_on_run,
    WaitTask.kind: run_tasks.give_up_on_run,
    CallTask.kind: run_tasks.give_up_on_run,
    reservations.EffectTask.kind: effects.give_up,
}

ON_SHUTDOWN: Mapping[str, Handler] = {CallTask.kind: calls.note_shutdown}
