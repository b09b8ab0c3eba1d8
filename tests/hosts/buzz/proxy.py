"""A loopback proxy between the bot and its host that breaks on request.

Proofs of identity name the URL that they are for, so it signs them again with the bot's key.
"""

import asyncio
import json
import time
from contextlib import suppress

import aiohttp
import msgspec
from aiohttp import web

from interlock.nostr.auth import http_auth_header
from interlock.nostr.event import sign_event, tag_value

BEFORE, AFTER, BUSY, BROKEN, SWALLOW, LATE = "before", "after", "busy", "broken", "swallow", "late"


class Proxy:
    """`fault(path, body)` may name what befalls a request:

    BEFORE and AFTER cut the connection on either side of delivery, BUSY answers 429, BROKEN 500,
    SWALLOW accepts an event without delivering it, and LATE refuses one as too old.
    """

    def __init__(self, target, keys):
        self.target, self.keys = target, keys
        self.fault = lambda path, body: None
        # Changes the events that a query found.
        self.tamper = lambda wanted, events: events
        self.is_down = False
        self.pushes = True
        self.faults, self.published, self.frames = [], [], []
        self._sockets = set()
        self._pushed = []

    async def start(self, tls=None):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._session = aiohttp.ClientSession()
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=tls).start()
        self.url = f"{'wss' if tls else 'ws'}://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def close(self):
        self.disconnect()
        await self._runner.cleanup()
        await self._session.close()

    def disconnect(self):
        for transport in list(self._sockets):
            transport.abort()

    def go_down(self):
        self.is_down = True
        self.disconnect()

    async def push_again(self):
        """Repeat every event that was pushed over a socket which is still open."""
        for socket, frame in list(self._pushed):
            if not socket.closed:
                await socket.send_str(frame)

    def on_events(self, *faults, kind=9):
        """These befall the next events of a kind, one each."""
        left = list(faults)
        self.fault = lambda path, body: (
            left.pop(0) if left and path == "/events" and body["kind"] == kind else None
        )

    async def _handle(self, request):
        if self.is_down:
            return web.json_response({"error": "down"}, status=503)
        if request.headers.get("Upgrade", "").lower() == "websocket":
            return await self._pipe(request)
        raw, url = await request.read(), self.target + request.path
        body = json.loads(raw) if raw else None
        if fault := body and self.fault(request.path, body):
            self.faults.append(fault)
        if request.path == "/events":
            self.published.append(body)
        if fault == BUSY:
            text = "rate-limited: quota exceeded; retry in 1s"
            return web.json_response({"error": text}, status=429)
        if fault == BROKEN:
            return web.json_response({"error": "error: internal"}, status=500)
        if fault == LATE:
            text = "invalid: event timestamp too far from server time"
            return web.json_response({"error": text}, status=400)
        if fault == SWALLOW:
            return web.json_response({"event_id": body["id"], "accepted": True, "message": ""})
        if fault != BEFORE:
            status, answer = await self._forward(request, url, raw)
        if fault in (BEFORE, AFTER):
            if request.transport:
                request.transport.abort()
            return web.Response()
        if request.path == "/query" and status == 200:
            answer = self.tamper(body[0], answer)
        return web.json_response(text=msgspec.json.encode(answer).decode(), status=status)

    async def _forward(self, request, url, raw):
        headers = {"Accept": request.headers["Accept"], "Content-Type": "application/json"}
        if raw:
            headers["Authorization"] = http_auth_header(
                self.keys, url, "POST", raw, int(time.time())
            )
        async with self._session.request(request.method, url, data=raw, headers=headers) as reply:
            return reply.status, await reply.json(content_type=None)

    async def _pipe(self, request):
        near, transport = web.WebSocketResponse(), request.transport
        self._sockets.add(transport)
        with suppress(ConnectionError):
            await near.prepare(request)
            async with self._session.ws_connect(self.target) as far:
                pushing = asyncio.create_task(self._push(far, near))
                try:
                    async for message in near:
                        if message.type is aiohttp.WSMsgType.TEXT:
                            await far.send_str(self._outgoing(json.loads(message.data)))
                finally:
                    pushing.cancel()
        self._sockets.discard(transport)
        return near

    def _outgoing(self, frame):
        self.frames.append(frame)
        if frame[0] == "AUTH":
            challenge = tag_value(frame[1]["tags"], "challenge")
            tags = [["relay", "ws" + self.target[4:]], ["challenge", challenge]]
            frame = ["AUTH", sign_event(self.keys, 22242, tags, "", int(time.time()))]
        return msgspec.json.encode(frame).decode()

    async def _push(self, far, near):
        with suppress(ConnectionError):
            async for message in far:
                if json.loads(message.data)[0] != "EVENT":
                    await near.send_str(message.data)
                elif self.pushes:
                    self._pushed.append((near, message.data))
                    await near.send_str(message.data)
            await near.close()
