"""What is said on the host starts each run once."""

import asyncio
import random
import time

import pytest
from msgspec.structs import replace

from interlock.hosts import inbound
from interlock.hosts.buzz import client
from interlock.hosts.buzz.adapter import BuzzAdapter
from interlock.limits import Limits
from interlock.nostr.event import tag_values
from tests.hosts.bot import until
from tests.hosts.buzz.proxy import AFTER, BEFORE, BROKEN
from tests.hosts.buzz.team import ECHO

THANKS = """
    name: Thanks
    trigger: {on: reaction_added, emoji: eyes}
    steps:
      - {id: s, action: send_message, text: 'seen {{trigger.message_text}}', reply_in_thread: true}
"""


async def test_a_diff_is_answered_by_the_bot_and_no_definition_is_published(team, bot):
    await team.attach(ECHO.replace("message_posted", "diff_posted").replace(".text", ".commit"))
    about = [["h", team.channel], ["repo", "https://example.com/r"], ["commit", "abcdef1"]]
    await bot.hears(await team.alice.send(40008, about, "+x"))
    assert await team.said() == ["echo abcdef1"]
    assert {event["kind"] for event in team.proxy.published} == {0, 9}
    assert await team.alice.client.query({"kinds": [30620], "#h": [team.channel]}) == []


async def test_history_from_before_the_first_attach_triggers_nothing(team, bot):
    for age in (0, 800, -800):
        await team.say("old", age=age)
    await team.attach(ECHO)
    await bot.stop()
    await bot.resume()
    await bot.hears(await team.say("new"))
    assert await team.said() == ["echo new"]


async def test_each_channel_has_its_own_subscription_and_a_reaction_finds_its_channel(team, bot):
    other = await team.alice.create_channel("other")
    await team.alice.add(other, bot.key, "bot")
    elsewhere = await team.alice.say(other, "there")
    root = await team.say("root")
    here = await team.alice.reply(team.channel, root, "here")
    await team.attach(THANKS, ECHO)
    await bot.hears(await team.alice.react(elsewhere, "👀"), await team.alice.react(here, "👀"))
    [post] = await team.posts()
    assert (post.content, tag_values(post.tags, "e")) == ("seen here", [root.id, here.id])
    asked = [frame[2] for frame in team.proxy.frames if frame[0] == "REQ"]
    assert sorted(each["#h"] for each in asked if "#h" in each) == sorted([[team.channel], [other]])
    assert [each["kinds"] for each in asked if each.get("#p") == [bot.key]] == [[44100, 44101]]


@pytest.mark.parametrize("batch_events", [inbound.BATCH_EVENTS, 3])
async def test_catching_up_takes_backdated_events_over_many_pages_once(
    team, bot, monkeypatch, batch_events
):
    monkeypatch.setattr(inbound, "BATCH_EVENTS", batch_events)
    monkeypatch.setattr(client, "PAGE_EVENTS", 4)
    await team.attach(ECHO)
    await bot.hears(await team.say("ahead", age=-850))
    await bot.stop()
    missed = [await team.say(f"m{number}", age=850 * (number % 2)) for number in range(11)]
    await bot.resume()
    await bot.hears(*missed)
    await bot.stop()
    await bot.resume()
    await bot.hears(await team.say("last"))
    texts = ["ahead", "last", *(event.content for event in missed)]
    assert await team.said() == sorted(f"echo {text}" for text in texts)


async def test_a_page_that_the_host_has_thinned_is_not_taken_for_the_last(team, bot, monkeypatch):
    monkeypatch.setattr(client, "PAGE_EVENTS", 4)
    await team.attach(ECHO)
    await bot.stop()
    missed = [await team.say(f"m{age}", age=age) for age in range(10, 15)]
    if team.host.server is None:
        # Buzz stores this in its target's channel, counts it in the page, and leaves it out.
        await team.alice.send(7, [["e", missed[0].id], ["h", "elsewhere"]], "+")
    else:
        await team.alice.react(missed[0], "+")
        team.proxy.tamper = lambda wanted, events: [each for each in events if each["kind"] != 7]
    await bot.resume()
    await bot.hears(*missed)
    assert await team.said() == [f"echo {event.content}" for event in missed]


async def test_a_message_and_its_reaction_that_were_missed_together_both_trigger(team, bot):
    await team.attach(THANKS, ECHO)
    await bot.stop()
    message = await team.say("late", age=-30)
    reaction = await team.alice.react(message, "👀")
    await bot.resume()
    await bot.hears(message, reaction)
    assert await team.said() == ["echo late", "seen late"]


async def test_a_failed_catch_up_is_made_again(team, bot):
    await team.attach(ECHO)
    await bot.stop()
    missed = await team.say("missed")
    team.proxy.fault = lambda path, body: BROKEN if "since" in str(body) else None
    await bot.resume()
    await bot.tells("answers 500")
    team.proxy.fault = lambda path, body: None
    await bot.hears(missed)
    assert await team.said() == ["echo missed"]


