"""Machines and entities, as a client sees them."""

import asyncio
from urllib.parse import quote

import pytest

from interlock.server.api import entities
from tests.support.mock_service import DROP, Hold, Reply

KEY = {"Idempotency-Key": "k-1"}
DELIVER = ("POST /entities/order/o-1/events", {"event": "deliver"})


@pytest.fixture
async def shop(site, mock):
    """The paid order o-1, whose delivery calls the mock, with the worker running."""
    await site.admin.do("PUT /machines/order", site.order(f"{mock.url}/deliver"))
    await site.world.create_entity("o-1", "pay")
    await site.world.engine.worker.start()
    return site.admin


async def test_an_entity_moves_legally_and_can_be_read_as_of_a_time(site):
    admin, name = site.admin, "a/b {c}%20?"
    path = f"/entities/order/{quote(name, safe='')}"
    await admin.do("PUT /machines/order", site.order())
    await admin.do("POST /entities/order", {"id": name})
    refused = await admin.ask(f"POST {path}/events", {"to": "delivered"})
    assert refused.refusal == (409, "illegal_transition")
    site.world.clock.jump(60)
    paid = await admin.do(f"POST {path}/events", {"event": "pay", "expected_seq": 1})
    assert [event["to"] for event in paid["events"]] == ["initiated", "paid"]
    then = await admin.do(f"GET {path}?as_of=2027-01-01T01:00:30+01:00")
    assert (then["id"], then["state"], len(then["events"])) == (name, "initiated", 1)
    assert (await admin.ask(f"GET {path}?as_of=0001-01-01")).status == 404
    heads = await admin.items("/audit/heads")
    report = await admin.do("POST /audit/verify", {"heads": heads})
    assert (len(heads), report["ok"], report["events"]) == (1, True, 2)


async def test_a_machine_that_strands_entities_needs_force_and_a_mapping(site):
    admin, renamed = site.admin, site.order().replace("paid", "settled")
    assert (await admin.ask("PUT /machines/other", site.order())).refusal == (422, "name_mismatch")
    await admin.do("PUT /machines/order", site.order())
    await site.world.create_entity("o-1", "pay")
    refused = await admin.ask("PUT /machines/order", renamed)
    assert (refused.refusal, refused["entities"][0]["ids"]) == ((409, "breaking_change"), ["o-1"])
    forced = "PUT /machines/order?force=true"
    assert (await admin.ask(forced, renamed)).refusal == (409, "mapping_required")
    rehearsed = await admin.do(f"{forced}&map=paid:settled&dry_run=true", renamed)
    assert (rehearsed["version"], (await site.world.entity("o-1")).state) == (2, "paid")
    assert (await admin.do(f"{forced}&map=paid=settled", renamed))["counts"]["settled"] == 1


async def test_a_repeat_gets_the_first_outcome_of_an_effect(shop, mock):
    first, again = await shop.ask(*DELIVER, KEY), await shop.ask(*DELIVER, KEY)
    assert (first.status, first["state"], len(mock.calls)) == (200, "delivered", 1)
    assert (again.status, again.json) == (200, first.json)


async def test_a_repeat_gets_a_refusal_even_after_the_entity_has_moved_on(shop, mock):
    mock.reply("/deliver", Reply(400), Reply(200))
    first = await shop.ask(*DELIVER, KEY)
    assert first.refusal == (409, "effect_refused")
    assert (await shop.ask(*DELIVER))["state"] == "delivered"
    assert (await shop.ask(*DELIVER, KEY)).json == first.json


async def test_a_slow_effect_is_accepted_and_a_repeat_waits_for_it(shop, mock, monkeypatch):
    mock.reply("/deliver", hold := Hold())
    with monkeypatch.context() as patch:
        patch.setattr(entities, "EFFECT_WAIT_SECONDS", 0)
        accepted = await shop.ask(*DELIVER, KEY)
    assert (accepted.status, accepted["hold"]) == (202, "reserved")
    assert (await shop.ask(*DELIVER)).refusal == (409, "busy")
    hold.release()
    assert ((await shop.ask(*DELIVER, KEY))["state"], len(mock.calls)) == ("delivered", 1)


async def test_a_retry_of_an_entity_in_doubt_waits_for_its_effect(shop, mock):
    mock.reply("/deliver", DROP, Reply(200))
    assert (await shop.ask(*DELIVER)).refusal == (409, "in_doubt")
    assert (await shop.ask("GET /entities/order?hold=in_doubt"))["items"][0]["in_doubt"]
    resolved = await shop.ask("POST /entities/order/o-1/resolve", {"outcome": "retry"})
    assert (resolved.status, resolved["state"]) == (200, "delivered")


async def test_a_request_in_flight_at_shutdown_is_seen_through(site, shop, mock):
    mock.reply("/deliver", hold := Hold())
    in_flight = asyncio.create_task(shop.ask(*DELIVER, KEY))
    await asyncio.to_thread(mock.wait_for_calls, 1)
    draining = asyncio.create_task(site.server.drain(30))
    assert (await shop.ask(*DELIVER)).refusal == (503, "shutting_down")
    hold.release()
    assert (await in_flight)["state"] == "delivered"
    await draining
