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
