"""PostgreSQL must not go on using a plan that suited a table only while it was empty."""

import pytest

from interlock.store.database import SYSTEM
from interlock.store.postgres import connections
from interlock.store.workflows import WORKFLOWS, WorkflowRow
from tests.support.notes import add_communities
from tests.support.postgres import execute, fresh_database

ROWS = 3000
ENTRIES_READ = (
    "SELECT sum(pg_stat_get_xact_tuples_returned(indexrelid)) FROM pg_index"
    " WHERE indrelid = 'workflow'::regclass"
)


async def fill(tx):
    for number in range(ROWS):
        WORKFLOWS.put(
            tx,
            WorkflowRow(
                id=str(number),
                seq=number,
                channel="",
                owner="",
                name="",
                version=1,
                digest="",
                trigger_on="",
                enabled=True,
                created_at=0,
                updated_at=0,
            ),
        )


async def entries_read_to_find_one(tx):
    [(before,)] = await tx.fetch(ENTRIES_READ)
    await WORKFLOWS.get(tx, "7")
    [(after,)] = await tx.fetch(ENTRIES_READ)
    return after - before


@pytest.fixture
def url():
    with fresh_database() as url:
        yield url


async def test_a_table_that_has_grown_is_soon_searched_by_its_key(open_database, url, monkeypatch):
    monkeypatch.setattr(connections, "_PLAN_SECONDS", 0)
    database = await open_database(f"{url}?notify=off")
    for _ in range(10):
        await database.write(SYSTEM, entries_read_to_find_one)
    await database.write(SYSTEM, fill)
    reads = [await database.write(SYSTEM, entries_read_to_find_one) for _ in range(10)]
    assert reads[-1] == 1


async def test_a_community_newer_than_the_statistics_is_searched_by_its_key(open_database, url):
    database = await open_database(url)
    await add_communities(database, "new")
    execute(url, "ALTER TABLE workflow SET (autovacuum_enabled = off)")
    await database.write(SYSTEM, fill)
    execute(url, "ANALYZE workflow")
    await database.write("new", fill)
    assert await database.write("new", entries_read_to_find_one) == 1
