"""Runs, their traces and their approvals."""

from msgspec.structs import asdict

from interlock.core.authority import ANYONE
from interlock.engine.work import Work
from interlock.server.views.common import Json, iso
from interlock.store.approvals import ApprovalRow
from interlock.store.runs import RunRow, StepRow, trace_of
from interlock.store.workflows import WORKFLOWS


async def run(work: Work, row: RunRow, *, with_steps: bool = True) -> Json:
    view: Json = {
        "id": row.id,
        "status": row.status,
        "error": row.error,
        "workflow": row.workflow,
        "workflow_name": (await WORKFLOWS.require(work.tx, row.workflow)).name,
        "version": row.version,
        "channel": row.channel,
        "trigger": row.trigger_on,
        "cause": row.cause,
        "owner": row.owner,
        "requester": row.requester,
        "parent_run": row.parent_run,
        "created_at": iso(row.created_at),
        "finished_at": iso(row.finished_at),
    }
    if with_steps:
        view["steps"] = [_step(step) for step in await trace_of(work.tx, row.id)]
    return view


def approval(work: Work, row: ApprovalRow) -> Json:
    audience = row.panel.approvers
    labels = [f"@{label}" for label in audience.labels]
    return {
        "id": row.id,
        "run": row.run,
        "status": row.status_at(work.now),
        "message": row.message,
        "workflow": row.workflow,
        "step": row.step,
        "channel": row.channel,
        "message_id": row.event,
        "approvers": [*labels, *audience.keys, *([ANYONE] if audience.anyone else [])],
        "quorum": row.panel.quorum,
        "answers": [asdict(answer) | {"at": iso(answer.at)} for answer in row.answers],
        "for": row.binding,
        "created_at": iso(row.created_at),
        "expires_at": iso(row.expires_at),
    }


def _step(row: StepRow) -> Json:
    return {
        "id": row.step,
        "status": row.status,
        "output": row.output,
        "action": row.action,
        "items": row.items,
        "input": row.input,
        "error": row.error,
        "attempts": row.attempts,
        "notes": row.notes,
        "started_at": iso(row.started_at),
        "finished_at": iso(row.finished_at),
        "waiting_until": iso(row.waiting_until),
    }
