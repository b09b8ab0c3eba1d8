"""A wait with `to`, when the entity passes through that state before the run goes on."""

import pytest

from tests.support.payments import SLOW, machine, on_order, outcomes, send

WAIT = "{id: w, action: wait_for, on: entity_changed, to: disputed, timeout: 1d}"
WIN = "{id: win, if: '!steps.w.output.timed_out', action: transition, event: win}"
STOP = "{id: done, if: '!steps.w.output.timed_out', action: stop}"


async def pass_through(world, *steps):
    await world.machine(machine())
    await world.create_entity("o-1", "pay")
    await send(world, await world.save(on_order(*steps, entity="state: paid")))
    for event in ("dispute", "win"):
        await world.move("o-1", event, settle=False)
    await world.pass_time(3600)


@pytest.mark.parametrize("before", [(), (SLOW,)], ids=["waiting", "earlier"])
async def test_a_wait_before_a_transition_goes_on_until_the_state_comes_again(world, before):
    await pass_through(world, *before, WAIT, WIN)
    assert await outcomes(world) == ["waiting"]
    await world.move("o-1", "dispute")
    assert (await outcomes(world), (await world.entity("o-1")).state) == (["completed"], "paid")


async def test_a_wait_that_goes_on_keeps_its_deadline(world):
    await pass_through(world, WAIT, WIN)
    for event in ("dispute", "win"):
        await world.move("o-1", event, settle=False)
    await world.pass_time(23 * 3600)
    assert (await world.trace())[0].output == {"timed_out": True}


@pytest.mark.parametrize(
    "later",
    [
        ["{id: ship, if: steps.w.output.timed_out, action: transition, event: ship}"],
        [STOP, "{id: ship, action: transition, event: ship}"],
        ["""{id: win, if: 'entity.state == "disputed"', action: transition, event: win}"""],
    ],
)
async def test_passing_through_is_enough_if_no_transition_relies_on_the_state(world, later):
    await pass_through(world, WAIT, *later)
    assert (await outcomes(world), (await world.entity("o-1")).state) == (["completed"], "paid")


ONE_WAY = """
machine: order
initial: new
final: [refunded, canceled]
transitions:
  pay: {from: new, to: paid}
  cancel: {from: new, to: canceled}
  touch: {from: paid, to: paid}
  ship: {from: paid, to: shipped}
  refund: {from: [paid, shipped], to: refunded}
"""


def until(fields="to: paid", name="w"):
    return f"{{id: {name}, action: wait_for, on: entity_changed, timeout: 1h, {fields}}}"


@pytest.mark.parametrize(
    ("events", "fields", "outcome"),
    [
        (["pay", "ship"], "to: paid", "state_passed"),
        (["pay", "ship"], "to: [paid, refunded]", "state_passed"),
        (["pay", "ship"], "to: [paid, shipped]", "completed"),
        (["pay", "ship"], """to: paid, match: 'event.event == "pay"'""", "state_passed"),
        (["pay", "ship"], """to: paid, match: 'event.actor == "nobody"'""", "completed"),
        (["cancel"], "to: paid", "completed"),
    ],
)
async def test_a_wait_for_what_has_happened_for_good_never_times_out(
    world, events, fields, outcome
):
    await world.machine(ONE_WAY)
    await world.create_entity("o-1", *events)
    await send(world, await world.save(on_order(until(fields), entity="")))
    await world.pass_time(7200)
    assert await outcomes(world) == [outcome]


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        (
            [until(), "{id: s, action: transition, event: ship, if: '!steps.w.output.timed_out'}"],
            "state_passed",
        ),
        (
            [
                SLOW,
                until(),
                "{id: s, action: transition, event: ship, if: '!steps.w.output.timed_out'}",
            ],
            "state_passed",
        ),
        ([until(), until(name="again")], "completed"),
    ],
)
async def test_a_state_passed_during_the_run_fails_a_wait_unless_one_took_it(world, steps, outcome):
    await world.machine(ONE_WAY)
    await world.create_entity("o-1")
    await send(world, await world.save(on_order(*steps)))
    for event in ("pay", "ship"):
        await world.move("o-1", event, settle=False)
    await world.pass_time(7200)
    assert await outcomes(world) == [outcome]


async def test_a_wait_for_a_state_that_can_recur_times_out_though_it_was_there_once(world):
    await world.machine(machine())
    await world.create_entity("o-1", "pay", "dispute", "win", "ship")
    await send(world, await world.save(on_order(WAIT, entity="")))
    assert (await world.trace())[0].output == {"timed_out": True}
