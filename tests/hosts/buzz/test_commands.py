"""`interlock attach` and `interlock import` as real processes, with no proxy."""

import asyncio
import json
import os
import re
import sys
import uuid
from pathlib import Path

from interlock.definition.template.filters import bech32
from tests.hosts.bot import until
from tests.hosts.buzz.team import ECHO
from tests.support.live_server import LiveServer

HOOK = """
channel: ops
name: Hook
trigger: {on: webhook}
steps:
  - {id: gate, action: request_approval, from: admin, message: 'Sure?'}
  - {id: say, action: send_message, text: 'got {{trigger.n}}'}
"""
WEEKDAYS = """# Mornings.
name: ../../Stand-up
trigger:
  on: schedule
  cron: '0 9 * * 1-5'
steps: [{id: say, action: send_message, text: Hello}]
"""


class Attached(LiveServer):
    command = "attach"


async def interlock(*arguments, cwd, **env):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("INTERLOCK_")}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "interlock", *map(str, arguments)),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env=inherited | env,
        cwd=cwd,
    )
    output, _ = await process.communicate()
    return process.returncode, output.decode()


async def test_an_attached_server_takes_webhooks_and_misses_nothing_when_killed(team, tmp_path):
    own = await team.person("bot")
    project = tmp_path / "project"
    project.mkdir()
    (project / "hook.yaml").write_text(HOOK)
    (tmp_path / "bot.key").write_text(bech32("nsec", own.secret.hex()) + "\n")
    options = ("--key-file", tmp_path / "bot.key", "--owner", bech32("npub", team.alice.key))

    async def said():
        await asyncio.sleep(0.2)
        texts = [post.content for post in await team.alice.read(team.channel, own.key)]
        texts = [text for text in texts if not text.startswith("Sure?")]
        return sorted(texts) if len(texts) >= 3 else None

    with Attached(tmp_path, team.host.url, project, *options) as server:
        assert f"The bot's key is {own.key}" in server.output
        [hook] = server.admin.items("/workflows")
        [secret] = set(re.findall(r"Secret: ([0-9a-f-]{36})", server.output))
        assert server.admin.hook({**hook, "webhook_secret": secret}, {"n": 1}).status == 202
        [approval] = server.admin.items("/approvals")
        path, key = f"/approvals/{approval['id']}/approve", {"Idempotency-Key": "once"}
        assert server.admin.request("POST", path, {}, key).json["status"] == "approved"
        server.admin.save(ECHO, team.channel)
        await team.say("before")
        server.kill()
        await team.say("while dead")
        server.start()
        assert await until(said) == ["echo before", "echo while dead", "got 1"]
        assert server.stop() == 0
    assert "Traceback" not in server.output
    assert own.secret.hex() not in server.output
    status, output = await interlock(
        "serve", "--listen", "127.0.0.1:0", cwd=tmp_path, INTERLOCK_DATA="data"
    )
    assert (status, "attached_database" in output) == (1, True)


async def test_a_bad_url_or_key_is_refused_without_repeating_a_secret(tmp_path):
    almost = bech32("nsec", "1" * 64)[:-1]
    (no_url, about_url), (no_key, about_key) = await asyncio.gather(
        interlock("attach", "buzz.example", cwd=tmp_path),
        interlock("attach", "ws://127.0.0.1:1", cwd=tmp_path, INTERLOCK_BOT_KEY=almost),
    )
    assert (no_url, "looks like wss://" in about_url) == (2, True)
    assert (no_key, "INTERLOCK_BOT_KEY" in about_key, almost in about_key) == (1, True, False)
    assert list(tmp_path.iterdir()) == []


async def test_import_writes_each_living_definition_once_and_reports_changes(team, tmp_path):
    name = f"Team {uuid.uuid4().hex}"
    channel = await team.alice.create_channel(name)
    wanted = await team.alice.define(channel, WEEKDAYS)
    gone = await team.alice.define(channel, ECHO)
    await team.alice.send(5, [["a", f"30620:{team.alice.key}:{gone}"]])

    async def run():
        arguments = ("import", team.host.url, "out", "--format", "json")
        _, output = await interlock(
            *arguments, cwd=tmp_path, INTERLOCK_BOT_KEY=team.alice.secret.hex()
        )
        report = json.loads(output)
        [ours] = (each for each in report["workflows"] if each["channel"] == channel)
        return ours, [each for each in report["diagnostics"] if each["file"] == ours["file"]]

    ours, [change] = await run()
    file = tmp_path / ours["file"]
    assert (ours["id"], ours["owner"], ours["action"]) == (wanted, team.alice.key, "written")
    assert Path(ours["file"]) == Path("out", f"team-{name[5:]}-stand-up.yaml")
    assert file.read_text().endswith(WEEKDAYS.replace("name:", f'channel: "{name}"\nname:'))
    assert (change["code"], change["line"]) == ("changed-meaning", 7)
    edited = file.read_text().replace("1-5", "MON-FRI")
    file.unlink()
    (tmp_path / "out" / "mine.yaml").write_text(edited)
    ours, changes = await run()
    assert (ours["action"], changes, file.exists()) == ("kept", [], False)
    assert (tmp_path / "out" / "mine.yaml").read_text() == edited