async def test_an_event_that_the_host_never_pushed_is_found(team, bot, monkeypatch):
    eager = replace(BuzzAdapter.abilities, sweep_seconds=0.1, sweep_seconds_per_channel=0)
    monkeypatch.setattr(BuzzAdapter, "abilities", eager)
    await team.attach(ECHO)
    await bot.hears(await team.say("pushed"))
    team.proxy.pushes = False
    await bot.hears(await team.say("silent"))
    assert await team.said() == ["echo pushed", "echo silent"]


async def test_a_forged_event_is_dropped_without_hiding_its_neighbours(team, bot):
    await team.attach(ECHO)
    await bot.stop()
    true = await team.say("true")
    team.proxy.tamper = lambda wanted, events: (
        [{**events[0], "id": "0" * 64, "content": "forged"}, {"id": 7}, *events]
        if "since" in wanted
        else events
    )
    await bot.resume()
    await bot.hears(true)
    assert await team.said() == ["echo true"]


@pytest.mark.parametrize("database_kind", ["sqlite", "postgres"])
async def test_on_a_bad_link_with_restarts_each_message_is_answered_exactly_once(team, bot):
    chance, sent = random.Random(6), []
    await team.attach(ECHO)
    team.proxy.fault = lambda path, body: chance.choice([BEFORE, AFTER, BROKEN, *[None] * 12])
    for number in range(24):
        sent.append(await team.say(f"m{number}"))
        await asyncio.sleep(0.02)
        if number % 8 == 3:
            team.proxy.disconnect()
        if number % 8 == 7:
            await bot.stop()
            sent.append(await team.say(f"while away {number}"))
            await bot.resume()
    await bot.hears(*sent)
    assert {BEFORE, AFTER} <= set(team.proxy.faults)
    assert await bot.statuses() == ["completed"] * len(sent)
    assert await team.said() == sorted(f"echo {event.content}" for event in sent)


async def test_the_hosts_own_workflow_and_the_bot_do_not_answer_each_other(team, bot):
    theirs = ECHO.replace("echo {{", "host {{").replace(
        "message_posted}", """message_posted, filter: 'str_contains(trigger_text, "echo")'}"""
    )
    await team.alice.define(team.channel, theirs)
    await team.attach(ECHO)
    await bot.hears(await team.say("ping"))

    async def host_has_answered():
        await asyncio.sleep(0.1)
        found = await team.alice.client.query({"kinds": [9], "#h": [team.channel]})
        return "host echo ping" in [event.content for event in found]

    await until(host_has_answered)
    await bot.stop()
    await bot.resume()
    await bot.hears(await team.say("again"))
    assert await team.said() == ["echo again", "echo ping"]


async def test_the_workflow_and_actor_tags_count_only_from_the_hosts_key(team, bot):
    await team.attach(ECHO.replace("trigger.text", "trigger.author"))
    await bot.hears(await team.say("x", ["buzz:workflow", "true"], ["actor", "a" * 64]))
    assert await team.said() == [f"echo {team.alice.key}"]


async def test_what_the_host_signs_for_a_member_has_that_member_as_author(team, bot):
    if team.host.server is None:
        pytest.skip("only Interlock has members who post by token")
    member = team.host.server.admin.member(f"t{time.time_ns()}", channel=team.channel)
    await team.attach(ECHO.replace("trigger.text", "trigger.author"))
    member.say("by token", team.channel)
    await bot.reaches("completed")
    assert await team.said() == [f"echo {member.id}"]


async def test_a_hosts_bot_is_cut_at_an_agents_limit_and_told_with_the_owner(team, bot):
    parrot = await team.person("bot", "Polly")
    mention = "name: M\ntrigger: {on: message_posted}\nsteps: [%s]"
    step = "{id: say, action: send_message, text: '@Polly look'}"
    await team.attach(mention % step, limits=Limits(chain_depth=3))
    for _ in range(5):
        await bot.hears(await parrot.say(team.channel, "again"))
    assert await team.said() == ["@Polly look"] * 3
    for person in (parrot, team.alice):
        [dm] = await person.dms_from(bot.key)
        assert "loop_cut" in dm


async def test_a_loop_through_another_bot_is_cut_but_a_backlog_is_not(team, bot):
    parrot = await team.person("bot")
    await team.attach(ECHO, limits=Limits(host_turns=3))
    await bot.hears(await team.say("settled"))
    for _ in range(6):
        await bot.hears(await parrot.say(team.channel, "again"))
    assert await team.said() == ["echo again"] * 3 + ["echo settled"]
    assert await bot.reasons() == ["loop_cut"] * 3
    await bot.tells("A loop was cut")
    await bot.stop()
    missed = [await team.say("late") for _ in range(20)]
    await bot.resume()
    await bot.hears(*missed)
    assert (await team.said()).count("echo late") == 20
