"""Transactions on PostgreSQL.

Each writing transaction leaves a mark with its number. When the link is lost at COMMIT, the mark
tells whether it committed. `pg_xact_status` would not do: after a crash or a failover, PostgreSQL
may give the id of a lost transaction to another one.
"""

import asyncio
import itertools
import os
import re
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from functools import lru_cache
from typing import Any, Self

from interlock.errors import InterlockError
from interlock.store.driver import (
    STREAMED_ROWS,
    Locked,
    OutcomeUnknown,
    Record,
    RolledBack,
    Session,
    StoreUnavailable,
    portable,
)
from interlock.store.postgres.connections import APPLICATION, FAULTS, Connection, Pool, Server
from interlock.store.postgres.hints import Hints
from interlock.store.postgres.link import SILENT_NODE_TICKS, Link, LinkLost, milliseconds

READERS = 6
WRITERS = 6
# How long to keep trying to find out whether a commit happened.
OUTCOME_SECONDS = 20.0

_ASK_AGAIN_SECONDS = 0.1
_CLOCK_TRUSTED_SECONDS = 1.0
_SCHEMA_LOCK = 0x696E_7465_726C_6B
_WRITE = "READ COMMITTED"
_READ = "REPEATABLE READ READ ONLY"
# now() would be the time before the wait for the lock.
_NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
_LOCK = "SELECT community, seq FROM counter WHERE community = ? FOR UPDATE"
_LOCK_AND_MARK = f"""
WITH locked AS MATERIALIZED ({_LOCK}), marked AS (
    INSERT INTO commit_mark (community, writer, number, at)
    SELECT community, ?, ?, {_NOW} FROM locked
    ON CONFLICT (community, writer) DO UPDATE SET number = excluded.number, at = excluded.at
)
SELECT seq, {_NOW} FROM locked"""
_FIND_MARK = "SELECT 1 FROM commit_mark WHERE community = ? AND writer = ? AND number = ?"
# idle_in_transaction_session_timeout misses a node that stops in the middle of a statement.
_END_SILENT_HOLDER = """
SELECT pg_terminate_backend(holder.pid)
FROM counter JOIN pg_stat_activity holder ON holder.backend_xid = counter.xmax
WHERE counter.community = ? AND holder.application_name = ? AND holder.wait_event_type = 'Client'
    AND holder.state_change < clock_timestamp() - ?::bigint * interval '1 millisecond'"""


@lru_cache(maxsize=1024)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)


class _Clock:
    """The database's time, extrapolated briefly from the last reading to save a round trip."""

    def __init__(self) -> None:
        self._reading = 0
        self._taken_at = float("-inf")

    def set(self, reading: int) -> int:
        self._reading, self._taken_at = reading, time.monotonic()
        return reading

    def estimate(self) -> int | None:
        age = time.monotonic() - self._taken_at
        return self._reading + int(age * 1000) if age < _CLOCK_TRUSTED_SECONDS else None


class _Session:
    dialect = "postgres"

    def __init__(self, link: Link, clock: _Clock, mark: tuple[str, int]) -> None:
        self.link = link
        self.mark = mark
        # The community whose write lock this session holds or has asked for.
        self.community: str | None = None
        self._clock = clock
        self._locked_at: int | None = None

    async def fetch(self, sql: str, args: Sequence[Any] = ()) -> Sequence[Record]:
        return await self.link.ask(lambda db: db.fetch(_numbered(sql), *portable(sql, [args])[0]))

    # PostgreSQL cannot hold garbled text.
    fetch_as_found = fetch

    async def fetch_each(self, sql: str, rows: Sequence[Sequence[Any]]) -> Sequence[Record]:
        return await self.link.ask(lambda db: db.fetchmany(_numbered(sql), portable(sql, rows)))

    async def stream(self, sql: str) -> AsyncIterator[Sequence[Record]]:
        cursor = f"stream_{os.urandom(8).hex()}"
        await self.link.execute(f"DECLARE {cursor} NO SCROLL CURSOR FOR {sql}")
        while records := await self.fetch(f"FETCH {STREAMED_ROWS} FROM {cursor}"):
            yield records

    async def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        await self.link.ask(lambda db: db.executemany(_numbered(sql), portable(sql, rows)))

    async def execute_script(self, sql: str) -> None:
        await self.link.execute(sql)

    async def lock_community(self, community: str) -> int | None:
        self.community = community
        found = await self.fetch(_LOCK_AND_MARK, (community, *self.mark))
        if not found:
            return None
        self._locked_at = self._clock.set(found[0][1])
        return int(found[0][0])

    async def lock_schema(self) -> None:
        await self.link.allow_long_statements()
        await self.fetch("SELECT pg_advisory_xact_lock(?)", (_SCHEMA_LOCK,))

    async def now(self) -> int:
        known = self._locked_at or self._clock.estimate()
        return known or self._clock.set((await self.fetch(f"SELECT {_NOW}"))[0][0])


