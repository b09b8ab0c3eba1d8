"""Brings a change of a workflow to the runs that are queued, in line or under way."""

from contextlib import suppress

from msgspec.structs import replace

from interlock.definition.scope import Scope
from interlock.definition.template import TemplateError
from interlock.definition.workflow import Concurrency, Workflow
from interlock.engine.entities import machine_versions, waitlists
from interlock.engine.kernel.work import Work
from interlock.engine.runs import memory, slots
from interlock.engine.runs.finalizer import end_deadlocks
from interlock.store.runs import HELD, QUEUED, RUNS, queued_keys, unfinished_runs
from interlock.store.workflows import WorkflowRow


async def follow_change(work: Work, before: WorkflowRow, row: WorkflowRow) -> None:
    """Call it once a workflow's new version is stored, or it has been switched on or off."""
    concurrency = await slots.concurrency_of(work, row)
    if concurrency and _key_text(concurrency) != _key_text(
        await slots.concurrency_of(work, before)
    ):
        await _move_to_new_keys(work, row, concurrency)
    await _start_queued(work, row)
    if row.enabled and not before.enabled:
        await waitlists.wake_runs_of(work, row.id)


async def follow_upgrade(work: Work, row: WorkflowRow, version: Workflow) -> None:
    """For each version that 0.1.0 stored: that release left queues and hopeless waits alone."""
    await _start_queued(work, row)
    for step in version.all_steps.values():
        entity = version.entity_of(step)
        if entity and step.action == "wait_for" and step.acts_on_entity:
            machine_versions.review_waits(work, entity.machine)


async def _start_queued(work: Work, row: WorkflowRow) -> None:
    for key in await queued_keys(work.tx, row.id):
        slots.begin_drain(work, row.id)
        if await slots.fill(work, row.id, key) <= 0:
            await end_deadlocks(work, row.id, key)


def _key_text(concurrency: Concurrency | None) -> str | None:
    if concurrency is None:
        return None
    return concurrency.key.source if concurrency.key else ""


async def _move_to_new_keys(work: Work, row: WorkflowRow, concurrency: Concurrency) -> None:
    """A run that has no value for the new key stays as it is: an edit must not fail it."""
    for run in await unfinished_runs(work.tx, row.id):
        if run.slot is None and await waitlists.awaited_entity(work, run):
            continue
        roots = (await memory.load_state(work, run)).roots if concurrency.key else {}
        with suppress(TemplateError):
            key = slots.key_for(concurrency.key, Scope(roots))
            slot = QUEUED if run.slot == QUEUED else HELD
            RUNS.put(work.tx, replace(run, slot_key=key, slot=slot))
