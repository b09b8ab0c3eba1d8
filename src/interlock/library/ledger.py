"""What `Entities` and `AsyncEntities` both do, as coroutines for the background loop.

Arguments come unchecked, but for those that the caller could still change: `data` and a Move.
"""

import weakref
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from os import PathLike
from typing import Any, TypeVar

from interlock.core.machine import Machine, UnknownState
from interlock.engine.engine import Engine
from interlock.engine.entities import guard, reservations, verification
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.tasks import TaskKind
from interlock.engine.kernel.work import Work
from interlock.engine.worker import leases
from interlock.errors import Invalid, NotFound
from interlock.library import doubts
from interlock.library.arguments import Move, checked_actor, checked_id, optional_text
from interlock.library.background import submit
from interlock.library.connection import Connection
from interlock.library.holds import Hold
from interlock.library.records import Change, Entity, Reservation, milliseconds
from interlock.library.rules import Rules
from interlock.limits import NO_LIMIT
from interlock.store.entities import (
    ENTITIES,
    IN_DOUBT,
    EntityRow,
    lapsed_holds,
    last_change_by,
    page_log,
)
from interlock.store.table import Page
from interlock.store.tasks import TaskRow

T = TypeVar("T")
MachineJob = Callable[[Work, StoredMachine], Awaitable[T]]


class Ledger:
    def __init__(
        self,
        machine: Machine | str | PathLike[str],
        url: str | None,
        secret_key: str | None,
        community: str | None,
    ) -> None:
        if not isinstance(url, str | None):
            raise Invalid(f'the database is a URL, such as "sqlite:///{url}"', code="bad_database")
        if not isinstance(secret_key, str | None):
            raise Invalid(f"secret_key is a str, not {type(secret_key).__name__}")
        community = optional_text(community, "community")
        self.machine = machine if isinstance(machine, Machine) else Machine.load(machine)
        self._rules = Rules(self.machine)
        self._connection = connection = Connection(url, secret_key, community, self._rules.adopt)
        # A pool's sockets would otherwise outlive an object that nobody closed.
        weakref.finalize(self, lambda: submit(connection.close())).atexit = False

    async def open(self) -> None:
        async with self._connection.use() as (engine, community):
            await _doubt_lapsed_holds(engine, community)

    async def close(self) -> None:
        await self._connection.close()

    async def create(self, entity_id: str, actor: str | None, data: dict[str, Any]) -> Entity:
        entity_id, who = checked_id(entity_id), checked_actor(actor)

        async def job(work: Work, machine: StoredMachine) -> Entity:
            return Entity.of(await guard.create(work, machine, entity_id, who, data))

        return await self._write(job)

    async def move(self, move: Move) -> Entity:
        async def job(work: Work, machine: StoredMachine) -> Entity:
            return Entity.of(await guard.commit(work, await _judge(work, machine, move)))

        return await self._write(job)

    async def reserve(self, move: Move) -> Hold:
        async def job(work: Work, machine: StoredMachine) -> tuple[TaskRow, Reservation]:
            if repeat := await doubts.judge_repeat(work, machine, move):
                doubted, permit = repeat
                task = reservations.take_up(work, doubted, permit)
            else:
                permit = await _judge(work, machine, move)
                task = reservations.reserve_for_caller(work, permit)
            task, edge = doubts.note_request(work, task, move), permit.edge
            key = reservations.idempotency_key(work, task)
            return task, Reservation(move.entity_id, edge.event, edge.source, edge.target, key)

        return Hold(self._connection, *await self._write(job))

    async def resolve(self, entity_id: str, outcome: str, actor: str | None) -> Entity:
        entity_id, who = checked_id(entity_id), checked_actor(actor)

        async def job(work: Work, machine: StoredMachine) -> Entity:
            row = await reservations.settle_doubt(work, who.id, machine.name, entity_id, outcome)
            return Entity.of(row)

        return await self._write(job)

    async def get(self, entity_id: str) -> Entity:
        async def job(work: Work, machine: StoredMachine) -> Entity:
            return Entity.of(await _find(work, machine, entity_id))

        return await self._read(job)

    async def state(self, entity_id: str, as_of: datetime | str | None) -> str:
        moment = None if as_of is None else milliseconds(as_of)

        async def job(work: Work, machine: StoredMachine) -> str:
            entity = await _find(work, machine, entity_id)
            if moment is None:
                return entity.state
            if change := await last_change_by(work.tx, machine.name, entity.id, moment):
                return change.to_state
            message = f'the {machine.name} "{entity.id}" did not exist yet at that time'
            raise NotFound(message, code="unknown_entity")

        return await self._read(job)

    async def history(self, entity_id: str) -> list[Change]:
        async def job(work: Work, machine: StoredMachine) -> list[Change]:
            entity, whole = await _find(work, machine, entity_id), Page(NO_LIMIT)
            rows = await page_log(work.tx, whole, machine.name, entity.id, changes_only=True)
            return [Change.of(row) for row in rows]

        return await self._read(job)

    async def find(
        self, state: str | None, in_doubt: bool, after: str | None, limit: int | None
    ) -> list[Entity]:
        if limit is not None and (not isinstance(limit, int) or limit < 0):
            raise Invalid(f"limit is a whole number from 0 up, not {limit!r}")
        most = NO_LIMIT if limit is None else min(limit, NO_LIMIT)

        async def job(work: Work, machine: StoredMachine) -> list[Entity]:
            if state is not None and state not in machine.rules.states:
                problem, hint = machine.rules.no_such_state(str(state))
                raise UnknownState(problem, machine.name, str(state), hint)
            last = None if after is None else await _find(work, machine, after)
            page = Page(most, last.seq if last else None)
            hold = IN_DOUBT if in_doubt else None
            rows = await ENTITIES.page(work.tx, page, machine=machine.name, state=state, hold=hold)
            return [Entity.of(row) for row in rows]

        return await self._read(job)

    async def verify(self, heads: Sequence[Mapping[str, Any]]) -> verification.Report:
        async with self._connection.use() as (engine, community):
            return await verification.verify_log(engine, community, heads)

    async def heads(self) -> list[dict[str, Any]]:
        async with self._connection.use() as (engine, community):
            return await verification.export_heads(engine, community)

    async def _read(self, job: MachineJob[T]) -> T:
        async with self._connection.use() as (engine, community):
            await _doubt_lapsed_holds(engine, community)
            return await engine.read(community, partial(self._with_machine, job))

    async def _write(self, job: MachineJob[T]) -> T:
        async with self._connection.use() as (engine, community):
            await _doubt_lapsed_holds(engine, community)
            return await engine.write(community, partial(self._with_machine, job))

    async def _with_machine(self, job: MachineJob[T], work: Work) -> T:
        return await job(work, await self._rules.current(work))


async def _find(work: Work, machine: StoredMachine, entity_id: str) -> EntityRow:
    return await guard.find_entity(work, machine.name, checked_id(entity_id))


async def _judge(work: Work, machine: StoredMachine, move: Move) -> guard.Permit:
    return await guard.judge(
        work,
        machine,
        move.entity_id,
        move.actor,
        event=move.event,
        to=move.to,
        data=move.data,
        expected_seq=move.expected_seq,
    )


async def _doubt_lapsed_holds(engine: Engine, community: str) -> None:
    """What a server's worker would do. Apart from the caller's job, whose refusal would undo it."""
    for task in await engine.read(community, lambda work: lapsed_holds(work.tx, TaskKind.HOLD)):
        await engine.write(community, partial(leases.do_inside, task.id))
