"""Which block may take up a doubt that an earlier block left."""

import msgspec

from interlock.engine.catalog import StoredMachine
from interlock.engine.entities import guard, reservations
from interlock.engine.tasks import TaskKind
from interlock.engine.work import Work
from interlock.library.arguments import Move
from interlock.store.entities import IN_DOUBT
from interlock.store.tasks import TASKS, TaskRow

# Compared as JSON, since Python takes `True` for 1.
_canonical = msgspec.json.Encoder(order="sorted").encode


async def judge_repeat(
    work: Work, machine: StoredMachine, move: Move
) -> tuple[TaskRow, guard.Permit] | None:
    """The reservation to take up, or None if no block has left this entity in doubt.

    Raises Busy unless the move repeats that block's: one key must never stand for two requests.
    """
    entity = await guard.find_entity(work, machine.name, move.entity_id)
    if entity.hold != IN_DOUBT:
        return None
    task = await TASKS.require(work.tx, reservations.task_id(entity))
    if task.kind != TaskKind.HOLD:
        return None
    guard.check_seq(entity, move.expected_seq)
    reserved = await reservations.reserved_event(work, task)
    edges = machine.rules.edges_matching(entity.state, event=move.event, to=move.to)
    moves = [(edge.event, edge.target) for edge in edges]
    data = _canonical(guard.checked_data(work, move.data))
    if moves != [(reserved.event, reserved.to_state)] or data != _canonical(reserved.data):
        raise guard.Busy(
            f'the {machine.name} "{entity.id}" is in_doubt: "{reserved.event}" may have happened.'
            " Repeat that event with the same data, or call resolve()",
            hold=IN_DOUBT,
        )
    return task, await guard.allow(work, machine, entity, edges[0], move.actor, move.data)