class PostgresDriver:
    shared = True

    def __init__(self, server: Server) -> None:
        self._id = os.urandom(8).hex()
        self._numbers = itertools.count(1)
        self._clock = _Clock()
        self._pool = Pool(server, READERS, WRITERS)
        self._hints = Hints(server, self._pool, self._id)

    @classmethod
    async def connect(cls, url: str) -> Self:
        server = Server(url)
        await server.examine()
        return cls(server)

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Session]:
        async with self._transaction(_WRITE) as session:
            yield session
            await session.link.raise_if_failed()
            with suppress(LinkLost):
                await session.link.execute("COMMIT")
                return
        self._pool.drop_idle()
        if not await self._has_committed(session):
            raise RolledBack("nothing was saved: the connection to the database was lost")

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Session]:
        async with self._transaction(_READ) as session:
            yield session

    def hint(self, topic: str) -> None:
        self._hints.send(topic)

    def on_hint(self, callback: Callable[[str], None]) -> None:
        self._hints.listen(callback)

    async def close(self) -> None:
        await self._hints.close()
        self._pool.close()

    @asynccontextmanager
    async def _transaction(self, mode: str) -> AsyncIterator[_Session]:
        async with self._pool.connection(writer=mode == _WRITE) as connection:
            session = _Session(Link(connection), self._clock, (self._id, next(self._numbers)))
            try:
                async with aclosing(session.link):
                    await session.link.begin(mode, self._planning(connection, mode))
                    yield session
            except LinkLost:
                self._pool.drop_idle()
                raise
            except Locked:
                if session.community is not None:
                    await self._end_silent_holder(Link(connection), session.community)
                raise

    def _planning(self, connection: Connection, mode: str) -> str:
        """Statements that keep PostgreSQL from reading a whole community to find one row.

        Every index starts with the community, so a planner that expects the community to have one
        row may pick any index. It expects that if the table was small when the plan was made, or
        if its statistics have not seen the community and the plan is not a generic one.
        """
        renew = "DISCARD PLANS;" if self._pool.has_old_plans(connection) else ""
        general = "SET LOCAL plan_cache_mode = force_generic_plan" if mode == _WRITE else ""
        return renew + general

    async def _end_silent_holder(self, link: Link, community: str) -> None:
        arguments = (community, APPLICATION, milliseconds(SILENT_NODE_TICKS))
        async with aclosing(link):
            with suppress(InterlockError, *FAULTS):
                await link.begin(_WRITE)
                await link.ask(lambda db: db.fetch(_numbered(_END_SILENT_HOLDER), *arguments))

    async def _has_committed(self, lost: _Session) -> bool:
        deadline = time.monotonic() + OUTCOME_SECONDS
        while lost.community is not None and time.monotonic() < deadline:
            with suppress(StoreUnavailable, *FAULTS):
                async with self._transaction(_WRITE) as session:
                    # Once we have the lock, the lost transaction has committed or rolled back.
                    session.community = lost.community
                    await session.fetch(_LOCK, (lost.community,))
                    return bool(await session.fetch(_FIND_MARK, (lost.community, *lost.mark)))
            await asyncio.sleep(_ASK_AGAIN_SECONDS)
        raise OutcomeUnknown("the connection to the database was lost while committing")
