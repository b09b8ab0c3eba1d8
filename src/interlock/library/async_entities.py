"""The library for async code. Its methods are also those of `Entities`, which blocks on them.

Each method checks and copies its arguments on the caller's thread, and then hands a job to the
background thread. It must await nothing but `_in_background`.
"""

import builtins
import weakref
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from datetime import datetime
from os import PathLike
from typing import Any, NoReturn, Self, TypeVar

from interlock.core.machine import Machine, UnknownState
from interlock.engine.entities import guard, reservations
from interlock.engine.entities.reservations import Resolution
from interlock.engine.entities.verification import Report, export_heads, verify_log
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.work import Work
from interlock.errors import Invalid, NotFound
from interlock.library import arguments, background
from interlock.library.connection import Connection
from interlock.library.records import Change, Entity
from interlock.library.transition import Transition
from interlock.limits import NO_LIMIT
from interlock.store.entities import ENTITIES, IN_DOUBT, EntityRow, last_change_by, page_log
from interlock.store.table import Page

T = TypeVar("T")


class BaseEntities:
    """The part that is the same in both forms."""

    def __init__(
        self,
        machine: Machine | str | PathLike[str],
        url: str | None = None,
        *,
        secret_key: str | None = None,
        community: str | None = None,
    ) -> None:
        if not isinstance(url, str | None):
            raise Invalid(f'the database is a URL, such as "sqlite:///{url}"', code="bad_database")
        if not isinstance(secret_key, str | None):
            raise Invalid(f"secret_key is a str, not {type(secret_key).__name__}")
        community = arguments.optional_text(community, "community")
        self.machine = machine if isinstance(machine, Machine) else Machine.load(machine)
        self._connection = connection = Connection(self.machine, url, secret_key, community)
        # A pool's sockets would otherwise outlive an object that nobody closed.
        weakref.finalize(self, lambda: background.submit(connection.close())).atexit = False

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.machine.name}>"

    def __copy__(self) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"{type(self).__name__} holds a database connection, and cannot be deep-copied or"
            " sent to another process; make one there with the same URL"
        )

    def transition(
        self,
        entity_id: str,
        event: str | None = None,
        *,
        to: str | None = None,
        actor: str | None = None,
        roles: Iterable[str] = (),
        data: Mapping[str, Any] | None = None,
        expected_seq: int | None = None,
    ) -> Transition:
        """A `with` or `async with` block that runs only if the move is allowed, and holds it.

        Entering raises IllegalTransition, Busy, Forbidden, NotFound or Conflict. Leaving commits.
        NothingHappened releases; any other exception leaves the entity in doubt, which a block
        for the same event and data may take up under the same key.
        """
        move = arguments.checked_move(entity_id, event, to, actor, roles, data, expected_seq)
        return Transition(self, self._connection, move)


