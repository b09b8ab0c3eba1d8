"""Backups and retention, by the commands that an operator types."""

import json
import subprocess
import sys

import pytest

from tests.support.live_server import LiveServer, eventually
from tests.support.orders import ORDER


def interlock(server, *arguments):
    command = [sys.executable, "-m", "interlock", *map(str, arguments)]
    return subprocess.run(command, env=server.env, capture_output=True, text=True, timeout=60)


def test_a_live_server_moves_from_sqlite_to_postgres_with_all_that_waits(
    tmp_path, postgres_url, mock
):
    file = tmp_path / "move.backup"
    with LiveServer(tmp_path / "old") as old:
        ann = old.admin.member("ann")
        old.admin.put("/secrets/DEPLOY", {"value": "s3cret"})
        old.admin.put("/machines/order", ORDER)
        old.admin.post("/entities/order", {"id": "o1"})
        saved = old.admin.save(f"""
            name: W
            trigger: {{on: webhook}}
            steps:
              - {{id: gate, action: request_approval, from: '@ann', message: 'Go?'}}
              - id: call
                action: call_webhook
                url: {mock.url}/
                headers: {{X-Key: '{{{{secrets.DEPLOY}}}}'}}
        """)
        run = old.admin.hook(saved).json["run_id"]
        assert "holds the secret key" in interlock(old, "backup", file, "--data", old.data).stdout
    described = json.loads(interlock(old, "backup", "inspect", file, "--format", "json").stdout)
    assert (described["has_key"], described["rows"]["run"]) == (True, 1)

    new = LiveServer(tmp_path / "new", "--db", postgres_url)
    restored = interlock(new, "backup", "restore", file, "--data", new.data, "--db", postgres_url)
    assert restored.returncode == 0, restored.stderr
    with new:
        [approval] = new.admin.items("/approvals")
        new.client(ann.token).post(f"/approvals/{approval['id']}/approve")
        assert new.admin.wait_for_run(run)["status"] == "completed"
        assert mock.calls[0].headers["x-key"] == "s3cret"
        new.admin.post("/entities/order/o1/events", {"event": "pay"})
        verdict = new.admin.post("/audit/verify")
        assert (verdict["ok"], verdict["events"]) == (True, 2)
        assert new.admin.hook(saved).status == 202

        # The file that was left behind must not be taken for the server's database.
        for left in old.data.glob("interlock.db*"):
            left.rename(new.data / left.name)
        stale = interlock(new, "backup", "create", file, "--data", new.data)
        assert (stale.returncode, "name it with --db" in stale.stderr) == (1, True)


def test_a_server_removes_runs_that_are_older_than_it_was_told_to_retain(tmp_path):
    with LiveServer(tmp_path, "--retain", "1s") as server:
        saved = server.admin.save(
            "{name: W, trigger: {on: webhook}, steps: [{id: a, action: send_message, text: hi}]}"
        )
        run = server.admin.hook(saved).json["run_id"]
        eventually(lambda: server.admin.request("GET", f"/runs/{run}").status == 404)
        assert server.admin.said() == ["hi"]


@pytest.mark.parametrize("written", ["30", "0d"])
def test_a_retention_that_would_remove_everything_by_mistake_is_wrong_usage(tmp_path, written):
    refused = interlock(LiveServer(tmp_path), "serve", "--data", tmp_path, "--retain", written)
    assert (refused.returncode, "such as 12h or 30d, or forever" in refused.stderr) == (2, True)
