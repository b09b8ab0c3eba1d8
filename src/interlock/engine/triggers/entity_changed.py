"""`entity_changed`. The guard leaves a task with each change, so every writer is heard."""

from interlock.definition.workflow import Workflow
from interlock.engine.chat import event_fields
from interlock.engine.entities import dead_ends
from interlock.engine.entities.guard import AnnounceTask
from interlock.engine.intake import decisions
from interlock.engine.intake.admission import consider
from interlock.engine.intake.decisions import Declined
from interlock.engine.intake.occurrence import Occurrence
from interlock.engine.kernel.catalog import Candidate
from interlock.engine.kernel.topics import entity_topic
from interlock.engine.kernel.work import Work
from interlock.engine.waiting import listeners
from interlock.store.entities import ENTITY_EVENTS, MIGRATED
from interlock.store.tasks import TASKS, TaskRow
from interlock.store.workflows import workflows_watching


async def announce(work: Work, task: TaskRow) -> None:
    TASKS.delete(work.tx, task.id)
    data = AnnounceTask.of(task)
    machine, entity, requester = data.machine, data.entity, data.requester
    change = await ENTITY_EVENTS.require(work.tx, machine, entity, data.seq)
    await listeners.hear(work, entity_topic(machine, entity), listeners.entity_arrival(change))
    await dead_ends.end_waits(work, machine, entity)
    if change.kind == MIGRATED:
        # A renamed state is no news: "when paid, deliver" must not fire for every old order.
        return
    fields = event_fields.entity_fields(change)
    occurrence = Occurrence(
        "entity_changed",
        f"entity:{machine}/{entity}/{change.seq}",
        {**fields, "author": requester or ""},
        change.data,
        requester=requester,
        chain=data.chain,
    )
    rows = await workflows_watching(work.tx, machine)
    candidates = [await work.node.catalog.candidate(work.tx, row) for row in rows]
    for candidate in sorted(candidates, key=_may_move):
        row, definition = candidate.row, candidate.definition
        if isinstance(definition, Workflow) and (why := mismatch(definition, fields)):
            await decisions.record(work, row.id, occurrence.cause, Declined("other_change", why))
        else:
            await consider(work, candidate, occurrence)


def _may_move(candidate: Candidate) -> tuple[bool, bool]:
    """By its own step, and by a called run, which starts later. Those that cannot go first."""
    definition, machine = candidate.definition, candidate.row.watched_machine
    if not isinstance(definition, Workflow):
        return False, False
    steps = definition.all_steps.values()
    moved = (definition.entity_of(step) for step in steps if step.action == "transition")
    calls = any(step.action == "run_workflow" for step in steps)
    return any(entity and entity.machine == machine for entity in moved), calls


def mismatch(definition: Workflow, fields: dict[str, str]) -> str | None:
    args = definition.trigger.args
    for name in ("to", "from", "event"):
        if args[name] and fields[name] not in args[name]:
            wanted = ", ".join(args[name])
            return f'`{name}` was "{fields[name]}", and the workflow waits for {wanted}'
    # An event that the trigger names is wanted whether or not it changes the state.
    if fields["from"] == fields["to"] and (args["to"] or args["from"]) and not args["event"]:
        return (
            f'"{fields["event"]}" left the state "{fields["to"]}" as it was; `to` and `from` match'
            " a change of state, and `event` matches any"
        )
    return None
