"""Ends runs. Every run ends in `finish`, however it was started, resumed or stopped."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from interlock.core.run_state import Ending, Failure
from interlock.definition.workflow import FinalStatus, Workflow
from interlock.engine.approvals import asking
from interlock.engine.entities import waitlists
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.tasks import signal
from interlock.engine.kernel.work import Work
from interlock.engine.runs import alerts, concurrency, memory, side_effects, trace
from interlock.limits import NO_LIMIT
from interlock.store.runs import HELD, QUEUED, RUNS, RunRow, awaited_children, runs_in_slot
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
    """Give the run its final status, and release everything that it holds or waits for.

    A run that `never_waited` was created in this job, so it has nothing to release.
    """
    interrupted = run.progress.open
    in_doubt = await side_effects.calls_under_way(work, run) if interrupted else ()
    failure = ending.failure
    if in_doubt and failure and not failure.maybe_happened:
        message = f"{failure.message}; a call that was under way may have taken effect"
        failure = replace(failure, message=message, maybe_happened=True)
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
        await waitlists.let_next_in(work, run.id)
        await delete_tasks_and_listeners(work.tx, run.id)
        await asking.withdraw(work, run)
    for opened in interrupted:
        own = failure if opened.entry in in_doubt else ending.failure
        await trace.end_entry(work, run.id, opened.entry, None, status=ending.status, error=own)
    for child in await awaited_children(work.tx, run.id) if interrupted else ():
        await cancel(work, child.id, "cancelled", "the run that called it has ended", by=run.owner)
    if run.slot == HELD and run.slot_key is not None:
        await start_queued(work, run.workflow, run.slot_key)
    if run.parent_task is not None:
        report = RunEnded(run.id, ending.status, failure, dict(variables or {}))
        await signal(work, run.parent_task, report)
    if failure and failure.code == "approval_denied" and ending.status == "cancelled":
        await alerts.run_denied(work, ended)
    await alerts.run_ended(work, ended)
    work.notify_observers(lambda observer, community: observer.run_ended(community, ended))
    return ended


async def start_queued(work: Work, workflow: str, key: str) -> None:
    """Give free slots to queued runs. If none is free, some of those runs may be deadlocked."""
    if await concurrency.fill(work, workflow, key) > 0:
        return
    for run in await runs_in_slot(work.tx, workflow, key, QUEUED, NO_LIMIT):
        await cancel_if_deadlocked(work, await RUNS.require(work.tx, run.id))


async def cancel_if_deadlocked(work: Work, run: RunRow) -> RunRow:
    if not await concurrency.is_deadlocked(work, run):
        return run
    why = "it is at its concurrency limit, and each run that holds a slot waits for it"
    return await cancel(work, run.id, "concurrency_deadlock", why)


async def cancel(work: Work, run_id: str, code: str, why: str, *, by: str | None = None) -> RunRow:
    """End a run, unless it has ended already. A call that is under way is not undone.

    `by` is the member who asked for it. Unless that is the owner, the owner is notified.
    """
    run = await RUNS.require(work.tx, run_id)
    if run.finished_at is not None:
        return run
    awaited_entity = await waitlists.awaited_entity(work, run)
    ended = await finish(work, run, _interruption(run, "cancelled", code, why))
    owners = (run.owner, (await WORKFLOWS.require(work.tx, run.workflow)).owner)
    if code not in _OWN_CANCELLATIONS and by not in owners:
        await alerts.run_cancelled(work, ended, awaited_entity)
    return ended


async def abort(work: Work, run_id: str, code: str, why: str) -> RunRow:
    """Fail a run that cannot be moved at all, not even into its `on_failure`."""
    run = await RUNS.require(work.tx, run_id)
    if run.finished_at is not None:
        return run
    return await finish(work, run, _interruption(run, "failed", code, why))


async def definition_or_abort(work: Work, run: RunRow) -> Workflow | None:
    """The run's definition. If this server cannot compile it, the run is failed."""
    try:
        return await work.node.catalog.definition(work.tx, run)
    except NoLongerLoads as error:
        await abort(work, run.id, error.code, error.message)
        return None


def _interruption(run: RunRow, status: FinalStatus, code: str, why: str) -> Ending:
    step = run.progress.open[0].step if run.progress.open else None
    return Ending(status, Failure(code, why, step))
