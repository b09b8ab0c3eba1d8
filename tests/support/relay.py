"""A world behind a real relay on a loopback socket, and people who speak Nostr to it."""

import asyncio
import json
import os
import textwrap
import uuid
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial

import aiohttp
import msgspec

from interlock.engine.commands import channels, members
from interlock.limits import DEFAULT_LIMITS
from interlock.nostr.auth import http_auth_header
from interlock.nostr.event import sign_event
from interlock.nostr.keys import Keys
from interlock.relay.transport.routes import add_relay
from interlock.server.app import HttpServer
from interlock.server.process import listening
from tests.support.world import World

UNHURRIED = {
    "relay_frames_per_5_seconds": 10**6,
    "relay_events_per_minute": 10**6,
    "relay_calls_per_minute": 10**6,
}


def tags_named(event, name):
    return [tag[1:] for tag in event["tags"] if tag[0] == name]


def result_of(message):
    assert message.startswith("response:"), message
    return json.loads(message.removeprefix("response:"))


class Socket:
    def __init__(self, person, socket):
        self.person = person
        self.socket = socket

    async def send(self, *parts):
        await self.socket.send_str(json.dumps(parts))

    async def next(self):
        """The next frame, or None once the relay has closed the connection."""
        message = await self.socket.receive(timeout=20)
        return json.loads(message.data) if message.type == aiohttp.WSMsgType.TEXT else None

    async def ask(self, *parts):
        await self.send(*parts)
        return await self.next()

    async def subscribe(self, name, *filters):
        """The stored events."""
        stored, frame = [], await self.ask("REQ", name, *filters)
        while frame[0] == "EVENT":
            stored.append(frame[2])
            frame = await self.next()
        assert frame == ["EOSE", name]
        return stored

    async def events(self, count):
        frames = [await self.next() for _ in range(count)]
        assert [frame[0] for frame in frames] == ["EVENT"] * count, frames
        return [frame[2] for frame in frames]


class Person:
    def __init__(self, site):
        self.site = site
        self.keys = Keys(os.urandom(32))
        self.id = self.keys.public

    def sign(self, kind, *tags, content="", age=0):
        tags = [*map(list, tags), ["nonce", uuid.uuid4().hex]]
        return msgspec.to_builtins(sign_event(self.keys, kind, tags, content, self.site.now - age))

    async def http(self, method, path, body=None, header=None):
        """The status and the JSON."""
        url = self.site.url + path
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        header = header or http_auth_header(self.keys, url, method, data, self.site.now)
        async with self.site.session.request(
            method, url, data=data, headers={"Authorization": header}
        ) as response:
            answer = await response.read()
            await self.site.world.settle()
            return response.status, json.loads(answer) if answer else None

    async def send(self, event):
        """The relay's message, whether or not it took the event."""
        status, answer = await self.http("POST", "/events", event)
        return answer["message" if status == 200 else "error"]

    async def attempt(self, kind, *tags, **options):
        return await self.send(self.sign(kind, *tags, **options))

    async def publish(self, kind, *tags, **options):
        event = self.sign(kind, *tags, **options)
        assert (message := await self.send(event)) == "", message
        return event

    async def command(self, kind, *tags, **options):
        return result_of(await self.attempt(kind, *tags, **options))

    async def query(self, *filters):
        status, answer = await self.http("POST", "/query", filters)
        assert status == 200, answer
        return answer

    async def rest(self, line, body=None):
        method, path = line.split()
        body = textwrap.dedent(body).encode() if isinstance(body, str) else body
        status, answer = await self.http(method, f"/api/v1{path}", body)
        assert status < 300, answer
        return answer

    async def say(self, text, *tags, channel=None, **options):
        place = ("h", channel or self.site.general)
        return await self.publish(9, place, *tags, content=text, **options)

    async def channel(self, visibility="private"):
        channel = str(uuid.uuid4())
        await self.publish(9007, ("h", channel), ("name", "ops"), ("visibility", visibility))
        return channel

    def definition(self, source, workflow=None, channel=None, **options):
        tags = [("d", workflow or str(uuid.uuid4())), ("h", channel or self.site.general)]
        return self.sign(30620, *tags, content=textwrap.dedent(source), **options)

    async def save(self, source, **options):
        return result_of(await self.send(self.definition(source, **options)))["workflow_id"]

    async def knock(self, path="/", url=None):
        """A connection that has not authenticated, and its challenge."""
        opened = await self.site.session.ws_connect((url or self.site.url) + path, max_msg_size=0)
        socket = Socket(self, await self.site.held.enter_async_context(opened))
        verb, challenge = await socket.next()
        assert verb == "AUTH"
        return socket, challenge

    def proof(self, challenge, url=None, **options):
        relay = (url or self.site.url).replace("http", "ws", 1)
        return self.sign(22242, ("challenge", challenge), ("relay", relay), **options)

    async def connect(self, url=None):
        socket, challenge = await self.knock(url=url)
        proof = self.proof(challenge, url)
        assert await socket.ask("AUTH", proof) == ["OK", proof["id"], True, ""]
        return socket


class RelaySite:
    def __init__(self, world, server, url, session, held):
        self.world = world
        self.server = server
        self.url = url
        self.session = session
        self.held = held
        self.general = world.general.id
        self.key = world.engine.node.host_of(world.community).own_id

    @property
    def now(self):
        return self.world.clock.now_ms // 1000

    async def until_in_flight(self, requests):
        """Wait until the server holds only this many requests and sockets."""
        async with asyncio.timeout(20):
            while self.server.service.requests_in_flight > requests:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    def stranger(self):
        return Person(self)

    async def person(self, name, *roles, role="member"):
        """An enrolled key, which is put in `general` with `role` unless that is None."""
        person, world = Person(self), self.world
        await world.act(world.admin, members.add_member, name, roles, person.id)
        if role:
            await world.act(world.admin, channels.put_member, self.general, person.id, role)
        return person


@asynccontextmanager
async def relay_site(database_url, *, is_open=False, **limits):
    async with AsyncExitStack() as held:
        world = World(database_url, limits=replace(DEFAULT_LIMITS, **UNHURRIED | limits))
        held.push_async_callback((await world.start()).engine.close)
        server = HttpServer(world.engine, partial(add_relay, is_open=is_open))
        listener = listening.listen("127.0.0.1", 0)
        await server.start(listener)
        held.push_async_callback(server.close)
        held.push_async_callback(server.drain, 0)
        session = await held.enter_async_context(aiohttp.ClientSession())
        yield RelaySite(world, server, listening.local_url(listener), session, held)
