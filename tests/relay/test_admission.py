import asyncio
import json

import aiohttp
import pytest

from interlock.engine.commands import communities, members
from interlock.nostr.auth import http_auth_header
from tests.support.relay import relay_site

ANY_MESSAGE = [{"kinds": [9]}]
DEEP = "[" * 50_000 + "]" * 50_000


async def test_the_root_describes_the_relay_or_sends_browsers_to_the_console(site):
    async with site.session.get(site.url, headers={"Accept": "application/nostr+json"}) as reply:
        assert reply.content_type == "application/nostr+json"
        assert sum(name.startswith("Access-Control-Allow-") for name in reply.headers) == 3
        document = await reply.json()
    assert (document["self"], document["pubkey"]) == (site.key, None)
    assert document["limitation"]["max_subscriptions"] == 1024
    assert await site.stranger().http("GET", "/info") == (200, document)
    async with site.session.get(site.url, allow_redirects=False) as reply:
        assert (reply.status, reply.headers["Location"]) == (302, "/console/")


async def test_a_browser_is_sent_to_the_console_by_an_address_that_holds_behind_a_proxy(site):
    headers = {"Accept": "text/html"}
    async with site.session.get(site.url, headers=headers, allow_redirects=False) as reply:
        assert (reply.status, reply.headers["Location"]) == (302, "console/")


async def test_nothing_is_taken_or_given_before_auth(site, ann):
    socket, _ = await ann.knock()
    event = ann.sign(9, ("h", site.general), content="hi")
    assert (await socket.ask("EVENT", event))[2:] == [
        False,
        "auth-required: answer the AUTH challenge first",
    ]
    assert (await socket.ask("REQ", "s", *ANY_MESSAGE))[2].startswith("auth-required:")
    async with site.session.post(
        f"{site.url}/events", json=event, headers={"X-Pubkey": ann.id}
    ) as reply:
        assert reply.status == 401
    assert await site.world.messages() == []


@pytest.mark.parametrize("fault", ["challenge", "relay", "age", "signature", "stranger"])
async def test_a_failed_auth_is_the_only_attempt(site, ann, fault):
    socket, challenge = await ann.knock()
    proof = {
        "challenge": ann.proof((await ann.knock())[1]),
        "relay": ann.proof(challenge, "http://elsewhere.example"),
        "age": ann.proof(challenge, age=61),
        "signature": ann.proof(challenge) | {"sig": ann.proof(challenge)["sig"]},
        "stranger": site.stranger().proof(challenge),
    }[fault]
    _, _, accepted, message = await socket.ask("AUTH", proof)
    assert not accepted
    assert message.startswith(
        "restricted: not a relay member" if fault == "stranger" else "auth-required:"
    )
    assert await socket.next() is None


async def test_a_connection_that_stays_silent_is_closed(database_url):
    async with relay_site(database_url, relay_auth_seconds=1) as site:
        socket, _ = await site.stranger().knock()
        assert (await socket.next())[1].startswith("auth-required:")
        assert await socket.next() is None


async def test_a_client_is_dropped_when_it_answers_no_pings(database_url):
    async with relay_site(database_url, relay_ping_seconds=0.2) as site:
        ann = await site.person("Ann")
        deaf, alive = await ann.connect(), await ann.connect()
        await alive.subscribe("s", *ANY_MESSAGE)
        # aiohttp answers pings only while it is reading.
        reading = asyncio.create_task(alive.events(1))
        await site.until_in_flight(1)
        sent = await ann.say("still here")
        assert await reading == [sent]
        with pytest.raises((AssertionError, TypeError, ConnectionError)):
            await deaf.subscribe("s", *ANY_MESSAGE)


async def test_a_signed_request_works_once_and_only_as_signed(site, ann):
    body = json.dumps(ANY_MESSAGE).encode()
    header = http_auth_header(ann.keys, f"{site.url}/query", "POST", body, site.now)
    assert (await ann.http("POST", "/query", b"[{}]", header))[0] == 401
    assert (await ann.http("POST", "/events", body, header))[0] == 401
    assert (await ann.http("POST", "/query", body, header))[0] == 200
    assert (await ann.http("POST", "/query", body, header))[0] == 401


