"""An effect that lacks a value."""

import pytest

from interlock.errors import Invalid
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
    saved = await shop.save(order_workflow("{id: deliver, action: transition, event: deliver}"))
    run = await shop.start_run(saved, {"order": "o-1"})
    assert (run.error.code, mock.calls) == ("missing_value", [])
