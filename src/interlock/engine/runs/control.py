"""What a member can do to a run: cancel it, or take a failed one up again."""

from msgspec.structs import replace

from interlock.core.interpreter.messages import Input, Proceed, TryAgain
from interlock.engine import access, cancel_on, happenings
from interlock.engine.runs import retry_checks, slots, upgrade
from interlock.engine.runs.driver import Driver
from interlock.engine.runs.failures import load_failed
from interlock.engine.runs.finalizer import cancel
from interlock.engine.work import Work
from interlock.errors import Conflict, Forbidden
from interlock.store import audit
from interlock.store.members import MemberRow
from interlock.store.runs import RUNS, RunRow

# With any other trigger the requester is inherited, or is whom the run is about.
_DIRECT_TRIGGERS = ("manual", *happenings.TRIGGER_OF_KIND.values())


async def cancel_run(work: Work, actor: MemberRow, run_id: str) -> RunRow:
    run = await controllable_run(work, actor, run_id)
    if run.finished_at is not None:
        raise Conflict(f"the run is {run.status} already", code="run_finished")
    audit.record(work.tx, actor.id, "run.cancelled", run.id)
    return await cancel(work, run.id, "cancelled", f"{actor.name} cancelled the run")


async def retry_run(work: Work, actor: MemberRow, run_id: str, *, latest: bool = False) -> RunRow:
    """Take the same run up again at the step that failed. Earlier steps are not repeated."""
    run = await controllable_run(work, actor, run_id)
    if run.status != "failed":
        raise Conflict(f"only a failed run can be retried; this is {run.status}", code="not_failed")
    if run.progress.retry_from is None:
        raise retry_checks.refusal(run, "there is no step to go back to", "not_retryable")
    row = await access.readable_workflow(work, actor, run.workflow)
    if not row.enabled:
        raise Conflict("the workflow is switched off", code="workflow_disabled")
    failed = await load_failed(work, run, run.progress.retry_from)
    is_upgrade = latest and (row.version, row.owner) != (run.version, run.owner)
    resumed = await upgrade.to_current_version(work, actor, failed, row) if is_upgrade else failed
    await retry_checks.require_unchanged_world(work, failed, resumed)
    outside = resumed.workflow.calls_outside
    await access.require_standing(work, resumed.run.owner, run.channel, outside=outside)
    run = await slots.reenter(work, resumed.run, resumed.state.roots)
    audit.record(work.tx, actor.id, "run.retried", run.id, version=run.version)
    if is_upgrade:
        run = await upgrade.save(work, run, resumed.state)
    reopened = replace(run, status="pending", error=None, finished_at=None, parent_task=None)
    RUNS.put(work.tx, reopened)
    driver = await Driver.load(work, run.id)
    await cancel_on.watch(work, driver.run, driver.workflow, driver.state)
    go_on: Input = Proceed() if is_upgrade else TryAgain()
    return await driver.feed(go_on)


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
