"""Tells an owner when a workflow starts failing: once for a spell, and at most once an hour."""

from msgspec.structs import replace

from interlock.engine import posting
from interlock.engine.work import Work
from interlock.store.channels import CHANNELS, channel_owners, channel_role
from interlock.store.runs import RunRow
from interlock.store.workflows import WORKFLOWS, WorkflowRow

QUIET_MS = 3600 * 1000


async def note_ending(work: Work, run: RunRow) -> None:
    workflow = await WORKFLOWS.require(work.tx, run.workflow)
    if run.status == "completed" and workflow.failing:
        WORKFLOWS.put(work.tx, replace(workflow, failing=False))
    elif run.status == "failed" and run.error and not workflow.failing:
        if workflow.owner_told_at is not None and work.now - workflow.owner_told_at < QUIET_MS:
            return
        WORKFLOWS.put(work.tx, replace(workflow, failing=True, owner_told_at=work.now))
        place = f' at step "{run.error.step}"' if run.error.step else ""
        await tell_owner(
            work,
            workflow,
            f"has started failing{place}: {run.error.message:.1000} [{run.error.code}]\n"
            f"See `interlock runs show {run.id}`. You will not be told again until it has"
            " succeeded once.",
        )


async def tell_owner(work: Work, workflow: WorkflowRow, news: str) -> None:
    """If the owner has left the channel, its owners are told instead."""
    channel = await CHANNELS.require(work.tx, workflow.channel)
    if await channel_role(work.tx, channel.id, workflow.owner):
        recipients = [workflow.owner]
    else:
        recipients = [owner.member for owner in await channel_owners(work.tx, channel.id)]
    if host := work.host:
        recipients += await host.people_behind(work, workflow.owner, channel.id)
    text = f'The workflow "{workflow.name:.200}" in #{channel.name} {news}'
    for recipient in dict.fromkeys(recipients):
        await posting.tell(work, recipient, text)
