"""The example's package, found through its entry point by other processes."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.live_server import LiveServer, eventually
from tests.support.mock_service import Reply

EXAMPLE = Path(__file__).parents[2] / "examples" / "custom-action"


@pytest.fixture
def installed(tmp_path):
    """The environment of a Python that has the package, with what its pyproject.toml declares."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    info = tmp_path / "site" / "interlock_tickets-0.1.0.dist-info"
    info.mkdir(parents=True)
    shutil.copy(EXAMPLE / "interlock_tickets.py", info.parent)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    [(group, points)] = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    return {"PYTHONPATH": str(info.parent)}


def interlock(*arguments, env):
    command = [sys.executable, "-m", "interlock", *arguments]
    return subprocess.run(command, env={**os.environ, **env}, capture_output=True, text=True)


def test_check_and_test_know_the_action_once_it_is_installed(installed):
    assert "open_ticket" in interlock("check", EXAMPLE, env={}).stdout
    assert interlock("check", EXAMPLE, "--strict", env=installed).returncode == 0
    assert "2 passed, 0 failed" in interlock("test", EXAMPLE, env=installed).stdout


def test_a_server_runs_the_action(installed, mock, tmp_path):
    mock.reply("/tickets", Reply(201, json={"number": 42}))
    source = (EXAMPLE / "bug-report.yaml").read_text()
    with LiveServer(tmp_path / "server", env=installed) as server:
        admin = server.admin
        admin.put("/secrets/TRACKER_TOKEN", {"value": "t0ken"})
        admin.save(source.replace("https://tracker.example.com", mock.url))
        admin.post(f"/messages/{admin.say('It broke')['id']}/reactions", {"emoji": "🐛"})
        assert eventually(admin.said) == ["Filed as ticket 42."]
    [call] = mock.calls
    assert (call.json["title"], call.headers["Authorization"]) == ("It broke", "Bearer t0ken")