class AsyncEntities(BaseEntities):
    """`Entities` to await, from any event loop. The database opens at the first call.

    A call that is cancelled may still take effect.
    """

    async def __aenter__(self) -> Self:
        await self._in_background(self._connection.open())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._in_background(self._connection.close())

    async def create(
        self, entity_id: str, *, actor: str | None = None, data: Mapping[str, Any] | None = None
    ) -> Entity:
        """Create it in the initial state. Raises Conflict (`entity_exists`) if the id is taken."""
        data = arguments.checked_data(data)
        entity_id, who = arguments.checked_id(entity_id), arguments.checked_actor(actor)

        async def job(work: Work, machine: StoredMachine) -> Entity:
            return Entity.of(await guard.create(work, machine, entity_id, who, data))

        return await self._in_background(self._connection.write(job))

    async def move(
        self,
        entity_id: str,
        event: str | None = None,
        *,
        to: str | None = None,
        actor: str | None = None,
        roles: Iterable[str] = (),
        data: Mapping[str, Any] | None = None,
        expected_seq: int | None = None,
    ) -> Entity:
        """Make a transition with no block. It is checked as a block is, and recorded at once."""
        move = arguments.checked_move(entity_id, event, to, actor, roles, data, expected_seq)

        async def job(work: Work, machine: StoredMachine) -> Entity:
            return Entity.of(await guard.commit(work, await guard.check(work, machine, move)))

        return await self._in_background(self._connection.write(job))

    async def resolve(
        self, entity_id: str, outcome: Resolution, *, actor: str | None = None
    ) -> Entity:
        """Say what became of a transition in doubt. Raises Conflict (`not_in_doubt`) otherwise."""
        entity_id, who = arguments.checked_id(entity_id), arguments.checked_actor(actor)

        async def job(work: Work, machine: StoredMachine) -> Entity:
            row = await reservations.resolve(work, who.id, machine.name, entity_id, outcome)
            return Entity.of(row)

        return await self._in_background(self._connection.write(job))

    async def get(self, entity_id: str) -> Entity:
        async def job(work: Work, machine: StoredMachine) -> Entity:
            return Entity.of(await _find(work, machine, entity_id))

        return await self._in_background(self._connection.read(job))

    async def state(self, entity_id: str, *, as_of: datetime | str | None = None) -> str:
        """The last committed state. Raises NotFound if there is, or then was, no such entity."""
        moment = None if as_of is None else arguments.checked_time(as_of)

        async def job(work: Work, machine: StoredMachine) -> str:
            entity = await _find(work, machine, entity_id)
            if moment is None:
                return entity.state
            if change := await last_change_by(work.tx, machine.name, entity.id, moment):
                return change.to_state
            message = f'the {machine.name} "{entity.id}" did not exist yet at that time'
            raise NotFound(message, code="unknown_entity")

        return await self._in_background(self._connection.read(job))

    async def history(self, entity_id: str) -> builtins.list[Change]:
        """Every change of state, oldest first, beginning with the creation."""

        async def job(work: Work, machine: StoredMachine) -> builtins.list[Change]:
            entity, whole = await _find(work, machine, entity_id), Page(NO_LIMIT)
            rows = await page_log(work.tx, whole, machine.name, entity.id, changes_only=True)
            return [Change.of(row) for row in rows]

        return await self._in_background(self._connection.read(job))

    async def list(
        self,
        state: str | None = None,
        *,
        in_doubt: bool = False,
        after: str | None = None,
        limit: int | None = None,
    ) -> builtins.list[Entity]:
        """List entities, oldest first. `after` is the id of the last entity already seen."""
        if limit is not None and (not isinstance(limit, int) or limit < 0):
            raise Invalid(f"limit is a whole number from 0 up, not {limit!r}")
        most = NO_LIMIT if limit is None else min(limit, NO_LIMIT)

        async def job(work: Work, machine: StoredMachine) -> builtins.list[Entity]:
            if state is not None and state not in machine.rules.states:
                problem, hint = machine.rules.no_such_state(str(state))
                raise UnknownState(problem, machine.name, str(state), hint)
            start = None if after is None else (await _find(work, machine, after)).seq
            page, hold = Page(most, start), IN_DOUBT if in_doubt else None
            rows = await ENTITIES.page(work.tx, page, machine=machine.name, state=state, hold=hold)
            return [Entity.of(row) for row in rows]

        return await self._in_background(self._connection.read(job))

    async def verify(self, heads: Sequence[Mapping[str, Any]] = ()) -> Report:
        """Check the logs of all the community's machines. With earlier `heads`, their ends too."""
        return await self._in_background(self._connection.call(verify_log, heads))

    async def heads(self) -> builtins.list[dict[str, Any]]:
        """The end of each entity's hash chain, to keep elsewhere for a later `verify`."""
        return await self._in_background(self._connection.call(export_heads))

    async def _in_background(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return await background.outcome(background.submit(coroutine))


async def _find(work: Work, machine: StoredMachine, entity_id: str) -> EntityRow:
    return await guard.find_entity(work, machine.name, arguments.checked_id(entity_id))
