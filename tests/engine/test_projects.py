"""Applying destroys nothing by accident: not another folder's work, and not a person's."""

import pytest

from interlock.engine import apply, channels, workflows
from interlock.engine.triggers import manual
from interlock.errors import Conflict
from interlock.store.workflows import all_workflows
from tests.support.orders import ORDER

HERE, THERE = ["here"], ["there"]


def flow(name, hours=1, trigger="on: manual", more=""):
    step = f"{{id: rest, action: delay, duration: {hours}h}}"
    return f"name: {name}\ntrigger: {{{trigger}}}\nsteps: [{step}]\n{more}"


async def put(world, files, folder=HERE, project="workflows", **options):
    parsed = await apply.read_files(world.engine.node, files)
    return await world.act(world.admin, apply.apply, project, parsed, folder=folder, **options)


async def stored(world):
    return await world.read(lambda work: all_workflows(work.tx))


async def refusal(world, *args, **options):
    before = await world.dump()
    with pytest.raises(Conflict) as raised:
        await put(world, *args, **options)
    assert await world.dump() == before
    return raised.value.code


async def edit(world, change, source):
    await world.act(world.admin, workflows.update_workflow, change.id, await world.draft(source))


@pytest.mark.parametrize("force", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"c": flow("C")},
        {"a": flow("A")},
        {"a": flow("A", 2), "b": flow("B", 2)},
        {"a": flow("X"), "b": flow("Y")},
    ],
)
async def test_a_second_folder_of_one_name_deletes_and_replaces_nothing(world, files, force):
    await put(world, {"a": flow("A"), "b": flow("B")})
    assert await refusal(world, files, THERE, force=force) == "another_project"


async def test_a_copy_with_one_file_changed_is_the_same_project(world):
    await put(world, {"a": flow("A"), "b": flow("B")})
    copied = await put(world, {"a": flow("A"), "b": flow("B", 2)}, THERE)
    assert copied.changes[1].note == "it was last applied from another folder"
    await put(world, {"b": flow("B", 3)}, THERE)
    assert [(row.name, row.version) for row in await stored(world)] == [("B", 3)]


async def test_files_from_no_known_folder_replace_a_whole_project_only_by_force(world):
    await put(world, {"a": flow("A")}, ())
    assert await refusal(world, {"b": flow("B", 2)}, ()) == "another_project"
    await put(world, {"b": flow("B", 2)}, (), force=True)
    assert [row.name for row in await stored(world)] == ["B"]


async def test_another_projects_workflow_is_taken_only_by_force(world):
    await put(world, {"a": flow("A")}, project="billing")
    assert await refusal(world, {"a": flow("A", 2)}, THERE, "ops") == "another_project"
    [change] = (await put(world, {"a": flow("A", 2)}, THERE, "ops", force=True)).changes
    assert change.note == 'taken from the project "billing"'


async def test_a_renamed_folder_keeps_its_workflows(world):
    [before] = (await put(world, {"a": flow("A")}, project="draft")).changes
    [after] = (await put(world, {"a": flow("A", 2)}, project="final")).changes
    assert (after.id, after.action) == (before.id, "updated")


@pytest.mark.parametrize(
    ("trigger", "code"),
    [("on: manual", "runs_would_be_cancelled"), ("on: webhook", "webhook_would_be_lost")],
)
@pytest.mark.parametrize("folder", [HERE, ()])
async def test_renaming_a_file_and_its_workflow_at_once_takes_force(world, trigger, code, folder):
    [old] = (await put(world, {"a": flow("A", trigger=trigger)}, folder)).changes
    if code == "runs_would_be_cancelled":
        await world.act(world.admin, manual.start_run, old.id, {})
    assert await refusal(world, {"b": flow("B", trigger=trigger)}, folder) == code
    await put(world, {"b": flow("B", trigger=trigger)}, folder, force=True)
    assert [row.name for row in await stored(world)] == ["B"]


@pytest.mark.parametrize("then", [{"files": {"a": flow("A", 3)}}, {"force": True}])
async def test_an_edit_from_outside_is_kept_until_the_file_changes(world, then):
    files = {"a": flow("A")}
    await edit(world, (await put(world, files)).changes[0], flow("Renamed", 2))
    [kept] = (await put(world, files)).changes
    assert ("edited outside" in kept.note, (await stored(world))[0].name) == (True, "Renamed")
    await put(world, **{"files": files, **then})
    assert [(row.id, row.name) for row in await stored(world)] == [(kept.id, "A")]


async def test_a_deletion_from_outside_is_kept_until_the_file_changes(world):
    [created] = (await put(world, {"a": flow("A")})).changes
    await world.act(world.admin, workflows.delete_workflow, created.id)
    for _ in range(2):
        await put(world, {"a": flow("A")})
        assert await stored(world) == []
    await put(world, {"a": flow("A", 2)})
    await put(world, {"a": flow("A")})
    assert [row.version for row in await stored(world)] == [2]


async def test_a_file_that_returns_brings_back_what_the_project_deleted(world):
    for files in ({"a": flow("A")}, {}, {"a": flow("A")}):
        await put(world, files)
    assert [row.name for row in await stored(world)] == ["A"]


async def test_an_edit_after_a_take_over_does_not_stop_the_project_from_being_applied(world):
    ana = await world.member("Ana", role="admin")
    [created] = (await put(world, {"a": flow("A")})).changes
    await world.act(ana, workflows.take_over, created.id)
    await world.act(ana, workflows.update_workflow, created.id, await world.draft(flow("A", 2)))
    await put(world, {"a": flow("A"), "b": flow("B")})
    assert [(row.name, row.version) for row in await stored(world)] == [("A", 2), ("B", 1)]


async def test_a_files_channel_does_not_move_to_a_namesake(world):
    files = {"a": flow("A", more="channel: ops")}
    real = (await put(world, files)).changes[0].id
    await world.act(world.admin, channels.change_channel, real, name="operations")
    mallory = await world.member("Mallory")
    twin = await world.act(mallory, channels.create_channel, "ops")
    await world.act(mallory, channels.put_member, twin.id, world.admin.id)
    await put(world, files | {"b": flow("B", more="channel: ops")})
    assert [row.channel for row in await stored(world)] == [real, real]


@pytest.mark.parametrize("comment", ["", "# edited\n"])
async def test_a_file_does_not_undo_a_keepers_later_change_of_its_machine(world, comment):
    wider = ORDER.replace("from: paid", "from: [initiated, paid]")
    await put(world, {"m": wider})
    await world.machine(ORDER)
    assert await refusal(world, {"m": comment + wider}) == "machine_changed"
    await put(world, {"m": ORDER})
    assert (await put(world, {"m": wider})).changes[0].action == "updated"


async def test_a_webhook_has_a_secret_only_while_it_has_no_verify(world):
    signed = "on: webhook, verify: {scheme: github, secret: KEY}"
    secrets = [
        (await put(world, {"a": flow("A", trigger=trigger)})).changes[0].webhook_secret
        for trigger in (signed, "on: webhook", signed, "on: webhook")
    ]
    assert list(map(bool, secrets)) == [False, True, False, True]
