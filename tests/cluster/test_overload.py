import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.support.live_server import LiveServer, eventually

HOOK = "{name: W, trigger: {on: webhook}, steps: [{id: a, action: send_message, text: hi}]}"
LARGE = {"padding": "x" * 60_000}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    limits = "buffered_bytes=200000,open_requests=10"
    with LiveServer(tmp_path_factory.mktemp("overload"), "--limit", limits) as server:
        yield server


def stall(server, saved, sent, prefix=""):
    """An authentic request that sends the start of its body and then waits."""
    address = urlsplit(server.url)
    connection = socket.create_connection((address.hostname, address.port))
    target = f"{prefix}/hooks/{saved['id']}?secret={saved['webhook_secret']}"
    head = f"POST {target} HTTP/1.1\r\nHost: x\r\nContent-Length: 99999\r\n\r\n"
    connection.sendall(head.encode() + b" " * sent)
    return connection


def until(status, send):
    return eventually(lambda: reply if (reply := send()).status == status else None)


def test_slow_large_bodies_hold_at_most_their_communitys_share(server):
    saved = server.admin.save(HOOK)
    other = server.client(server.admin.post("/communities", {"name": "other"})["token"])
    with stall(server, saved, 90_000):
        server.admin.get("/me")
        refusal = until(429, lambda: server.admin.hook(saved, LARGE))
        assert (refusal.headers["Retry-After"], "buffered_bytes" in refusal.json["detail"]) == (
            "1",
            True,
        )
        assert server.admin.hook(saved, {"small": True}).status == 202
        assert other.say("x" * 60_000)
    assert until(202, lambda: server.admin.hook(saved, LARGE)).json["run_id"]


def test_a_community_gets_half_of_the_open_requests_and_a_full_node_is_still_healthy(
    server,
):
    def fill(admin, prefix):
        saved = admin.save(HOOK)

        def one_more():
            stalled.enter_context(stall(server, saved, 1, prefix))
            return admin.request("GET", "/me")

        return until(429, one_more)

    second, third = (server.admin.post("/communities", {"name": name}) for name in "ab")
    with ExitStack() as stalled:
        refusal = fill(server.admin, "")
        assert (refusal.headers["Retry-After"], "open_requests" in refusal.json["detail"]) == (
            "1",
            True,
        )
        fill(server.client(second["token"]), "/c/a")
        until(429, lambda: server.client(third["token"]).request("GET", "/me"))
        assert server.client().send("GET", "/healthz").status == 200
    until(200, lambda: server.admin.request("GET", "/me"))
