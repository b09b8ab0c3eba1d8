import pytest

from interlock.store.database import Database


@pytest.fixture
async def open_database():
    opened = []

    async def open_one(url):
        opened.append(await Database.open(url))
        return opened[-1]

    yield open_one
    for database in opened:
        await database.close()


@pytest.fixture
async def database(open_database, database_url):
    return await open_database(database_url)