async def test_an_event_must_be_the_callers_own_whole_and_recent(site, ann, bob):
    place = ("h", site.general)
    for event, status in [
        (bob.sign(9, place, content="hi"), 403),
        (ann.sign(9, place, content="hi") | {"content": "ho"}, 400),
        (ann.sign(9, place, content="hi", age=901), 400),
        (ann.sign(9, place, content="hi", age=-901), 400),
    ]:
        answer = await ann.http("POST", "/events", event)
        assert (answer[0], answer[1]["error"][:8]) == (status, "invalid:")
    assert await site.world.messages() == []
    await ann.say("just in time", age=900)


@pytest.mark.parametrize("kind", [1, 22242, 39000, 39002, 40099, 41001, 44100, 46001, 46010, 2**70])
async def test_clients_cannot_send_the_relays_own_kinds_or_unknown_ones(site, ann, kind):
    refusal = await ann.attempt(kind, ("h", site.general), ("d", site.general))
    assert refusal.startswith("restricted: unknown event kind")


async def test_only_enrolled_keys_get_in(site):
    status, answer = await site.stranger().http("POST", "/query", ANY_MESSAGE)
    assert status == 403
    assert answer["error"].startswith("restricted: not a relay member")


async def test_an_open_community_enrols_under_the_key_and_removal_is_a_ban(database_url):
    async with relay_site(database_url, is_open=True) as site:
        newcomer, world = site.stranger(), site.world
        await newcomer.connect()
        await newcomer.publish(0, content='{"name": "Administrator"}')
        me = await newcomer.rest("GET /me")
        assert (me["name"][:5], me["roles"]) == ("npub1", [])
        await world.act(world.admin, members.remove_member, newcomer.id)
        assert (await newcomer.attempt(0, content="{}")).startswith("blocked:")


async def test_a_key_reaches_only_the_community_that_enrolled_it(site, ann):
    world = site.world
    other = await world.act(world.admin, communities.create_community, "other")
    await ann.say("ours")
    assert (await ann.http("POST", "/c/other/query", ANY_MESSAGE))[0] == 403
    await world.engine.write(
        other.community.id, lambda work: members.add_member(work, other.admin, "Ann", (), ann.id)
    )
    socket = await ann.connect(f"{site.url}/c/other")
    assert await socket.subscribe("s", *ANY_MESSAGE) == []
    refusal = await socket.ask("EVENT", ann.sign(9, ("h", site.general), content="hi"))
    assert refusal[3].startswith("invalid: there is no channel")


async def test_rates_count_for_a_key_across_its_connections(database_url):
    limits = {"relay_events_per_minute": 2, "relay_calls_per_minute": 1}
    async with relay_site(database_url, **limits) as site:
        ann, bob = await site.person("Ann"), await site.person("Bob")
        for person in (ann, ann, bob, ann):
            socket = await person.connect()
            last = await socket.ask("EVENT", person.sign(9, ("h", site.general), content="hi"))
        assert last[0] == "NOTICE"
        assert last[1].startswith("rate-limited: quota exceeded; retry in ")
        assert (await socket.next())[2:] == [False, last[1]]
        assert len(await site.world.messages()) == 3
        assert [(await ann.http("POST", "/query", ANY_MESSAGE))[0] for _ in "12"] == [200, 429]


async def test_each_limit_on_reading_is_refused_by_name(database_url):
    limits = {"relay_subscriptions": 1, "relay_filter_events": 2, "relay_connections": 1}
    async with relay_site(database_url, relay_frames_per_5_seconds=3, **limits) as site:
        ann = await site.person("Ann")
        for text in "abc":
            await ann.say(text)
        socket = await ann.connect()
        assert len(await socket.subscribe("one", {"kinds": [9], "limit": 50})) == 2
        assert "relay_subscriptions" in (await socket.ask("REQ", "two", *ANY_MESSAGE))[2]
        assert "relay_filters" in (await socket.ask("REQ", "one", *ANY_MESSAGE * 11))[2]
        assert (await socket.ask("REQ", "one", *ANY_MESSAGE))[2].startswith("rate-limited:")
        with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
            await ann.knock()


async def test_what_is_too_large_is_refused(site, ann):
    assert "message_bytes" in await ann.attempt(9, ("h", site.general), content="x" * 65_537)
    assert "relay_content_bytes" in await ann.attempt(30315, content="x" * 262_145)
    assert (await ann.http("POST", "/events", b" " * (2**20 + 1)))[0] == 413
    socket = await ann.connect()
    await socket.send("REQ", "s", {"padding": "x" * 2**19})
    assert await socket.next() is None


