"""Connects to a database without migrating it."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from interlock.errors import InterlockError, NotFound
from interlock.store.driver import Driver
from interlock.store.migrate import require_known, stored_version
from interlock.store.sqlite.driver import SQLiteDriver
from interlock.store.urls import postgres_url, sqlite_path


async def connect(url: str | None) -> Driver:
    if server := postgres_url(url):
        from interlock.store.postgres.driver import PostgresDriver

        return await PostgresDriver.connect(server)
    return SQLiteDriver(sqlite_path(url))


@asynccontextmanager
async def connected(url: str | None) -> AsyncIterator[Driver]:
    driver = await connect(url)
    try:
        yield driver
    finally:
        await driver.close()


@asynccontextmanager
async def opened_as_it_is(url: str) -> AsyncIterator[Driver]:
    """For commands that only read. Raises NotFound unless Interlock has set the database up."""
    if (path := sqlite_path(url)) and not os.access(path, os.F_OK):
        raise NotFound(f"there is no database at {path}; check --data and --db", code="no_database")
    async with connected(url) as driver:
        try:
            async with driver.reading() as session:
                version = await stored_version(session)
        except InterlockError:
            raise
        except Exception as error:
            message = f"that is not a database of Interlock's: {error}"
            raise NotFound(message, code="no_database") from error
        require_known(version, "the database")
        yield driver
