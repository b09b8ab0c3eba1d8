"""The library for code that is not async."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from os import PathLike
from typing import Any, Self

from interlock.core.machine import Machine
from interlock.engine.entities.reservations import Resolution
from interlock.engine.entities.verification import Report
from interlock.library.arguments import checked_data, checked_move
from interlock.library.background import can_wait, result, submit
from interlock.library.base import BaseEntities
from interlock.library.records import Change, Entity


class Entities(BaseEntities):
    """One machine's entities, in SQLite, PostgreSQL or, with no URL, memory. Thread-safe."""

    def __init__(
        self,
        machine: Machine | str | PathLike[str],
        url: str | None = None,
        *,
        secret_key: str | None = None,
        community: str | None = None,
    ) -> None:
        super().__init__(machine, url, secret_key=secret_key, community=community)
        result(self._ledger.open())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        closing = submit(self._ledger.close())
        if can_wait():
            closing.result()

    def create(
        self, entity_id: str, *, actor: str | None = None, data: Mapping[str, Any] | None = None
    ) -> Entity:
        """In the machine's initial state. Raises Conflict (`entity_exists`) if the id is taken."""
        return result(self._ledger.create(entity_id, actor, checked_data(data)))

    def move(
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
        """A transition with no block: checked and recorded at once, with the same refusals."""
        move = checked_move(entity_id, event, to, actor, roles, data, expected_seq)
        return result(self._ledger.move(move))

    def resolve(self, entity_id: str, outcome: Resolution, *, actor: str | None = None) -> Entity:
        """Say what became of a transition in doubt. Raises Conflict (`not_in_doubt`) otherwise."""
        return result(self._ledger.resolve(entity_id, outcome, actor))

    def get(self, entity_id: str) -> Entity:
        return result(self._ledger.get(entity_id))

    def state(self, entity_id: str, *, as_of: datetime | str | None = None) -> str:
        """The last committed state. Raises NotFound if there is, or then was, no such entity."""
        return result(self._ledger.state(entity_id, as_of))

    def history(self, entity_id: str) -> builtins.list[Change]:
        """Every change of state, oldest first, beginning with the creation."""
        return result(self._ledger.history(entity_id))

    def list(
        self,
        state: str | None = None,
        *,
        in_doubt: bool = False,
        after: str | None = None,
        limit: int | None = None,
    ) -> builtins.list[Entity]:
        """Oldest first. `after` is the id of the last entity already seen."""
        return result(self._ledger.find(state, in_doubt, after, limit))

    def verify(self, heads: Sequence[Mapping[str, Any]] = ()) -> Report:
        """Check the logs of all the community's machines. With earlier `heads`, their ends too."""
        return result(self._ledger.verify(heads))

    def heads(self) -> builtins.list[dict[str, Any]]:
        """The end of each entity's hash chain, to keep elsewhere for a later `verify`."""
        return result(self._ledger.heads())
