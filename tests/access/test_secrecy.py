"""What a real server leaves on disk, in its log and in its metrics."""

import hashlib
import os
import re

import pytest

from interlock.engine.kernel.vault import load_or_create_key
from tests.access.scene import CONSOLE
from tests.support.live_server import LiveServer

GATE = """
name: Zebra
trigger: {on: webhook}
steps:
  - {id: zebra, action: request_approval, from: '@zebra', message: Zebra}
  - {id: zebra_too, action: send_message, text: Zebra, channel: zebras}
"""


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    """A server, started under no umask, and every credential that it has been shown."""
    umask = os.umask(0)
    try:
        server = LiveServer(tmp_path_factory.mktemp("secrecy"), "--log-level", "debug").start()
    finally:
        os.umask(umask)
    try:
        yield server, *use(server)
    finally:
        server.kill()


def use(server):
    community = server.admin.post("/communities", {"name": "zebra"})
    admin, stranger = server.client(community["token"]), server.client()
    approver = admin.member("Zebra")
    once = {"Idempotency-Key": "once"}
    second = admin.request("POST", f"/members/{approver.id}/tokens", None, once).json["token"]
    admin.put("/secrets/ZEBRA", {"value": "a secret's value"})
    link = admin.post("/console/links")["url"].partition("#link=")[2]
    unused_link = admin.post("/console/links")["url"].partition("#link=")[2]
    signed_in = stranger.send("POST", "/c/zebra/console/session", {"link": link}, CONSOLE)
    session = re.search("=(.*?);", signed_in.headers["Set-Cookie"])[1]
    saved = admin.save(GATE)
    run = stranger.send("POST", f"{saved['webhook_url']}?secret={saved['webhook_secret']}").json
    [dm] = approver.items("/dms")
    approval_token = re.search(r"approve (\S+)`", dm["text"])[1]
    assert admin.request("POST", f"/approvals/{approval_token}/approve").status == 403
    approver.post(f"/approvals/{approval_token}/approve")
    assert admin.wait_for_run(run["run_id"])["error"]["code"] == "unknown_channel"
    stranger.send("GET", "/zebra")
    hashed = [server.admin.token, admin.token, approver.token, second, session, unused_link]
    return [*hashed, saved["webhook_secret"], server.local_token], approval_token


def test_credentials_are_stored_as_hashes_and_never_logged(used):
    server, hashed, approval_token = used
    stored = b"".join(file.read_bytes() for file in server.data.glob("interlock.db*"))
    for each in (*hashed, approval_token):
        assert hashlib.sha256(each.encode()).hexdigest().encode() in stored
    key = (server.data / "secret.key").read_text().strip()
    for each in (*hashed, "a secret's value", key):
        assert each.encode() not in stored
        assert each not in server.output
    # It stays in the DM that brought it, and is of no use to anyone but its approver.
    in_dms = stored.count(f"interlock approvals approve {approval_token}".encode())
    assert stored.count(approval_token.encode()) == in_dms
    assert approval_token not in server.output


def test_the_data_folder_and_all_in_it_are_private_whatever_the_umask(used):
    data = used[0].data
    modes = {file.name: file.stat().st_mode & 0o777 for file in data.iterdir()}
    expected = {"secret.key", "server.json", "interlock.db", "interlock.db-wal", "interlock.db-shm"}
    assert expected <= set(modes)
    assert (data / ".gitignore").read_text() == "*\n"
    assert (data.stat().st_mode & 0o777, set(modes.values())) == (0o700, {0o600})


def test_metrics_hold_no_name_or_id_of_any_community(used):
    metrics = used[0].client().send("GET", "/metrics").body.decode()
    assert 'code="unknown_channel"' in metrics
    assert re.findall(r"(?i)zebra|general|[0-9a-f]{8}-[0-9a-f]{4}|[0-9a-f]{32}", metrics) == []


@pytest.mark.parametrize(("mode", "is_noticed"), [(0o600, False), (0o640, True), (0o604, True)])
def test_a_key_file_that_others_can_read_is_noticed(tmp_path, caplog, mode, is_noticed):
    key = load_or_create_key(file := tmp_path / "secret.key")
    file.chmod(mode)
    assert load_or_create_key(file) == key
    assert (f"{file} (mode {mode:o})" in caplog.text, key in caplog.text) == (is_noticed, False)
