"""Tells people of events that went unhandled, without flooding them.

The first of each reason is told at once. Those that follow are counted on a task, and told in one
message when it comes due: after an hour, and then ever less often for as long as they go on.
"""

from msgspec.structs import replace

from interlock.core.authority import ADMIN, runs_channel
from interlock.definition.text import cut
from interlock.engine.chat import posting
from interlock.engine.kernel.tasks import TaskKind, put_task
from interlock.engine.kernel.work import Work
from interlock.store.channels import CHANNELS, channel_role, memberships_in
from interlock.store.members import members_with_role
from interlock.store.runs import RunRow
from interlock.store.tasks import TASKS, TaskRow
from interlock.store.workflows import WORKFLOWS, WorkflowRow

QUIET_MS = 3600 * 1000
LONGEST_QUIET_MS = 24 * QUIET_MS


async def tell_owner(
    work: Work, workflow: str, reason: str, news: str, *, run: str | None = None, at_once: int = 1
) -> None:
    """`news` goes on from the workflow's name, and is about `run` or else an event with no run.

    The first `at_once` of a reason are each told.
    """
    task = await TASKS.get(work.tx, _task_id(workflow, reason))
    if task is None:
        note_told(work, workflow, reason)
    elif (told := task.data.get("told", 1)) < at_once:
        TASKS.put(work.tx, replace(task, data={**task.data, "told": told + 1}))
    else:
        untold = {"count": task.data["count"] + 1, "news": news, "run": run}
        TASKS.put(work.tx, replace(task, data={**task.data, **untold}))
        return
    await _send(work, workflow, f"{news} [{reason}]", run)


async def tell_of_run(work: Work, run: RunRow, reason: str, news: str, detail: str) -> None:
    """`detail` may quote private text, so it is left out if anyone but the run's owner is told."""
    workflow = await WORKFLOWS.require(work.tx, run.workflow)
    if workflow.owner == run.owner and await channel_role(work.tx, run.channel, run.owner):
        news = f"{news}: {cut(detail, 1000)}"
    await tell_owner(work, run.workflow, reason, news, run=run.id)


def note_told(work: Work, workflow: str, reason: str, quiet_ms: int = QUIET_MS) -> None:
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
    if not data["count"]:
        return
    workflow, reason, run = data["workflow"], data["reason"], data.get("run")
    if run or not (await WORKFLOWS.require(work.tx, workflow)).deleted:
        note_told(work, workflow, reason, min(data["quiet_ms"] * 2, LONGEST_QUIET_MS))
        count = f"That is the latest of {data['count']} since you were last told."
        await _send(work, workflow, f"{data['news']} [{reason}]\n{count}", run)


async def send_to_owner(work: Work, workflow: WorkflowRow, news: str) -> None:
    """If the owner has left the channel, its admins are told, or else the community's."""
    channel = await CHANNELS.require(work.tx, workflow.channel)
    if await channel_role(work.tx, channel.id, workflow.owner):
        recipients = [workflow.owner]
    else:
        members = await memberships_in(work.tx, channel.id)
        recipients = [each.member for each in members if runs_channel(each.role)]
        recipients = recipients or [each.id for each in await members_with_role(work.tx, ADMIN)]
    recipients += await work.host.also_notified(work.tx, workflow.owner, channel.id)
    text = f'The workflow "{cut(workflow.name, 200)}" in #{channel.name} {news}'
    for recipient in dict.fromkeys(recipients):
        await posting.tell(work, recipient, text)


async def _send(work: Work, workflow: str, news: str, run: str | None) -> None:
    row = await WORKFLOWS.require(work.tx, workflow)
    command = f"runs show {run}" if run else f"workflows why {row.id}"
    await send_to_owner(work, row, f"{news}\nSee `interlock {command}`.")


def _task_id(about: str, reason: str) -> str:
    return f"notice:{about}:{reason}"
