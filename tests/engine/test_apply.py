import pytest

from interlock.definition.diagnostics import DefinitionError
from interlock.engine.commands import apply, channels, workflows
from interlock.engine.triggers import manual
from interlock.errors import Conflict, Forbidden
from interlock.store.workflows import all_workflows
from tests.support.orders import ORDER, order_workflow

DELIVER = "{id: deliver, action: transition, event: deliver}"


def hook(name, text="hi", more=""):
    step = f"{{id: say, action: send_message, text: {text}}}"
    return f"name: {name}\ntrigger: {{on: webhook}}\nsteps: [{step}]\n{more}"


async def put(world, files, project="shop", by=None, **options):
    parsed = await apply.read_files(world.engine.node, files)
    return await world.act(by or world.admin, apply.apply, project, parsed, **options)


def actions(applied):
    return [(change.name, change.action) for change in applied.changes]


async def stored(world):
    return await world.read(lambda work: all_workflows(work.tx))


async def test_applying_creates_updates_and_deletes_only_this_projects_workflows(world):
    await world.save(hook("By hand"))
    await put(world, {"x.yaml": hook("Elsewhere")}, project="other")
    first = await put(world, {"a.yaml": hook("A", more="channel: ops"), "b.yaml": hook("B")})
    assert actions(first) == [("ops", "created"), ("A", "created"), ("B", "created")]
    assert first.changes[1].webhook_secret
    second = await put(world, {"a.yaml": hook("A", "bye", "channel: ops")}, force=True)
    assert actions(second) == [("A", "updated"), ("B", "deleted")]
    assert "+steps: [{id: say, action: send_message, text: bye}]" in second.changes[0].diff
    assert [row.name for row in await stored(world)] == ["By hand", "Elsewhere", "A"]


async def test_applying_again_changes_nothing_not_even_the_switch(world):
    files = {"order.yaml": ORDER, "a.yaml": hook("A")}
    created = (await put(world, files)).changes[1]
    await world.act(world.admin, workflows.set_enabled, created.id, False)
    assert actions(await put(world, files)) == [("order", "unchanged"), ("A", "unchanged")]
    assert [(row.version, row.enabled) for row in await stored(world)] == [(1, False)]


async def test_a_workflow_keeps_its_id_when_it_or_its_file_is_renamed(world):
    steps = [{"a.yaml": hook("A")}, {"b.yaml": hook("A")}, {"b.yaml": hook("B")}]
    assert len({(await put(world, files)).changes[0].id for files in steps}) == 1


async def test_workflows_stay_in_a_channel_that_has_been_renamed(world):
    files = {"a.yaml": hook("A", more="channel: ops")}
    channel = (await put(world, files)).changes[0].id
    await world.act(world.admin, channels.change_channel, channel, name="operations")
    applied = await put(world, files | {"b.yaml": hook("B", more="channel: ops")})
    assert actions(applied) == [("operations", "unchanged"), ("A", "unchanged"), ("B", "created")]
    assert applied.changes[0].note == 'the files still call it "ops"'
    assert [row.channel for row in await stored(world)] == [channel, channel]


async def test_moving_a_workflow_with_unfinished_runs_takes_force(world):
    source = "name: A\ntrigger: {on: manual}\nsteps: [{id: rest, action: delay, duration: 1h}]\n"
    [created] = (await put(world, {"a.yaml": source})).changes
    await world.act(world.admin, manual.start_run, created.id, {})
    moved = {"a.yaml": source + "channel: ops"}
    with pytest.raises(Conflict, match="1 unfinished run"):
        await put(world, moved)
    deleted = (await put(world, moved, force=True)).changes[-1]
    assert deleted.note == "from #general, cancelling 1 unfinished run(s)"


async def test_taking_another_projects_workflow_is_said(world):
    await put(world, {"a.yaml": hook("A")}, project="other")
    [change] = (await put(world, {"a.yaml": hook("A")})).changes
    assert change.note == 'taken from the project "other"'


async def test_a_dry_run_and_a_refused_project_change_nothing(world):
    before = await world.dump()
    parsed = await apply.read_files(world.engine.node, {"order.yaml": ORDER, "a.yaml": hook("A")})
    applied = await world.engine.write(
        world.community, lambda work: apply.apply(work, world.admin, "shop", parsed), dry_run=True
    )
    assert actions(applied) == [("order", "created"), ("A", "created")]
    bad = order_workflow(DELIVER, entity="state: initiated")
    with pytest.raises(DefinitionError, match=r"bad\.yaml"):
        await put(world, {"order.yaml": ORDER, "a.yaml": hook("A"), "bad.yaml": bad})
    assert await world.dump() == before


async def test_a_machine_and_its_workflows_can_change_together(world):
    files = {"order.yaml": ORDER, "w.yaml": order_workflow(DELIVER, entity="state: paid")}
    await put(world, files)
    renamed = {name: text.replace("paid", "settled") for name, text in files.items()}
    assert actions(await put(world, renamed)) == [("order", "updated"), ("W", "updated")]
    await world.create_entity("o-1", "pay")
    with pytest.raises(Conflict, match="settled"):
        await put(world, files)


async def test_only_a_keeper_may_apply_a_machine_that_differs(world):
    await world.machine(ORDER)
    ana = await world.member("Ana")
    assert actions(await put(world, {"m.yaml": "# a copy" + ORDER}, by=ana)) == [
        ("order", "unchanged")
    ]
    with pytest.raises(Forbidden):
        await put(world, {"m.yaml": ORDER.replace("from: paid", "from: [initiated, paid]")}, by=ana)


async def test_a_change_made_before_its_event_is_renamed_starts_the_workflow_as_it_was(world):
    def files(event):
        trigger = f"entity_changed, machine: order, event: {event}"
        machine = f"machine: order\ninitial: new\ntransitions: {{{event}: {{from: new, to: paid}}}}"
        return {"order.yaml": machine, "a.yaml": hook("A", event).replace("webhook", trigger)}

    await put(world, files("pay"))
    await world.create_entity("o-1")
    await world.move("o-1", "pay", settle=False)
    await put(world, files("settle"))
    assert await world.said() == ["pay"]
