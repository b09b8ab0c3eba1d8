"""People on a host relay, and a bot that is attached to it through a proxy."""

import asyncio
import inspect
import json
import os
import textwrap
import time
import uuid

from interlock.engine.commands import communities
from interlock.engine.engine import Engine
from interlock.engine.startup import Folder
from interlock.engine.triggers import manual
from interlock.hosts.buzz.adapter import BuzzAdapter
from interlock.hosts.buzz.client import RelayClient
from interlock.hosts.link import Link
from interlock.hosts.notices import Notices
from interlock.nostr.event import sign_event
from interlock.nostr.keys import Keys
from interlock.store.attached import HOST_IDS, next_to_send
from interlock.store.channels import channel_role
from interlock.store.events import EVENTS
from interlock.store.intake import DECISIONS
from interlock.store.runs import RUNS
from interlock.store.table import Page
from interlock.store.workflows import all_workflows

ALL = Page(100_000)
PATIENCE_SECONDS = 30

ECHO = """
    name: Echo
    trigger: {on: message_posted}
    steps: [{id: say, action: send_message, text: 'echo {{trigger.text}}'}]
"""


async def until(probe):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        value = probe()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        assert time.monotonic() < deadline, f"still {value!r} after {PATIENCE_SECONDS} s"
        await asyncio.sleep(0.01)


class Person:
    def __init__(self, url, secret=None):
        self.secret = secret or os.urandom(32)
        self.client = RelayClient(url, Keys(self.secret))
        self.key = self.client.keys.public

    async def send(self, kind, tags, content="", age=0):
        tags = [*tags, ["nonce", os.urandom(4).hex()]]
        event = sign_event(self.client.keys, kind, tags, content, int(time.time()) - age)
        await self.client.publish(event)
        return event

    async def call_self(self, name):
        await self.send(0, [], json.dumps({"display_name": name}))

    async def create_channel(self, name, private=True):
        channel = str(uuid.uuid4())
        visibility = "private" if private else "open"
        await self.send(9007, [["h", channel], ["name", name], ["visibility", visibility]])
        return channel

    async def add(self, channel, key, role="member"):
        await self.send(9000, [["h", channel], ["p", key], ["role", role]])

    async def remove(self, channel, key):
        await self.send(9001, [["h", channel], ["p", key]])

    async def say(self, channel, text, *tags, age=0):
        return await self.send(9, [["h", channel], *tags], text, age)

    async def reply(self, channel, parent, text):
        return await self.say(channel, text, ["e", parent.id, "", "reply"])

    async def react(self, target, emoji):
        return await self.send(7, [["e", target.id]], emoji)

    async def define(self, channel, source):
        workflow = str(uuid.uuid4())
        await self.send(30620, [["d", workflow], ["h", channel]], textwrap.dedent(source))
        return workflow

    async def read(self, channel, author, kind=9):
        return await self.client.query({"kinds": [kind], "#h": [channel], "authors": [author]})

    async def dms_from(self, key):
        opened = await self.client.publish(self.client.sign(41010, [["p", key]]))
        return [event.content for event in await self.read(opened["channel_id"], key)]


class Bot:
    """An engine and its link, in this process. `behind` sets the engine's clock back."""

    def __init__(self, database_url, proxy):
        self.database_url, self.proxy = database_url, proxy
        self.key = proxy.keys.public
        self.told, self.applied = [], []
        self.behind = 0
        self.engine = None

    async def start(self, channel=None, *workflows, owner=None, machine=None, **options):
        files = {
            f"{number}.yaml": f"channel: '{channel}'\n{textwrap.dedent(source)}".encode()
            for number, source in enumerate(workflows)
        }
        if machine:
            files["machine.yaml"] = machine.encode()
        self._settings = (Folder("project", files) if files else None, owner and owner.key, options)
        await self.resume()

    async def resume(self):
        project, owner, options = self._settings
        adapter = BuzzAdapter(self.proxy.url, self.proxy.keys, self.told.append)
        notices = Notices(self.told.append, self.told.append)
        self.link = Link(adapter, notices, lambda applied, url: self.applied.append(applied), owner)
        self.engine = await Engine.open(
            self.database_url,
            "test key",
            allow_egress=["127.0.0.1"],
            clock=lambda: int((time.time() - self.behind) * 1000),
            first_host=self.link.host,
            **options,
        )
        await self.link.start(self.engine, project)
        await self.engine.worker.start()

    async def stop(self):
        if self.engine is not None:
            await self.link.close()
            await self.engine.close()
            self.engine = None

    async def read(self, job):
        return await self.engine.read(self.engine.first_community.id, job)

    async def act(self, function, *args, **kwargs):
        """Call an engine function as the operator."""

        async def job(work):
            result = function(work, await communities.the_operator(work), *args, **kwargs)
            return await result if inspect.isawaitable(result) else result

        return await self.engine.write(self.engine.first_community.id, job)

    async def run_by_hand(self):
        [workflow] = await self.read(lambda w: all_workflows(w.tx))
        return await self.act(manual.start_run, workflow.id, {})

    async def runs(self):
        return await self.read(lambda w: RUNS.page(w.tx, ALL))

    async def statuses(self):
        return [run.status for run in await self.runs()]

    async def reasons(self):
        return [each.reason for each in await self.read(lambda w: DECISIONS.page(w.tx, ALL))]

    async def tells(self, words):
        return await until(lambda: next((text for text in self.told if words in text), None))

    async def sees(self, channel, person, role):
        async def job(work):
            return await channel_role(work.tx, channel, person.key) == role

        await until(lambda: self.read(job))

    async def reaches(self, *statuses):
        async def probe():
            return await self.statuses() == list(statuses)

        await until(probe)
        await self.has_sent_all()

    async def hears(self, *events):
        """Wait until it has taken these, and the host has all that it said at once."""

        async def job(work):
            known = [
                await EVENTS.get(work.tx, e.id) or await HOST_IDS.get(work.tx, e.id) for e in events
            ]
            return all(known)

        await until(lambda: self.read(job))
        await self.has_sent_all()

    async def has_sent_all(self):
        async def job(work):
            return not await next_to_send(work.tx)

        await until(lambda: self.read(job))


class Team:
    """`alice` owns the private channel `channel`, which the bot has been added to."""

    def __init__(self, host, bot):
        self.host, self.bot, self.proxy = host, bot, bot.proxy
        self.people = []

    async def gather(self):
        self.host.admit(self.bot.key)
        self.alice = await self.person()
        self.channel = await self.alice.create_channel("ops")
        await self.alice.add(self.channel, self.bot.key, "bot")

    async def person(self, role=None, name=None):
        person = Person(self.host.url)
        self.people.append(person)
        self.host.admit(person.key)
        if name:
            await person.call_self(name)
        if role:
            await self.alice.add(self.channel, person.key, role)
        return person

    async def attach(self, *workflows, **options):
        await self.bot.start(self.channel, *workflows, **options)

    async def say(self, text, *tags, **options):
        return await self.alice.say(self.channel, text, *tags, **options)

    async def posts(self, kind=9):
        return await self.alice.read(self.channel, self.bot.key, kind)

    async def said(self):
        """The bot's texts on the host, sorted: within one second the host keeps no order."""
        return sorted(event.content for event in await self.posts())