async def test_no_limit_is_passed_by_tags_padding_or_an_edit(site, ann):
    here = ("h", site.general)
    assert "relay_frame_bytes" in await ann.attempt(9, here, ("t", "x" * 2**19), content="hi")
    about = ("repo", "https://example.com/r"), ("commit", "abcdef1")
    diff = ("e", (await ann.publish(40008, here, *about, content="+1"))["id"])
    assert "64 characters" in await ann.attempt(7, diff, content=" " * 64 + "+")
    assert "61440 bytes" in await ann.attempt(40003, here, diff, content="x" * 61_441)


async def test_a_connection_holds_only_so_many_bytes_of_filters(database_url):
    async with relay_site(database_url, relay_subscription_bytes=1000) as site:
        socket = await (await site.person("Ann")).connect()
        wide = {"kinds": [9], "#t": ["x" * 600]}
        await socket.subscribe("first", wide)
        await socket.subscribe("first", wide)
        verb, _, why = await socket.ask("REQ", "second", wide)
        assert verb == "CLOSED"
        assert "relay_subscription_bytes" in why
        await socket.send("CLOSE", "first")
        await socket.subscribe("second", wide)


async def test_malformed_frames_and_bodies_are_refused_and_the_connection_lives(site, ann):
    socket = await ann.connect()
    filters = [
        *('{"kinds": 9}', '{"kinds": [true]}', '{"ids": ["x"]}', '{"#p": [1]}', "7", DEEP),
        *('{"kinds": [9], "limit": -1}', '{"kinds": [9], "since": 1.5}', '{"until": 1e999}'),
        *('{"kinds": [9], "#h": ["\\u0000"]}', '{"kinds": [9], "#e": ["\\ud800"]}'),
        *('{"kinds": [9], "before_id": 1}', '{"kinds": [9], "search": []}'),
    ]
    junk = ["", "{", "null", "[]", '["REQ"]', "[1, 2]", '["NOPE", 1]', '["REQ", "", {}]', DEEP]
    junk += ['["EVENT", 1]', '["EVENT", {"id": "x"}]', '["CLOSE", {}]', '["COUNT", "s", 1]']
    for text in [*junk, *(f'["REQ", "s", {each}]' for each in filters)]:
        await socket.socket.send_str(text)
        assert (await socket.next())[-1].startswith("invalid:"), text[:50]
    await socket.socket.send_bytes(b'["\xff", 1]')
    assert (await socket.next())[0] == "NOTICE"
    for text in [*junk, *(f"[{each}]" for each in filters)]:
        for path in ("/query", "/events"):
            assert (await ann.http("POST", path, text.encode()))[0] == 400, text[:50]
    assert await socket.subscribe("s", {"kinds": [9, 2**64], "until": 2**80, "#e": []}) == []


async def test_half_a_surrogate_pair_is_refused_in_the_frame_that_its_sender_awaits(site, ann):
    socket, event = await ann.connect(), ann.sign(9, ("h", site.general)) | {"content": "\ud83d"}
    answers = [await socket.ask("EVENT", event), await socket.ask("REQ", "s", {"#t": ["\ud83d"]})]
    assert [each[:-1] for each in answers] == [["OK", event["id"], False], ["CLOSED", "s"]]
    for why in (answers[0][-1], answers[1][-1], await ann.send(event)):
        assert why.startswith("invalid:")
        assert "lone surrogate (U+D83D)" in why


@pytest.mark.parametrize("database_kind", ["sqlite", "postgres"])
async def test_no_kind_fails_on_missing_empty_or_odd_tags(site, ann, caplog):
    message, socket = await ann.say("hi"), await ann.connect()
    kinds = [0, 5, 7, 9, 9000, 9001, 9002, 9005, 9007, 9008, 9021, 9022, 30315, 30620]
    kinds += [40003, 40008, 41010, 46020, 46030, 46031]
    names = ("h", "e", "p", "d", "a", "name", "role", "repo", "visibility")
    shapes = [
        [],
        [(), *((name,) for name in names)],
        *([(name, value, "", "reply") for name in names] for value in ("", "\x00", "é" * 5000)),
        [("h", site.general), ("e", message["id"]), ("p", "f" * 64), ("d", site.general), ()],
    ]
    for kind in sorted(kinds, key=lambda kind: kind in (5, 9005, 9008, 9022)):
        for tags in shapes:
            verb, _, _, said = await socket.ask("EVENT", ann.sign(kind, *tags, content="[1"))
            assert verb == "OK"
            assert not said.startswith("error:"), (kind, tags)
    assert not caplog.records
