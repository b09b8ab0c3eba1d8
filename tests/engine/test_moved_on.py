"""Runs of `entity_changed` whose entity has changed again before their first step."""

import pytest

from interlock.engine.commands import run_control
from tests.support.mock_service import Reply
from tests.support.payments import SLOW, machine, outcomes

NOTE = "{id: note, action: send_message, text: Sent}"
SHIP = "{id: ship, action: transition, event: ship}"


def when_paid(*steps, more=""):
    return f"""
name: W
trigger: {{on: entity_changed, machine: order, to: paid}}
{more}
steps: [{", ".join(steps)}]
"""


@pytest.fixture
async def shop(world):
    await world.machine(machine())
    await world.create_entity("o-1")
    return world


async def move_at_once(world, *events):
    for event in events:
        await world.move("o-1", event, settle=False)
    await world.settle()


@pytest.mark.parametrize(
    "steps",
    [
        (NOTE, SHIP),
        (NOTE, "{id: ship, action: transition, to: shipped}"),
        (f"{{id: all, steps: [{NOTE}, {SHIP}]}}",),
        (NOTE, SLOW, SHIP),
    ],
)
async def test_a_run_whose_transition_would_be_refused_fails_before_its_first_step(shop, steps):
    await shop.save(when_paid(*steps))
    await move_at_once(shop, "pay", "refund")
    run, [told] = await shop.run(), await shop.dms(shop.admin)
    assert (run.status, run.error.code, await shop.trace()) == ("failed", "precondition_failed", [])
    assert 'has moved on to "refunded"' in told


@pytest.mark.parametrize(
    "rest",
    [
        (),
        ("""{id: ship, if: 'entity.state == "paid"', action: transition, event: ship}""",),
        ("{id: ship, action: transition, event: ship, continue_on_error: true}",),
        ("""{id: end, if: 'entity.state != "paid"', action: stop}""", SHIP),
    ],
)
async def test_a_run_that_need_not_take_a_transition_still_reacts(shop, rest):
    await shop.save(when_paid(NOTE, *rest))
    await move_at_once(shop, "pay", "refund")
    assert await shop.said() == ["Sent"]


async def test_a_run_starts_if_its_wait_can_bring_the_state_back(shop):
    source = when_paid("{id: w, action: wait_for, on: entity_changed, to: paid}", SHIP)
    await shop.save(source.replace("order, to: paid", "order, event: pay"))
    await move_at_once(shop, "pay", "dispute")
    await shop.move("o-1", "win")
    assert await outcomes(shop) == ["completed"]


async def test_a_queued_run_is_judged_again_when_it_gets_its_slot(shop):
    await shop.save(when_paid(NOTE, SLOW, SHIP, more="concurrency: {limit: 1}"))
    await shop.move("o-1", "pay")
    await shop.create_entity("o-2", "pay", "refund")
    await shop.pass_time(7200)
    assert await outcomes(shop) == ["completed", "precondition_failed"]


async def test_a_run_waits_for_a_hold_that_may_move_its_entity_on(world, mock):
    effect = f"refunded, effect: {{url: '{mock.url}/refund'}}}}"
    await world.machine(machine().replace("to: refunded}", f"to: {effect}"))
    mock.reply("/refund", Reply(503), Reply(200))
    await world.create_entity("o-1")
    await world.save(when_paid(NOTE, SHIP))
    await move_at_once(world, "pay", "refund")
    assert await outcomes(world) == ["pending"]
    await world.pass_time(600)
    assert (await outcomes(world), await world.said()) == (["precondition_failed"], [])


async def test_state_alone_guards_a_workflow_that_has_no_transition(shop):
    await shop.save(when_paid(NOTE, more="entity: {state: paid}"))
    await move_at_once(shop, "pay", "refund")
    assert await shop.runs() == []


async def test_a_rerun_needs_a_state_that_the_trigger_allows(shop):
    await shop.save(when_paid(NOTE))
    await shop.move("o-1", "pay")
    first = await shop.run()
    assert (await shop.act(shop.admin, run_control.rerun, first.id)).status == "completed"
    await shop.move("o-1", "refund")
    assert (await shop.act(shop.admin, run_control.rerun, first.id)).reason == "precondition_failed"


@pytest.mark.parametrize("step", [SHIP, "{id: call, action: run_workflow, workflow: Ship}"])
async def test_a_workflow_that_only_reacts_starts_before_an_older_one_that_moves(shop, step):
    entity = "entity: {machine: order, id: o-1, state: paid}"
    await shop.save(f"name: Ship\ntrigger: {{on: manual}}\n{entity}\nsteps: [{SHIP}]")
    await shop.save(when_paid(step))
    await shop.save(when_paid(NOTE, more="entity: {state: paid}").replace("name: W", "name: Note"))
    await shop.move("o-1", "pay")
    assert (await shop.said(), (await shop.entity("o-1")).state) == (["Sent"], "shipped")
