"""`schedule`. Each workflow has one task, which is moved on in the commit that starts its runs.

The task goes on while the workflow is off, so that switching never moves the next time and
leaves no backlog.
"""

from interlock.engine.chat.event_fields import schedule_fields
from interlock.engine.intake import decisions
from interlock.engine.intake.admission import Occurrence, admit
from interlock.engine.intake.decisions import Declined
from interlock.engine.kernel.catalog import Candidate
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.tasks import TaskData, add_task, reschedule
from interlock.engine.kernel.work import Work
from interlock.formats.instants import iso_instant
from interlock.formats.schedule import Schedule
from interlock.store.causes import Cause
from interlock.store.tasks import NEVER, TASKS, TaskRow
from interlock.store.workflows import WORKFLOWS

CATCH_UP_SLOTS = 100
# A scheduled time that is handled within this long counts as late, and not as missed.
GRACE_MS = 60_000
UNLOADABLE_RETRY_MS = 60_000


class ScheduleTask(TaskData, frozen=True):
    """Comes due at the first scheduled time later than `after`."""

    kind = "schedule"
    workflow: str
    # Shows whether a new version of the workflow has the same schedule.
    signature: str
    after: int


def task_id(workflow: str) -> str:
    return f"schedule:{workflow}"


async def follow(work: Work, workflow: str, schedule: Schedule | None) -> None:
    """Update a workflow's task for its definition. An unchanged schedule keeps its next time."""
    task = await TASKS.get(work.tx, task_id(workflow))
    if task is not None:
        if schedule is not None and ScheduleTask.of(task).signature == schedule.signature:
            return
        TASKS.delete(work.tx, task.id)
        if task.due_at <= work.now:
            why = "the schedule was changed before a server ran this time, or any later one"
            await decisions.record(work, workflow, _cause(task.due_at), Declined("missed", why))
    if schedule is not None:
        _wait_for_slot_after(work, workflow, schedule, work.now)


async def drop_backlog(work: Work, workflow: str, schedule: Schedule) -> None:
    task = await TASKS.require(work.tx, task_id(workflow))
    slots, _ = schedule.due_between(ScheduleTask.of(task).after, work.now, 1)
    if slots and task.due_at <= work.now:
        _wait_for_slot_after(work, workflow, schedule, slots[-1])


async def next_firing(work: Work, workflow: str) -> int | None:
    task = await TASKS.get(work.tx, task_id(workflow))
    return None if task is None or task.due_at == NEVER else task.due_at


async def fire(work: Work, task: TaskRow) -> None:
    data = ScheduleTask.of(task)
    row = await WORKFLOWS.require(work.tx, data.workflow)
    try:
        definition = await work.node.catalog.definition(work.tx, row)
    except NoLongerLoads as error:
        # `after` is kept, so that `missed` applies once it loads again.
        reschedule(work, task, work.now + UNLOADABLE_RETRY_MS)
        await decisions.decline(work, row.id, _cause(task.due_at), error, {})
        return
    schedule, missed = definition.trigger.schedule, definition.trigger.args["missed"]
    assert schedule is not None
    due, skipped = schedule.due_between(data.after, work.now, CATCH_UP_SLOTS)
    after = due[-1] if due else data.after
    if due and definition.trigger.args["cron"]:
        # A cron with seconds may name many times in a minute. As in Buzz, one of them runs.
        window = work.limits.min_interval_seconds * 1000
        due = sorted({slot // window: slot for slot in reversed(due)}.values())
        after = (after // window + 1) * window - 1
    _wait_for_slot_after(work, row.id, schedule, after)
    slots = due if missed == "all" and row.enabled else due[-1:]
    if missed == "skip":
        slots = [slot for slot in slots if work.now - slot <= GRACE_MS]
    if skipped := skipped + len(due) - len(slots):
        why = f"{skipped} scheduled times passed while no server ran them (missed: {missed})"
        await decisions.record(work, row.id, _cause(due[0]), Declined("missed", why))
    for slot in slots:
        occurrence = Occurrence(_cause(slot), schedule_fields(slot), may_repeat=True, due_at=slot)
        await admit(work, Candidate(row, definition), occurrence)


def _cause(slot: int) -> Cause:
    return Cause("schedule", f"schedule:{iso_instant(slot)}")


def _wait_for_slot_after(work: Work, workflow: str, schedule: Schedule, after: int) -> None:
    data = ScheduleTask(workflow, schedule.signature, after)
    add_task(work, task_id(workflow), schedule.next_after(after) or NEVER, data)
