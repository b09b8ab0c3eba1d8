"""Which block may take up a doubt that an earlier block left."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from interlock.definition.jsontext import whole_floats_as_ints
from interlock.engine.entities import guard, reservations
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.tasks import TaskKind
from interlock.engine.kernel.work import Work
from interlock.library.arguments import Move, as_builtin
from interlock.store.entities import IN_DOUBT
from interlock.store.tasks import TASKS, TaskRow


async def judge_repeat(
    work: Work, machine: StoredMachine, move: Move
) -> tuple[TaskRow, guard.Permit] | None:
    """The reservation to take up, or None if no block has left this entity in doubt.

    Raises Busy unless the move repeats that block's: one key must never stand for two requests.
    """
    entity = await guard.find_entity(work, machine.name, move.entity_id)
    if entity.hold is None:
        return None
    task = await TASKS.require(work.tx, reservations.task_id(entity))
    subject = f'the {machine.name} "{entity.id}"'
    if entity.hold != IN_DOUBT and reservations.taken_up_at(task):
        raise guard.Busy(f"another caller has taken up the doubt of {subject}", hold=entity.hold)
    if entity.hold != IN_DOUBT or task.kind != TaskKind.HOLD:
        return None
    reserved = await reservations.reserved_event(work, task)
    edges = machine.rules.edges_matching(entity.state, event=move.event, to=move.to)
    moves = [(edge.event, edge.target) for edge in edges]
    data = _canonical(guard.checked_data(work, move.data))
    doubt = f'{subject} is in_doubt: "{reserved.event}" may have happened'
    if moves != [(reserved.event, reserved.to_state)] or data != _canonical(reserved.data):
        hint = "Repeat that event with the same data, or call resolve()"
        raise guard.Busy(f"{doubt}. {hint}", hold=IN_DOUBT)
    if move.request and move.request != task.data.get("request", move.request):
        hint = "This request differs, or cannot be compared. Repeat that one, or call resolve()"
        raise guard.Busy(f"{doubt}. {hint}", hold=IN_DOUBT)
    # The reservation's own rows have raised `seq`, and changed nothing that the caller read.
    if move.expected_seq not in range(task.data["reservation"] - 1, entity.last_seq):
        guard.check_seq(entity, move.expected_seq)
    return task, await guard.allow(work, machine, entity, edges[0], move.actor, move.data)


def note_request(work: Work, task: TaskRow, move: Move) -> TaskRow:
    if move.request is None:
        return task
    return TASKS.put(work.tx, replace(task, data={**task.data, "request": move.request}))


def fingerprint(request: object) -> str:
    """The same for requests that are equal by value. What cannot be read equals nothing."""
    try:
        plain = msgspec.to_builtins(request, str_keys=True, order="sorted", enc_hook=_contents)
        return hashlib.sha256(_canonical(plain).encode()).hexdigest()
    except Exception:  # The caller's own classes may raise anything.
        return secrets.token_hex()


def _canonical(plain: Any) -> str:
    """As JSON, since Python takes `True` for 1."""
    return json.dumps(whole_floats_as_ints(plain), sort_keys=True)


def _contents(value: object) -> object:
    if isinstance(value, Mapping | str | int | float):
        return as_builtin(value)
    # What pickle would keep. It refuses what holds more than it can see, such as a file.
    parts = value.__reduce_ex__(2)
    if isinstance(parts, str) or not any(parts[2:]) or any(parts[3:]) or len(parts[1]) > 1:
        raise TypeError("it is more than its attributes")
    return [type(value).__qualname__, parts[2]]
