"""Clients that other people wrote, in their own process, against `interlock serve`."""

import json
import os
import secrets
import subprocess
from pathlib import Path

import pytest

from interlock.nostr.keys import Keys
from tests.support.live_server import LiveServer

CLIENTS = Path(__file__).parent / "clients"
MADE_BY_MAKE = Path(__file__).parents[2] / ".venv" / "clients" / "bin" / "python"
RELEASE = """
name: Release
trigger: {on: message_posted, filter: 'str_starts_with(trigger_text, "ship")'}
steps:
  - {id: gate, action: request_approval, from: '@releaser', message: '{{trigger.text}}?'}
  - {id: tell, action: send_message, text: 'Done: {{steps.gate.output.note}}'}
"""


@pytest.fixture
def python():
    found = Path(os.environ.get("INTERLOCK_TEST_PYTHON312") or MADE_BY_MAKE)
    if not found.exists():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(
            "NOT TESTED with buzzkit and nostr-sdk: run `make clients`, which needs Python 3.12"
        )
    return found


@pytest.mark.parametrize("script", ["with_buzzkit.py", "with_nostr_sdk.py"])
def test_a_client_makes_a_channel_saves_a_workflow_hears_it_and_approves(python, tmp_path, script):
    owner, approver = secrets.token_hex(32), secrets.token_hex(32)
    with LiveServer(tmp_path) as server:
        admin = server.admin
        for name, secret, roles in (("Olive", owner, []), ("Rex", approver, ["releaser"])):
            key = Keys(bytes.fromhex(secret)).public
            admin.post("/members", {"name": name, "roles": roles, "pubkey": key})
        url = server.url.replace("http", "ws")
        command = [python, CLIENTS / script, url, owner, approver, RELEASE]
        done = subprocess.run(command, capture_output=True, text=True, timeout=90)
        assert done.returncode == 0, done.stderr
        report = json.loads(done.stdout)

        posted, request, reply = report["heard"]
        relay = admin.send("GET", "/info").json["self"]
        assert (posted["content"], reply["content"]) == ("ship 1.0 ✨", "Done: go")
        assert request["pubkey"] == reply["pubkey"] == relay != posted["pubkey"]
        listed = admin.items(f"/channels/{report['channel']}/messages")
        assert [message["id"] for message in listed] == [each["id"] for each in report["heard"]]
        [run] = admin.items(f"/workflows/{report['workflow']}/runs")
        assert run["status"] == "completed"
        assert "Traceback" not in server.output
