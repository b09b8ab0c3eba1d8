import asyncio

import pytest

from interlock.engine.commands import channels, chat, members
from interlock.errors import Unavailable
from interlock.relay.transport import hub
from interlock.store.relay_events import events_after
from tests.support.relay import relay_site, tags_named

ECHO = """
name: Echo
trigger: {on: message_posted}
steps: [{id: echo, action: send_message, text: 'Heard {{trigger.text}}'}]
"""
SLOW = """
name: Slow
trigger: {on: manual}
steps:
  - {id: nap, action: delay, duration: 1h}
  - {id: never, if: 'false', action: send_message, text: 'No'}
  - {id: fail, action: send_message, channel: nowhere, text: Hi}
"""


def messages_in(channel):
    return {"kinds": [9], "#h": [channel]}


async def test_a_subscriber_gets_stored_events_then_live_ones_from_either_door(site, ann, bob):
    earlier = await ann.say("before")
    await ann.save(ECHO)
    socket = await bob.connect()
    assert await socket.subscribe("s", messages_in(site.general)) == [earlier]
    sent = await ann.say("one")
    await site.world.post("two")
    heard = await socket.events(4)
    assert [event["content"] for event in heard] == ["one", "Heard one", "two", "Heard two"]
    assert heard[0] == sent
    assert heard[1]["pubkey"] == site.key
    assert heard[1]["tags"][0] == ["p", ann.id, "", "owner"]


async def test_nothing_is_lost_or_doubled_where_stored_events_meet_live_ones(site, ann):
    async def chatter():
        for number in range(60):
            await site.world.post(str(number), settle=False)

    talking, sockets, heard = asyncio.create_task(chatter()), [], []
    for _ in range(6):
        sockets.append(await ann.connect())
        heard.append(await sockets[-1].subscribe("s", messages_in(site.general)))
    await talking
    await site.world.post("60")
    for socket, events in zip(sockets, heard, strict=True):
        events += await socket.events(61 - len(events))
        assert sorted(int(event["content"]) for event in events) == list(range(61))


async def test_a_reaction_reaches_the_subscription_of_its_channel(site, ann, bob):
    message, socket = await ann.say("hi"), await ann.connect()
    await socket.subscribe("s", {"kinds": [7], "#h": [site.general]})
    reaction = await bob.publish(7, ("e", message["id"]), content="👀")
    assert await socket.events(1) == [reaction]


async def test_close_and_a_second_req_with_the_same_id_each_end_the_first(site, ann):
    socket = await ann.connect()
    for name in ("closed", "replaced"):
        await socket.subscribe(name, messages_in(site.general))
    await socket.send("CLOSE", "closed")
    await socket.subscribe("replaced", {"kinds": [0]})
    await ann.say("unheard")
    profile = await ann.publish(0, content="{}")
    assert await socket.next() == ["EVENT", "replaced", profile]


async def test_private_channels_and_dms_are_not_pushed_to_outsiders(site, ann, bob):
    boss = await site.person("Boss", "admin")
    sockets = [await bob.connect(), await boss.connect()]
    for socket in sockets:
        await socket.subscribe("all", {"kinds": [9]})
    private = await ann.channel()
    direct = (await ann.command(41010, ("p", site.world.admin.id)))["channel_id"]
    await ann.say("direct", channel=direct)
    await ann.say("private", channel=private)
    await ann.say("public")
    assert [event["content"] for event in await sockets[0].events(1)] == ["public"]
    assert [event["content"] for event in await sockets[1].events(2)] == ["private", "public"]
    refused = await sockets[0].ask("REQ", "one", messages_in(private))
    assert refused == ["CLOSED", "one", "restricted: not a channel member"]


@pytest.mark.parametrize("how", ["removed", "made private", "deleted", "demoted"])
async def test_losing_a_channel_closes_its_subscriptions(site, ann, how):
    reader = await site.person("Reader", *(["admin"] if how == "demoted" else []))
    channel = await ann.channel("open" if how in ("made private", "deleted") else "private")
    if how == "removed":
        await ann.publish(9000, ("h", channel), ("p", reader.id))
    socket = await reader.connect()
    await socket.subscribe("s", messages_in(channel))
    await ann.say("heard", channel=channel)
    await socket.events(1)
    if how == "removed":
        await ann.rest(f"DELETE /channels/{channel}/members/{reader.id}")
    elif how == "made private":
        await ann.publish(9002, ("h", channel), ("visibility", "private"))
    elif how == "deleted":
        await ann.publish(9008, ("h", channel))
    else:
        await site.world.act(site.world.admin, members.set_roles, reader.id, [])
    await ann.attempt(9, ("h", channel), content="unheard")
    assert await socket.next() == ["CLOSED", "s", "restricted: channel access revoked"]


async def test_removal_from_the_community_closes_the_connection(site, bob):
    socket = await bob.connect()
    await socket.subscribe("s", {"kinds": [9]})
    await site.world.act(site.world.admin, members.remove_member, bob.id)
    await site.world.post("unheard")
    assert await socket.next() == ["CLOSED", "s", "restricted: not a relay member"]
    assert await socket.next() is None


