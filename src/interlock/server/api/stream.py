"""A channel as server-sent events. It reads by cursor, so a slow reader holds up nobody else."""

import asyncio
import logging
import time
from functools import partial

import msgspec
from aiohttp import web

from interlock.engine import access
from interlock.engine.work import Work
from interlock.errors import InterlockError
from interlock.nostr.kinds import Kind
from interlock.server.answers import refusal
from interlock.server.bodies import Body
from interlock.server.call import Call
from interlock.server.query import whole_number
from interlock.server.routing import Routes
from interlock.server.views import chat as views
from interlock.server.views.common import Json
from interlock.store.events import EVENTS, EventRow
from interlock.store.members import MemberRow
from interlock.store.table import Page

SEND_SECONDS = 10
# Proxies close a connection that is silent for long.
HEARTBEAT_SECONDS = 15
_BATCH = 50
_HEADERS = {
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-store",
    "X-Accel-Buffering": "no",
}

log = logging.getLogger(__name__)
routes = Routes("messages")


@routes.call(
    "GET /channels/{id}/stream",
    "Follow a channel (server-sent events)",
    query=["after"],
    answer="text/event-stream",
)
async def follow(call: Call[Body]) -> web.StreamResponse:
    cursor = await call.read(partial(_starting_point, call))
    response = web.StreamResponse(headers=_HEADERS)
    try:
        await response.prepare(call.request)
        await _send(response, b": following\nid: %d\n\n" % cursor)
        await _relay(call, response, cursor)
    except Exception as error:
        if not isinstance(error, (ConnectionError, TimeoutError)):
            log.exception("a stream failed")
        if transport := call.request.transport:
            transport.abort()
    return response


async def _relay(call: Call[Body], response: web.StreamResponse, cursor: int) -> None:
    feed, sent_at = call.engine.feed, time.monotonic()
    while not call.service.is_stopping and call.request.transport is not None:
        mark = feed.mark(call.claim.community)
        try:
            frames, cursor = await call.read(partial(_frames_after, call["id"], cursor))
        except InterlockError as error:
            await _send(response, _frame("error", refusal(error).body))
            return
        if frames or time.monotonic() - sent_at >= HEARTBEAT_SECONDS:
            await _send(response, b"".join(frames) or b": still here\n\n")
            sent_at = time.monotonic()
        if len(frames) < _BATCH:
            await feed.wait(mark)
        else:
            # SQLite never suspends, and a long backlog must not keep the loop to itself.
            await asyncio.sleep(0)


async def _starting_point(call: Call[Body], work: Work, actor: MemberRow) -> int:
    channel = await access.readable_channel(work, actor, call["id"])
    if last_seen := call.request.headers.get("Last-Event-ID"):
        return whole_number(last_seen, "Last-Event-ID")
    if (after := call.query.number("after")) is not None:
        return after
    latest = await EVENTS.page(work.tx, Page(1, newest_first=True), channel=channel.id)
    return latest[0].seq if latest else 0


async def _frames_after(
    channel_id: str, cursor: int, work: Work, actor: MemberRow
) -> tuple[list[bytes], int]:
    await access.readable_channel(work, actor, channel_id)
    rows = await EVENTS.page(work.tx, Page(_BATCH, cursor), channel=channel_id, deleted=False)
    frames = [b"id: %d\n" % row.seq + await _event_frame(work, row) for row in rows]
    return frames, rows[-1].seq if rows else cursor


async def _event_frame(work: Work, row: EventRow) -> bytes:
    if row.is_message:
        return _frame("message", await views.message(work, row))
    if row.kind == Kind.REACTION:
        return _frame("reaction", await views.reaction(work, row))
    return _frame("notice", await views.notice(work, row))


def _frame(name: str, data: Json) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), msgspec.json.encode(data))


async def _send(response: web.StreamResponse, data: bytes) -> None:
    async with asyncio.timeout(SEND_SECONDS):
        await response.write(data)
