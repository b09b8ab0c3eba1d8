import asyncio
import shutil

import pytest

from interlock.errors import Conflict, Invalid
from interlock.store import migrate
from interlock.store.database import SYSTEM, Database
from tests.support.notes import note, notes
from tests.support.postgres import fresh_database


@pytest.fixture
def empty_url(database_kind, tmp_path):
    if database_kind == "sqlite":
        yield f"sqlite:///{tmp_path}/interlock.db"
    else:
        with fresh_database() as url:
            yield url


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    def add_migration(sql):
        folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
        (folder / "9000_later.sql").write_text(sql)
        monkeypatch.setattr(migrate, "MIGRATIONS", folder)

    return add_migration


async def test_nodes_that_start_together_migrate_once(open_database, empty_url):
    first, *_ = await asyncio.gather(*(open_database(empty_url) for _ in range(4)))
    applied = await first.read(SYSTEM, lambda tx: tx.fetch("SELECT * FROM interlock_migration"))
    assert [tuple(row) for row in applied] == [(migrate.latest_version(),)]


async def test_an_upgrade_keeps_the_data_and_the_old_release_then_refuses_it(
    database, open_database, database_url, next_release, monkeypatch
):
    await database.write(SYSTEM, note("a"))
    next_release("CREATE TABLE later (id TEXT);\n")
    assert await notes(await open_database(database_url)) == ["a"]
    monkeypatch.undo()
    with pytest.raises(Conflict, match=r"schema version 9000.*upgrade Interlock"):
        await Database.open(database_url)


async def test_a_migration_that_fails_changes_nothing(database, database_url, next_release):
    next_release("INSERT INTO setting VALUES ('half', '');\nCREATE TABLE run (id TEXT);\n")
    with pytest.raises(Invalid, match="nothing was changed"):
        await Database.open(database_url)
    assert await notes(database) == []
