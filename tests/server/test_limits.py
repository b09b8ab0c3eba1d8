"""Senders and readers that are too large or too slow: each is refused, and nothing is kept."""

import asyncio
import gzip
import re
import socket
import sys
import zlib

import pytest

from interlock.limits import KIB, MIB
from interlock.server import app, paging
from interlock.server.api import audit, stream
from interlock.server.api import runs as runs_api
from interlock.server.requests import bodies
from tests.support.live_server import LiveServer
from tests.support.raw_http import begun, exchange, read_reply

HOOK = "{name: Hook, trigger: {on: webhook}, steps: [{id: a, action: stop}]}"
LOOP = """
name: Loop
trigger: {on: manual}
steps: [{id: say, for_each: [a, b, c, d, e], action: send_message, text: '{{item}}'}]
"""
CALLER = "{name: C, trigger: {on: manual}, steps: [{id: a, action: run_workflow, workflow: Loop}]}"
CHUNKED = {"Transfer-Encoding": "chunked"}
PACKED = {"Content-Encoding": "gzip"}


def bomb(size):
    """A gzip stream of about `size` zeros with no end, made without compressing them all."""
    packer = zlib.compressobj(wbits=31)
    first, block = (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + block * (size // MIB)


def memory_of(process):
    with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) * KIB for line in status if line.startswith("VmData"))


@pytest.mark.skipif(sys.platform != "linux", reason="caps a running process's memory")
async def test_each_limit_is_named_by_a_server_with_little_memory_to_spare(tmp_path):
    import resource

    with LiveServer(tmp_path) as server:
        saved, channel = server.admin.save(HOOK), f"/api/v1/channels/{server.admin.channel()}"
        # After the first save, which reserves address space for the verifier and for threads.
        cap = memory_of(server.process) + 64 * MIB
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
        hook = f"/hooks/{saved['id']}?secret={saved['webhook_secret']}"
        laughs = "a0: &a0 [x, x]\n" + "".join(
            f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)
        )
        identity = {"Authorization": f"Bearer {server.admin.token}"}
        for target, body, headers, status, limit in [
            (hook, b" " * (MIB + 1), {}, 413, "body_bytes"),
            (hook, b"", {"Content-Length": str(2**40)}, 413, "body_bytes"),
            (hook, bomb(900 * MIB), PACKED, 413, "body_bytes"),
            (hook, b"[" * MIB, {}, 400, "json_nesting"),
            (hook, b"[" * 101 + b"]" * 101, {}, 400, "json_nesting"),
            (f"{channel}/messages", b'{"text": "%b"}' % (b"a" * 65537), {}, 413, "message_bytes"),
            (f"{channel}/workflows", b"#" * (256 * KIB + 1), {}, 413, "definition_bytes"),
            (f"{channel}/workflows", bomb(200 * MIB), PACKED, 413, "definition_bytes"),
            (f"{channel}/workflows", b"[" * 200_000, {}, 422, "definition_nesting"),
            (f"{channel}/workflows", laughs.encode(), {}, 422, "definition_nodes"),
        ]:
            reply = await exchange(server.url, target, body, identity | headers)
            assert (reply.status, limit in str(reply.json)) == (status, True), reply
        async with begun(server.url, f"POST {hook}", CHUNKED) as (reader, writer):
            refusal = asyncio.create_task(read_reply(reader))
            while not refusal.done():
                writer.write(b"10000\r\n%b\r\n" % (b" " * 0x10000))
                await writer.drain()
                await asyncio.sleep(0)
        assert "body_bytes" in refusal.result().json["detail"]
        at_the_limit = gzip.compress(b"{}".ljust(MIB))
        assert (await exchange(server.url, hook, at_the_limit, PACKED)).status == 202


async def test_a_body_that_never_ends_is_given_up(site, monkeypatch):
    monkeypatch.setattr(bodies, "READ_SECONDS", 0.05)
    saved = await site.admin.save(HOOK)
    line = f"POST /hooks/{saved['id']}?secret={saved['webhook_secret']}"
    async with begun(site.url, line, {"Content-Length": "9"}) as (reader, writer):
        writer.write(b"{")
        reply = await read_reply(reader)
    assert (reply.status, reply.json["code"]) == (408, "request_timeout")
    assert "0.05 s" in reply.json["detail"]


