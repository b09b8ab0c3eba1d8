"""Unauthenticated requests have a small budget of their own."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from interlock.core.signatures import sign
from interlock.limits import DEFAULT_LIMITS, KIB
from interlock.server.overload import idle
from tests.server.conftest import serving
from tests.support.raw_http import begun, exchange, read_reply
from tests.support.world import World

HOOK = "{name: %s, trigger: {on: webhook%s}, steps: [{id: a, action: stop}]}"
VERIFY = ", verify: {scheme: github, secret: KEY}"
UNSENT = {"Content-Length": str(300 * KIB)}
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}


@pytest.fixture
async def site(database_url):
    """Unauthenticated requests may number 4, and hold 256 KiB."""
    limits = replace(DEFAULT_LIMITS, open_requests=16, buffered_bytes=512 * KIB)
    world = await World(database_url, limits=limits).start()
    async with serving(world) as site, AsyncExitStack() as site.held:
        await site.admin.do("PUT /secrets/KEY", {"value": "shared"})
        site.plain = await site.admin.save(HOOK % ("Plain", ""))
        site.signed = await site.admin.save(HOOK % ("Signed", VERIFY))
        yield site
    await world.engine.close()


async def stall(site, line, headers, sent=b""):
    reader, writer = await site.held.enter_async_context(begun(site.url, line, headers))
    writer.write(sent)
    # Answered in turn, this shows that the server has seen what came before.
    await site.admin.ask("GET /me")
    return reader


async def send_signed(site, body):
    headers = sign("github", "shared", body, 0, None)
    return await exchange(site.url, f"/hooks/{site.signed['id']}", body, headers)


@pytest.mark.parametrize(
    ("line", "headers"),
    [
        ("POST /hooks/{plain}", UNSENT),
        ("POST /hooks/{signed}", UNSENT | {"X-Hub-Signature-256": "sha256=00"}),
        ("POST /hooks/runs/{plain}/guess", UNSENT),
        ("POST /api/v1/channels", UNSENT | {"Authorization": "Bearer guess"}),
        ("POST /query", UNSENT | {"Authorization": "Nostr guess"}),
        (
            "POST /console/session",
            {"Content-Length": "99", "X-Interlock-Console": "1", "Sec-Fetch-Site": "same-origin"},
        ),
        ("GET /", UPGRADE),
    ],
)
async def test_stalled_unauthenticated_requests_keep_out_nobody_who_is_authentic(
    site, line, headers
):
    for _ in range(20):
        await stall(site, line.format(plain=site.plain["id"], signed=site.signed["id"]), headers)
    hook = f"/hooks/{site.plain['id']}?secret={site.plain['webhook_secret']}"
    replies = [
        await site.admin.ask(f"POST /channels/{site.general}/messages", {"text": "hi"}),
        await exchange(site.url, hook, b"{}", {}),
        await send_signed(site, b"{}"),
        await site.stranger.send("GET", "/readyz"),
    ]
    assert [reply.status for reply in replies] == [201, 202, 202, 200]


async def test_a_large_signed_body_takes_the_place_of_a_stalled_one(site):
    forged = UNSENT | {"X-Hub-Signature-256": "sha256=00"}
    stalled = await stall(site, f"POST /hooks/{site.signed['id']}", forged, b" " * 100 * KIB)
    assert (await send_signed(site, b"{}".ljust(200 * KIB))).status == 202
    dropped = await read_reply(stalled)
    assert (dropped.status, "not yet authenticated" in dropped.json["detail"]) == (429, True)


@pytest.mark.parametrize(("path", "status"), [("{}", 401), ("runs/{}/guess", 404)])
async def test_a_wrong_secret_is_refused_without_waiting_for_the_body(site, path, status):
    stalled = await stall(site, f"POST /hooks/{path.format(site.plain['id'])}", UNSENT)
    assert (await asyncio.wait_for(read_reply(stalled), 5)).status == status


async def test_the_connections_idle_longest_are_closed_when_there_are_too_many(world, monkeypatch):
    monkeypatch.setattr(idle, "MOST_IDLE", 2)
    monkeypatch.setattr(idle, "SWEEP_SECONDS", 0.01)
    async with serving(world) as site, AsyncExitStack() as held:
        path = f"/api/v1/channels/{site.general}/stream"
        stream = await held.enter_async_context(site.admin.open("GET", path))
        readers = []
        for _ in range(3):
            reader, writer = await asyncio.open_connection(*site.listener.getsockname())
            held.callback(writer.close)
            readers.append(reader)
        assert await asyncio.wait_for(readers[0].read(), 20) == b""
        assert not readers[-1].at_eof()
        await world.post("still here")
        await stream.content.readuntil(b"still here")
