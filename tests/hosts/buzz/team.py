"""People on a host relay, and a bot that is attached to it through a proxy."""

import json
import os
import textwrap
import time
import uuid

from interlock.hosts.buzz.adapter import BuzzAdapter
from interlock.hosts.buzz.client import RelayClient
from interlock.nostr.event import sign_event
from interlock.nostr.keys import Keys
from tests.hosts.bot import Bot

ECHO = """
    name: Echo
    trigger: {on: message_posted}
    steps: [{id: say, action: send_message, text: 'echo {{trigger.text}}'}]
"""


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


class BuzzBot(Bot):
    def __init__(self, database_url, proxy):
        super().__init__(
            database_url, lambda: BuzzAdapter(self.proxy.url, self.proxy.keys, self.told.append)
        )
        self.proxy, self.key = proxy, proxy.keys.public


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
