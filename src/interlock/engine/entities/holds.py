"""Reservations for the library's blocks, in which the caller's own code acts.

The task's due time is the end of a lease, which the library renews while the block runs. If the
lease ends, the entity is in doubt. A later block may take up that doubt by repeating the move, and
it then acts under the same idempotency key.
"""

from msgspec.structs import replace

from interlock.engine.entities import guard, reservations
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.tasks import LEASE_MS, reschedule
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict
from interlock.formats.jsontext import canonical_json
from interlock.store.entities import (
    COMMITTED,
    ENTITY_EVENTS,
    IN_DOUBT,
    RESERVED,
    EntityRow,
    end_of_reservation,
)
from interlock.store.tasks import NEVER, TASKS, TaskRow, due_tasks_of_kind


class HoldTask(reservations.ReservationTask, frozen=True, kw_only=True):
    """Puts the entity in doubt when the lease of a library caller ends."""

    kind = "hold"
    # The fingerprint of a dispatcher's request.
    request: str | None = None


async def reserve(
    work: Work, machine: StoredMachine, move: guard.Move, request: str | None = None
) -> TaskRow:
    """Check a move and hold its entity, or take up the doubt that the same move left."""
    entity = await guard.find_entity(work, machine.name, move.entity_id)
    task = await TASKS.require(work.tx, reservations.task_id(entity)) if entity.hold else None
    if task and task.kind == HoldTask.kind:
        if entity.hold == IN_DOUBT:
            return await _take_up(work, machine, entity, task, move, request)
        if HoldTask.of(task).taken_up:
            why = f'another caller has taken up the doubt of the {machine.name} "{entity.id}"'
            raise guard.Busy(why, hold=entity.hold)
    permit = await guard.check(work, machine, move)
    return reservations.reserve(work, permit, HoldTask, work.now + LEASE_MS, request=request)


async def renew(work: Work, ours: TaskRow) -> None:
    if task := await _if_leased(work, ours):
        TASKS.put(work.tx, replace(task, due_at=work.now + LEASE_MS))


async def commit(work: Work, ours: TaskRow) -> None:
    """Raises Conflict (`reservation_lost`) if someone has resolved the hold in the meantime."""
    # The block has acted, so this commits even if another caller has the reservation by now.
    if task := await TASKS.get(work.tx, ours.id):
        await reservations.commit(work, task)
        return
    held = HoldTask.of(ours)
    end = await end_of_reservation(work.tx, held.machine, held.entity, held.reservation)
    assert end is not None
    before = await ENTITY_EVENTS.require(work.tx, held.machine, held.entity, end.seq - 1)
    # Another block with the same key committed it, or we did and the answer was lost.
    if (before.kind, end.kind) == (RESERVED, COMMITTED):
        return
    found = "happened" if end.kind == COMMITTED else "did_not_happen"
    raise Conflict(
        f'the block for "{end.event}" has finished, but the {held.machine} "{held.entity}"'
        f" was declared in_doubt meanwhile, and resolved as {found}",
        code="reservation_lost",
        outcome=found,
    )


async def release(work: Work, ours: TaskRow, why: str) -> None:
    """Record that this block did nothing. If it took up a doubt, the earlier block may have."""
    if HoldTask.of(ours).taken_up:
        await doubt(work, ours, f"{why}, which says nothing of the attempt before it")
    elif task := await _if_ours(work, ours):
        await reservations.release(work, task, why, "block_failed")


async def doubt(work: Work, ours: TaskRow, why: str) -> None:
    if task := await _if_leased(work, ours):
        await reservations.doubt(work, task, why)


async def expire(work: Work, task: TaskRow) -> None:
    why = "the program that reserved it stopped before saying how it went"
    await reservations.doubt(work, task, why)


async def lapsed(work: Work) -> list[TaskRow]:
    return await due_tasks_of_kind(work.tx, HoldTask.kind)


async def expire_lapsed(work: Work) -> None:
    """Do the worker's part, for a database that may have no server."""
    for task in await lapsed(work):
        await expire(work, task)


async def _take_up(
    work: Work,
    machine: StoredMachine,
    entity: EntityRow,
    task: TaskRow,
    move: guard.Move,
    request: str | None,
) -> TaskRow:
    """Raises Busy unless the move repeats the first one: a key must not stand for two requests."""
    held, reserved = HoldTask.of(task), await reservations.reserved_event(work, task)
    edges = machine.rules.edges_matching(entity.state, event=move.event, to=move.to)
    data = guard.checked_data(work, move.data)
    is_same_edge = [(e.event, e.target) for e in edges] == [(reserved.event, reserved.to_state)]
    problem = f'the {machine.name} "{entity.id}" is in_doubt: "{reserved.event}" may have happened'
    if not is_same_edge or canonical_json(data) != canonical_json(reserved.data):
        hint = "Repeat that event with the same data, or call resolve()"
        raise guard.Busy(f"{problem}. {hint}", hold=IN_DOUBT)
    if request and held.request and request != held.request:
        hint = "This request differs, or cannot be compared. Repeat that one, or call resolve()"
        raise guard.Busy(f"{problem}. {hint}", hold=IN_DOUBT)
    # The reservation's own rows have raised `seq`, and changed nothing that the caller read.
    if move.expected_seq not in range(held.reservation - 1, entity.last_seq):
        guard.check_seq(entity, move.expected_seq)
    permit = await guard.check_edge(work, machine, entity, edges[0], move)
    seq = permit.use(work, RESERVED).last_seq
    held = replace(held, taken_up=seq, request=request or held.request)
    return reschedule(work, task, work.now + LEASE_MS, held)


async def _if_ours(work: Work, ours: TaskRow) -> TaskRow | None:
    """Return the task as it is now, unless it has ended or another caller has taken it up."""
    task = await TASKS.get(work.tx, ours.id)
    return task if task and HoldTask.of(task).taken_up == HoldTask.of(ours).taken_up else None


async def _if_leased(work: Work, ours: TaskRow) -> TaskRow | None:
    """As `_if_ours`, but None once the entity is in doubt."""
    task = await _if_ours(work, ours)
    return task if task and task.due_at != NEVER else None
