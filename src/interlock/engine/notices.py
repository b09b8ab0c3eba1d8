"""Tells people of events that went unhandled, without flooding them.

The first of each reason is told at once. Those that follow are counted on a task, and told in one
message when it comes due: after an hour, and then ever less often for as long as they go on.
"""

from msgspec.structs import replace

from interlock.engine import posting
from interlock.engine.runs import alerts
from interlock.engine.tasks import TaskKind, put_task
from interlock.engine.work import Work
from interlock.store.tasks import TASKS, TaskRow
from interlock.store.workflows import WORKFLOWS

LONGEST_QUIET_MS = 24 * 3600 * 1000


async def tell_owner(work: Work, workflow: str, reason: str, news: str) -> None:
    """`news` goes on from the workflow's name."""
    task = await TASKS.get(work.tx, _task_id(workflow, reason))
    if task is None:
        note_told(work, workflow, reason)
        await _send(work, workflow, f"{news} [{reason}]")
    else:
        untold = {"count": task.data["count"] + 1, "news": news}
        TASKS.put(work.tx, replace(task, data={**task.data, **untold}))


def note_told(work: Work, workflow: str, reason: str, quiet_ms: int = alerts.QUIET_MS) -> None:
    data = {"workflow": workflow, "reason": reason, "quiet_ms": quiet_ms, "count": 0}
    task_id = _task_id(workflow, reason)
    put_task(work, TaskRow(task_id, TaskKind.NOTICE, work.now + quiet_ms, data=data))


async def tell_member(work: Work, member: str, reason: str, text: str, quiet_ms: int) -> None:
    """At most once in `quiet_ms` for each reason."""
    task_id = _task_id(member, reason)
    if await TASKS.get(work.tx, task_id) is None:
        put_task(work, TaskRow(task_id, TaskKind.NOTICE, work.now + quiet_ms, data={"count": 0}))
        await posting.tell(work, member, f"{text} [{reason}]")


async def end_quiet(work: Work, task: TaskRow) -> None:
    TASKS.delete(work.tx, task.id)
    data = task.data
    if data["count"] and not (await WORKFLOWS.require(work.tx, data["workflow"])).deleted:
        workflow, reason = data["workflow"], data["reason"]
        note_told(work, workflow, reason, min(data["quiet_ms"] * 2, LONGEST_QUIET_MS))
        count = f"That is the latest of {data['count']} since you were last told."
        await _send(work, workflow, f"{data['news']} [{reason}]\n{count}")


async def _send(work: Work, workflow: str, news: str) -> None:
    row = await WORKFLOWS.require(work.tx, workflow)
    await alerts.tell_owner(work, row, f"{news}\nSee `interlock workflows why {row.id}`.")


def _task_id(about: str, reason: str) -> str:
    return f"notice:{about}:{reason}"
