"""Start-up says what is lacking, and goes on by itself once it is there."""

import uuid

import pytest

from interlock.engine.commands.communities import the_operator
from interlock.errors import Conflict
from interlock.hosts import binding
from interlock.store.channels import page_channels
from tests.hosts.bot import ALL, until
from tests.hosts.buzz.team import ECHO


async def test_a_bot_that_is_not_admitted_says_so_and_gets_in_once_it_is(host, bot):
    if not host.is_closed:
        pytest.skip("this relay admits every key")
    await bot.start()
    assert f"add-member --pubkey {bot.key}" in await bot.tells("does not admit")
    host.admit(bot.key)
    assert bot.key in await bot.tells("is in no channel")
    assert len([text for text in bot.told if "does not admit" in text]) == 1


@pytest.mark.parametrize("by_id", [False, True])
async def test_a_bot_outside_a_private_channel_says_so_and_starts_once_added(team, bot, by_id):
    secret = await team.alice.create_channel("secret")
    place, shown = (secret, secret) if by_id else ("secret", "CHANNEL_ID")
    await bot.start(place, ECHO)
    assert f"{shown} --pubkey {bot.key}" in await bot.tells(f"The bot is not in #{place}")
    assert bot.applied == []
    await team.alice.add(secret, bot.key, "bot")
    await until(lambda: bot.applied)
    await bot.hears(await team.alice.say(secret, "in"))
    assert [post.content for post in await team.alice.read(secret, bot.key)] == ["echo in"]


async def test_the_bot_joins_an_open_channel_but_not_again_once_put_out(team, bot):
    name = f"open-{uuid.uuid4()}"
    channel = await team.alice.create_channel(name, private=False)
    await bot.start(name, ECHO)
    await until(lambda: bot.applied)
    await team.alice.remove(channel, bot.key)
    await bot.tells(f"no longer in #{name}")
    await bot.stop()
    await bot.resume()
    assert channel in await bot.tells(f"The bot is not in #{name}")


async def test_what_is_said_while_the_bot_is_out_triggers_nothing_when_it_is_back(team, bot):
    await team.attach(ECHO)
    await team.alice.remove(team.channel, bot.key)
    await bot.tells("no longer in #ops")
    await team.say("behind its back", age=2)
    bot.told.clear()
    await team.alice.add(team.channel, bot.key, "bot")
    await bot.tells("Following #ops")
    await bot.hears(await team.say("welcome back"))
    assert await team.said() == ["echo welcome back"]


async def test_what_is_said_just_after_the_bot_is_added_is_answered_however_late_it_notices(
    team, bot
):
    secret = await team.alice.create_channel("secret")
    await team.alice.say(secret, "before", age=2)
    team.proxy.go_down()
    await bot.start("secret", ECHO)
    await team.alice.add(secret, bot.key, "bot")
    after = await team.alice.say(secret, "after")
    team.proxy.is_down = False
    await bot.hears(after)
    assert [post.content for post in await team.alice.read(secret, bot.key)] == ["echo after"]


async def test_a_name_that_only_the_host_knows_is_pointed_out(team, bot):
    ask = "{id: a, action: request_approval, from: ['@bob', any, channel-admin], message: m}"
    await team.attach(f"name: A\ntrigger: {{on: manual}}\nsteps: [{ask}]")
    assert '"bob"' in await bot.tells("who is nobody here")
    assert len([text for text in bot.told if "who is nobody here" in text]) == 1


async def test_a_list_that_a_search_by_member_misses_does_not_put_the_bot_out(team, bot):
    await team.attach(ECHO)
    await bot.stop()
    team.proxy.tamper = lambda wanted, events: [] if "#p" in wanted else events
    missed = await team.say("still in")
    await bot.resume()
    await bot.hears(missed)
    assert await team.said() == ["echo still in"]


async def test_an_outside_call_needs_an_admin_as_owner_and_start_up_says_so(team, bot, mock):
    call = f"{{id: c, action: call_webhook, url: '{mock.url}'}}"
    await team.attach(f"name: C\ntrigger: {{on: manual}}\nsteps: [{call}]")
    assert "--owner" in await bot.tells("calls outside")
    await team.alice.add(team.channel, bot.key, "admin")
    await until(lambda: bot.applied)


async def test_a_name_that_two_of_the_bots_channels_share_is_not_guessed_at(team, bot):
    twin = await team.alice.create_channel("OPS")
    await team.alice.add(twin, bot.key, "bot")
    await bot.start("ops", ECHO)
    told = await bot.tells("Several channels")
    assert (twin in told, team.channel in told, bot.applied) == (True, True, [])


async def test_a_host_that_is_down_at_start_is_waited_for(team, bot):
    team.proxy.go_down()
    await team.attach(ECHO)
    await bot.tells("cannot be used")
    team.proxy.is_down = False
    await until(lambda: bot.applied)


async def test_only_the_hosts_channels_are_listed_and_they_follow_a_rename(team, bot):
    async def names(work):
        return [each.name for each in await page_channels(work.tx, ALL, await the_operator(work))]

    async def is_renamed():
        return await bot.read(names) == ["renamed"]

    await team.attach(ECHO)
    await bot.hears(await team.say("the link has settled"))
    assert await bot.read(names) == ["ops"]
    await team.alice.send(9002, [["h", team.channel], ["name", "renamed"]])
    await until(is_renamed)


async def test_a_database_belongs_to_one_host(world):
    await world.write(lambda w: binding.bind(w, "https://a.example", "a" * 64))
    await world.write(lambda w: binding.bind(w, "https://moved.example", "a" * 64))
    with pytest.raises(Conflict, match="belongs to the relay at https://moved"):
        await world.write(lambda w: binding.bind(w, "https://b.example", "b" * 64))
    with pytest.raises(Conflict, match="interlock attach"):
        await world.write(binding.require_unattached)


async def test_a_database_with_standalone_workflows_is_not_attached(world):
    await world.save(ECHO)
    with pytest.raises(Conflict, match="another --data"):
        await world.write(binding.delete_own_channels)
