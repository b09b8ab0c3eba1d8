import pytest

from interlock import Entities
from tests.library.orders import ORDER


@pytest.fixture(autouse=True)
def _no_key_in_the_environment(monkeypatch):
    monkeypatch.delenv("INTERLOCK_SECRET_KEY", raising=False)


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/shop.db"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def orders():
    """In memory, with the order o-1 just created."""
    with Entities(ORDER) as orders:
        orders.create("o-1", actor="customer")
        yield orders


@pytest.fixture
def stored(url):
    """As `orders`, on each real database."""
    with Entities(ORDER, url) as orders:
        orders.create("o-1", actor="customer")
        yield orders
