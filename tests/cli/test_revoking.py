"""The operator revokes their own tokens."""

import json

import pytest

from tests.cli.conftest import Terminal
from tests.support.live_server import LiveServer


def local_client(server):
    return server.client(json.loads((server.data / "server.json").read_text())["token"])


def works(client):
    return client.request("GET", "/me").status == 200


def revoke(server):
    server.admin.delete(f"/members/{server.admin.get('/me')['id']}/tokens")


def test_only_the_servers_machine_lets_the_operator_back_in(tmp_path):
    with LiveServer(tmp_path) as server:
        old = local_client(server)
        revoke(server)
        assert [works(each) for each in (server.admin, old, local_client(server))] == [
            False,
            False,
            True,
        ]
        interlock = Terminal(tmp_path, INTERLOCK_DATA=str(server.data))
        assert "#link=" in interlock("console").out
        refused = interlock("console", env={"INTERLOCK_TOKEN": server.admin.token}, status=1)
        assert "without INTERLOCK_TOKEN" in refused.err

        server.restart()
        assert (works(server.admin), works(local_client(server))) == (False, True)
        assert "INTERLOCK_ADMIN_TOKEN was revoked" in server.output


@pytest.mark.parametrize("database_kind", ["postgres"])
def test_the_console_works_on_another_nodes_machine_too(tmp_path, database_url):
    env = {"INTERLOCK_DB": database_url, "INTERLOCK_SECRET_KEY": "shared by both nodes"}
    with LiveServer(tmp_path / "a", env=env) as first, LiveServer(tmp_path / "b", env=env) as other:
        old = local_client(other)
        revoke(first)
        assert "#link=" in Terminal(tmp_path)("console", "--data", other.data).out
        assert not works(old)
