import pytest

from tests.support.relay import relay_site


@pytest.fixture
async def site(database_url):
    async with relay_site(database_url) as site:
        yield site


@pytest.fixture
async def ann(site):
    return await site.person("Ann", role="admin")


@pytest.fixture
async def bob(site):
    return await site.person("Bob")
