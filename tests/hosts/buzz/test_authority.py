"""Authority and approvals go by the host's rosters."""

import msgspec
import pytest

from interlock.core.machine import Machine
from interlock.engine.commands import channels, entities, machines, members
from interlock.errors import Conflict, Unauthenticated
from interlock.nostr.event import sign_event, tag_values
from interlock.store.members import MEMBERS
from tests.hosts.bot import until
from tests.hosts.buzz.proxy import BROKEN
from tests.hosts.buzz.team import ECHO
from tests.support.orders import order_machine


def gate(approvers):
    return f"""
    name: Gate
    trigger: {{on: message_posted, filter: 'trigger_text == "ship"'}}
    steps:
      - {{id: gate, action: request_approval, from: {approvers}, message: 'Ship?'}}
      - {{id: say, action: send_message, text: 'shipped'}}
    """


def calling(url):
    return (
        f"name: C\ntrigger: {{on: manual}}\nsteps: [{{id: c, action: call_webhook, url: '{url}'}}]"
    )


def lists_fail(path, body):
    return BROKEN if path == "/query" and body[0].get("kinds") == [39002] else None


async def ask(team, by=None):
    await team.bot.hears(await (by or team.alice).say(team.channel, "ship"))
    [request] = await team.posts()
    return request


async def test_a_request_mentions_its_approvers_and_sends_no_token_or_approval_event(team, bot):
    bob, eve = await team.person("member", name="Bob"), await team.person("member")
    await team.attach(gate(f"['{bob.key}', '{eve.key}']"))
    assert tag_values((await ask(team)).tags, "p") == [bob.key, eve.key]
    assert await bob.dms_from(bot.key) == [
        "Your approval is asked for in #ops: Ship?\n\nAnswer there."
    ]
    assert {event["kind"] for event in team.proxy.published} == {0, 9, 41010}


async def test_a_request_that_was_signed_anew_can_be_denied(team, bot):
    bob = await team.person("member")
    await team.attach(gate("any"))
    bot.behind = 2000
    await bob.reply(team.channel, await ask(team), "deny")
    await bot.reaches("cancelled")


async def test_someone_outside_an_open_channel_can_react_but_not_approve(team, bot):
    await team.alice.send(9002, [["h", team.channel], ["visibility", "open"]])
    stranger = await team.person()
    await team.attach(gate("any"))
    await bot.hears(await stranger.react(await ask(team), "✅"))
    assert await bot.statuses() == ["waiting_approval"]
    [dm] = await stranger.dms_from(bot.key)
    assert "not a member of that channel" in dm


async def test_a_profile_name_makes_no_approver_but_a_role_from_our_admin_does(team, bot):
    bob = await team.person("member")
    posers = [await team.person("member", name=name) for name in ("releaser", "Bob", "admin")]
    await team.attach(gate("['@releaser', '@Bob', '@admin']"))
    await bot.act(members.add_member, "Robert", ["releaser"], pubkey=bob.key)
    request = await ask(team)
    await bot.hears(*[await poser.react(request, "✅") for poser in posers])
    assert await bot.statuses() == ["waiting_approval"]
    await bob.react(request, "✅")
    await bot.reaches("completed")


async def test_a_profile_cannot_show_a_name_that_our_admin_gave(team, bot):
    await team.attach(ECHO.replace("trigger.text", "trigger.author_name"))
    poser = await team.person("member", name="administrator")
    await bot.hears(await poser.say(team.channel, "x"))
    assert await team.said() == [f"echo {poser.key[:8]}"]


async def test_a_channel_role_is_read_again_before_an_answer_counts(team, bot):
    bob, eve = await team.person("admin"), await team.person("member")
    await team.attach(gate("channel-admin"))
    request = await ask(team, by=eve)
    assert set(tag_values(request.tags, "p")) == {team.alice.key, bob.key}
    team.proxy.pushes = False
    await team.alice.add(team.channel, bob.key, "member")
    team.proxy.pushes = True
    await bot.hears(await bob.react(request, "✅"))
    assert await bot.statuses() == ["waiting_approval"]
    await team.alice.react(request, "✅")
    await bot.reaches("completed")


async def test_an_answer_waits_while_the_lists_cannot_be_read(team, bot):
    bob = await team.person("member")
    await team.attach(gate("any"))
    request = await ask(team)
    team.proxy.fault = lists_fail
    await bob.react(request, "✅")
    await bot.tells("cannot be read")
    assert await bot.statuses() == ["waiting_approval"]
    team.proxy.fault = lambda path, body: None
    await bot.reaches("completed")


