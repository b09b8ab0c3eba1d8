"""Records why an event started no run, and notifies the owner if that is a fault."""

from collections.abc import Mapping
from typing import Any

from interlock.definition.text import cut
from interlock.engine.chat import loops, notifications
from interlock.engine.intake import decisions, filters
from interlock.engine.intake.decisions import Declined, Refused
from interlock.engine.intake.readiness import MovedOn, NotReady, Timing
from interlock.engine.kernel.work import Work
from interlock.engine.runs.finalizer import abort
from interlock.errors import InterlockError, Refusal
from interlock.store.causes import Cause
from interlock.store.runs import RunRow
from interlock.store.workflows import WORKFLOWS

# The workflow itself asks for these reasons. Any other reason is a fault.
_BY_DESIGN = (
    "workflow_disabled",
    "throttled",
    "concurrency_dropped",
    "unknown_entity",
    "precondition_failed",
)


async def decline(
    work: Work, workflow: str, cause: Cause, error: InterlockError, trigger: Mapping[str, Any]
) -> Declined:
    if is_worth_a_notice(cause, error, trigger):
        news = f"started no run for an event ({cause.on}): {cut(error.message, 1000)}"
        await notifications.notify_owner(work, workflow, error.code, news)
    if error.code == loops.CUT:
        await loops.notify_author(work, workflow, trigger["author"], error.message)
    return await decisions.record(work, workflow, cause, Declined(error.code, error.message))


async def refuse(work: Work, workflow: str, cause: Cause, error: InterlockError) -> Refused:
    """Refuse an authentic request. The owner is notified, since the sender may not try again."""
    news = f"could not take a request: {cut(error.message, 1000)}"
    await notifications.notify_owner(work, workflow, error.code, news)
    refused = Refused(error.code, error.message, error=error)
    return await decisions.record(work, workflow, cause, refused)


async def fail_unstarted(work: Work, run: RunRow, error: Refusal) -> RunRow:
    """Fail a run that has taken no step. Its `on_failure` has nothing to undo, and does not run."""
    before = await WORKFLOWS.require(work.tx, run.workflow)
    run = await abort(work, run.id, error.code, error.message)
    # The owner must learn of the lost event even if the workflow was failing already.
    if (await WORKFLOWS.require(work.tx, run.workflow)).owner_told_at == before.owner_told_at:
        news = f"has a run that failed before its first step: {cut(error.message, 1000)}"
        news += "" if isinstance(error, MovedOn) else rerun_hint(run)
        await notifications.notify_owner(work, run.workflow, error.code, news, run=run.id)
    else:
        notifications.start_quiet_period(work, run.workflow, error.code)
    return run


def rerun_hint(run: RunRow) -> str:
    return f". `interlock runs rerun {run.id}` takes the event again"


def is_worth_a_notice(cause: Cause, error: InterlockError, trigger: Mapping[str, Any]) -> bool:
    on = cause.on
    if isinstance(error, NotReady) and on == "entity_changed":
        entity = error.readiness
        is_own = (trigger["machine"], trigger["entity_id"]) == (entity.machine, entity.id)
        # For the entity that changed, `state` is a filter unless the change went to a wanted state.
        return not is_own or trigger["to"] in entity.wanted
    if isinstance(error, NotReady) and error.readiness.timing is not Timing.EARLY:
        # For a schedule `state` is a filter. A calling run fails, and its owner is notified.
        return error.readiness.timing is Timing.LATE and on not in ("schedule", "run_workflow")
    # A member who requests a run gets the reason as the answer.
    if error.code == filters.FALSE or cause.is_requested:
        return False
    return on == "webhook" or error.code not in _BY_DESIGN
