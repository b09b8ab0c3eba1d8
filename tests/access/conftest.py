import pytest

from tests.access.scene import gathered_scene
from tests.server.conftest import site  # noqa: F401


@pytest.fixture
async def gathered(tmp_path):
    async with gathered_scene(tmp_path) as scene:
        yield scene


@pytest.fixture
async def scene(gathered):
    await gathered.furnish()
    return gathered
