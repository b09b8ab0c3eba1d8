"""Records why an event started no run, and tells the owner if they would want to know."""

from collections.abc import Mapping
from typing import Any

from interlock.definition.text import cut
from interlock.engine.authority import owners
from interlock.engine.chat import loops, notices
from interlock.engine.intake import decisions, filters
from interlock.engine.intake.decisions import Declined, Refused
from interlock.engine.intake.occurrence import BY_HAND
from interlock.engine.intake.readiness import MovedOn, NotReady, Timing
from interlock.engine.kernel.work import Work
from interlock.engine.runs.finalizer import abort
from interlock.errors import Forbidden, InterlockError, Refusal
from interlock.store.runs import RunRow
from interlock.store.workflows import WORKFLOWS, WorkflowRow

# These are what the workflow asks for. Any other reason is a fault.
_BY_DESIGN = (
    "workflow_disabled",
    "throttled",
    "concurrency_dropped",
    "unknown_entity",
    "precondition_failed",
)


async def decline(
    work: Work,
    workflow: str,
    on: str,
    cause: str,
    error: InterlockError,
    trigger: Mapping[str, Any],
) -> Declined:
    if _is_news(on, error, trigger):
        news = f"started no run for an event ({on}): {cut(error.message, 1000)}"
        await notices.tell_owner(work, workflow, error.code, news)
    if error.code == loops.CUT:
        await loops.tell_author(work, workflow, trigger["author"], error.message)
    return await decisions.record(work, workflow, cause, Declined(error.code, error.message))


async def refuse(work: Work, workflow: str, cause: str, error: InterlockError) -> Refused:
    """For an authentic request that cannot be taken. Not every sender tries again."""
    news = f"could not take a request: {cut(error.message, 1000)}"
    await notices.tell_owner(work, workflow, error.code, news)
    refused = Refused(error.code, error.message, error=error)
    return await decisions.record(work, workflow, cause, refused)


async def fail_unstarted(work: Work, run: RunRow, error: Refusal) -> RunRow:
    """It took no step, so its `on_failure` has nothing to take back and does not run."""
    before = await WORKFLOWS.require(work.tx, run.workflow)
    run = await abort(work, run.id, error.code, error.message)
    # The alert that a workflow has started failing is not repeated, and this event is lost.
    if (await WORKFLOWS.require(work.tx, run.workflow)).owner_told_at == before.owner_told_at:
        news = f"has a run that failed before its first step: {cut(error.message, 1000)}"
        news += "" if isinstance(error, MovedOn) else way_out(run)
        await notices.tell_owner(work, run.workflow, error.code, news, run=run.id)
    else:
        notices.note_told(work, run.workflow, error.code)
    return run


def way_out(run: RunRow) -> str:
    return f". `interlock runs rerun {run.id}` takes the event again"


async def why_cannot_run(work: Work, row: WorkflowRow) -> str | None:
    """The fault for which every event would be declined, if there is one."""
    definition = (await work.node.catalog.candidate(work.tx, row)).definition
    if isinstance(definition, Refusal):
        return definition.message
    try:
        await owners.require_authority(
            work, row.owner, row.channel, outside=definition.calls_outside
        )
    except Forbidden as error:
        return error.message
    return None


def _is_news(on: str, error: InterlockError, trigger: Mapping[str, Any]) -> bool:
    if isinstance(error, NotReady) and on == "entity_changed":
        entity = error.readiness
        is_own = (trigger["machine"], trigger["entity_id"]) == (entity.machine, entity.id)
        # Otherwise `state` only picks among the entity's changes.
        return not is_own or trigger["to"] in entity.wanted
    if isinstance(error, NotReady) and error.readiness.timing is not Timing.EARLY:
        # For a schedule `state` is a filter. A calling run fails, which its owner hears of.
        return error.readiness.timing is Timing.LATE and on not in ("schedule", "run_workflow")
    # Whoever asks for a run is answered with the reason.
    if error.code == filters.FALSE or on in BY_HAND:
        return False
    return on == "webhook" or error.code not in _BY_DESIGN
