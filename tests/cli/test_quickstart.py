"""A newcomer's first minutes, on a server that these tests may kill."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.live_server import LiveServer


@pytest.fixture
def own_server(tmp_path, quickstart):
    with LiveServer(tmp_path / "server", quickstart, env={"INTERLOCK_ADMIN_TOKEN": None}) as server:
        (tmp_path / ".interlock").symlink_to(server.data)
        yield server


def test_only_a_paid_order_is_delivered_and_a_forged_log_is_found(own_server, offline):
    deliver = ("workflows", "run", "deliver order", "--input", "order=42")
    assert 'order "42" is "initiated"' in offline(*deliver, status=1).err
    offline("workflows", "run", "Pay order", "--input", "order=42")
    assert "Order 42 is delivered." in offline(*deliver).out
    offline.write("heads.json", offline("audit", "heads").out)
    verify = ("audit", "verify", "--heads", "heads.json", "--data", own_server.data)
    assert offline(*verify).out == "Checked 3 events of 1 entity: no problems.\n"

    own_server.kill()
    with closing(sqlite3.connect(own_server.data / "interlock.db")) as database, database:
        database.execute("UPDATE entity SET state = 'paid'")

    assert "entity_mismatch" in offline(*verify, status=1).out
