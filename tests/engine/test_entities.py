import asyncio
from contextlib import suppress

import pytest

from interlock.core.machine import IllegalTransition
from interlock.definition.diagnostics import DefinitionError
from interlock.engine.commands import members, workflows
from interlock.engine.triggers.manual import start_run
from interlock.errors import Conflict, Forbidden, Invalid
from tests.support.orders import ORDER, codes, order_machine, order_workflow

PAY = "{id: pay, action: transition, event: pay}"
DELIVER = "{id: deliver, action: transition, event: deliver}"
TELL = "{id: tell, action: send_message, text: '{{entity.id}} is {{entity.state}}'}"


@pytest.fixture
async def shop(world):
    await world.machine(ORDER)
    await world.create_entity("o-1")
    return world


async def test_an_unpaid_order_is_refused_delivery_at_run_time(shop):
    saved = await shop.save(order_workflow(DELIVER, TELL))
    assert [each.code for each in saved.diagnostics] == ["may-be-refused"]
    run = await shop.start_run(saved, {"order": "o-1"})
    assert (run.error.code, run.error.step) == ("illegal_transition", "deliver")
    assert ((await shop.entity("o-1")).state, await shop.said()) == ("initiated", [])


@pytest.mark.parametrize(("on", "offers_if"), [("webhook", False), ("manual", True)])
async def test_no_if_is_offered_where_it_would_drop_early_events(shop, on, offers_if):
    saved = await shop.save(f"""
        name: W
        trigger: {{on: {on}}}
        entity: {{machine: order, id: o-1}}
        steps: [{DELIVER}]
    """)
    [warning] = saved.diagnostics
    assert ("`state`" in warning.hint, "`if: " in warning.hint) == (True, offers_if)


async def test_a_workflow_that_could_break_the_machine_is_not_saved(shop):
    with pytest.raises(DefinitionError) as refusal:
        await shop.save(order_workflow(DELIVER, entity="state: initiated"))
    assert codes(refusal) == ["illegal-transition"]


async def test_each_step_sees_the_state_as_it_is_then(shop):
    saved = await shop.save(order_workflow(PAY, TELL, entity="create: true, state: initiated"))
    await shop.start_run(saved, {"order": "new"})
    assert await shop.said() == ["new is paid"]


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ({"order": "o-1"}, "precondition_failed"),
        ({"order": "o-2"}, "unknown_entity"),
        ({}, "missing_value"),
    ],
)
async def test_no_run_starts_unless_the_entity_is_there_and_in_its_state(shop, inputs, reason):
    saved = await shop.save(order_workflow(DELIVER, entity="state: paid"))
    await shop.start_run(saved, inputs)
    assert ([each.reason for each in await shop.decisions(saved)], await shop.runs()) == (
        [reason],
        [],
    )


async def test_of_racing_writers_one_wins_and_the_rest_are_judged_on_the_new_state(shop):
    moves = [shop.move("o-1", event) for event in ("pay", "cancel") * 5]
    results = await asyncio.gather(*moves, return_exceptions=True)
    assert sum(isinstance(each, IllegalTransition) for each in results) == 9
    assert (await shop.entity("o-1")).last_seq == 2


async def test_a_stale_expected_seq_is_a_conflict(shop):
    await shop.move("o-1", "pay", expected_seq=1)
    with pytest.raises(Conflict) as refusal:
        await shop.move("o-1", "deliver", expected_seq=1)
    assert refusal.value.code == "conflict"


@pytest.mark.parametrize("entity_id", ["", " o", "a\x00", "x" * 201, ".."])
async def test_an_unusable_id_is_refused(shop, entity_id):
    with pytest.raises(Invalid):
        await shop.create_entity(entity_id)


async def test_a_workflow_acts_with_its_owners_roles_at_save_and_at_run(world):
    await world.machine(order_machine("actors: [merchant]"))
    await world.create_entity("o-1", "pay")
    source = order_workflow(DELIVER, entity="state: paid")
    with pytest.raises(DefinitionError) as refusal:
        await world.save(source)
    assert codes(refusal) == ["actor-not-allowed"]
    ana = await world.member("Ana", ["merchant"])
    saved = await world.save(source, ana)
    await world.act(world.admin, members.set_roles, ana.id, [])
    assert (await world.start_run(saved, {"order": "o-1"})).error.code == "actor_not_allowed"
    with pytest.raises(Forbidden):
        await world.move("o-1", "deliver")


async def test_a_required_approval_is_the_machines_whatever_the_step_asks_for(world):
    await world.machine(order_machine("requires: {approval: '@finance', quorum: 2}"))
    await world.create_entity("o-1", "pay")
    ana, bo, cy = [await world.member(name, ["finance"]) for name in ("Ana", "Bo", "Cy")]
    with pytest.raises(Conflict) as direct:
        await world.move("o-1", "deliver", ana)
    assert direct.value.code == "approval_required"
    lax = "from: any, allow_self: true"
    ask = f"{{id: ask, action: request_approval, for: deliver, {lax}, message: Ok}}"
    saved = await world.save(order_workflow(ask, DELIVER, entity="state: paid"))
    await world.start_run(saved, {"order": "o-1"}, ana)
    [approval] = await world.approvals()
    assert '"deliver" on order "o-1"' in (await world.said())[0]
    for outsider in (ana, world.admin):
        with pytest.raises(Forbidden):
            await world.answer(approval.id, outsider)
    await world.answer(approval.id, bo)
    assert (await world.entity("o-1")).state == "paid"
    await world.answer(approval.id, cy)
    assert ((await world.entity("o-1")).state, (await world.approvals())[0].used) == (
        "delivered",
        True,
    )


