"""Runs that end themselves half done, by a called run's transition or by a denial."""

import pytest

from tests.support.payments import PAY, SAY, SLOW, machine, on_order, outcomes, send


def calling(name, wait=True):
    inputs = "inputs: {order: o-1}"
    return f"{{id: call, action: run_workflow, workflow: {name}, {inputs}, wait: {wait}}}"


@pytest.mark.parametrize(("wait", "outcome"), [(True, "waiting"), (False, "cancelled_by_event")])
async def test_cancel_on_is_not_met_by_a_run_that_the_run_waits_for(world, wait, outcome):
    await world.machine(machine())
    await world.create_entity("o-1")
    for name, step in (("Inner", PAY), ("Outer", calling("Inner", wait))):
        more = "inputs: {order: {type: string, required: true}}"
        source = on_order(step, trigger="on: manual", more=more, name=name)
        await world.save(source.replace("payload.", "inputs."))
    rule = "cancel_on: {on: entity_changed, to: paid}"
    saved = await world.save(on_order(calling("Outer"), SLOW, SAY, more=rule))
    await send(world, saved)
    assert await outcomes(world, saved) == [outcome]


@pytest.mark.parametrize(
    ("sellers", "told"),
    [
        ("abc", ['Made: the call of step "pay"\nLeft undone: 1 of the 3 items of step "each"']),
        ("bc", ['Made: nothing\nLeft undone: 1 of the 2 items of step "each"']),
        ("ab", []),
    ],
)
async def test_the_owner_hears_of_a_denial_that_drops_later_items(world, mock, sellers, told):
    bo = await world.member("Bo")
    saved = await world.save(f"""
name: W
trigger: {{on: webhook}}
steps:
  - id: each
    for_each: payload.sellers
    steps:
      - {{id: ask, if: item == "b", action: request_approval, from: Bo, message: Pay}}
      - {{id: pay, action: call_webhook, url: '{mock.url}/pay'}}
""")
    await send(world, saved, sellers=list(sellers))
    [request] = await world.approvals()
    await world.answer(request.id, bo, approved=False)
    assert all(news in dm for news, dm in zip(told, await world.dms(world.admin), strict=True))
