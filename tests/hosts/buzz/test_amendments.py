"""Edits and deletions on the host, and text that a database cannot hold."""

import time

import pytest

from interlock.nostr.event import sign_event
from interlock.store.events import EVENTS, page_messages
from tests.hosts.bot import ALL
from tests.hosts.buzz.team import ECHO

QUOTE = """
    name: Quote
    trigger: {on: reaction_added}
    steps: [{id: s, action: send_message, text: 'seen {{trigger.message_text}}'}]
"""


async def edit(team, message, text, age=0):
    return await team.alice.send(40003, [["h", team.channel], ["e", message.id]], text, age)


@pytest.mark.parametrize("when", ["before the first start", "while down", "long down", "live"])
async def test_a_reaction_is_to_the_text_as_edited(team, bot, when, monkeypatch):
    if when == "long down":
        monkeypatch.setattr("interlock.hosts.inbound.BATCH_EVENTS", 1)
    if when != "before the first start":
        await team.attach(QUOTE)
        await bot.hears(await team.say("settled"))
    if when.endswith("down"):
        await bot.stop()
    message = await team.say("ship 1", age=10)
    # Dated before its message, as by a second device with a slow clock.
    await edit(team, message, "ship 2", age=20)
    if when == "before the first start":
        await team.attach(QUOTE)
    reaction = await team.alice.react(message, "👀")
    if when.endswith("down"):
        await bot.resume()
    await bot.hears(reaction)
    assert await team.said() == ["seen ship 2"]


async def test_a_notice_that_someone_reacts_to_is_not_listed_as_a_message(team, bot):
    await team.attach(QUOTE)
    await bot.stop()
    keys, now = team.alice.client.keys, int(time.time())
    notice = sign_event(keys, 40099, [["h", team.channel]], '{"type":"x"}', now)
    reaction = sign_event(keys, 7, [["e", notice.id]], "👀", now)
    team.proxy.tamper = lambda wanted, events: (
        [notice] if "ids" in wanted else [reaction] if "since" in wanted else events
    )
    await bot.resume()
    await bot.hears(reaction)
    listed = await bot.read(lambda work: page_messages(work.tx, ALL, team.channel))
    assert [each.text for each in listed] == ['seen {"type":"x"}']


async def test_a_message_that_a_moderator_deleted_while_the_bot_was_down_loses_its_text(team, bot):
    await team.attach(ECHO)
    await bot.hears(oops := await team.say("oops"))
    await bot.stop()
    deletion = await team.alice.send(9005, [["h", team.channel], ["e", oops.id]])
    await bot.resume()
    await bot.hears(deletion)
    row = await bot.read(lambda work: EVENTS.require(work.tx, oops.id))
    assert (row.deleted, row.text) == (True, "")


@pytest.mark.parametrize("database_kind", ["sqlite", "postgres"])
async def test_odd_events_from_the_host_are_taken_alike_on_both_databases(team, bot):
    source = ECHO.replace("message_posted", "diff_posted")
    await team.attach(source.replace("{{trigger.text}}", "{{trigger.text}} {{trigger.repo}}"))
    await bot.stop()
    now = (await team.say("now")).created_at
    tags = [["h", team.channel.upper()], ["repo", "r\x00"], [], ["e"], ["e", "\x00", "", "reply"]]
    odd = [
        sign_event(team.alice.client.keys, kind, tags, "t\x00", now)
        for kind in (5, 7, 9005, 40003, 40008)
    ]
    team.proxy.tamper = lambda wanted, events: events + odd if "since" in wanted else events
    await bot.resume()
    await bot.hears(odd[-1])
    assert await team.said() == ["echo t\ufffd r\ufffd"]
    assert not any("passed over" in text for text in bot.told)
