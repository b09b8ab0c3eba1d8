"""A transition that acts outside the database: reserved, then committed, released or in doubt.

A reservation holds its entity, so every other writer gets `Busy`. It has one task for as long as
it lasts. The task belongs to no run, so it goes on even if the run is cancelled or the caller
leaves. The action is either the machine's effect (`effects.py`) or a library caller's own code
(`holds.py`).
"""

import uuid
from typing import Any, Literal, get_args

from msgspec.structs import replace

from interlock.core.run_state import Failure
from interlock.engine.entities import approvals, guard, log, queue, waitlists
from interlock.engine.kernel.tasks import TaskData, add_task, reschedule, signal
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Invalid
from interlock.store import audit
from interlock.store.communities import SERVED, get_setting
from interlock.store.entities import (
    COMMITTED,
    ENTITIES,
    ENTITY_EVENTS,
    IN_DOUBT,
    RELEASED,
    RESERVED,
    EntityEventRow,
    EntityRow,
)
from interlock.store.signals import Settled
from interlock.store.tasks import NEVER, TASKS, TaskRow

Resolution = Literal["happened", "did_not_happen", "retry"]
_KEY_NAMESPACE = uuid.UUID("8e0d3a52-41c7-4f0b-a1d9-3b5e7c92f604")


class ReservationTask(guard.ChangeTask, frozen=True, kw_only=True):
    # The `seq` of the log row that made the reservation.
    reservation: int
    # The `seq` of the row with which a later caller took up a doubt, if one has.
    taken_up: int | None = None
    # The task of the step that waits for the outcome.
    waiter: str | None = None
    approval: str | None


class EffectTask(ReservationTask, frozen=True, kw_only=True):
    """Makes the next attempt at a machine's effect."""

    kind = "effect"
    outside = True
    attempts: int = 0
    # Whether any attempt may have reached the service.
    ambiguous: bool = False


class KeeperNoticeTask(TaskData, frozen=True):
    """Sends a text to the keepers, and posts it in the channel of `run` if there is one."""

    kind = "keeper_notice"
    text: str
    run: str | None


def task_id(entity: EntityRow) -> str:
    return f"hold:{entity.machine}/{entity.id}/{entity.reservation}"


def idempotency_key(work: Work, task: TaskRow) -> str:
    return str(uuid.uuid5(_KEY_NAMESPACE, f"{work.tx.community}/{task.id}"))


def reserve(
    work: Work,
    permit: guard.Permit,
    kind: type[ReservationTask],
    due_at: int,
    *,
    service: str | None = None,
    **fields: Any,
) -> TaskRow:
    """Hold the entity, and add the reservation's task. `fields` go into the task's data."""
    entity = permit.use(work, RESERVED)
    data = kind(
        machine=entity.machine,
        entity=entity.id,
        reservation=entity.last_seq,
        approval=permit.approval.id if permit.approval else None,
        chain=permit.actor.chain,
        requester=permit.actor.requester,
        **fields,
    )
    return add_task(work, task_id(entity), due_at, data, service=service)


async def reserved_event(work: Work, task: TaskRow) -> EntityEventRow:
    held = ReservationTask.of(task)
    seq = held.taken_up or held.reservation
    return await ENTITY_EVENTS.require(work.tx, held.machine, held.entity, seq)


async def commit(work: Work, task: TaskRow) -> EntityRow:
    reserved = await reserved_event(work, task)
    entity = await _append(work, task, COMMITTED, reserved.data)
    await guard.announce(work, entity, ReservationTask.of(task))
    await _end(work, task, Settled(output=step_output(reserved, entity)))
    return entity


async def release(work: Work, task: TaskRow, why: str, code: str = "effect_refused") -> EntityRow:
    """Call this only if it is certain that nothing happened. The approval can be used again."""
    entity = await _append(work, task, RELEASED, {"code": code, "reason": why})
    if approval := ReservationTask.of(task).approval:
        await approvals.give_back(work, approval)
    await _end(work, task, Settled(error=Failure(code, why)))
    return entity


async def doubt(work: Work, task: TaskRow, why: str) -> None:
    """Keep the entity held until someone says what happened, and have the keepers notified."""
    reschedule(work, task, NEVER)
    entity = await _append(work, task, IN_DOUBT, {"code": "in_doubt", "reason": why})
    # If a caller took this doubt up, the keepers were notified the first time.
    if ReservationTask.of(task).taken_up:
        return
    reserved = await reserved_event(work, task)
    text = (
        f'The {entity.machine} "{entity.id}" is in_doubt: "{reserved.event}" may or may not have'
        f" happened ({why}). It is held until a keeper finds out and runs `interlock entities"
        f" resolve`. The call's Idempotency-Key was {idempotency_key(work, task)}."
    )
    add_task(work, _notice_id(task), work.now, KeeperNoticeTask(text, reserved.run))


async def resolve(
    work: Work, actor: str | None, machine: str, entity_id: str, outcome: str
) -> EntityRow:
    """End a doubt, or have the effect tried again. The caller checks that the actor may."""
    if outcome not in get_args(Resolution):
        raise Invalid("outcome is happened, did_not_happen or retry", code="invalid_outcome")
    entity = await guard.find_entity(work, machine, entity_id)
    if entity.hold != IN_DOUBT:
        raise Conflict(f'the {machine} "{entity_id}" is not in doubt', code="not_in_doubt")
    task = await TASKS.require(work.tx, task_id(entity))
    if outcome == "retry" and task.kind != EffectTask.kind:
        raise Conflict(
            "a program's own code made this attempt, so Interlock cannot repeat it; say whether"
            " it happened",
            code="not_retryable",
        )
    audit.record(work.tx, actor, "entity.resolved", f"{machine}/{entity_id}", outcome=outcome)
    if outcome == "happened":
        return await commit(work, task)
    if outcome == "did_not_happen":
        return await release(work, task, "a keeper found that it did not happen")
    reschedule(work, task, work.now, replace(EffectTask.of(task), attempts=0))
    return await _append(work, task, RESERVED, {"reason": "a keeper asked for another attempt"})


def step_output(event: EntityEventRow, entity: EntityRow) -> dict[str, Any]:
    """The output of a `transition` step whose transition has been committed."""
    move = {"event": event.event, "from": event.from_state, "to": event.to_state}
    return {"id": entity.id, **move, "state": entity.state, "seq": entity.last_seq}


def _notice_id(task: TaskRow) -> str:
    return f"doubt:{task.id}"


async def _append(work: Work, task: TaskRow, kind: str, data: dict[str, Any]) -> EntityRow:
    """Log the reserved transition again, as a row of another kind."""
    reserved = await reserved_event(work, task)
    entity = await ENTITIES.require(work.tx, reserved.machine, reserved.entity)
    return log.append(work, entity, replace(reserved, kind=kind, data=data))


async def _end(work: Work, task: TaskRow, outcome: Settled) -> None:
    held = ReservationTask.of(task)
    TASKS.delete(work.tx, task.id)
    # With no server to send them, the notices of ended doubts would pile up without limit.
    if await TASKS.get(work.tx, _notice_id(task)) and not await get_setting(work.tx, SERVED):
        TASKS.delete(work.tx, _notice_id(task))
    if held.waiter:
        await signal(work, held.waiter, outcome)
    await queue.start(work, held.machine, held.entity)
    await waitlists.wake(work, held.machine, held.entity)
