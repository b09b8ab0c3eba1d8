"""A step that moves its entity. It waits while the entity is held, or while an effect is called."""

from interlock.actions.base import Waiting
from interlock.core.interpreter.messages import Failed, Outcome, Succeeded
from interlock.engine.authority import access
from interlock.engine.entities import effects, guard, queue, reservations
from interlock.engine.runs import trace
from interlock.engine.runs.driver import InsideStep
from interlock.errors import Refusal
from interlock.formats.jsontext import whole_floats_as_ints
from interlock.store.entities import COMMITTED
from interlock.store.signals import Settled
from interlock.store.tasks import NEVER


async def perform(inside: InsideStep) -> Outcome | Waiting:
    if inside.wait and isinstance(signal := inside.wait.signal, Settled):
        error = signal.error
        return Failed(error.code, error.message) if error else Succeeded(signal.output or {})
    work, entity = inside.work, inside.open.entity
    assert entity is not None
    place = (entity["machine"], entity["id"], inside.run.id, inside.task_id)
    try:
        if await queue.has_others_ahead(work, *place[:3]):
            raise guard.Busy(f'other runs came first to the {place[0]} "{place[1]}"')
        permit = await _check_move(inside, entity["machine"], entity["id"])
    except guard.Busy as busy:
        await queue.join(work, *place)
        return Waiting(NEVER, f"waiting for its turn: {busy.message}")
    except Refusal:
        await queue.leave(work, inside.run.id, inside.task_id)
        raise
    await queue.leave(work, inside.run.id, inside.task_id)
    if permit.edge.effect is None:
        moved = await guard.commit(work, permit)
        return Succeeded(reservations.step_output(permit.as_event(COMMITTED), moved))
    task = await effects.reserve(work, permit, waiter=inside.task_id)
    await trace.update(work, inside.run.id, inside.open.entry, called_effect=True)
    key = reservations.idempotency_key(work, task)
    return Waiting(NEVER, f"the machine's effect is called with the Idempotency-Key {key}")


async def _check_move(inside: InsideStep, machine_name: str, entity_id: str) -> guard.Permit:
    work, run, args = inside.work, inside.run, inside.args
    machine = await work.node.catalog.machine(work.tx, machine_name)
    actor = guard.Actor.of(await access.find_member(work, run.owner), run)
    data = whole_floats_as_ints(args["data"])
    move = guard.Move(entity_id, actor, args["event"], args["to"], data)
    return await guard.check(work, machine, move)
