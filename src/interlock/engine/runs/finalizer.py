"""The one place where a run ends, however it was started, resumed or stopped."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from interlock.core.run_state import Ending, Failure
from interlock.definition.workflow import FinalStatus
from interlock.engine.approvals import asking
from interlock.engine.entities import waitlists
from interlock.engine.kernel import telemetry
from interlock.engine.kernel.tasks import signal
from interlock.engine.kernel.work import Work
from interlock.engine.runs import alerts, deadlocks, interruptions, memory, slots, trace
from interlock.store.runs import RUNS, RunRow, awaited_children
from interlock.store.signals import RunEnded
from interlock.store.tasks import delete_tasks_and_listeners
from interlock.store.workflows import WORKFLOWS

# The workflow itself asks for these, with `cancel_on` and `overflow`.
_OWN_CANCELLATIONS = ("cancelled_by_event", "replaced")


async def finish(
    work: Work,
    run: RunRow,
    ending: Ending,
    variables: Mapping[str, Any] | None = None,
    *,
    never_waited: bool = False,
) -> RunRow:
    """Give the run its final status, and let go of everything that it holds or waits for."""
    interrupted = run.progress.open
    in_doubt = await interruptions.calls_under_way(work, run) if interrupted else ()
    failure = interruptions.in_doubt(ending.failure) if in_doubt else ending.failure
    ended = replace(
        run,
        status=ending.status,
        error=failure,
        finished_at=work.now,
        moved_seq=None if never_waited else work.tx.next_seq(),
        slot=None,
        progress=replace(run.progress, open=()),
    )
    RUNS.put(work.tx, ended)
    if not never_waited:
        memory.uncache(work, run)
        await waitlists.move_on(work, run.id)
        await delete_tasks_and_listeners(work.tx, run.id)
        await asking.withdraw(work, run)
    for opened in interrupted:
        closed = {"status": ending.status, "finished_at": work.now, "waiting_until": None}
        own = failure if opened.entry in in_doubt else ending.failure
        await trace.update(work, run.id, opened.entry, (), error=own, **closed)
    for child in await awaited_children(work.tx, run.id) if interrupted else ():
        await cancel(work, child.id, "cancelled", "the run that called it has ended", by=run.owner)
    if not await slots.release(work, run):
        # Those in the queue may have been counting on this run's slot.
        await end_deadlocks(work, run.workflow, run.slot_key or "")
    if run.parent_task is not None:
        report = RunEnded(run.id, ending.status, failure, dict(variables or {}))
        await signal(work, run.parent_task, report)
    if failure and failure.code == "approval_denied" and ending.status == "cancelled":
        await interruptions.tell_of_denial(work, ended)
    await alerts.note_ending(work, ended)
    telemetry.run_ended(work, ended)
    return ended


async def end_deadlocks(work: Work, workflow: str, key: str) -> None:
    while stuck := await deadlocks.first_stuck(work, workflow, key):
        await cancel(work, stuck.id, deadlocks.CODE, deadlocks.REASON)


async def cancel(work: Work, run_id: str, code: str, why: str, *, by: str | None = None) -> RunRow:
    """End a run where it stands, unless it has ended. A call under way is not taken back.

    `by` is the member who asked for it. Unless that is the owner, they hear what is left undone.
    """
    run = await RUNS.require(work.tx, run_id)
    if run.finished_at is not None:
        return run
    awaited_entity = await waitlists.awaited_entity(work, run)
    ended = await _interrupt(work, run_id, "cancelled", code, why)
    owners = (run.owner, (await WORKFLOWS.require(work.tx, run.workflow)).owner)
    if code not in _OWN_CANCELLATIONS and by not in owners:
        await interruptions.tell_of_cancellation(work, ended, awaited_entity)
    return ended


async def abort(work: Work, run_id: str, code: str, why: str) -> RunRow:
    """Fail a run that cannot be moved at all, not even into its `on_failure`."""
    return await _interrupt(work, run_id, "failed", code, why)


async def _interrupt(work: Work, run_id: str, status: FinalStatus, code: str, why: str) -> RunRow:
    run = await RUNS.require(work.tx, run_id)
    if run.finished_at is not None:
        return run
    step = run.progress.open[0].step if run.progress.open else None
    return await finish(work, run, Ending(status, Failure(code, why, step)))
