"""The values that a transition records, and that its effect needs."""

import pytest

from interlock.errors import Invalid
from interlock.store.entities import ENTITY_EVENTS
from tests.support.orders import order_machine, order_workflow


@pytest.fixture
async def shop(world, mock):
    await world.machine(order_machine(f"effect: {{url: '{mock.url}/users/{{{{data.user}}}}'}}"))
    await world.create_entity("o-1", "pay")
    return world


@pytest.mark.parametrize("data", [{}, {"user": None}, {"user": ""}])
async def test_a_request_is_refused_before_anything_is_reserved(shop, mock, data):
    before = await shop.entity("o-1")
    with pytest.raises(Invalid, match=r"data\.user") as refusal:
        await shop.move("o-1", "deliver", data=data)
    assert (refusal.value.code, await shop.entity("o-1"), mock.calls) == (
        "missing_value",
        before,
        [],
    )


async def test_a_step_fails_with_missing_value(shop, mock):
    step = "{id: deliver, action: transition, event: deliver, data: {user: ''}}"
    saved = await shop.save(order_workflow(step))
    run = await shop.start_run(saved, {"order": "o-1"})
    assert (run.error.code, mock.calls) == ("missing_value", [])


async def test_a_whole_float_in_a_steps_data_is_recorded_as_an_integer(shop):
    await shop.create_entity("o-2")
    step = "{id: pay, action: transition, event: pay, data: {cents: [1999.0]}}"
    await shop.start_run(await shop.save(order_workflow(step)), {"order": "o-2"})
    paid = await shop.read(lambda work: ENTITY_EVENTS.require(work.tx, "order", "o-2", 2))
    assert repr(paid.data) == "{'cents': [1999]}"
