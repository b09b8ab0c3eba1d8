"""Runs, their traces and their approvals."""

from functools import partial

from msgspec.structs import asdict

from interlock.core.authority import ANYONE
from interlock.core.run_state import Failure
from interlock.engine.commands import run_control
from interlock.engine.entities import lineage, waitlists
from interlock.engine.kernel.work import Work
from interlock.engine.runs import privacy
from interlock.limits import NO_LIMIT
from interlock.server import paging
from interlock.server.views.common import Json, iso
from interlock.store.approvals import ApprovalRow
from interlock.store.members import MemberRow
from interlock.store.runs import STEPS, RunRow, StepRow, run_caused_by
from interlock.store.table import Page
from interlock.store.workflows import WORKFLOWS

# A step can hold a whole request and its answer.
_STEPS_AT_ONCE = 16


async def trace_page(work: Work, run_id: str, after: int | None = None) -> paging.Found[StepRow]:
    fetch = partial(STEPS.page, work.tx, run=run_id)
    return await paging.find(Page(NO_LIMIT, after), fetch, _STEPS_AT_ONCE)


async def run(work: Work, reader: MemberRow, row: RunRow, after: int | None = None) -> Json:
    """With as much of the trace as a page holds."""
    trace, seen = await trace_page(work, row.id, after), await privacy.view_of(work, row, reader)
    steps = [_step(await seen.entry(step)) for step in trace.rows]
    view = await _summary(work, row, await seen.error()) | {"steps": steps}
    return view | ({"steps_next": trace.cursor} if trace.cursor else {})


async def summary(work: Work, reader: MemberRow, row: RunRow) -> Json:
    return await _summary(work, row, await privacy.error_of(work, row, reader))


async def _summary(work: Work, row: RunRow, error: Failure | None) -> Json:
    workflow, first = await WORKFLOWS.require(work.tx, row.workflow), None
    if lineage.rerun_number(row):
        first = await run_caused_by(work.tx, row.workflow, lineage.first_cause(row.cause))
    return {
        "id": row.id,
        "status": row.status,
        "error": error,
        "workflow": row.workflow,
        "workflow_name": workflow.name,
        "version": row.version,
        "latest_version": None if workflow.deleted else workflow.version,
        "channel": row.channel,
        "trigger": row.trigger_on,
        "cause": row.cause,
        "owner": row.owner,
        "requester": row.requester,
        "started_by": run_control.started_by(row),
        "parent_run": row.parent_run,
        "rerun_of": first and first.id,
        "waiting_for_entity": await waitlists.awaited_entity(work, row),
        "created_at": iso(row.created_at),
        "finished_at": iso(row.finished_at),
    }


def approval(work: Work, row: ApprovalRow) -> Json:
    audience = row.policy.approvers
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
        "quorum": row.policy.quorum,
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
