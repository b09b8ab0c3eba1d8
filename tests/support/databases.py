"""A migrated, empty PostgreSQL database for each test, quickly: one is emptied and used again."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import asyncpg

from interlock.store.database import Database
from tests.support.postgres import fresh_database

_SHAPE = """
SELECT (SELECT array_agg(oid ORDER BY oid) FROM pg_class WHERE oid >= 16384)::text
    || (SELECT array_agg(oid || tgenabled::text ORDER BY oid) FROM pg_trigger)::text
    || (SELECT array_agg(version) FROM interlock_migration)::text"""
_EMPTY = """
DO $$ DECLARE name text; BEGIN
    PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename = current_user;
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema() LOOP
        CONTINUE WHEN name = 'interlock_migration';
        EXECUTE format('ALTER TABLE %1$I DISABLE TRIGGER USER; DELETE FROM %1$I;'
            ' ALTER TABLE %1$I ENABLE TRIGGER USER', name);
    END LOOP;
    INSERT INTO counter VALUES ('', 0);
END $$"""


class ReusedDatabase:
    """If a test changes the schema, the next one gets a new database."""

    def __init__(self):
        self._stack = ExitStack()
        self._thread = ThreadPoolExecutor(1)
        self._loop = asyncio.new_event_loop()
        self._url = None

    def emptied(self):
        if self._url is None or not self._run(self._empty()):
            self._stack.close()
            self._url = self._stack.enter_context(fresh_database())
            self._run(self._prepare())
            self._stack.callback(lambda: self._run(self._connection.close()))
        return self._url

    def close(self):
        self._stack.close()
        self._thread.shutdown()
        self._loop.close()

    def _run(self, coroutine):
        return self._thread.submit(self._loop.run_until_complete, coroutine).result()

    async def _prepare(self):
        await (await Database.open(self._url)).close()
        self._connection = await asyncpg.connect(self._url)
        self._shape = await self._connection.fetchval(_SHAPE)

    async def _empty(self):
        try:
            if await self._connection.fetchval(_SHAPE) != self._shape:
                return False
            await self._connection.execute(_EMPTY)
        except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError):
            return False
        return True
