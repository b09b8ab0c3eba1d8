"""The library for async code. Each method keeps the promises of its namesake in `Entities`."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Self

from interlock.engine.entities.reservations import Resolution
from interlock.engine.entities.verification import Report
from interlock.library.arguments import checked_data, checked_move
from interlock.library.background import outcome as finished
from interlock.library.background import submit
from interlock.library.base import BaseEntities
from interlock.library.records import Change, Entity


class AsyncEntities(BaseEntities):
    """`Entities` to await, from any event loop. The database opens at the first call.

    A call that is cancelled may still take effect.
    """

    async def __aenter__(self) -> Self:
        await finished(submit(self._ledger.open()))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await finished(submit(self._ledger.close()))

    async def create(
        self, entity_id: str, *, actor: str | None = None, data: Mapping[str, Any] | None = None
    ) -> Entity:
        return await finished(submit(self._ledger.create(entity_id, actor, checked_data(data))))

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
        move = checked_move(entity_id, event, to, actor, roles, data, expected_seq)
        return await finished(submit(self._ledger.move(move)))

    async def resolve(
        self, entity_id: str, outcome: Resolution, *, actor: str | None = None
    ) -> Entity:
        return await finished(submit(self._ledger.resolve(entity_id, outcome, actor)))

    async def get(self, entity_id: str) -> Entity:
        return await finished(submit(self._ledger.get(entity_id)))

    async def state(self, entity_id: str, *, as_of: datetime | str | None = None) -> str:
        return await finished(submit(self._ledger.state(entity_id, as_of)))

    async def history(self, entity_id: str) -> builtins.list[Change]:
        return await finished(submit(self._ledger.history(entity_id)))

    async def list(
        self,
        state: str | None = None,
        *,
        in_doubt: bool = False,
        after: str | None = None,
        limit: int | None = None,
    ) -> builtins.list[Entity]:
        return await finished(submit(self._ledger.find(state, in_doubt, after, limit)))

    async def verify(self, heads: Sequence[Mapping[str, Any]] = ()) -> Report:
        return await finished(submit(self._ledger.verify(heads)))

    async def heads(self) -> builtins.list[dict[str, Any]]:
        return await finished(submit(self._ledger.heads()))