@pytest.mark.parametrize("path", ["stream?after=0", "messages"])
async def test_a_reader_that_has_stopped_reading_is_dropped(site, monkeypatch, path):
    monkeypatch.setattr(stream, "SEND_SECONDS", 0.05)
    monkeypatch.setattr(app, "SEND_SECONDS", 0.05)
    monkeypatch.setattr(app, "SLOWEST_BYTES_PER_SECOND", 2**40)
    site.listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    for _ in range(30):
        await site.world.post("a" * 60_000)
    line = f"GET /api/v1/channels/{site.general}/{path}"
    async with begun(site.url, line, {"Authorization": f"Bearer {site.admin.token}"}) as (
        reader,
        _,
    ):
        await reader.readline()
        async with asyncio.timeout(20):
            while site.server.service.requests_in_flight:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            assert len(await reader.read()) < 30 * 60_000


async def pages(site, target, items="items", cursor="next"):
    found, after = [], ""
    while after is not None:
        page = await site.admin.do(f"GET {target}after={after}")
        found, after = [*found, page[items]], page.get(cursor)
    return found


async def test_lists_and_traces_too_large_for_one_answer_come_whole_over_several(site, monkeypatch):
    saved = await site.admin.save(LOOP)
    runs = [await site.admin.do(f"POST /workflows/{saved['id']}/runs") for _ in range(3)]
    monkeypatch.setattr(paging, "PAGE_BYTES", 1)
    monkeypatch.setattr(paging, "_BATCH", 2)

    listed = await pages(site, "/runs?limit=1000&")
    assert [[run["id"] for run in page] for page in listed] == [[run["id"]] for run in runs]
    steps = await pages(site, f"/runs/{runs[0]['id']}?", "steps", "steps_next")
    assert steps == [[step] for step in runs[0]["steps"]]


async def test_a_page_of_runs_counts_their_traces(site, monkeypatch):
    saved = await site.admin.save(LOOP)
    for _ in range(3):
        await site.admin.do(f"POST /workflows/{saved['id']}/runs")
    monkeypatch.setattr(paging, "PAGE_BYTES", 2000)
    assert len(await site.admin.items("/runs?steps=false")) == 3
    first = await site.admin.do("GET /runs")
    assert len(first["items"]) == 1
    assert len(await site.admin.items(f"/runs?steps=false&after={first['next']}")) == 2


async def test_heads_come_whole_over_several_pages(site, monkeypatch):
    monkeypatch.setattr(audit, "HEADS_AT_ONCE", 2)
    await site.admin.do("PUT /machines/order", site.order())
    ids = ["a & b", "c.d", "e/é", "f"]
    for each in ids:
        await site.admin.do("POST /entities/order", {"id": each})
    for query, size in [("", 2), ("limit=1&", 1)]:
        found = await pages(site, f"/audit/heads?{query}")
        assert [head["entity"] for page in found for head in page] == ids
        assert {len(page) for page in found} == {size}
    assert (await site.admin.ask("GET /audit/heads?after=7")).refusal == (422, "invalid_query")


async def test_an_export_counts_the_runs_that_were_called(site, monkeypatch):
    await site.admin.save(LOOP)
    saved = await site.admin.save(CALLER)
    run = await site.admin.do(f"POST /workflows/{saved['id']}/runs")
    await site.admin.do(f"GET /runs/{run['id']}/export")
    monkeypatch.setattr(runs_api, "EXPORTED_BYTES", 1000)
    assert (await site.admin.ask(f"GET /runs/{run['id']}/export")).status == 413


async def test_a_stream_sends_a_large_backlog_whole_and_a_little_at_a_time(site, monkeypatch):
    writes, send = [], stream._send
    monkeypatch.setattr(stream, "_send", lambda to, data: writes.append(data) or send(to, data))
    sent = [(await site.world.post(letter * 60_000)).id for letter in "abcdefg"]
    heard = b""
    async with site.admin.open("GET", f"/api/v1/channels/{site.general}/stream?after=0") as reply:
        while sent[-1].encode() not in heard:
            heard += await reply.content.readany()
    assert re.findall(r'event: message\ndata: {"id":"(\w+)"', heard.decode()) == sent
    assert max(map(len, writes)) < 200_000
