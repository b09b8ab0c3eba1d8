from pathlib import Path

import pytest

from interlock.errors import Invalid
from interlock.store.database import SYSTEM
from interlock.store.urls import postgres_url, sqlite_path
from tests.support.notes import note, notes


@pytest.mark.parametrize(
    ("url", "path", "server"),
    [
        ("sqlite://", None, None),
        ("sqlite:///:memory:", None, None),
        ("sqlite:///a/b.db", Path("a/b.db"), None),
        ("SQLite+aiosqlite:////b.db", Path("/b.db"), None),
        ("sqlite:///~/b.db", Path.home() / "b.db", None),
        ("postgres://u@h/d", None, "postgresql://u@h/d"),
        ("postgresql+asyncpg://h/d?sslmode=require\n", None, "postgresql://h/d?sslmode=require"),
    ],
)
def test_a_url_is_read_as_it_was_meant(url, path, server):
    assert (sqlite_path(url), postgres_url(url)) == (path, server)


@pytest.mark.parametrize(
    "url",
    [
        *("", "shop.db", "sqlite:shop.db", "sqlite://shop.db", "mysql://h/d"),
        *("sqlite:///shop.db?mode=ro", "sqlite:///:memory:?cache=shared", "sqlite:///shop.db\n"),
        *("sqlite:///a\0b", "sqlite:///\ud800", "sqlite:///~no such user/a.db"),
    ],
)
def test_a_url_that_would_be_misread_is_refused(url):
    with pytest.raises(Invalid):
        sqlite_path(url)


async def test_a_path_is_taken_as_written(open_database, tmp_path):
    path = tmp_path / "a?b=c #1" / "50%20 é?.db"
    database = await open_database(f"sqlite:///{path}")
    await database.write(SYSTEM, note("a"))
    assert (await notes(database), path.stat().st_size > 0) == (["a"], True)
