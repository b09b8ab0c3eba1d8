"""The interface of a database driver. Statements are written once, with `?` for each argument."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Any, Protocol

from interlock.errors import Invalid, TooLarge, Unavailable

Record = Sequence[Any]

# Few, since a row may hold a reply of a megabyte or more.
STREAMED_ROWS = 50
# SQLite's default limit. PostgreSQL's driver takes one more.
MOST_ARGUMENTS = 32_766


class StoreUnavailable(Unavailable):
    """The database is away, locked or full. Nothing was written."""

    code = "store_unavailable"
    # Set if all writes are likely to fail like this one until somebody repairs the cause.
    write_fault: str | None = None


class RolledBack(StoreUnavailable):
    """This one transaction was lost, and the same work may well succeed at once."""


class Locked(StoreUnavailable):
    """A lock was not acquired in one short wait. Retrying frees the connection in between."""


class BadDatabase(Invalid):
    """The URL, or the database that it names, cannot be used."""

    code = "bad_database"


class Damaged(Unavailable):
    """Something other than Interlock has corrupted the database file."""

    code = "database_damaged"

    def __init__(self, cause: str) -> None:
        super().__init__(f"the database is damaged: {cause}; restore a backup")


class OutcomeUnknown(Unavailable):
    """The commit may or may not have happened, so its work must not simply be done again."""

    code = "outcome_unknown"

    def __init__(self, cause: str, write_fault: str | None = None) -> None:
        super().__init__(
            f"the change may or may not have been saved: {cause}; look before repeating it, or"
            " repeat it under the same Idempotency-Key"
        )
        self.write_fault = write_fault


def cannot_write(cause: str) -> StoreUnavailable:
    """For a database that is full or read-only, or whose disk fails."""
    error = StoreUnavailable(f"nothing was saved: {cause}; try again once that is repaired")
    error.write_fault = cause
    return error


def write_fault(error: Exception) -> str | None:
    return error.write_fault if isinstance(error, StoreUnavailable | OutcomeUnknown) else None


class Garbled(bytes):
    """Text with NUL or bad UTF-8, which only a SQLite file that was tampered with can hold."""


class Session(Protocol):
    """One open transaction. Once a statement has failed, so does all that follows it."""

    dialect: str

    async def fetch(self, sql: str, args: Sequence[Any] = ()) -> Sequence[Record]: ...

    async def fetch_as_found(self, sql: str, args: Sequence[Any] = ()) -> Sequence[Record]:
        """As `fetch`, for auditing: text that Interlock cannot have written comes as Garbled."""

    async def fetch_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> Sequence[Record]:
        """The rows that a query finds for each row of arguments, in one round trip."""

    def stream(self, sql: str) -> AsyncIterator[Sequence[Record]]:
        """A result of any size, `STREAMED_ROWS` at a time."""

    async def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None: ...

    async def execute_script(self, sql: str) -> None: ...

    async def lock_community(self, community: str) -> int | None:
        """Take the community's write lock for this transaction, and return its counter."""

    async def lock_schema(self) -> None:
        """Shut out other migrations, and allow statements to take long."""

    async def now(self) -> int:
        """Unix milliseconds by the clock that all users of this database share."""


class Driver(Protocol):
    # Whether other servers may be working on the same data.
    shared: bool

    def writing(self) -> AbstractAsyncContextManager[Session]:
        """Commits on leaving, durably, or rolls back if the block raises.

        If it raises anything except OutcomeUnknown or a cancellation, nothing was written.
        """

    def reading(self) -> AbstractAsyncContextManager[Session]: ...

    def hint(self, topic: str) -> None:
        """Notify other processes that there may be something new to read. It may be lost."""

    def on_hint(self, callback: Callable[[str], None]) -> None: ...

    async def close(self) -> None: ...


def portable(sql: str, rows: Sequence[Sequence[Any]]) -> Sequence[Sequence[Any]]:
    """Make both databases treat these arguments alike. PostgreSQL's text cannot hold NUL.

    Writing such a value raises Invalid. A search for one finds nothing, as no row can hold it.
    """
    if rows and len(rows[0]) > MOST_ARGUMENTS:
        raise TooLarge(f"one query can hold at most {MOST_ARGUMENTS:,} values")
    if all(map(_are_portable, rows)):
        return rows
    if sql.startswith("SELECT"):
        return [[arg if _are_portable([arg]) else None for arg in row] for row in rows]
    raise Invalid(
        "a NUL character, half of a surrogate pair or a number beyond 64 bits cannot be stored",
        code="unstorable",
    )


def _are_portable(values: Sequence[Any]) -> bool:
    # Many columns are NULL, and `filter` skips those faster than the tests below would.
    for value in filter(None, values):
        if isinstance(value, str):
            if "\0" in value or not (value.isascii() or _is_encodable(value)):
                return False
        elif isinstance(value, int) and value.bit_length() >= 64:
            return False
    return True


def _is_encodable(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
