import json
import textwrap
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp
import pytest
from yarl import URL

from interlock.engine.commands import members
from interlock.relay.transport.routes import add_relay
from interlock.server.app import HttpServer
from interlock.server.process import listening

ORDER = """
machine: order
initial: initiated
final: [delivered, canceled]
transitions:
  pay: {from: initiated, to: paid}
  cancel: {from: initiated, to: canceled}
  deliver: {from: paid, to: delivered%s}
"""


@dataclass
class Reply:
    status: int
    headers: Any
    json: Any

    def __getitem__(self, name):
        return self.json[name]

    @property
    def refusal(self):
        """The status and the code, of what must be a problem document."""
        assert self.headers["Content-Type"] == "application/problem+json", self.json
        assert self.json["status"] == self.status
        assert self.json["detail"]
        assert self.status != 422 or self.json["diagnostics"]
        return self.status, self.json["code"]


class Client:
    def __init__(self, site, token=None, member_id=None):
        self.site = site
        self.token = token
        self.id = member_id

    def open(self, method, path, body=None, headers=None):
        if body is not None and not isinstance(body, str | bytes):
            body = json.dumps(body)
        identity = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        url = URL(self.site.url + path.removeprefix(self.site.url), encoded=True)
        return self.site.session.request(method, url, data=body, headers=identity | (headers or {}))

    async def send(self, method, path, body=None, headers=None):
        async with self.open(method, path, body, headers) as response:
            data = await response.read()
            return Reply(response.status, response.headers, json.loads(data) if data else None)

    async def ask(self, line, body=None, headers=None):
        method, path = line.split(" ", 1)
        return await self.send(method, f"/api/v1{path}", body, headers)

    async def do(self, line, body=None, headers=None):
        """The JSON of a request that must succeed, once the work that it set off is done."""
        reply = await self.ask(line, body, headers)
        assert reply.status < 300, reply.json
        await self.site.world.settle()
        return reply.json

    async def items(self, path):
        return (await self.do(f"GET {path}"))["items"]

    async def save(self, source, channel=None):
        path = f"/channels/{channel or self.site.general}/workflows"
        return await self.do(f"POST {path}", textwrap.dedent(source))


class Site:
    """A world behind a real server on a loopback socket."""

    def __init__(self, world, session, url, server):
        self.world = world
        self.session = session
        self.url = url
        self.server = server
        self.general = world.general.id
        self.stranger = Client(self)

    def client(self, token):
        return Client(self, token)

    async def member(self, name, *roles, channel=None):
        added = await self.admin.do("POST /members", {"name": name, "roles": roles})
        await self.admin.do(f"PUT /channels/{channel or self.general}/members/{added['id']}")
        return Client(self, added["token"], added["id"])

    @staticmethod
    def order(effect_url=None):
        effect = f", effect: {{url: '{effect_url}', retry: {{attempts: 1}}}}"
        return ORDER % (effect if effect_url else "")


@asynccontextmanager
async def serving(world):
    server, listener = HttpServer(world.engine, add_relay), listening.listen("127.0.0.1", 0)
    url = world.engine.node.public_url = listening.local_url(listener)
    await server.start(listener)
    async with aiohttp.ClientSession() as session:
        site = Site(world, session, url, server)
        site.listener = listener
        token = await world.act(world.admin, members.issue_token, world.admin.id)
        site.admin = Client(site, token, world.admin.id)
        yield site
    await server.drain(0)
    await server.close()


@pytest.fixture
async def site(world):
    async with serving(world) as site:
        yield site
