"""Stored events: long answers, counts, and odd filters."""

import aiohttp
import pytest

from interlock.engine.commands import channels, chat, members
from interlock.nostr.auth import http_auth_header
from interlock.nostr.event import Event
from interlock.relay.enrolment import Client
from interlock.relay.filters import read_filter
from interlock.relay.history import History
from interlock.store.relay_events import rows_of
from tests.support.relay import relay_site

on_both = pytest.mark.parametrize("database_kind", ["sqlite", "postgres"])
PART_BYTES = 100_000
MOST_EVENTS = 500
LONG = "é" * 20_000


@pytest.fixture
async def site(database_url):
    async with relay_site(database_url, relay_answer_bytes=PART_BYTES) as site:
        yield site


@pytest.fixture
async def said(ann):
    """Newest first. Two of them fit in a part."""
    events = [await ann.say(LONG, age=number // 2) for number in range(8)]
    return sorted(events, key=lambda event: (-event["created_at"], event["id"]))


async def begun(site, reader, wanted):
    client = Client(site.world.engine, site.world.engine.first_community.id, reader.id)
    history = History(client, [read_filter(wanted, MOST_EVENTS)])
    await client.read(history.begin)
    return history


@on_both
async def test_a_long_answer_is_whole_and_only_a_part_is_read_at_once(ann, said, monkeypatch):
    profile, read = await ann.publish(0, content="{}"), []

    async def measured(tx, places):
        found = await rows_of(tx, places)
        read.append(sum(len(row.content.encode()) for row in found))
        return found

    monkeypatch.setattr("interlock.relay.history.rows_of", measured)
    filters = [{"kinds": [9], "limit": 3}, {"kinds": [0]}, {"kinds": [9]}]
    expected = [*said[:3], profile, *said[3:]]
    assert await ann.query(*filters) == expected
    assert await (await ann.connect()).subscribe("s", *filters) == expected
    assert PART_BYTES / 2 < max(read) <= PART_BYTES


@on_both
async def test_a_page_stays_full_when_events_go_while_it_is_sent(site, ann, said):
    history = await begun(site, ann, {"kinds": [9], "limit": 5})
    for event in said[3:6]:
        await site.world.act(ann, chat.delete_event, event["id"])
    await ann.say("for live delivery", age=100)
    sent = [event.id async for event in history.events()]
    assert sent == [event["id"] for event in (*said[:3], *said[6:])]


async def test_a_long_answer_stops_at_the_part_in_hand_when_access_is_lost(site, ann, bob, said):
    await site.world.act(site.world.admin, channels.change_channel, site.general, private=True)
    history = await begun(site, bob, {"kinds": [9]})
    await site.world.act(site.world.admin, channels.remove_member, site.general, bob.id)
    assert [event.id async for event in history.events()] == [each["id"] for each in said[:2]]


async def test_an_answer_that_fails_midway_never_looks_whole(site, ann, bob, said, monkeypatch):
    socket, events = await ann.connect(), History.events

    async def interrupted(history):
        async for event in events(history):
            yield event
            if event.id == said[1]["id"]:
                await site.world.act(site.world.admin, members.remove_member, reader.id)

    monkeypatch.setattr(History, "events", interrupted)
    reader = bob
    with pytest.raises(aiohttp.ClientPayloadError):
        await bob.query({"kinds": [9]})
    reader = ann
    await socket.send("REQ", "s", {"kinds": [9]})
    assert await socket.events(2) == said[:2]
    assert (await socket.next())[0] == "CLOSED"


async def test_a_query_whose_client_stops_reading_is_dropped(database_url, caplog):
    async with relay_site(database_url, relay_send_seconds=0.1) as site:
        ann, world = await site.person("Ann"), site.world
        for _ in range(200):
            await world.act(ann, chat.post_message, site.general, "x" * 65_000, settle=False)
        url, body = f"{site.url}/query", b'[{"kinds": [9]}]'
        proof = {"Authorization": http_auth_header(ann.keys, url, "POST", body, site.now)}
        async with site.session.post(url, data=body, headers=proof) as stalled:
            await site.until_in_flight(0)
            with pytest.raises(aiohttp.ClientPayloadError):
                await stalled.read()
    assert not caplog.records


@on_both
async def test_a_count_takes_each_readable_event_once(site, ann, bob):
    await ann.say("hidden", channel=await ann.channel())
    await ann.publish(0, content="{}")
    for text in ("one", "two"):
        await ann.say(text)
    filters = [{"kinds": [9], "limit": 1}, {"kinds": [0, 9], "authors": [ann.id]}]
    assert await ann.http("POST", "/count", filters) == (200, {"count": 4})
    socket = await bob.connect()
    assert await socket.ask("COUNT", "c", *filters) == ["COUNT", "c", {"count": 3}]
    assert "cannot be counted" in (await socket.ask("COUNT", "c", {"kinds": [46001]}))[2]


@on_both
async def test_odd_filters_find_the_same_stored_as_live(site, ann, caplog):
    event = await ann.say("É 100% a_b \\ \x01", ("t", "\x01'?"), ("topic", "1"), ("t",), ())
    keys, kinds = [f"{number:064x}" for number in range(999)], list(range(1000))
    widest = {"ids": [*keys, event["id"]], "authors": [*keys, ann.id], "#h": [*keys, site.general]}
    widest |= {"kinds": kinds, "#t": [*keys, "\x01'?"]}
    matching = [widest, {"#topic": ["1"]}, {"search": "É 100% A_B \\"}, {"until": 2**80}]
    others = [{"#topic": ["1.0"]}, {"#": [""]}, {"#t": []}, {"search": "é"}, {"search": "%a"}]
    others += [{"since": 2**80}, {f"#{number}": ["x" * 9000] for number in range(52)}]
    for wanted in (*matching, *others):
        expected, wanted = wanted in matching, {"kinds": [9]} | wanted
        assert await ann.query(wanted) == [event] * expected
        assert read_filter(wanted, MOST_EVENTS).matches(Event(**event), site.general) == expected
    names = list(map(str, kinds))
    too_many = [{"kinds": [9]} | {f"#{chr(0x4E00 + number)}": [] for number in range(2000)}]
    for path, filters in (
        ("/query", too_many),
        ("/count", [{"kinds": kinds, "#h": names, "#t": names}] * 10),
    ):
        status, answer = await ann.http("POST", path, filters)
        assert (status, "at most" in answer["error"]) == (400, True)
    assert not caplog.records
