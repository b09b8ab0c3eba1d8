"""One transaction's use of a connection, with timeouts in both directions.

PostgreSQL ends a transaction whose node falls silent, which frees its locks. A node that is only
busy therefore sends heartbeats. In turn, a node drops a link on which PostgreSQL falls silent.
Time is counted in timer ticks, so that a node which was paused does not time out when it resumes.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from interlock.errors import TooLarge
from interlock.store.driver import Locked, RolledBack, StoreUnavailable, cannot_write
from interlock.store.postgres.connections import FAULTS, Connection

T = TypeVar("T")

TICK_SECONDS = 0.5
# How long each thing may take, in ticks.
SILENT_NODE_TICKS = 6
LOCK_TICKS = 2
BEGIN_TICKS = 10
STATEMENT_TICKS = 30
MIGRATION_TICKS = 7200

_SPARE_TICKS = 4
_LOCK_NOT_AVAILABLE = "55P03"
_TOO_LARGE = "54000"
# A broken connection, and a backend that was told to end.
_LOST = ("08", "25P03", "57P")
# A serialization failure and a deadlock.
_CONFLICTS = ("40001", "40P01")
# Out of resources, and a statement that took too long.
_TEMPORARY = ("53", "57")
_WRITE_FAULTS = {
    "53100": "the database's disk is full",
    "58": "the database's disk reported an error",
    "25006": "the database is read-only",
}


class LinkLost(RolledBack):
    """Nothing was written, unless the statement was COMMIT."""


def milliseconds(ticks: int) -> int:
    return round(ticks * TICK_SECONDS * 1000)


class Link:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._timeout_ticks = BEGIN_TICKS
        self._failure: Exception | None = None
        self._waiting = False
        self._ticks = 0
        self._heartbeat: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)

    async def begin(self, mode: str, then: str = "") -> None:
        # Plans are kept, and one that was made while a table was empty must not scan it when full.
        await self.execute(
            f"BEGIN ISOLATION LEVEL {mode};"
            f" SET LOCAL idle_in_transaction_session_timeout = {milliseconds(SILENT_NODE_TICKS)};"
            f" SET LOCAL lock_timeout = {milliseconds(LOCK_TICKS)};"
            f" SET LOCAL statement_timeout = {milliseconds(STATEMENT_TICKS)};"
            f" SET LOCAL enable_seqscan = off; SET LOCAL jit = off; {then}"
        )
        self._timeout_ticks = STATEMENT_TICKS + _SPARE_TICKS

    async def allow_long_statements(self) -> None:
        await self.execute("SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0")
        self._timeout_ticks = MIGRATION_TICKS

    async def execute(self, sql: str) -> None:
        await self.ask(lambda db: db.execute(sql))

    async def ask(self, call: Callable[[Connection], Awaitable[T]]) -> T:
        """Once a call has raised any error, every later one raises it too."""
        await self.raise_if_failed()
        return await self._ask(call)

    async def raise_if_failed(self) -> None:
        if self._heartbeat is not None:
            await self._heartbeat
        if self._failure is not None:
            raise self._failure

    async def aclose(self) -> None:
        """Roll back whatever has not been committed."""
        try:
            if self._heartbeat is not None:
                await self._heartbeat
            if not self._connection.is_closed() and self._connection.is_in_transaction():
                self._timeout_ticks = BEGIN_TICKS
                with suppress(StoreUnavailable, *FAULTS):
                    await self._ask(lambda db: db.execute("ROLLBACK"))
        finally:
            self._timer.cancel()

    async def _ask(self, call: Callable[[Connection], Awaitable[T]]) -> T:
        self._waiting, self._ticks = True, 0
        try:
            return await call(self._connection)
        except Exception as error:
            self._failure = self._classified(error)
            if self._failure is error:
                raise
            raise self._failure from error
        except BaseException:
            self._connection.terminate()
            raise
        finally:
            self._waiting, self._ticks = False, 0

    def _classified(self, error: Exception) -> Exception:
        state = str(getattr(error, "sqlstate", ""))
        if state.startswith(_LOST) or isinstance(error, OSError) or self._connection.is_closed():
            self._connection.terminate()
            return LinkLost("nothing was saved: the connection to the database was lost; try again")
        if state in _CONFLICTS:
            return RolledBack(f"nothing was saved: {_first_line(error)}; try again")
        if state == _LOCK_NOT_AVAILABLE:
            return Locked("nothing was saved: another process holds the database's lock; try again")
        fault = _WRITE_FAULTS.get(state) or _WRITE_FAULTS.get(state[:2])
        if fault or state.startswith(_TEMPORARY):
            # After a failover, a new connection may reach the new primary.
            self._connection.terminate()
            if fault:
                return cannot_write(f"{fault} ({_first_line(error)})")
            return StoreUnavailable(f"nothing was saved: {_first_line(error)}; try again")
        if state == _TOO_LARGE:
            return TooLarge("a name or an id is too long for the database to index")
        return error

    def _tick(self) -> None:
        self._ticks += 1
        self._timer = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)
        if self._waiting:
            if self._ticks > self._timeout_ticks:
                self._connection.terminate()
        elif self._ticks > 1 and self._failure is None and self._heartbeat is None:
            self._heartbeat = asyncio.create_task(self._beat())

    async def _beat(self) -> None:
        try:
            # A failure is kept for the next statement to raise.
            with suppress(StoreUnavailable, *FAULTS):
                await self._ask(lambda db: db.execute("SELECT 1"))
        finally:
            self._heartbeat = None


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
