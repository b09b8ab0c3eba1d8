"""The sending half of one WebSocket. Live events are queued, so a slow client delays no other."""

import asyncio
import time
from collections import deque

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import Struct

from interlock.limits import Limits
from interlock.relay.filters import Filter
from interlock.relay.visibility import Outgoing

MISSED_PINGS = 3
# Answers to the client's own requests pause when this much is unsent.
_PAUSE_BYTES = 64 * 1024


class Subscription(Struct, eq=False):
    id: str
    filters: list[Filter]
    # None if the filters are not limited to given channels.
    channels: frozenset[str] | None
    # The size of the filters in bytes, as they were sent.
    size: int
    # The last `seq` that its stored events cover. None until they have been sent.
    after: int | None = None
    # Live events that came while its stored events were being sent.
    held: list[Outgoing] = []
    held_bytes: int = 0


def frame(*parts: object) -> bytes:
    return msgspec.json.encode(parts)


class Peer:
    def __init__(self, request: web.Request, socket: web.WebSocketResponse, limits: Limits) -> None:
        self.key = ""
        self.subscriptions: dict[str, Subscription] = {}
        self.heard_at = self._pinged_at = time.monotonic()
        self.is_ending = False
        self._request = request
        self._socket = socket
        self._limits = limits
        self._unsent: deque[tuple[WSMsgType, bytes]] = deque()
        self._unsent_bytes = 0
        self._close_code = WSCloseCode.OK
        self._has_work, self._is_idle = asyncio.Event(), asyncio.Event()
        self._sender = asyncio.create_task(self._send_all())

    def push(self, data: bytes, kind: WSMsgType = WSMsgType.TEXT) -> None:
        if not self.is_ending:
            self._unsent.append((kind, data))
            self._unsent_bytes += len(data)
            self._is_idle.clear()
            self._has_work.set()

    async def reply(self, data: bytes, kind: WSMsgType = WSMsgType.TEXT) -> None:
        """Send an answer, and wait if the client is behind. Only the connection's task calls it."""
        self.push(data, kind)
        if self._unsent_bytes > _PAUSE_BYTES or len(self._unsent) > _PAUSE_BYTES // 64:
            await self._is_idle.wait()
            # Pongs are not read during a long answer, but a client that reads is alive.
            self.heard_at = time.monotonic()

    def offer(self, subscription: Subscription, outgoing: Outgoing) -> None:
        """Queue a live event, or drop a client that has fallen too far behind."""
        if subscription.after is None:
            subscription.held.append(outgoing)
            subscription.held_bytes += len(outgoing.encoded)
        if self._unsent_bytes + subscription.held_bytes > self._limits.relay_backlog_bytes:
            self.drop()
        elif subscription.after is not None and outgoing.seq > subscription.after:
            self.push(frame("EVENT", subscription.id, msgspec.Raw(outgoing.encoded)))

    def go_live(self, subscription: Subscription, after: int) -> None:
        held, subscription.held, subscription.after = subscription.held, [], after
        subscription.held_bytes = 0
        for outgoing in held if self.has(subscription) else ():
            self.offer(subscription, outgoing)

    def has(self, subscription: Subscription) -> bool:
        return self.subscriptions.get(subscription.id) is subscription

    def unsubscribe(self, subscription: Subscription, why: str) -> None:
        if self.has(subscription):
            del self.subscriptions[subscription.id]
            self.push(frame("CLOSED", subscription.id, why))

    def ping_or_drop(self) -> None:
        now, every = time.monotonic(), self._limits.relay_ping_seconds
        if now - self.heard_at > every * (MISSED_PINGS + 1):
            self.drop()
        elif now - self._pinged_at >= every:
            self._pinged_at = now
            self.push(b"", WSMsgType.PING)

    def end(self, why: str = "", code: WSCloseCode = WSCloseCode.OK) -> None:
        """Close the connection once what is queued has been sent."""
        for subscription in list(self.subscriptions.values()) if why else ():
            self.unsubscribe(subscription, why)
        if not self.is_ending:
            self.is_ending, self._close_code = True, code
            self._has_work.set()

    def drop(self) -> None:
        self.is_ending = True
        self.subscriptions.clear()
        self._unsent.clear()
        self._unsent_bytes = 0
        self._is_idle.set()
        self._has_work.set()
        if transport := self._request.transport:
            transport.abort()

    async def finish(self) -> None:
        self.end()
        await self._sender

    async def _send_all(self) -> None:
        try:
            while self._unsent or not self.is_ending:
                await self._send_next()
            async with asyncio.timeout(self._limits.relay_send_seconds):
                await self._socket.close(code=self._close_code)
        except (ConnectionError, TimeoutError):
            self.drop()
        self._is_idle.set()

    async def _send_next(self) -> None:
        if not self._unsent:
            self._is_idle.set()
            self._has_work.clear()
            await self._has_work.wait()
            return
        kind, data = self._unsent.popleft()
        self._unsent_bytes -= len(data)
        async with asyncio.timeout(self._limits.relay_send_seconds):
            await self._socket.send_frame(data, kind)
