"""A server on a virtual clock, used only through its public routes, so that it outlasts refactors.

Its outside calls are answered here: a stored database cannot know the port of a later test.
"""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp

from interlock.egress.messages import Response
from interlock.nostr.keys import Keys
from interlock.relay.transport.routes import add_relay
from interlock.server.app import HttpServer
from interlock.server.process import listening
from tests.support.relay import RelaySite
from tests.support.world import World

PUBLIC_URL = "https://flows.example"
# Keeps a call in flight.
NO_ANSWER = None


class Shop:
    """Answers by the last part of the URL: with the status in `statuses`, or else 200."""

    def __init__(self):
        self.statuses = {}
        self.calls = {}
        self.is_holding = asyncio.Event()

    async def send(self, request):
        name = request.url.rpartition("/")[2]
        self.calls.setdefault(name, []).append(request)
        if (status := self.statuses.get(name, 200)) is NO_ANSWER:
            self.is_holding.set()
            await asyncio.Future()
        return Response(status, {}, b"")

    async def close(self):
        pass


class Node(RelaySite):
    token = None

    @property
    def shop(self):
        return self.world.engine.caller

    async def send(self, line, body=None, headers=None):
        """The status and the JSON, once the work that the request set off is done."""
        method, path = line.split()
        data = body if body is None or isinstance(body, str) else json.dumps(body)
        async with self.session.request(
            method, self.url + path, data=data, headers=headers
        ) as response:
            answer = await response.read()
        await self.world.settle()
        return response.status, json.loads(answer) if answer else None

    async def ask(self, line, body=None, token=None, headers=None):
        identity = {"Authorization": f"Bearer {token or self.token}"}
        return await self.send(line.replace(" ", " /api/v1"), body, identity | (headers or {}))

    async def do(self, line, body=None, token=None, headers=None):
        status, answer = await self.ask(line, body, token, headers)
        assert status < 300, (line, answer)
        return answer

    async def items(self, path, token=None):
        return (await self.do(f"GET {path}?limit=1000", token=token))["items"]

    def signer(self):
        """The one member who has a key of their own."""
        person = self.stranger()
        person.keys = Keys(bytes([7] * 32))
        person.id = person.keys.public
        return person


@asynccontextmanager
async def running_node(url, now_ms=None, clock=None):
    async with AsyncExitStack() as held:
        world = World(url, caller=Shop(), public_url=PUBLIC_URL)
        world.clock.now_ms = now_ms or world.clock.now_ms
        world.clock = clock or world.clock
        held.push_async_callback((await world.start()).engine.close)
        server, listener = HttpServer(world.engine, add_relay), listening.listen("127.0.0.1", 0)
        await server.start(listener)
        held.push_async_callback(server.close)
        held.push_async_callback(server.drain, 0)
        session = await held.enter_async_context(aiohttp.ClientSession())
        yield Node(world, server, listening.local_url(listener), session, held)
