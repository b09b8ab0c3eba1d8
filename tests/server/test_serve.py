"""Starting and stopping a real server."""

import re
import resource
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from interlock.engine.commands.apply.at_startup import Folder
from interlock.errors import InterlockError
from interlock.serve import ServeOptions, serve
from tests.support.live_server import LiveServer, eventually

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


def test_a_restart_does_not_undo_a_keepers_change_of_a_machine(tmp_path):
    door = "{machine: door, initial: shut, transitions: {open: {from: shut, to: ajar%s}}}"
    (tmp_path / "flows").mkdir()
    (tmp_path / "flows/door.yaml").write_text(door % "")
    with LiveServer(tmp_path / "server", tmp_path / "flows") as server:
        server.admin.put("/machines/door", door % ", requires: {approval: any}")
        server.restart()
        assert server.admin.get("/machines/door")["version"] == 2
        eventually(lambda: "changed since this folder was applied" in server.output)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"listen": "127.0.0.1"}, "invalid_listen"),
        ({"listen": "127.0.0.1:70000"}, "invalid_listen"),
        ({"public_url": "example.com"}, "invalid_public_url"),
        ({"allow_egress": ["http://x"]}, "invalid_egress"),
        ({"db": "mysql://x"}, "bad_database"),
        ({"project": Folder("p", {"a.yaml": b"name: ["})}, "invalid_definition"),
    ],
)
def test_a_bad_option_stops_start_up_with_its_cause(tmp_path, options, code):
    assert refusal_of(tmp_path, **options) == code


def test_a_taken_port_stops_start_up(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert refusal_of(tmp_path, listen=f"127.0.0.1:{taken.getsockname()[1]}") == "port_in_use"


@pytest.mark.parametrize("name", ["file", "loop", "~no-such-user/data"])
def test_a_data_folder_that_cannot_be_one_stops_start_up(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    Path("loop").symlink_to("loop")
    assert refusal_of(Path(name)) == "bad_data_folder"


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and names in any encoding")
def test_a_server_starts_in_poor_surroundings_and_says_that_memory_keeps_nothing(tmp_path):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as held:
        held.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
        server = held.enter_context(LiveServer(tmp_path / "caf\udce9", "--db", "sqlite://"))
        assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)[0] == min(hard, 65536)
        eventually(lambda: "all of it is lost" in server.output)


def test_a_signal_ends_the_wait_for_a_silent_database(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        url = f"postgresql://user@127.0.0.1:{silent.getsockname()[1]}/db"
        options = ["--listen", "127.0.0.1:0", "--data", tmp_path, "--db", url]
        command = [sys.executable, "-m", "interlock", "serve", *options]
        with subprocess.Popen(command) as process, silent.accept()[0]:
            process.terminate()
            assert process.wait() == -signal.SIGTERM


def test_a_lock_file_that_cannot_be_used_stops_the_start_with_its_cause(tmp_path):
    (tmp_path / "interlock.db.lock").mkdir()
    assert refusal_of(tmp_path) == "bad_data_folder"


def test_a_server_that_stops_leaves_the_server_json_of_another_server(tmp_path):
    other = '{"url": "http://127.0.0.1:1", "token": "other", "pid": 1}'
    with LiveServer(tmp_path) as server:
        (server.data / "server.json").write_text(other)
        assert server.stop() == 0
        assert (server.data / "server.json").read_text() == other
