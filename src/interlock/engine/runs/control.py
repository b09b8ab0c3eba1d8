"""What a member can do to a run: cancel it, or try a failed one again."""

from msgspec.structs import replace

from interlock.core.interpreter.messages import TryAgain
from interlock.engine import access, listeners
from interlock.engine.runs import slots
from interlock.engine.runs.driver import Driver
from interlock.engine.runs.finalizer import cancel
from interlock.engine.work import Work
from interlock.errors import Conflict, Forbidden
from interlock.store import audit
from interlock.store.members import MemberRow
from interlock.store.runs import HELD, RUNS, RunRow


async def cancel_run(work: Work, actor: MemberRow, run_id: str) -> RunRow:
    run = await _controllable(work, actor, run_id)
    if run.finished_at is not None:
        raise Conflict(f"the run is {run.status} already", code="run_finished")
    audit.record(work.tx, actor.id, "run.cancelled", run.id)
    return await cancel(work, run.id, "cancelled", f"{actor.name} cancelled the run")


async def retry_run(work: Work, actor: MemberRow, run_id: str) -> RunRow:
    """Take the same run up again at the step that failed. Earlier steps are not repeated."""
    run = await _controllable(work, actor, run_id)
    if run.status != "failed":
        raise Conflict(f"only a failed run can be retried; this is {run.status}", code="not_failed")
    if run.progress.retry_from is None:
        raise Conflict("this run has no step to go back to; start a new one", code="not_retryable")
    if not (await access.readable_workflow(work, actor, run.workflow)).enabled:
        raise Conflict("the workflow is switched off", code="workflow_disabled")
    definition = await work.node.catalog.definition(work.tx, run)
    await access.require_standing(work, run.owner, run.channel, outside=definition.calls_outside)
    if run.slot_key is not None and await slots.free(work, run.workflow, run.slot_key) <= 0:
        raise Conflict("the workflow is at its concurrency limit; try later", code="busy")
    slot = None if run.slot_key is None else HELD
    audit.record(work.tx, actor.id, "run.retried", run.id)
    reopened = replace(run, status="pending", error=None, finished_at=None, parent_task=None)
    RUNS.put(work.tx, replace(reopened, slot=slot))
    driver = await Driver.load(work, run.id)
    await listeners.watch_for_cancellation(work, driver.run, definition, driver.state)
    return await driver.feed(TryAgain())


async def _controllable(work: Work, actor: MemberRow, run_id: str) -> RunRow:
    run = await access.readable_run(work, actor, run_id)
    is_party = actor.id in (run.owner, run.requester)
    if not is_party and not await access.can_manage(work, actor, run.channel):
        raise Forbidden(
            "only the workflow's owner, who set the run off or a channel admin may do this"
        )
    return run
