"""Each entity's line: the runs that cannot be judged until it changes or its hold ends.

A run in line has one listener. Runs of one version and trigger are judged alike, so they form a
group of which only the oldest is looked at, and a change costs the same however many wait.
One run is served at a time, until it ends or begins to wait, so the next sees what it has done.
"""

from collections.abc import Sequence
from zlib import crc32

from msgspec.structs import replace

from interlock.engine.kernel.tasks import TaskKind, put_task
from interlock.engine.kernel.topics import entity_line_topic
from interlock.engine.kernel.work import Work
from interlock.store.intake import first_listener_after, listeners_of_pending_runs
from interlock.store.runs import RunRow
from interlock.store.tasks import LISTENERS, TASKS, ListenerRow, TaskRow, has_listeners

_PLACE = "line"
# The index key of the run that is being served. The others' sort by group, then by arrival.
_SERVED = "!"


def join(
    work: Work,
    run: RunRow,
    machine: str,
    entity_id: str,
    *,
    is_admitted: bool = False,
    states: Sequence[str] = (),
) -> None:
    """A run that `is_admitted` has been counted and may hold a slot: only its state is judged.

    `states` are those that pass the run's filter. Runs that differ in them form separate groups.
    """
    kind = f"{run.trigger_on}:{crc32(repr(states).encode())}" if states else run.trigger_on
    index_key = f"{run.workflow}/{run.version}/{kind}/{run.seq:019}"
    data = {"machine": machine, "entity": entity_id, "admitted": is_admitted, "states": [*states]}
    topic = entity_line_topic(machine, entity_id)
    LISTENERS.put(work.tx, ListenerRow(run.id, _PLACE, run.seq, topic, index_key, data))


def look_again_at(work: Work, run: RunRow, machine: str, entity_id: str, due_at: int) -> None:
    data = {"machine": machine, "entity": entity_id}
    put_task(work, TaskRow(_deadline_id(run.id), TaskKind.ADMIT, due_at, run.id, data=data))


async def wake(work: Work, machine: str, entity_id: str) -> None:
    """Called whenever an entity changes or its hold ends, in whatever process."""
    if await has_listeners(work.tx, entity_line_topic(machine, entity_id)):
        _wake(work, machine, entity_id)


async def wake_runs_of(work: Work, workflow: str) -> None:
    for place in await listeners_of_pending_runs(work.tx, workflow, _PLACE):
        _wake(work, place.data["machine"], place.data["entity"])


async def heads(work: Work, machine: str, entity_id: str) -> list[str]:
    """The oldest run of each group, oldest first."""
    topic, index_key, found = entity_line_topic(machine, entity_id), _SERVED, []
    while place := await first_listener_after(work.tx, topic, index_key):
        found.append(place)
        index_key = place.index_key.rpartition("/")[0] + "/~"
    return [place.run for place in sorted(found, key=lambda place: place.seq)]


async def awaited_states(work: Work, run: RunRow) -> tuple[str, ...]:
    """The `states` with which the run joined."""
    return tuple((await LISTENERS.require(work.tx, run.id, _PLACE)).data.get("states", ()))


async def is_serving(work: Work, machine: str, entity_id: str) -> bool:
    first = await first_listener_after(work.tx, entity_line_topic(machine, entity_id), "")
    return first is not None and first.index_key == _SERVED


async def serve(work: Work, run: RunRow) -> bool:
    """Says whether the run had been admitted before it joined."""
    place = await LISTENERS.require(work.tx, run.id, _PLACE)
    LISTENERS.put(work.tx, replace(place, index_key=_SERVED))
    TASKS.delete(work.tx, _deadline_id(run.id))
    return bool(place.data["admitted"])


async def move_on(work: Work, run_id: str) -> None:
    """Called when a run ends or begins to wait: if it was being served, wake the next."""
    place = await _place_of(work, run_id)
    if place is not None and place.index_key == _SERVED:
        LISTENERS.delete(work.tx, run_id, _PLACE)
        await wake(work, place.data["machine"], place.data["entity"])


async def awaited_entity(work: Work, run: RunRow) -> str | None:
    """`machine/id`, if the run is pending because of its entity."""
    is_unbegun = run.status == "pending" and run.progress.entries == 0
    place = await _place_of(work, run.id) if is_unbegun else None
    if place is None or place.index_key == _SERVED:
        return None
    return f"{place.data['machine']}/{place.data['entity']}"


async def _place_of(work: Work, run_id: str) -> ListenerRow | None:
    listeners = await LISTENERS.group(work.tx, run_id)
    return next((each for each in listeners if each.id == _PLACE), None)


def _wake(work: Work, machine: str, entity_id: str) -> None:
    # Tasks that are due together are taken in the order of their ids: this precedes `announce`.
    task_id, data = f"admit:{work.tx.next_seq():019}", {"machine": machine, "entity": entity_id}
    put_task(work, TaskRow(task_id, TaskKind.ADMIT, work.now, data=data))


def _deadline_id(run_id: str) -> str:
    return f"{run_id}:deadline"
