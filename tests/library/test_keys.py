import stat

import pytest

from interlock import Entities
from tests.library.orders import ORDER, execute, refusal


def test_a_new_sqlite_database_gets_a_private_key_file_that_is_never_replaced(tmp_path):
    url, key_file = f"sqlite:///{tmp_path}/shop.db", tmp_path / "secret.key"
    Entities(ORDER, url).close()
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600
    moved = key_file.rename(tmp_path / "elsewhere.key")
    assert refusal(Entities, ORDER, url) == "wrong_secret_key"
    assert not key_file.exists()
    execute(url, f"INSERT INTO setting VALUES ('key_file', '{moved}')")
    with Entities(ORDER, url) as orders:
        assert orders.list() == []


def test_the_argument_comes_before_the_environment_and_a_keyed_database_needs_its_key(
    url, monkeypatch
):
    monkeypatch.setenv("INTERLOCK_SECRET_KEY", "other")
    with Entities(ORDER, url, secret_key="right") as orders:
        orders.create("o-1")
    assert refusal(Entities, ORDER, url) == "wrong_secret_key"
    monkeypatch.delenv("INTERLOCK_SECRET_KEY")
    assert refusal(Entities, ORDER, url) == "wrong_secret_key"
    monkeypatch.setenv("INTERLOCK_SECRET_KEY", "right")
    with Entities(ORDER, url) as orders:
        assert orders.verify().to_json()["events"] == 1


@pytest.mark.parametrize("url", [None, "sqlite://", "sqlite:///:memory:"])
def test_a_database_in_memory_is_private_and_leaves_no_file(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Entities(ORDER, url) as one, Entities(ORDER, url) as other:
        one.create("o-1")
        assert other.list() == []
    assert list(tmp_path.iterdir()) == []
