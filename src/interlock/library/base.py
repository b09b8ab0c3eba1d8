"""The part that `Entities` and `AsyncEntities` share: the constructor, blocks, and running jobs."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Coroutine, Iterable, Mapping
from os import PathLike
from typing import Any, NoReturn, Self, TypeVar

from interlock.core.machine import Machine
from interlock.errors import Invalid
from interlock.library.arguments import checked_move, optional_text
from interlock.library.background import submit
from interlock.library.connection import Connection
from interlock.library.transition import Transition

T = TypeVar("T")


class BaseEntities(ABC):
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
        community = optional_text(community, "community")
        self.machine = machine if isinstance(machine, Machine) else Machine.load(machine)
        self._connection = connection = Connection(self.machine, url, secret_key, community)
        # A pool's sockets would otherwise outlive an object that nobody closed.
        weakref.finalize(self, lambda: submit(connection.close())).atexit = False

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
        move = checked_move(entity_id, event, to, actor, roles, data, expected_seq)
        return Transition(self, self._connection, move)

    @abstractmethod
    async def _in_background(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Run a coroutine on the background thread, and wait for it in this form's own way."""
