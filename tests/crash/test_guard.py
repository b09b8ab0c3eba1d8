"""A server is killed at each point of a transition with an effect, while writers race."""

import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import cycle
from pathlib import Path

import pytest

from tests.support.live_server import LiveServer, eventually
from tests.support.mock_service import Hold, Reply
from tests.support.orders import order_machine

SHIP = """
    name: Ship
    trigger: {on: webhook}
    entity: {machine: order, id: '{{payload.order}}'}
    steps:
      - {id: deliver, action: transition, event: deliver}
      - {id: tell, action: send_message, text: '{{entity.id}} is {{entity.state}}'}
"""
WRITERS = ["request", "workflow"]
# What the kill leaves in the log, and the calls made before it and in all.
POINTS = {
    "before the reservation commits": ([], 0, 1),
    "after the reservation commits": (["reserved"], 0, 1),
    "after the claim, before the call": (["reserved"], 0, 1),
    "during the call": (["reserved"], 1, 2),
    "after the reply, before the commit": (["reserved"], 1, 2),
    "after the commit": (["reserved", "committed"], 1, 1),
}


def deliver(admin, ship, order, writer):
    with suppress(OSError, HTTPException):
        if writer == "workflow":
            admin.hook(ship, {"order": order})
        else:
            admin.request("POST", f"/entities/order/{order}/events", {"event": "deliver"})


def race(threads, admin, ship, writers):
    orders = ["unpaid", "paid"] * 2
    return [threads.submit(deliver, admin, ship, order, by) for order in orders for by in writers]


def deliveries(server):
    """The kinds of the rows about delivery, of any order, read from the file."""
    with closing(sqlite3.connect(f"file:{server.data}/interlock.db?mode=ro", uri=True)) as file:
        rows = file.execute("SELECT kind FROM entity_event WHERE event = 'deliver' ORDER BY seq")
        return [kind for (kind,) in rows]


@pytest.mark.parametrize(("point", "first_writer"), list(zip(POINTS, cycle(WRITERS))))
def test_only_a_paid_order_is_delivered_and_under_one_key_wherever_the_kill_falls(
    point, first_writer, mock, tmp_path
):
    left_in_log, calls_before, calls_in_all = POINTS[point]
    env = {"PYTHONPATH": str(Path(__file__).parent / "fatal"), "DIE_AT": point}
    with ThreadPoolExecutor(8) as threads, LiveServer(tmp_path, env=env) as server:
        admin = server.admin
        admin.put(
            "/machines/order", order_machine(f"effect: {{url: '{mock.url}/{{{{entity.id}}}}'}}")
        )
        ship = admin.save(SHIP)
        for order in ("paid", "unpaid"):
            admin.post("/entities/order", {"id": order})
        admin.post("/entities/order/paid/events", {"event": "pay"})
        if point == "during the call":
            mock.reply("/paid", Hold(), Reply())
        racers = race(threads, admin, ship, [first_writer])
        if point == "during the call":
            mock.wait_for_calls(1)
            server.kill()
        assert server.process.wait(20) == -signal.SIGKILL
        for racer in racers:
            racer.result()
        assert (deliveries(server), len(mock.calls)) == (left_in_log, calls_before)

        del server.env["DIE_AT"]
        server.start()
        for racer in race(threads, admin, ship, WRITERS):
            racer.result()
        eventually(lambda: admin.get("/entities/order/paid")["state"] == "delivered")
        runs = [admin.wait_for_run(run["id"]) for run in admin.items("/runs")]

        assert deliveries(server) == ["reserved", "committed"]
        assert admin.get("/entities/order/unpaid")["state"] == "initiated"
        assert [call.path for call in mock.calls] == ["/paid"] * calls_in_all
        assert len({call.headers["Idempotency-Key"] for call in mock.calls}) == 1
        winner = admin.get("/entities/order/paid")["events"][-1]["run"]
        assert [run["id"] for run in runs if not run["error"]] == ([winner] if winner else [])
        assert {run["error"]["code"] for run in runs if run["error"]} == {"illegal_transition"}
        assert admin.said() == (["paid is delivered"] if winner else [])
        assert admin.post("/audit/verify", {})["ok"]
