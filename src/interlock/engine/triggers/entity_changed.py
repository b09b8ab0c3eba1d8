"""`entity_changed`. The guard adds a task with each change, so changes by any process get here."""

from interlock.definition.workflow import Workflow
from interlock.engine.chat import event_fields
from interlock.engine.entities.guard import AnnounceTask
from interlock.engine.intake.admission import Occurrence, admit
from interlock.engine.intake.decisions import decline
from interlock.engine.intake.filters import mismatch
from interlock.engine.kernel.catalog import Candidate
from interlock.engine.kernel.topics import entity_topic
from interlock.engine.kernel.work import Work
from interlock.engine.waiting import dead_ends, listeners
from interlock.store.causes import Cause, EntityChange
from interlock.store.entities import ENTITY_EVENTS, MIGRATED
from interlock.store.tasks import TASKS, TaskRow, due_tasks_of_kind
from interlock.store.workflows import workflows_watching


async def announce(work: Work, task: TaskRow) -> None:
    data = AnnounceTask.of(task)
    machine, entity, requester = data.machine, data.entity, data.requester
    change = await ENTITY_EVENTS.require(work.tx, machine, entity, data.seq)
    await listeners.deliver(work, entity_topic(machine, entity), listeners.entity_arrival(change))
    await dead_ends.end_waits(work, machine, entity)
    if change.kind == MIGRATED:
        # A renamed state triggers nothing: "when paid, deliver" must not fire for every old order.
        return
    fields = event_fields.entity_fields(change)
    source = EntityChange(change.machine, change.entity, change.seq)
    cause = Cause("entity_changed", f"entity:{change.machine}/{change.entity}/{change.seq}", source)
    occurrence = Occurrence(
        cause,
        {**fields, "author": requester or ""},
        change.data,
        requester=requester,
        chain=data.chain,
    )
    rows = await workflows_watching(work.tx, machine)
    candidates = [await work.node.catalog.candidate(work.tx, row) for row in rows]
    for candidate in sorted(candidates, key=_may_move):
        row, definition = candidate.row, candidate.definition
        if isinstance(definition, Workflow) and (why := mismatch(definition, cause.on, fields)):
            await decline(work, row.id, cause, why, fields)
        else:
            await admit(work, candidate, occurrence)


async def announce_pending(work: Work) -> None:
    """Do the worker's part now, while the workflows still use the names that the changes have."""
    while tasks := await due_tasks_of_kind(work.tx, AnnounceTask.kind):
        for task in sorted(tasks, key=lambda each: each.id):
            TASKS.delete(work.tx, task.id)
            await announce(work, task)


def _may_move(candidate: Candidate) -> tuple[bool, bool]:
    """Whether it may move the entity itself, and through a called run. The others start first."""
    definition, machine = candidate.definition, candidate.row.watched_machine
    if not isinstance(definition, Workflow):
        return False, False
    steps = definition.all_steps.values()
    moved = (definition.entity_of(step) for step in steps if step.traits.moves_entity)
    calls = any(step.traits.calls_workflow for step in steps)
    return any(entity and entity.machine == machine for entity in moved), calls
