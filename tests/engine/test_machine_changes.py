import pytest

from interlock.definition.diagnostics import DefinitionError
from interlock.engine.commands import workflows
from interlock.errors import Conflict, Forbidden
from interlock.store.entities import page_log
from interlock.store.workflows import WORKFLOWS
from tests.support.orders import ORDER, order_workflow
from tests.support.world import ALL

DELIVER = "{id: deliver, action: transition, event: deliver}"
PACKED_FIRST = ORDER.replace(
    "deliver: {from: paid", "pack: {from: paid, to: packed}\n  deliver: {from: packed"
)
RENAMED = ORDER.replace("paid", "settled")


async def test_only_a_keeper_changes_a_machine_and_each_change_is_a_version(world):
    with pytest.raises(Forbidden):
        await world.machine(ORDER, await world.member("Ana", ["admin"], "owner"))
    versions = [(await world.machine(source))[0].version for source in (ORDER, ORDER, RENAMED)]
    assert versions == [1, 1, 2]


async def test_a_change_that_breaks_a_workflow_is_refused_or_switches_it_off(world):
    await world.machine(ORDER)
    saved = await world.save(order_workflow(DELIVER, entity="state: paid"))
    with pytest.raises(Conflict) as refusal:
        await world.machine(PACKED_FIRST)
    assert [each["id"] for each in refusal.value.details["workflows"]] == [saved.row.id]
    await world.machine(PACKED_FIRST, force=True)
    row = await world.read(lambda work: WORKFLOWS.require(work.tx, saved.row.id))
    assert (row.enabled, "changed a machine" in row.disabled_reason) == (False, True)
    assert "switched off" in (await world.dms(world.admin))[0]
    with pytest.raises(DefinitionError):
        await world.act(world.admin, workflows.set_enabled, row.id, True)
    mended = await world.draft(order_workflow(DELIVER, entity="state: packed"))
    assert (await world.act(world.admin, workflows.update_workflow, row.id, mended)).row.enabled


async def test_an_unfinished_run_of_an_old_version_holds_a_change_back(world):
    await world.machine(ORDER)
    await world.create_entity("o-1", "pay")
    pause = "{id: pause, action: delay, duration: 1h}"
    saved = await world.save(order_workflow(pause, DELIVER, entity="state: paid"))
    run = await world.start_run(saved, {"order": "o-1"})
    await world.act(
        world.admin,
        workflows.update_workflow,
        saved.row.id,
        await world.draft(order_workflow(pause)),
    )
    with pytest.raises(Conflict) as refusal:
        await world.machine(PACKED_FIRST)
    assert [each["id"] for each in refusal.value.details["runs"]] == [run.id]
    await world.machine(PACKED_FIRST, force=True)
    assert (await world.run()).error.code == "machine_changed"


async def test_stranded_entities_need_a_mapping_which_is_recorded_and_triggers_nothing(world):
    await world.machine(ORDER)
    await world.create_entity("o-1", "pay")
    await world.save("""
        name: Any change
        trigger: {on: entity_changed, machine: order}
        steps: [{id: say, action: send_message, text: changed}]
    """)
    for options, code in [({}, "breaking_change"), ({"force": True}, "mapping_required")]:
        with pytest.raises(Conflict) as refusal:
            await world.machine(RENAMED, **options)
        assert (refusal.value.code, refusal.value.details["entities"][0]["ids"]) == (code, ["o-1"])
    await world.machine(RENAMED, force=True, mapping={"paid": "settled"})
    last = (await world.read(lambda work: page_log(work.tx, ALL, "order", "o-1")))[-1]
    assert (last.kind, last.from_state, last.to_state) == ("migrated", "paid", "settled")
    assert (last.machine_version, await world.said()) == (2, [])


RULED = """
    machine: order
    initial: initiated
    final: [delivered]
    transitions:
      hold: {from: initiated, to: held}
      pay: {from: [initiated, held], to: paid}
      pack: {from: paid, to: packed}
      deliver: {from: packed, to: delivered}
    rules: [{reach: delivered, only_after: paid}]
"""
NO_HOLD = RULED.replace("hold: {from: initiated, to: held}", "").replace(", held]", "]")


@pytest.mark.parametrize("target", ["delivered", "packed"])
async def test_a_mapping_that_goes_round_a_rule_is_refused(world, target):
    await world.machine(RULED)
    await world.create_entity("o-1", "hold")
    with pytest.raises(Conflict, match=r'"o-1" reach "delivered" without') as refusal:
        await world.machine(NO_HOLD, force=True, mapping={"held": target})
    assert (refusal.value.code, (await world.entity("o-1")).state) == ("rule_broken", "held")


@pytest.mark.parametrize(
    "mapping", [{"packed": "boxed"}, {"packed": "boxed", "order.paid": "settled"}]
)
async def test_a_mapping_may_move_entities_that_have_met_the_rule(world, mapping):
    await world.machine(RULED)
    await world.create_entity("o-1", "pay", "pack")
    renamed = RULED
    for old, new in mapping.items():
        renamed = renamed.replace(old.removeprefix("order."), new)
    await world.machine(renamed, force=True, mapping=mapping)
    assert (await world.entity("o-1")).state == "boxed"


async def test_the_second_of_two_changes_from_one_version_is_refused(world):
    await world.machine(ORDER, expected_version=0)
    await world.machine(RENAMED, expected_version=1)
    with pytest.raises(Conflict, match="at version 2"):
        await world.machine(PACKED_FIRST, expected_version=1)


async def test_a_forced_change_spares_a_run_that_is_past_the_broken_step(world):
    await world.machine(ORDER)
    await world.create_entity("o-1", "pay")
    pause = "{id: pause, action: delay, duration: 1h}"
    saved = await world.save(order_workflow(DELIVER, pause, entity="state: paid"))
    await world.start_run(saved, {"order": "o-1"})
    await world.machine(PACKED_FIRST, force=True)
    await world.pass_time(3600)
    assert (await world.run()).status == "completed"


async def test_switching_a_broken_workflow_off_does_not_let_it_be_switched_on(world):
    await world.machine(ORDER)
    saved = await world.save(order_workflow(DELIVER, entity="state: paid"))
    await world.machine(PACKED_FIRST, force=True)
    await world.act(world.admin, workflows.set_enabled, saved.row.id, False)
    with pytest.raises(DefinitionError):
        await world.act(world.admin, workflows.set_enabled, saved.row.id, True)


@pytest.fixture
async def tolerated(world):
    """A workflow with an error that the verifier of its day did not report."""
    await world.machine(ORDER)
    first = "{id: first, if: 'inputs.order == \"x\"', action: transition, event: pay}"
    draft = await world.draft(order_workflow(first, DELIVER, entity="state: paid"))
    return await world.act(world.admin, workflows.store_version, world.general.id, None, draft)


async def test_a_stored_workflow_with_a_later_error_can_be_switched_and_taken_over(
    world, tolerated
):
    ana = await world.member("Ana", role="admin")
    await world.act(ana, workflows.set_enabled, tolerated.row.id, False)
    await world.act(ana, workflows.take_over, tolerated.row.id)
    assert (await world.act(ana, workflows.set_enabled, tolerated.row.id, True)).enabled


async def test_a_stored_error_does_not_hide_what_a_change_would_break(world, tolerated):
    await world.machine(ORDER + "# harmless\n")
    with pytest.raises(Conflict, match="would break"):
        await world.machine(PACKED_FIRST)
