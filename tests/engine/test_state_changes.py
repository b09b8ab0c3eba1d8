"""What `to` matches in triggers, waits and `cancel_on`, and waits that can never end."""

import pytest

from interlock.engine.commands import entities
from tests.support.payments import SAY, SLOW, machine, on_order, outcomes, send


@pytest.fixture
async def shop(world):
    await world.machine(machine())
    return world


def waiting(fields):
    tell = "{id: say, action: send_message, text: '{{steps.w.output.timed_out}}'}"
    return on_order(f"{{id: w, action: wait_for, on: entity_changed, {fields}}}", tell, entity="")


@pytest.mark.parametrize(
    ("fields", "events"),
    [
        ("to: paid", ["pay"]),
        ("from: paid", ["ship"]),
        ("event: touch", ["touch"]),
        ("event: touch, to: paid", ["touch"]),
        ("", ["created", "pay", "touch", "ship"]),
    ],
)
async def test_to_and_from_match_a_change_of_state_and_event_matches_any(shop, fields, events):
    await shop.save(f"""
        name: W
        trigger: {{on: entity_changed, machine: order, {fields}}}
        steps: [{{id: say, action: send_message, text: '{{{{trigger.event}}}}'}}]
    """)
    await shop.create_entity("o-1", "pay", "touch", "ship")
    assert await shop.said() == events


async def test_cancel_on_a_state_is_not_met_by_staying_in_it(shop):
    await shop.create_entity("o-1", "pay")
    rule = "cancel_on: {on: entity_changed, to: paid}"
    await send(shop, await shop.save(on_order(SLOW, entity="", more=rule)))
    await shop.move("o-1", "touch")
    assert await outcomes(shop) == ["waiting"]
    await shop.move("o-1", "dispute")
    await shop.move("o-1", "win")
    assert await outcomes(shop) == ["cancelled_by_event"]


@pytest.mark.parametrize("field", ["from", "channel"])
@pytest.mark.parametrize("place", ["cancel_on: {%s}", "{id: w, action: wait_for, %s}"])
@pytest.mark.parametrize("fields", [{}, {"who": None}, {"who": ""}])
async def test_a_field_with_no_value_never_widens_what_is_listened_for(shop, field, place, fields):
    written = place % f"on: message_posted, {field}: '{{{{payload.who}}}}'"
    step, more = (SLOW, written) if place.startswith("cancel_on") else (written, "")
    await send(shop, await shop.save(on_order(step, entity="create: true", more=more)), **fields)
    assert await outcomes(shop) == ["missing_value"]


async def test_a_wait_for_the_present_state_gives_the_change_that_led_there(shop):
    await shop.create_entity("o-1", "pay", "touch")
    await send(shop, await shop.save(waiting("to: paid")))
    assert (await shop.trace())[0].output["event"] == "pay"


@pytest.mark.parametrize("is_before", [True, False])
@pytest.mark.parametrize(
    ("fields", "said", "outcome"),
    [
        ("to: paid, timeout: 30d", ["true"], "completed"),
        ("to: [paid, shipped]", [], "wait_expired"),
    ],
)
async def test_a_wait_for_a_state_out_of_reach_ends_as_a_timeout_does(
    shop, is_before, fields, said, outcome
):
    await shop.create_entity("o-1", *["cancel"] * is_before)
    await send(shop, await shop.save(waiting(fields)))
    if not is_before:
        await shop.move("o-1", "cancel")
    assert (await shop.said(), await outcomes(shop)) == (said, [outcome])


async def test_a_wait_hears_of_a_state_that_the_entity_has_left_again(shop):
    await shop.create_entity("o-1", "pay")
    await send(shop, await shop.save(waiting("to: disputed, timeout: 1d")))
    for event in ("touch", "dispute", "win", "ship"):
        await shop.move("o-1", event, settle=False)
    await shop.settle()
    assert await shop.said() == ["false"]


async def test_a_wait_ends_when_a_new_machine_has_no_way_to_its_state(shop):
    await shop.create_entity("o-1", "pay", "dispute")
    await send(shop, await shop.save(waiting("to: shipped, timeout: 30d")))
    lost = machine().replace("from: disputed, to: paid", "from: disputed, to: refunded")
    await shop.machine(lost, force=True)
    assert await shop.said() == ["true"]


@pytest.mark.parametrize("step", [SAY, "{id: c, action: call_webhook, url: 'URL'}"])
async def test_a_timer_that_is_due_sooner_does_not_outrun_cancel_on(shop, mock, step):
    await shop.create_entity("o-1")
    rule = "cancel_on: {on: entity_changed, to: canceled}"
    await send(shop, await shop.save(on_order(SLOW, step.replace("URL", mock.url), more=rule)))
    shop.clock.now_ms += 2 * 3600 * 1000
    await shop.act(shop.admin, entities.transition, "order", "o-1", event="cancel")
    assert (await outcomes(shop), await shop.said(), mock.calls) == (["cancelled_by_event"], [], [])
