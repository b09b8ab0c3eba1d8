"""What a database must offer. Statements are written once, with `?` for each argument."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol

from interlock.errors import Unavailable

Record = Sequence[Any]


class StoreUnavailable(Unavailable):
    """The database is away, locked or full. Nothing was written."""

    code = "store_unavailable"


class Session(Protocol):
    """One open transaction."""

    async def fetch(self, sql: str, args: Sequence[Any] = ()) -> Sequence[Record]: ...

    async def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None: ...

    async def execute_script(self, sql: str) -> None: ...

    async def lock_community(self, community: str) -> int | None:
        """Shut out other writers of this community until the end, and return its counter."""

    async def lock_schema(self) -> None: ...

    async def now(self) -> int:
        """Unix milliseconds by the clock that all users of this database share."""


class Driver(Protocol):
    dialect: str
    # Whether other servers may be working on the same data.
    shared: bool

    def writing(self) -> AbstractAsyncContextManager[Session]:
        """Commits on leaving, durably, or rolls back if the block raises."""

    def reading(self) -> AbstractAsyncContextManager[Session]: ...

    async def close(self) -> None: ...
