"""Commands that go on: `serve --watch`, and following across a server's restart."""

import json

import pytest

from interlock.cli.client.api import Api
from interlock.cli.client.discovery import Server
from interlock.cli.commands.watching import POLLS_BEFORE_DELETING, Watcher
from interlock.cli.sources.files import read_folder
from tests.support.live_server import LiveServer, eventually

ECHO = """
name: %s
trigger: {on: manual}
steps: [{id: a, action: send_message, text: %s}]
"""
GATE = """
name: Gate
trigger: {on: manual}
steps: [{id: ask, action: request_approval, from: '@Administrator', message: Go}]
"""


def test_watch_applies_a_save_and_a_broken_or_empty_folder_keeps_the_last_good_version(offline):
    offline.write("demo/a.yaml", ECHO % ("Echo", "one"))
    env = {"INTERLOCK_TOKEN": "someone-elses"}
    with LiveServer(offline.folder / "s", "--watch", offline.folder / "demo", env=env) as server:
        [workflow] = server.admin.items("/workflows")

        def says():
            server.admin.post(f"/workflows/{workflow['id']}/runs")
            return server.admin.said()[-1]

        offline.write("demo/a.yaml", (ECHO % ("Echo", "two")).replace("_message", "_mesage"))
        eventually(lambda: "the last good version" in server.output)
        assert 'a.yaml:3:25: there is no action "send_mesage"' in server.output
        assert says() == "one"
        offline.write("demo/a.yaml", ECHO % ("Echo", "two"))
        eventually(lambda: "1 updated" in server.output)
        assert says() == "two"
        assert server.stop() == 0
        (offline.folder / "demo/a.yaml").unlink()
        server.start()
        assert "so nothing is applied" in server.output
        assert says() == "two"


def test_watch_needs_a_folder_on_either_side(offline):
    assert "name the folder" in offline("serve", "--watch", status=2).err
    offline.write("demo/a.yaml", "name: Broken")
    assert "[missing-key]" in offline("serve", "demo", "--watch", status=1).err


@pytest.fixture
def watched(server, tmp_path):
    """A folder's one file, and a function that polls the folder so many times."""
    file = tmp_path / "a.yaml"
    watcher = Watcher(Api(Server(server.url, server.local_token)), tmp_path, read_folder(tmp_path))
    file.write_text(ECHO % (tmp_path.name, "one"))

    def poll(times):
        for _ in range(times):
            watcher.poll()
        return [
            each["id"] for each in server.admin.items("/workflows") if each["name"] == tmp_path.name
        ]

    return file, poll


def test_a_file_that_is_away_for_a_moment_is_not_deleted(watched):
    file, poll = watched
    [workflow] = poll(2)
    away = file.rename(file.with_name("a.yaml~"))
    assert poll(POLLS_BEFORE_DELETING) == [workflow]
    away.rename(file)
    assert poll(2) == [workflow]
    file.unlink()
    assert poll(POLLS_BEFORE_DELETING + 1) == []


def test_an_unreadable_folder_is_reported_once_and_deletes_nothing(watched, capsys):
    file, poll = watched
    [workflow] = poll(2)
    file.with_name("link.yaml").symlink_to("absent")
    assert poll(3) == [workflow]
    file.parent.rename(f"{file.parent}-moved")
    assert poll(POLLS_BEFORE_DELETING + 1) == [workflow]
    err = capsys.readouterr().err
    assert (err.count("cannot read"), err.count("is gone")) == (1, 1)


def test_following_outlives_a_restart_and_misses_and_repeats_nothing(offline):
    with LiveServer(offline.folder / "s") as server:
        server.admin.say("before")
        run = server.admin.post(f"/workflows/{server.admin.save(GATE)['id']}/runs")["id"]
        local = ("--data", server.data)
        with (
            offline.start("channels", "read", "general", "-f", "--format", "json", *local) as read,
            offline.start("runs", "watch", run, *local) as watch,
        ):
            try:
                texts = (json.loads(line)["text"] for line in read.stdout)
                assert (next(texts), next(texts)[:2]) == ("before", "Go")
                assert "waiting_approval" in watch.stdout.readline()
                server.restart()
                server.admin.say("after")
                assert next(texts) == "after"
                assert "reconnecting" in read.stderr.readline()
                server.admin.post(f"/approvals/{server.admin.items('/approvals')[0]['id']}/approve")
                assert watch.wait(timeout=30) == 0
            finally:
                read.kill()
                watch.kill()


def test_following_ends_when_the_token_is_revoked(offline, server):
    channel = server.admin.post("/channels", {"name": "brief"})["id"]
    reader = server.admin.member("Reader", channel=channel)
    server.admin.say("hello", channel)
    env = {"INTERLOCK_URL": server.url, "INTERLOCK_TOKEN": reader.token}
    with offline.start("channels", "read", "brief", "-f", env=env) as process:
        try:
            process.stdout.readline()
            server.admin.delete(f"/members/{reader.id}/tokens")
            assert "revoked" in process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert process.returncode == 1
