"""Reports a post that the host has refused. Its step has succeeded by then, so no run fails."""

from msgspec.structs import replace

from interlock.engine.chat import notifications
from interlock.engine.kernel.work import Work
from interlock.engine.runs import trace
from interlock.store import audit
from interlock.store.attached import OUTBOX, OutboxRow
from interlock.store.channels import CHANNELS
from interlock.store.events import NOTICE, REACTION, EventRow
from interlock.store.runs import trace_of
from interlock.store.workflows import WORKFLOWS

_WHAT = {REACTION: "a reaction", NOTICE: "a topic"}


async def record(work: Work, row: OutboxRow, event: EventRow, reason: str) -> str | None:
    """Write to the audit log and the trace, notify the owner, and return a line to print."""
    if await OUTBOX.get(work.tx, row.seq) is None:
        # Another node has sent it. The refusal may be only that a later topic has replaced it.
        return None
    OUTBOX.delete(work.tx, row.seq)
    channel = await CHANNELS.require(work.tx, event.channel)
    where = f"to {event.recipient}" if event.recipient else f"in #{channel.name}"
    report = f"host refused {_WHAT.get(event.kind, 'a message')} {where}: {reason}"
    audit.record(work.tx, None, "host.refused", event.id, run=event.run, reason=reason)
    if event.run and event.workflow:
        await _note_in_trace(work, event.run, event, f"the {report} [refused_by_host]")
        await _notify_owner(work, event.workflow, f"lost a post, since the {report}")
    return f"The {report}" + (f" (run {event.run})" if event.run else "")


async def _note_in_trace(work: Work, run: str, event: EventRow, note: str) -> None:
    steps = await trace_of(work.tx, run)
    named = [step for step in steps if (step.output or {}).get("event_id") == event.id]
    topics = [s for s in steps if s.action == "set_channel_topic" and event.kind == NOTICE]
    if likely := named or topics or steps:
        await trace.update(work, run, likely[-1].seq, [note])


async def _notify_owner(work: Work, workflow_id: str, report: str) -> None:
    workflow = await WORKFLOWS.require(work.tx, workflow_id)
    if (
        workflow.owner_told_at is None
        or work.now - workflow.owner_told_at >= notifications.QUIET_MS
    ):
        WORKFLOWS.put(work.tx, replace(workflow, owner_told_at=work.now))
        await notifications.send_to_owner(work, workflow, report)
