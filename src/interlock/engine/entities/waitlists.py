"""The waitlist of each entity: the runs that cannot be admitted until it changes or its hold ends.

A run on a waitlist has one listener. Runs with the same workflow version and trigger get the same
answer, so they form a group of which only the oldest is checked, and a change costs the same
however many runs wait. One run is served at a time, until it ends or begins to wait, so that the
next run sees what it has done. `engine/intake/waiting_runs.py` decides what happens to each run.
"""

from zlib import crc32

from msgspec.structs import replace

from interlock.engine.kernel.tasks import TaskData, add_task
from interlock.engine.kernel.topics import waitlist_topic
from interlock.engine.kernel.work import Work
from interlock.store.runs import RunRow
from interlock.store.tasks import (
    LISTENERS,
    TASKS,
    Data,
    ListenerRow,
    first_listener_after,
    has_listeners,
    listeners_of_pending_runs,
)

# The id of a run's listener on a waitlist. It is stored, so it never changes.
_LISTENER = "line"
# The index key of the run that is being served. All other keys sort by group, then by arrival.
_SERVED = "!"


class AdmitTask(TaskData, frozen=True):
    """Serves the next run on an entity's waitlist."""

    kind = "admit"
    machine: str
    entity: str


class Place(Data, frozen=True):
    """The data of a run's listener on a waitlist."""

    machine: str
    entity: str
    # The run has passed its quotas, so only its entity's state is checked again.
    admitted: bool = False
    # The states that pass the run's filter. Runs that differ in them are not grouped.
    states: tuple[str, ...] = ()


def join(work: Work, run: RunRow, place: Place, *, seconds: int = 0) -> None:
    """After `seconds`, if given, the waitlist is checked even if the entity has not changed."""
    machine, entity_id, states = place.machine, place.entity, place.states
    group = f"{run.trigger_on}:{crc32(repr(states).encode())}" if states else run.trigger_on
    listener = ListenerRow(
        run=run.id,
        id=_LISTENER,
        seq=run.seq,
        topic=waitlist_topic(machine, entity_id),
        index_key=f"{run.workflow}/{run.version}/{group}/{run.seq:019}",
        data=place.encoded(),
    )
    LISTENERS.put(work.tx, listener)
    if seconds:
        due_at = work.now + seconds * 1000
        add_task(work, _deadline_id(run.id), due_at, AdmitTask(machine, entity_id), run=run.id)


async def wake(work: Work, machine: str, entity_id: str) -> None:
    """Call it whenever an entity changes or its hold ends, in whichever process that happens."""
    if await has_listeners(work.tx, waitlist_topic(machine, entity_id)):
        _wake(work, machine, entity_id)


async def wake_runs_of(work: Work, workflow: str) -> None:
    for place in map(Place.of, await listeners_of_pending_runs(work.tx, workflow, _LISTENER)):
        _wake(work, place.machine, place.entity)


async def heads(work: Work, machine: str, entity_id: str) -> list[ListenerRow]:
    """The oldest listener of each group, oldest first."""
    topic, index_key, found = waitlist_topic(machine, entity_id), _SERVED, []
    while listener := await first_listener_after(work.tx, topic, index_key):
        found.append(listener)
        # "~" sorts after every digit, so this skips the rest of the group.
        index_key = listener.index_key.rpartition("/")[0] + "/~"
    return sorted(found, key=lambda each: each.seq)


async def is_serving(work: Work, machine: str, entity_id: str) -> bool:
    first = await first_listener_after(work.tx, waitlist_topic(machine, entity_id), "")
    return first is not None and first.index_key == _SERVED


def serve(work: Work, listener: ListenerRow) -> None:
    LISTENERS.put(work.tx, replace(listener, index_key=_SERVED))
    TASKS.delete(work.tx, _deadline_id(listener.run))


async def let_next_in(work: Work, run_id: str) -> None:
    """Call it when a run ends or begins to wait. If the run was being served, the next one is."""
    listener = await _listener_of(work, run_id)
    if listener is not None and listener.index_key == _SERVED:
        LISTENERS.delete(work.tx, run_id, _LISTENER)
        place = Place.of(listener)
        await wake(work, place.machine, place.entity)


async def awaited_entity(work: Work, run: RunRow) -> str | None:
    """`machine/id`, if the run is pending because of its entity."""
    is_unstarted = run.status == "pending" and run.progress.entries == 0
    listener = await _listener_of(work, run.id) if is_unstarted else None
    if listener is None or listener.index_key == _SERVED:
        return None
    place = Place.of(listener)
    return f"{place.machine}/{place.entity}"


async def _listener_of(work: Work, run_id: str) -> ListenerRow | None:
    listeners = await LISTENERS.group(work.tx, run_id)
    return next((each for each in listeners if each.id == _LISTENER), None)


def _wake(work: Work, machine: str, entity_id: str) -> None:
    # This id sorts before "announce", so waiting runs go before the runs that the change triggers.
    add_task(work, f"admit:{work.tx.next_seq():019}", work.now, AdmitTask(machine, entity_id))


def _deadline_id(run_id: str) -> str:
    return f"{run_id}:deadline"
