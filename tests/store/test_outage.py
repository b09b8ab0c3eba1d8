"""A database that answers, but is full or read-only."""

import asyncio
import logging
from urllib.parse import urlsplit

import pytest

from interlock.store import outage
from interlock.store.database import SYSTEM
from interlock.store.driver import StoreUnavailable
from tests.support.notes import note, notes
from tests.support.postgres import execute

LARGE = "x" * 100_000


@pytest.fixture(autouse=True)
def quick_trials(monkeypatch):
    monkeypatch.setattr(outage, "TRIAL_SECONDS", 0.01)


@pytest.fixture
async def read_only(database, database_kind, database_url):
    """Switches writes off, or on again."""

    async def switch(is_on):
        if database_kind == "sqlite":
            database.driver._writer.execute(f"PRAGMA query_only = {is_on}")
            return
        name = urlsplit(database_url).path[1:]
        setting = f"default_transaction_read_only = {is_on}"
        execute(database_url, f"BEGIN READ WRITE; ALTER DATABASE {name} SET {setting}; COMMIT")
        database.driver._pool.drop_idle()

    yield switch
    await switch(False)


def limit_pages(database, more):
    writer = database.driver._writer
    [(pages,)] = writer.execute("PRAGMA page_count")
    writer.execute(f"PRAGMA max_page_count = {pages + more}")


async def test_a_read_only_database_is_logged_once_and_so_is_its_repair(
    database, read_only, caplog
):
    await read_only(True)
    for name in "abc":
        with pytest.raises(StoreUnavailable, match=r"nothing was saved: .*read-only"):
            await database.write(SYSTEM, note(name))
    await read_only(False)
    await database.outage.until_over()
    assert [(each.levelno, "read-only" in each.message) for each in caplog.records] == [
        (logging.ERROR, True),
        (logging.WARNING, False),
    ]


async def test_an_idle_node_finds_out_when_asked(database, read_only):
    await read_only(True)
    await database.outage.check(20)
    assert "read-only" in database.outage.cause


async def test_a_trial_write_leaves_nothing(database):
    await database.outage.check(20)
    assert (database.outage.cause, await notes(database)) == (None, [])


@pytest.mark.parametrize("database_kind", ["postgres"])
async def test_a_full_postgresql_is_an_outage(database):
    full = "DO $$ BEGIN RAISE disk_full USING MESSAGE = 'could not extend file'; END $$"
    with pytest.raises(StoreUnavailable):
        await database.write(SYSTEM, lambda tx: tx.fetch(full))
    assert database.outage.cause == "the database's disk is full (could not extend file)"


@pytest.mark.parametrize("database_kind", ["sqlite"])
async def test_a_queue_on_a_full_disk_is_not_tried_over_and_over(database):
    limit_pages(database, 0)
    tries = []

    async def job(tx):
        tries.append(name := str(len(tries)))
        tx.writes += 1
        await tx.fetch("INSERT INTO setting VALUES (?, ?)", name, LARGE if len(tries) % 9 else "")

    writes = (database.write(SYSTEM, job) for _ in range(500))
    await asyncio.gather(*writes, return_exceptions=True)
    assert len(tries) < 510


@pytest.mark.parametrize("database_kind", ["sqlite"])
async def test_a_small_write_that_still_fits_does_not_end_the_outage(database):
    limit_pages(database, 3)
    with pytest.raises(StoreUnavailable):
        await database.write(SYSTEM, note("large", LARGE))
    await database.write(SYSTEM, note("small"))
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(database.outage.until_over(), 0.1)
