"""Buzz's Workflows screen asks for each channel's definitions with a filter of its own."""

import uuid

import pytest

from tests.support.relay import relay_site

STOP = "{name: S, trigger: {on: manual}, steps: [{id: a, action: stop}]}"


def definitions_in(*channels, count=128):
    others = (str(uuid.uuid4()) for _ in range(count - len(channels)))
    return [{"kinds": [30620], "#h": [each]} for each in (*others, *channels)]


async def test_a_filter_for_each_of_128_channels_is_answered(site, ann, bob):
    private = await ann.channel()
    shared, hidden = await ann.save(STOP), await ann.save(STOP, channel=private)
    for reader, seen in [(ann, [shared, hidden]), (bob, [shared])]:
        found = await reader.query(*definitions_in(site.general, private))
        assert [event["tags"][0][1] for event in found] == seen


async def test_as_many_filters_are_counted(site, ann):
    await ann.save(STOP)
    assert await ann.http("POST", "/count", definitions_in(site.general)) == (200, {"count": 1})


@pytest.mark.parametrize("path", ["/query", "/count"])
async def test_one_more_filter_is_refused(ann, path):
    status, answer = await ann.http("POST", path, definitions_in(count=129))
    assert (status, "1 to 128 filters" in answer["error"]) == (400, True)


async def test_filters_that_find_too_much_to_hold_are_answered_in_turns(database_url):
    async with relay_site(database_url, relay_filters=2, relay_filter_events=1) as site:
        ann = await site.person("Ann")
        said = [await ann.say(text) for text in "abcde"]
        assert await ann.query(*({"ids": [event["id"]]} for event in said)) == said


async def test_only_costly_filters_use_up_a_keys_calls(database_url):
    async with relay_site(database_url, relay_calls_per_minute=15) as site:
        ann, searches = await site.person("Ann"), [{"kinds": [9], "search": "a"}] * 128
        bodies = [definitions_in(), definitions_in(), searches, definitions_in()]
        statuses = [(await ann.http("POST", "/query", body))[0] for body in bodies]
        assert statuses == [200, 200, 200, 429]
