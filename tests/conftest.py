import pytest

from tests.support.mock_service import MockService
from tests.support.world import World


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path}/interlock.db"


@pytest.fixture
async def world(database_url):
    world = await World(database_url).start()
    yield world
    await world.engine.close()


@pytest.fixture
def mock():
    with MockService() as service:
        yield service
