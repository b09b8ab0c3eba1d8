import pytest

from interlock.engine.commands import entities
from tests.engine.test_failed_calls import call
from tests.support.mock_service import DROP, Reply
from tests.support.orders import order_machine, order_workflow


@pytest.mark.parametrize("is_retry", [False, True])
@pytest.mark.parametrize(("outcome", "more_calls"), [("happened", 0), ("did_not_happen", 1)])
async def test_an_if_on_a_held_entitys_state_waits(world, mock, is_retry, outcome, more_calls):
    await world.machine(order_machine(f"effect: {{url: '{mock.url}/e', retry: {{attempts: 1}}}}"))
    await world.create_entity("o", "pay")
    mock.reply("/e", DROP)
    mock.reply("/call", *[Reply(429)] * is_retry, Reply(200))
    steps = [] if is_retry else ["{id: d, action: delay, duration: 1m}"]
    steps.append(call(mock, "retry: {backoff: 1m}, if: 'entity.state == \"paid\"'"))
    await world.start_run(await world.save(order_workflow(*steps)), {"order": "o"})
    await world.move("o", "deliver")
    await world.pass_time(120)
    before = len(mock.calls)
    assert ((await world.run()).status, before) == ("waiting", 1 + is_retry)
    await world.act(world.admin, entities.resolve, "order", "o", outcome)
    await world.pass_time(60)
    assert ((await world.run()).status, len(mock.calls) - before) == ("completed", more_calls)


async def test_guarded_transitions_that_wait_for_a_hold_are_asked_in_turn(world, mock):
    await world.machine(order_machine(f"effect: {{url: '{mock.url}/e', retry: {{attempts: 1}}}}"))
    await world.create_entity("o", "pay")
    mock.reply("/e", DROP, Reply(400), Reply(200))
    await world.move("o", "deliver")
    step = "{id: d, action: transition, event: deliver, if: 'entity.state == \"paid\"'}"
    saved = await world.save(order_workflow(step))
    for _ in range(4):
        await world.start_run(saved, {"order": "o"})
    await world.act(world.admin, entities.resolve, "order", "o", "did_not_happen")
    ends = [(await world.trace(each))[0].status for each in await world.runs()]
    assert ends == ["failed", "completed", "skipped", "skipped"]