async def test_only_the_target_hears_that_they_were_added_or_removed(site, ann, bob):
    channel, sockets = await ann.channel(), [await bob.connect(), await ann.connect()]
    await sockets[0].subscribe("me", {"kinds": [44100, 44101], "#p": [bob.id]})
    await sockets[1].subscribe("channel", {"kinds": [44100, 44101, 9], "#h": [channel]})
    await site.world.act(ann, channels.put_member, channel, bob.id)
    await ann.publish(9001, ("h", channel), ("p", bob.id))
    last = await ann.say("last", channel=channel)
    heard = await sockets[0].events(2)
    assert [(each["kind"], tags_named(each, "h")) for each in heard] == [
        (44100, [[channel]]),
        (44101, [[channel]]),
    ]
    assert await sockets[1].events(1) == [last]


async def test_commands_are_stored_but_not_pushed(site, ann):
    socket = await ann.connect()
    await socket.subscribe("s", {"kinds": [30620, 0]})
    await ann.save(ECHO)
    profile = await ann.publish(0, content="{}")
    assert await socket.events(1) == [profile]


async def test_run_events_come_live_once_with_the_ids_that_a_query_gives(site, ann):
    workflow = await ann.save(SLOW)
    wanted, socket = {"kinds": list(range(46001, 46008)), "#d": [workflow]}, await ann.connect()
    await socket.subscribe("runs", wanted)
    await ann.command(46020, ("d", workflow))
    heard = await socket.events(2)
    await site.world.pass_time(3600)
    heard += await socket.events(4)
    assert [event["kind"] for event in heard] == [46001, 46002, 46003, 46002, 46004, 46006]
    assert {event["id"] for event in await ann.query(wanted)} == {event["id"] for event in heard}
    run = (await ann.command(46020, ("d", workflow)))["run_id"]
    await socket.events(2)
    await ann.rest(f"POST /runs/{run}/cancel")
    assert {event["kind"] for event in await socket.events(2)} == {46004, 46007}


async def test_subscribers_share_one_read(site, ann, monkeypatch):
    cursors = []

    def counted(tx, cursor, *rest):
        cursors.append(cursor)
        return events_after(tx, cursor, *rest)

    monkeypatch.setattr(hub, "events_after", counted)
    sockets = [await ann.connect() for _ in range(10)]
    for socket in sockets:
        await socket.subscribe("s", messages_in(site.general))
    await site.world.post("hello")
    for socket in sockets:
        await socket.events(1)
    assert len(cursors) == 1


@pytest.mark.parametrize("database_kind", ["sqlite", "postgres"])
@pytest.mark.parametrize("fails", [False, True])
async def test_a_burst_is_read_in_parts_and_heard_whole_or_said_to_be_cut(
    database_url, monkeypatch, fails
):
    later, read_part = [], hub._read_part

    async def measured(work, *first, **place):
        if first:
            return await read_part(work, *first)
        if fails:
            raise Unavailable("the database has gone")
        part = await read_part(work, **place)
        later.append(len(part.events))
        return part

    async def burst(work):
        for number in range(9):
            await chat.post_message(work, site.world.admin, site.general, f"{number}{'x' * 2000}")

    monkeypatch.setattr(hub, "_read_part", measured)
    async with relay_site(database_url, relay_answer_bytes=4000) as site:
        ann = await site.person("Ann")
        await ann.save(ECHO)
        socket = await ann.connect()
        await socket.subscribe("s", {"kinds": [9, 46001, 46005]})
        await site.world.engine.write(site.world.engine.first_community.id, burst)
        await site.world.settle()
        heard = []
        while len(heard) < 36 and (frame := await socket.next())[0] == "EVENT":
            heard.append(frame[2])
    if fails:
        assert frame == ["CLOSED", "s", "error: live delivery failed; connect again"]
    else:
        assert len({event["id"] for event in heard}) == 36
        assert [e["content"][0] for e in heard if e["content"][0].isdigit()] == list("012345678")
        assert max(later) == 2


async def test_what_another_node_commits_is_delivered(postgres_url):
    async with relay_site(postgres_url) as one, relay_site(postgres_url) as other:
        ann = await one.person("Ann")
        socket = await ann.connect(other.url)
        await socket.subscribe("s", messages_in(one.general))
        sent = await ann.say("across")
        assert await socket.events(1) == [sent]


@pytest.mark.parametrize(
    "limits", [{"relay_backlog_bytes": 1_000_000}, {"relay_send_seconds": 1}], ids=str
)
async def test_a_subscriber_that_stops_reading_is_dropped_and_delays_nobody(database_url, limits):
    unbounded = {"relay_backlog_bytes": 10**10, "relay_send_seconds": 1000}
    async with relay_site(database_url, **unbounded | limits) as site:
        ann, world = await site.person("Ann"), site.world
        stalled, reading = await ann.connect(), await ann.connect()
        for socket in (stalled, reading):
            await socket.subscribe("s", messages_in(site.general))
        for _ in range(200):
            await world.act(
                world.admin, chat.post_message, site.general, "x" * 60_000, settle=False
            )
            await reading.events(1)
        await site.until_in_flight(1)
        received = 0
        while await stalled.next():
            received += 1
        assert received < 200


async def test_shutting_down_tells_subscribers_to_connect_again(site, ann):
    socket = await ann.connect()
    await socket.subscribe("s", {"kinds": [9]})
    await site.server.drain(5)
    assert (await socket.next())[2].startswith("error: the server is shutting down")
    assert await socket.next() is None
    assert site.server.service.requests_in_flight == 0
