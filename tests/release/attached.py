"""A bot that was stopped with work in hand, and the host that it is attached to.

The host is a second Interlock, always on SQLite. It keeps its key and gets a new port each time,
which a bot takes as the same relay at another address.
"""

import time
from contextlib import AsyncExitStack, asynccontextmanager
from unittest.mock import patch

from interlock.engine.commands import members
from interlock.engine.triggers import manual
from interlock.nostr.keys import Keys
from interlock.store.workflows import all_workflows
from tests.hosts.bot import until
from tests.hosts.buzz.proxy import AFTER, BEFORE, Proxy
from tests.hosts.buzz.team import BuzzBot, Person
from tests.release.node import running_node
from tests.support.world import NEW_YEAR

BOT_SECRET = bytes([1] * 32)
SECRETS = {name: bytes([n] * 32) for n, name in enumerate(("alice", "bob", "eve", "late"), 2)}
BOB, EVE = (Keys(SECRETS[name]).public for name in ("bob", "eve"))
WORKFLOWS = [
    """name: Echo
trigger: {on: message_posted, filter: 'str_starts_with(trigger.text, "note")'}
steps: [{id: say, action: send_message, text: 'echo {{trigger.text}}'}]
""",
    """name: Quote
trigger: {on: reaction_added, emoji: eyes}
steps:
  - {id: say, action: send_message, text: '{{trigger.author_name}} saw {{trigger.message_text}}'}
""",
    """name: Welcome
trigger: {on: member_joined}
steps: [{id: say, action: send_message, text: 'welcome {{trigger.author_name}}'}]
""",
    f"""name: Pair
trigger: {{on: message_posted, filter: 'trigger.text == "ship"'}}
steps:
  - id: gate
    action: request_approval
    from: ['{BOB}', '{EVE}']
    quorum: 2
    message: Ship?
    timeout: 30d
  - {{id: say, action: send_message, text: shipped}}
""",
    """name: Single
trigger: {on: message_posted, filter: 'trigger.text == "pay"'}
steps:
  - {id: gate, action: request_approval, from: any, message: 'Pay?', timeout: 30d}
  - {id: say, action: send_message, text: 'paid: {{steps.gate.output.note}}'}
""",
    """name: Question
trigger: {on: message_posted, filter: 'trigger.text == "ask"'}
steps:
  - {id: ask, action: send_message, text: Anyone?}
  - {id: reply, action: wait_for, on: message_posted,
     match: event.reply_to == steps.ask.output.event_id}
  - {id: say, action: send_message, text: 'heard: {{steps.reply.output.text}}'}
""",
    """name: Burst
trigger: {on: manual}
inputs: {to: {type: string}}
steps:
  - {id: arrived, action: send_message, text: unacknowledged}
  - {id: first, action: send_message, text: 'unsent größe 🚨'}
  - {id: reply, action: send_message, text: unsent reply,
     reply_to: '{{steps.first.output.event_id}}'}
  - {id: mark, action: add_reaction, emoji: rocket, message: '{{steps.first.output.event_id}}'}
  - {id: dm, action: send_dm, to: '{{inputs.to}}', text: unsent DM}
  - {id: topic, action: set_channel_topic, topic: unsent topic}
  - {id: last, action: send_message, text: unsent last}
  - {id: other, action: send_message, channel: news, text: unsent news}
""",
]


class Clock:
    """Runs as time does, from a given moment."""

    def __init__(self, now_ms):
        self._ahead = now_ms / 1000 - time.monotonic()

    def seconds(self):
        return time.monotonic() + self._ahead

    def __call__(self):
        return int(self.seconds() * 1000)

    now_ms = property(__call__)

    def jump(self, seconds):
        self._ahead += seconds


class Site:
    """The host, its people by name, and the bot, which is not started yet."""

    def __init__(self, clock, host, bot, people):
        self.clock, self.host, self.bot = clock, host, bot
        self.alice, self.bob, self.eve, self.late = people

    async def runs(self):
        """The statuses by workflow, oldest first."""
        names = {each.id: each.name for each in await self.workflows()}
        found = {}
        for run in await self.bot.runs():
            found.setdefault(names[run.workflow], []).append(run.status)
        return found

    async def workflows(self):
        return await self.bot.read(lambda work: all_workflows(work.tx))

    async def post(self, channel, words):
        """The bot's one post that has these words, as the host has it."""
        posts = await self.alice.read(channel, self.bot.key)
        [post] = [each for each in posts if words in each.content]
        return post


