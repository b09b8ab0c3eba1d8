"""What is written the same way in both forms of the library."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, NoReturn, Self

from interlock.core.machine import Machine
from interlock.library.arguments import checked_move
from interlock.library.ledger import Ledger
from interlock.library.transition import Transition


class BaseEntities:
    def __init__(
        self,
        machine: Machine | str | PathLike[str],
        url: str | None = None,
        *,
        secret_key: str | None = None,
        community: str | None = None,
    ) -> None:
        self._ledger = Ledger(machine, url, secret_key, community)
        self.machine = self._ledger.machine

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
        return Transition(self._ledger, move)
