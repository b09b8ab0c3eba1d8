"""Starting and stopping a real server."""

import re
import socket

import pytest

from interlock.errors import InterlockError
from interlock.server.serve import ServeOptions, serve
from tests.support.live_server import LiveServer

HOOK = """
name: Hook
trigger: {on: webhook}
steps: [{id: tell, action: send_message, text: 'got {{payload.n}}'}]
"""


def refusal_of(data, **options):
    with pytest.raises(InterlockError) as raised:
        serve(ServeOptions(**{"listen": "127.0.0.1:0", "data": data, **options}), pytest.fail)
    return raised.value.code


def test_a_server_keeps_its_data_and_shows_its_token_once(tmp_path):
    with LiveServer(tmp_path, env={"INTERLOCK_ADMIN_TOKEN": None}) as server:
        admin, first_local = (
            server.client(re.search(r"ilk_\S+", server.output)[0]),
            server.local_token,
        )
        saved = admin.save(HOOK)
        path = f"/hooks/{saved['id']}?secret={saved['webhook_secret']}"
        assert server.client().send("POST", path, {"n": 1}).status == 202
        modes = [each.stat().st_mode & 0o777 for each in (server.data, server.data / "server.json")]
        assert modes == [0o700, 0o600]
        assert refusal_of(server.data) == "database_in_use"

        server.restart()
        assert admin.said() == server.client(server.local_token).said() == ["got 1"]
        assert server.client(first_local).request("GET", "/me").status == 401
        assert server.stop() == 0
        assert not (server.data / "server.json").exists()
        assert server.output.count("ilk_") == 1
        assert saved["webhook_secret"] not in server.output

    (server.data / "secret.key").unlink()
    assert refusal_of(server.data) == "wrong_secret_key"
    assert not (server.data / "secret.key").exists()


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"listen": "127.0.0.1"}, "invalid_listen"),
        ({"listen": "127.0.0.1:70000"}, "invalid_listen"),
        ({"public_url": "example.com"}, "invalid_public_url"),
        ({"allow_egress": ["http://x"]}, "invalid_egress"),
        ({"db": "mysql://x"}, "bad_database"),
        ({"project": ("p", {"a.yaml": b"name: ["})}, "invalid_definition"),
    ],
)
def test_a_bad_option_stops_start_up_with_its_cause(tmp_path, options, code):
    assert refusal_of(tmp_path, **options) == code


def test_a_taken_port_stops_start_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert refusal_of(tmp_path, listen=f"127.0.0.1:{taken.getsockname()[1]}") == "port_in_use"


def test_a_data_folder_that_is_a_file_stops_start_up(tmp_path):
    (tmp_path / "data").touch()
    assert refusal_of(tmp_path / "data") == "bad_data_folder"
