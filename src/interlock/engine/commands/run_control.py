"""What a member can do to a run: cancel it, or take a failed one up again."""

from interlock.engine.authority import access
from interlock.engine.chat import event_fields
from interlock.engine.kernel.work import Work
from interlock.engine.retries import retrying
from interlock.engine.runs.finalizer import cancel
from interlock.errors import Conflict, Forbidden
from interlock.store import audit
from interlock.store.members import MemberRow
from interlock.store.runs import RunRow

# With any other trigger the requester is inherited, or is whom the run is about.
_DIRECT_TRIGGERS = ("manual", *event_fields.TRIGGER_OF_KIND.values())


async def cancel_run(work: Work, actor: MemberRow, run_id: str) -> RunRow:
    run = await controllable_run(work, actor, run_id)
    if run.finished_at is not None:
        raise Conflict(f"the run is {run.status} already", code="run_finished")
    audit.record(work.tx, actor.id, "run.cancelled", run.id)
    return await cancel(work, run.id, "cancelled", f"{actor.name} cancelled the run", by=actor.id)


async def retry_run(work: Work, actor: MemberRow, run_id: str, *, latest: bool = False) -> RunRow:
    """Take the same run up again at the step that failed. Earlier steps are not repeated."""
    run = await controllable_run(work, actor, run_id)
    if run.status != "failed":
        raise Conflict(f"only a failed run can be retried; this is {run.status}", code="not_failed")
    return await retrying.retry(work, actor, run, latest=latest)


def started_by(run: RunRow) -> str | None:
    """The member who started a run directly, by hand or with a message or reaction."""
    return run.requester if run.trigger_on in _DIRECT_TRIGGERS else None


async def controllable_run(work: Work, actor: MemberRow, run_id: str) -> RunRow:
    run = await access.readable_run(work, actor, run_id)
    is_party = actor.id in (run.owner, started_by(run))
    if not is_party and not await access.can_manage(work, actor, run.channel):
        raise Forbidden(
            "only the workflow's owner, who started the run directly or a channel admin may do this"
        )
    return run