async def test_an_outside_call_waits_for_the_lists_and_is_then_made_once(team, bot, mock):
    await team.attach(calling(mock.url), owner=team.alice)
    team.proxy.fault = lists_fail
    await bot.run_by_hand()
    await until(lambda: len(team.proxy.faults) >= 6)
    assert (await bot.statuses(), mock.calls) == (["pending"], [])
    team.proxy.fault = lambda path, body: None
    await bot.reaches("completed")
    assert len(mock.calls) == 1


@pytest.mark.parametrize("through_machine", [False, True])
async def test_an_owner_put_out_unnoticed_makes_no_outside_call(team, bot, mock, through_machine):
    owner = await team.person("admin")
    machine = order_machine(f"effect: {{url: '{mock.url}/deliver'}}")
    delivering = (
        "name: D\ntrigger: {on: manual}\nentity: {machine: order, id: o1, state: paid}\n"
        "steps: [{id: go, action: transition, event: deliver}]"
    )
    await team.attach(
        delivering if through_machine else calling(mock.url), owner=owner, machine=machine
    )
    await bot.act(entities.create_entity, "order", "o1")
    await bot.act(entities.transition, "order", "o1", event="pay")
    await bot.hears(await team.say("the link has settled"))
    team.proxy.pushes = False
    await team.alice.remove(team.channel, owner.key)
    await bot.run_by_hand()
    await bot.reaches("failed")
    [run] = await bot.runs()
    assert (run.error.code, mock.calls) == ("owner_lost_authority", [])
    [dm] = await team.alice.dms_from(bot.key)
    assert "has started failing" in dm


async def test_a_member_list_counts_only_if_the_hosts_key_signed_it(team, bot):
    eve = await team.person("member")
    tags = [["d", team.channel], ["p", eve.key, "", "owner"], ["p", bot.key, "", "bot"]]
    forged = msgspec.to_builtins(sign_event(eve.client.keys, 39002, tags, "", 2**32))
    team.proxy.tamper = lambda wanted, found: [forged] * (wanted.get("kinds") == [39002]) + found
    await team.attach(ECHO)
    await bot.sees(team.channel, eve, "member")
    await bot.sees(team.channel, team.alice, "owner")


async def test_the_hosts_members_get_no_way_into_our_api_until_enrolled(team, bot):
    await team.attach(ECHO)
    with pytest.raises(Unauthenticated):
        await bot.read(lambda w: members.authenticate_key(w, team.alice.key))
    await bot.act(members.add_member, "Alice", pubkey=team.alice.key)
    await bot.stop()
    await bot.resume()
    assert (await bot.read(lambda w: members.authenticate_key(w, team.alice.key))).name == "Alice"


async def test_someone_whom_our_admin_removed_triggers_nothing(team, bot):
    eve = await team.person("member")
    await team.attach(ECHO)
    await bot.act(members.remove_member, eve.key)
    await bot.stop()
    await bot.resume()
    await bot.hears(await eve.say(team.channel, "x"))
    assert await bot.runs() == []
    assert (await bot.read(lambda w: MEMBERS.require(w.tx, eve.key))).removed


async def test_channels_and_their_members_cannot_be_changed_on_our_side(team, bot):
    await team.attach(ECHO)
    for function, args, changes in [
        (channels.create_channel, ["new"], {}),
        (channels.change_channel, [team.channel], {"archived": True}),
        (channels.put_member, [team.channel, team.alice.key, "member"], {}),
        (channels.remove_member, [team.channel, team.alice.key], {}),
    ]:
        with pytest.raises(Conflict, match="attached to a relay"):
            await bot.act(function, *args, **changes)


async def test_a_restart_does_not_undo_a_keepers_change_of_a_machine(team, bot):
    door = "{machine: door, initial: shut, transitions: {open: {from: shut, to: ajar%s}}}"
    await team.attach(ECHO, machine=door % "")
    await bot.act(machines.put_machine, Machine.parse(door % ", actors: [porter]"))
    await bot.stop()

    await bot.resume()

    await bot.tells("NOT applied")
    stored = await bot.read(lambda work: work.node.catalog.machines(work.tx))
    assert "porter" in stored["door"].source
