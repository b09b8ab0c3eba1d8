"""PostgreSQL, through asyncpg. Nothing outlives a transaction: no session locks and no SET."""

from __future__ import annotations

import itertools
import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import lru_cache
from typing import Any

import asyncpg

from interlock.errors import Invalid
from interlock.store.driver import Record, Session, StoreUnavailable

_POOL_SIZE = 10
_SCHEMA_LOCK = 0x696E_7465_726C_6B
# SQLSTATE classes: connection, rolled back, out of resources, operator intervention.
_PASSING_CLASSES = ("08", "40", "53", "57")


@lru_cache(maxsize=1024)
def _numbered(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)


@contextmanager
def _classified() -> Iterator[None]:
    try:
        yield
    except asyncpg.PostgresError as error:
        if str(getattr(error, "sqlstate", "")).startswith(_PASSING_CLASSES):
            raise StoreUnavailable(f"the database is not available: {error}") from error
        raise
    except (OSError, asyncpg.InterfaceError) as error:
        raise StoreUnavailable(f"the database is not available: {error}") from error


class _Session:
    def __init__(self, connection: asyncpg.pool.PoolConnectionProxy[Any]) -> None:
        self._connection = connection

    async def fetch(self, sql: str, args: Sequence[Any] = ()) -> Sequence[Record]:
        with _classified():
            return await self._connection.fetch(_numbered(sql), *args)

    async def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        with _classified():
            await self._connection.executemany(_numbered(sql), rows)

    async def execute_script(self, sql: str) -> None:
        with _classified():
            await self._connection.execute(sql)

    async def lock_community(self, community: str) -> int | None:
        sql = "SELECT seq FROM counter WHERE community = ? FOR UPDATE"
        found = await self.fetch(sql, (community,))
        return int(found[0][0]) if found else None

    async def lock_schema(self) -> None:
        await self.fetch("SELECT pg_advisory_xact_lock(?)", (_SCHEMA_LOCK,))

    async def now(self) -> int:
        # now() would be the time before the wait for the lock.
        found = await self.fetch("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint")
        return int(found[0][0])


class PostgresDriver:
    dialect = "postgres"
    shared = True

    def __init__(self, pool: asyncpg.Pool[Any]) -> None:
        self._pool = pool

    @classmethod
    async def connect(cls, url: str) -> PostgresDriver:
        try:
            return cls(await asyncpg.create_pool(url, min_size=1, max_size=_POOL_SIZE))
        except (OSError, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            raise Invalid(f"cannot connect to PostgreSQL: {error}", code="bad_database") from error

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Session]:
        with _classified():
            async with (
                self._pool.acquire() as connection,
                connection.transaction(isolation="read_committed"),
            ):
                yield _Session(connection)

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Session]:
        with _classified():
            async with (
                self._pool.acquire() as connection,
                connection.transaction(isolation="repeatable_read", readonly=True),
            ):
                yield _Session(connection)

    async def close(self) -> None:
        await self._pool.close()
