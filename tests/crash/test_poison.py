"""A plug-in action that kills every server which runs it."""

import signal
from contextlib import suppress
from functools import partial
from http.client import HTTPException

from tests.support.live_server import LiveServer
from tests.support.mock_service import Hold
from tests.support.orders import order_machine

PLUG_IN = """
import os, signal
from interlock import Action, ActionSpec, Field, Kind

class Poison(Action):
    spec = ActionSpec("poison", "Kill the server.", {"url": Field(Kind.URL, "Told first.")})

    async def run(self, call):
        await call.http.send("POST", call.args["url"])
        os.kill(os.getpid(), signal.SIGKILL)
"""
CAP = 10


class Slow(Hold):
    def __init__(self):
        super().__init__()
        self.released.wait = partial(self.released.wait, 0.5)


def install(folder):
    (folder / "poison.py").write_text(PLUG_IN)
    (info := folder / "poison-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: poison\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[interlock.actions]\npoison = poison:Poison\n")
    return {"PYTHONPATH": str(folder)}


def begin(admin, step):
    saved = admin.save(f"{{name: W, trigger: {{on: webhook}}, steps: [{{id: a, {step}}}]}}")
    with suppress(OSError, HTTPException):
        admin.hook(saved)


def start_again(server):
    """It may be dead again before it has said where it listens."""
    with suppress(AssertionError):
        server.start()


def test_an_action_that_kills_its_server_is_given_up_and_calls_that_died_with_it_finish(
    mock, tmp_path
):
    # The first calls wait for the first kill. Later ones just take longer than the poison does.
    for path in ("/slow", "/deliver"):
        mock.reply(path, Hold(), Slow())
    with LiveServer(tmp_path / "server", env=install(tmp_path)) as server:
        admin = server.admin
        admin.put("/machines/order", order_machine(f"effect: {{url: '{mock.url}/deliver'}}"))
        admin.post("/entities/order", {"id": "o"})
        admin.post("/entities/order/o/events", {"event": "pay"})
        begin(admin, "action: transition, event: deliver, entity: {machine: order, id: o}")
        begin(admin, f"action: call_webhook, url: '{mock.url}/slow'")
        mock.wait_for_calls(2)
        begin(admin, f"action: poison, url: '{mock.url}/poison'")
        for _ in range(CAP):
            assert server.process.wait(20) == -signal.SIGKILL
            start_again(server)

        delivery, call, poisoned = admin.items("/runs")
        error = admin.wait_for_run(poisoned["id"])["error"]
        assert (error["code"], error["step"]) == ("call_cut_short", "a")
        assert f"{CAP} attempts in a row were cut short" in error["message"]
        assert [admin.wait_for_run(run["id"])["error"] for run in (call, delivery)] == [None] * 2
        assert admin.get("/entities/order/o")["state"] == "delivered"
    assert [call.path for call in mock.calls].count("/poison") == CAP
