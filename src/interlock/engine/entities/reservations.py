"""Transitions with an effect: reserve, act, then commit, release or be left in doubt.

The reservation is the check and the lock. Its task belongs to no run, so it is seen through
even if the run is cancelled or the caller leaves. The task stays until the hold ends.
"""

import uuid
from typing import Any, Literal, get_args

from msgspec.structs import replace

from interlock.core.authority import KEEPER
from interlock.core.run_state import Failure
from interlock.engine.authority import access
from interlock.engine.chat import posting
from interlock.engine.entities import effect_fields, guard, log, queue, waitlists
from interlock.engine.entities.guard import Permit
from interlock.engine.kernel.call_slots import service_at
from interlock.engine.kernel.tasks import LEASE_MS, TaskKind, put_task, signal
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Invalid
from interlock.store import audit
from interlock.store.approvals import APPROVALS
from interlock.store.channels import CHANNELS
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
from interlock.store.members import MemberRow, members_with_role
from interlock.store.runs import RUNS
from interlock.store.signals import Settled
from interlock.store.tasks import NEVER, TASKS, TaskRow

Resolution = Literal["happened", "did_not_happen", "retry"]
_KEY_NAMESPACE = uuid.UUID("8e0d3a52-41c7-4f0b-a1d9-3b5e7c92f604")


def task_id(entity: EntityRow) -> str:
    return f"hold:{entity.machine}/{entity.id}/{entity.reservation}"


def idempotency_key(work: Work, task: TaskRow) -> str:
    return str(uuid.uuid5(_KEY_NAMESPACE, f"{work.tx.community}/{task.id}"))


async def reserve(work: Work, permit: Permit, *, waiter: str | None = None) -> TaskRow:
    """Hold the entity, for the engine to make the machine's call. `waiter` is told the outcome."""
    assert permit.edge.effect is not None
    reserved = replace(permit.as_event(RESERVED), seq=permit.entity.last_seq + 1)
    await effect_fields.require_values(work, permit.edge.effect, reserved)
    return _reserve(work, permit, TaskKind.EFFECT, work.now, waiter)


def reserve_for_caller(work: Work, permit: Permit) -> TaskRow:
    """Hold the entity for a caller who acts by itself, and who must `renew` to stay alive."""
    return _reserve(work, permit, TaskKind.HOLD, work.now + LEASE_MS, None)


def take_up(work: Work, task: TaskRow, permit: Permit) -> TaskRow:
    """Give a caller's reservation that is in doubt to a new caller. Its key stays the same."""
    entity = log.append(work, permit.entity, permit.as_event(RESERVED))
    data = {**task.data, "taken_up": entity.last_seq}
    return put_task(work, replace(task, due_at=work.now + LEASE_MS, data=data))


def taken_up_at(task: TaskRow) -> int | None:
    """The `seq` at which its latest caller took it up. None while it is its first caller's."""
    return task.data.get("taken_up")


def renew(work: Work, task: TaskRow) -> None:
    if task.due_at != NEVER:
        TASKS.put(work.tx, replace(task, due_at=work.now + LEASE_MS))


async def reserved_event(work: Work, task: TaskRow) -> EntityEventRow:
    seq = taken_up_at(task) or task.data["reservation"]
    return await ENTITY_EVENTS.require(work.tx, task.data["machine"], task.data["entity"], seq)


async def commit(work: Work, task: TaskRow) -> EntityRow:
    reserved = await reserved_event(work, task)
    entity = log.append(work, await _entity(work, task), replace(reserved, kind=COMMITTED))
    await guard.announce(work, entity, task.data)
    await _let_go(work, task, Settled(output=describe(reserved, entity)))
    return entity


async def release(work: Work, task: TaskRow, why: str, code: str = "effect_refused") -> EntityRow:
    """Only for when it is certain that nothing happened. The approval can be used again."""
    entity = await _note(work, task, RELEASED, {"code": code, "reason": why})
    if approval_id := task.data["approval"]:
        APPROVALS.put(work.tx, replace(await APPROVALS.require(work.tx, approval_id), used=False))
    await _let_go(work, task, Settled(error=Failure(code, why)))
    return entity