async def test_when_an_order_is_paid_a_short_file_delivers_it(shop):
    trigger = "{on: entity_changed, machine: order, to: paid}"
    saved = await shop.save(f"{{name: W, trigger: {trigger}, steps: [{DELIVER}]}}")
    await shop.create_entity("o-2", "cancel")
    await shop.move("o-1", "pay")
    assert (saved.diagnostics, (await shop.entity("o-1")).state) == ([], "delivered")
    assert (await shop.run()).requester == shop.admin.id
    await shop.create_entity("o-3")
    assert (await shop.start_run(saved, {"entity_id": "o-3"})).reason == "precondition_failed"


async def test_a_chain_of_entity_changes_stops_at_depth_ten(world):
    await world.machine("{machine: lamp, initial: lit, transitions: {flick: {from: lit, to: lit}}}")
    saved = await world.save("""
        name: Flick
        trigger: {on: entity_changed, machine: lamp}
        steps: [{id: again, action: transition, event: flick}]
    """)
    await world.create_entity("l", machine="lamp")
    assert len(await world.runs()) == 10
    assert [each.reason for each in await world.decisions(saved)] == ["chain_too_deep"]


@pytest.mark.parametrize(("pay_after", "said"), [(30, "paid"), (90, "paid"), (None, "canceled")])
async def test_a_wait_for_a_state_ends_however_and_whenever_it_is_reached(shop, pay_after, said):
    pause = "{id: pause, action: delay, duration: 1m}"
    wait = "{id: w, action: wait_for, on: entity_changed, to: paid, timeout: 30m}"
    cancel = """{id: c, if: 'entity.state == "initiated"', action: transition, event: cancel}"""
    saved = await shop.save(order_workflow(pause, wait, cancel, TELL, entity="state: initiated"))
    await shop.start_run(saved, {"order": "o-1"})
    if pay_after:
        await shop.pass_time(pay_after)
        await shop.move("o-1", "pay")
    await shop.pass_time(60 if pay_after else 1860)
    assert await shop.said() == [f"o-1 is {said}"]


@pytest.mark.parametrize("steps", range(1, 6))
async def test_no_writer_comes_between_a_look_at_the_state_and_the_step_that_it_allowed(
    shop, steps
):
    pay = """{id: pay, if: 'entity.state == "initiated"', action: transition, event: pay}"""
    saved = await shop.save(order_workflow(TELL, pay))
    await shop.engine.write(
        shop.community,
        lambda work: start_run(work, shop.admin, saved.row.id, {"order": "o-1"}),
        steps=steps,
    )
    with suppress(IllegalTransition):
        await shop.move("o-1", "cancel")
    assert (await shop.run()).status == "completed"


@pytest.mark.parametrize(
    ("fields", "warnings"), [("from: Finance", 0), ("from: legal, allow_self: true", 2)]
)
async def test_a_step_is_told_that_the_machine_picks_its_approvers(world, fields, warnings):
    await world.machine(order_machine("requires: {approval: '@finance'}"))
    ask = f"{{id: ask, action: request_approval, for: deliver, message: m, {fields}}}"
    saved = await world.save(order_workflow(ask))
    assert [each.code for each in saved.diagnostics] == ["ignored-key"] * warnings


async def test_an_id_with_an_empty_part_creates_no_entity(shop):
    source = order_workflow(TELL, entity="create: true").replace("id: '", "id: 'o-")
    declined = await shop.start_run(await shop.save(source), {"order": ""})
    assert (declined.reason, await shop.entity("o-")) == ("missing_value", None)


async def test_a_change_of_the_entity_can_cancel_a_run(shop):
    source = order_workflow("{id: p, action: delay, duration: 1h}")
    await shop.start_run(
        await shop.save(source + "cancel_on: {on: entity_changed, to: paid}"), {"order": "o-1"}
    )
    await shop.move("o-1", "pay")
    assert (await shop.run()).status == "cancelled"


async def test_a_loop_moves_each_items_own_entity(shop):
    await shop.create_entity("o-2", "pay")
    await shop.create_entity("o-3")
    saved = await shop.save("""
        name: Sweep
        trigger: {on: manual}
        steps:
          - id: sweep
            for_each: inputs.orders
            entity: {machine: order, id: '{{item}}'}
            if: entity.state == "initiated"
            action: transition
            to: canceled
    """)
    await shop.start_run(saved, {"orders": ["o-1", "o-2", "o-3"]})
    states = [(await shop.entity(f"o-{n}")).state for n in (1, 2, 3)]
    assert states == ["canceled", "paid", "canceled"]


async def test_a_queued_run_does_not_start_on_a_precondition_that_has_lapsed(shop):
    source = order_workflow(
        TELL, PAY, "{id: p, action: delay, duration: 1m}", entity="state: initiated"
    )
    saved = await shop.save(source + "concurrency: {limit: 1}")
    await shop.create_entity("o-2")
    for order in ("o-1", "o-2"):
        await shop.start_run(saved, {"order": order})
    await shop.move("o-2", "cancel")
    await shop.pass_time(60)
    assert (await shop.runs())[1].error.code == "precondition_failed"
    assert await shop.said() == ["o-1 is initiated"]


async def test_a_called_workflow_cannot_be_changed_so_as_to_break_its_caller(shop):
    callee = await shop.save(order_workflow(PAY, name="Settle"))
    call = "{id: c, action: run_workflow, workflow: Settle, inputs: {order: '{{entity.id}}'}}"
    await shop.save(order_workflow(call, DELIVER, entity="state: initiated"))
    draft = await shop.draft(
        order_workflow("{id: c, action: transition, event: cancel}", name="Settle")
    )
    with pytest.raises(DefinitionError) as refusal:
        await shop.act(shop.admin, workflows.update_workflow, callee.row.id, draft)
    assert codes(refusal) == ["breaks-caller"]
