"""Ends the waits for a state that their entity can no longer reach."""

from collections.abc import Collection

from msgspec.structs import replace

from interlock.core.machine.analysis import can_arrive
from interlock.engine.entities import waitlists
from interlock.engine.entities.machine_versions import ReviewTask
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.tasks import reschedule, signal, step_task_id
from interlock.engine.kernel.topics import entity_topic
from interlock.engine.kernel.work import Work
from interlock.engine.waiting.listeners import Interest
from interlock.store.entities import ENTITIES
from interlock.store.signals import DeadEnd
from interlock.store.tasks import TaskRow, listeners_to, topics_after

_ENTITIES_AT_ONCE = 100


async def is_dead_end(work: Work, machine: str, entity_id: str, wanted: Collection[str]) -> bool:
    """Whether the entity can no longer arrive in a wanted state. Empty `wanted` means any."""
    try:
        rules = (await work.node.catalog.machine(work.tx, machine)).rules
    except NoLongerLoads:
        return False
    entity = await ENTITIES.get(work.tx, machine, entity_id)
    return entity is not None and not can_arrive(rules, entity.state, wanted)


async def milestones(work: Work, machine: str, states: Collection[str]) -> list[str]:
    """The states, among these, in which an entity can arrive only once."""
    try:
        rules = (await work.node.catalog.machine(work.tx, machine)).rules
    except NoLongerLoads:
        return []
    return [state for state in states if not can_arrive(rules, state, [state])]


async def end_waits(work: Work, machine: str, entity_id: str) -> None:
    """Signal each impossible wait. Its step first checks for changes not yet announced."""
    verdicts: dict[tuple[str, ...], bool] = {}
    for listener in await listeners_to(work.tx, entity_topic(machine, entity_id)):
        interest = Interest.of(listener)
        entry, wanted = interest.entry, interest.states
        if entry is None:
            continue
        if wanted not in verdicts:
            verdicts[wanted] = await is_dead_end(work, machine, entity_id, wanted)
        if verdicts[wanted]:
            await signal(work, step_task_id(listener.run, entry), DeadEnd())


async def review(work: Work, task: TaskRow) -> None:
    data = ReviewTask.of(task)
    machine, prefix = data.machine, data.prefix
    topics = await topics_after(work.tx, prefix, data.after, _ENTITIES_AT_ONCE)
    recheck = end_waits if prefix == entity_topic(machine, "") else waitlists.wake
    for topic in topics:
        await recheck(work, machine, topic.removeprefix(prefix))
    if len(topics) == _ENTITIES_AT_ONCE:
        reschedule(work, task, work.now, replace(data, after=topics[-1]))
