import pytest

from interlock.definition.diagnostics import DefinitionError
from interlock.engine import workflows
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