async def doubt(work: Work, task: TaskRow, why: str) -> EntityRow:
    """Keep the entity held until a keeper says what happened, and tell people so."""
    TASKS.put(work.tx, replace(task, due_at=NEVER, holder=None, fence=0, failed_attempts=0))
    entity = await _note(work, task, IN_DOUBT, {"code": "in_doubt", "reason": why})
    if taken_up_at(task):
        # They were told when it first fell into doubt.
        return entity
    reserved = await reserved_event(work, task)
    text = (
        f'The {entity.machine} "{entity.id}" is in_doubt: "{reserved.event}" may or may not have'
        f" happened ({why}). It is held until a keeper finds out and runs `interlock entities"
        f" resolve`. The call's Idempotency-Key was {idempotency_key(work, task)}."
    )
    run = await RUNS.get(work.tx, reserved.run) if reserved.run else None
    channel = run and await CHANNELS.require(work.tx, run.channel)
    if run and channel and not channel.archived:
        posting.post(work, channel, posting.own_voice(work, run), posting.fitted(work, text))
    for keeper in await members_with_role(work.tx, KEEPER):
        await posting.tell(work, keeper.id, text)
    return entity


async def expire_hold(work: Work, task: TaskRow) -> None:
    await doubt(work, task, "the program that reserved it stopped before saying how it went")


async def resolve(
    work: Work, keeper: MemberRow, machine: str, entity_id: str, outcome: str
) -> EntityRow:
    access.require_keeper(keeper, "resolve an entity that is in doubt")
    return await settle_doubt(work, keeper.id, machine, entity_id, outcome)


async def settle_doubt(
    work: Work, actor: str | None, machine: str, entity_id: str, outcome: str
) -> EntityRow:
    if outcome not in get_args(Resolution):
        raise Invalid("outcome is happened, did_not_happen or retry", code="invalid_outcome")
    entity = await guard.find_entity(work, machine, entity_id)
    if entity.hold != IN_DOUBT:
        raise Conflict(f'the {machine} "{entity_id}" is not in doubt', code="not_in_doubt")
    task = await TASKS.require(work.tx, task_id(entity))
    if outcome == "retry" and task.kind != TaskKind.EFFECT:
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
    put_task(work, replace(task, due_at=work.now, data={**task.data, "attempts": 0}))
    return await _note(work, task, RESERVED, {"reason": "a keeper asked for another attempt"})


def describe(event: EntityEventRow, entity: EntityRow) -> dict[str, Any]:
    """A finished transition, as a step's output."""
    move = {"event": event.event, "from": event.from_state, "to": event.to_state}
    return {"id": entity.id, **move, "state": entity.state, "seq": entity.last_seq}


def _reserve(
    work: Work, permit: Permit, kind: TaskKind, due_at: int, waiter: str | None
) -> TaskRow:
    permit.spend_approval(work)
    entity = log.append(work, permit.entity, permit.as_event(RESERVED))
    data = {
        "machine": entity.machine,
        "entity": entity.id,
        "reservation": entity.reservation,
        "waiter": waiter,
        "approval": permit.approval.id if permit.approval else None,
        "attempts": 0,
        # Whether any attempt may have got through.
        "ambiguous": False,
        **permit.actor.origin,
    }
    outside = kind == TaskKind.EFFECT
    service = service_at(permit.edge.effect.args["url"]) if outside and permit.edge.effect else None
    task = TaskRow(task_id(entity), kind, due_at, outside=outside, data=data, service=service)
    return put_task(work, task)


async def _entity(work: Work, task: TaskRow) -> EntityRow:
    return await ENTITIES.require(work.tx, task.data["machine"], task.data["entity"])


async def _note(work: Work, task: TaskRow, kind: str, data: dict[str, Any]) -> EntityRow:
    event = replace(await reserved_event(work, task), kind=kind, data=data)
    return log.append(work, await _entity(work, task), event)


async def _let_go(work: Work, task: TaskRow, outcome: Settled) -> None:
    TASKS.delete(work.tx, task.id)
    if waiter := task.data["waiter"]:
        await signal(work, waiter, outcome)
    machine, entity_id = task.data["machine"], task.data["entity"]
    await queue.start(work, machine, entity_id)
    await waitlists.wake(work, machine, entity_id)