@asynccontextmanager
async def running_site(url, host_url, now_ms):
    """A link goes by `time.time`, so that is set too: the real date plays no part."""
    async with AsyncExitStack() as held:
        clock = Clock(now_ms)
        held.enter_context(patch("time.time", clock.seconds))
        host = await held.enter_async_context(running_node(host_url, clock=clock))
        proxy = await Proxy(host.url, Keys(BOT_SECRET)).start()
        held.push_async_callback(proxy.close)
        bot = BuzzBot(url, proxy)
        held.push_async_callback(bot.stop)
        people = [Person(host.url, secret) for secret in SECRETS.values()]
        for person in people:
            held.push_async_callback(person.client.close)
        yield Site(clock, host, bot, people)


async def fill(url, host_url):
    async with running_site(url, host_url, NEW_YEAR) as site:
        ops, news = await _gather(site)
        await site.alice.say(ops, "note from before the first start")
        await site.bot.start(ops, *WORKFLOWS, owner=site.alice)
        messages = await _chat(site, ops, news)
        await _leave_waiting(site, ops)
        await _leave_unsent(site, ops)
        await site.alice.say(ops, "note while down")
        return {
            "channels": {"ops": ops, "news": news},
            "messages": messages,
            "workflows": WORKFLOWS,
            "now_ms": site.clock.now_ms,
        }


async def _gather(site):
    world, alice = site.host.world, site.alice
    await world.act(world.admin, members.add_member, "bot", (), site.bot.key)
    for name in SECRETS:
        person = getattr(site, name)
        await world.act(world.admin, members.add_member, name, (), person.key)
        await person.call_self(name.title())
    ops, news = await alice.create_channel("ops"), await alice.create_channel("news", private=False)
    for channel in (ops, news):
        await alice.add(channel, site.bot.key, "bot")
    await alice.add(ops, site.bob.key, "admin")
    await alice.add(ops, site.eve.key)
    return ops, news


async def _chat(site, ops, news):
    alice, bot = site.alice, site.bot
    said = {name: await alice.say(ops, f"note {name}") for name in ("kept", "edited", "deleted")}
    await bot.hears(*said.values())
    await bot.hears(
        await site.bob.reply(ops, said["kept"], "in a thread"),
        await site.bob.react(said["kept"], "👀"),
        await alice.send(40003, [["h", ops], ["e", said["edited"].id]], "note as edited"),
        await alice.send(9005, [["h", ops], ["e", said["deleted"].id]]),
        await alice.say(news, "note in another channel"),
    )
    await alice.add(ops, site.late.key)
    await bot.sees(ops, site.late, "member")
    await bot.has_sent_all()
    return {name: event.id for name, event in said.items()}


async def _leave_waiting(site, ops):
    alice, bot = site.alice, site.bot
    await bot.hears(await alice.say(ops, "ship"), await alice.say(ops, "ask"))
    await bot.hears(await site.bob.react(await site.post(ops, "Ship?"), "✅"))
    # This request is too old to send, so the host has it under another id than the bot.
    bot.behind = 2000
    await bot.hears(await alice.say(ops, "pay"))
    bot.behind = 0


async def _leave_unsent(site, ops):
    """The host gets the first post and no other, and the bot never learns that it did."""
    bot = site.bot
    bot.proxy.fault = lambda path, body: _lost(body) if path == "/events" else None
    [burst] = [each for each in await site.workflows() if each.name == "Burst"]
    await bot.act(manual.start_run, burst.id, {"to": site.late.key})

    async def has_arrived():
        posts = await site.alice.read(ops, bot.key)
        return "unacknowledged" in [each.content for each in posts]

    await until(has_arrived)
    assert (await site.runs())["Burst"] == ["completed"]
    await bot.stop()


def _lost(event):
    return AFTER if event["content"] == "unacknowledged" else BEFORE
