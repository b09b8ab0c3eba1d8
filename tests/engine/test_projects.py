"""Applying destroys nothing by accident: not another folder's work, and not a person's."""

import pytest

from interlock.engine.commands import apply, channels, workflows
from interlock.engine.triggers import manual
from interlock.errors import Conflict
from interlock.store.channels import CHANNELS
from interlock.store.workflows import all_workflows
from tests.support.orders import ORDER

HERE, THERE = ["here"], ["there"]
UNRELATED = "name: B\ntrigger: {on: manual}\nsteps: [{id: page, action: send_message, text: hi}]"


def flow(name, hours=1, trigger="on: manual", more=""):
    step = f"{{id: rest, action: delay, duration: {hours}h}}"
    return f"name: {name}\ntrigger: {{{trigger}}}\nsteps: [{step}]\n{more}"


async def put(world, files, folder=HERE, project="workflows", by=None, **options):
    parsed = await apply.read_files(world.engine.node, files)
    return await world.act(
        by or world.admin, apply.apply, project, parsed, folder=folder, **options
    )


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
        {"a": flow("A"), "b": UNRELATED},
        {"a": flow("A"), "b": flow("Y")},
        {"a": flow("A"), "y": flow("B", 2)},
        {"a": flow("X"), "b": flow("Y")},
        {"a": flow("A", 2), "b": flow("B", 2)},
    ],
)
async def test_a_second_folder_of_one_name_deletes_and_replaces_nothing(world, files, force):
    await put(world, {"a": flow("A"), "b": flow("B")})
    assert await refusal(world, files, THERE, force=force) == "another_project"


async def test_an_edited_copy_is_the_same_project(world):
    await put(world, {"a": flow("A"), "b": flow("B")})
    copied = await put(world, {"a": flow("A"), "b": flow("B", 2)}, THERE)
    assert copied.changes[1].note == "replaces a version that this folder did not apply"
    await put(world, {"b": flow("B", 3)}, THERE)
    assert [(row.name, row.version) for row in await stored(world)] == [("B", 3)]


async def test_a_folder_does_not_delete_what_another_has_added(world):
    await put(world, {"shared": flow("Shared")})
    await put(world, {"shared": flow("Shared"), "b": flow("B")}, THERE)
    assert await refusal(world, {"shared": flow("Shared")}) == "another_project"


@pytest.mark.parametrize(
    "files", [{"c": flow("C")}, {"a": flow("X")}, {"a": flow("A"), "c": flow("C")}]
)
async def test_a_project_with_no_folder_on_record_is_not_replaced_by_a_stranger(world, files):
    await put(world, {"a": flow("A"), "b": flow("B")}, ())
    assert await refusal(world, files) == "another_project"
    await put(world, {"a": flow("A", 2)})
    assert [row.name for row in await stored(world)] == ["A"]


async def test_a_restart_undoes_nothing_that_was_applied_from_elsewhere(world):
    wider = ORDER.replace("from: paid", "from: [initiated, paid]")
    served = {"m": ORDER} | {name.lower(): flow(name) for name in "ABCD"}
    await put(world, served)
    await put(
        world, {"m": wider, "a": flow("A2"), "c": flow("C"), "d": flow("D"), "e": flow("E")}, ()
    )
    del served["d"]
    for _ in range(2):
        applied = await put(world, served | {"c": flow("C", 2)}, only_changes=True)
        versions = [(row.name, row.version) for row in await stored(world)]
        assert versions == [("A2", 2), ("C", 2), ("E", 1)]
        assert applied.changes[0].action == "unchanged"
    await put(world, served | {"a": flow("A", 2)}, only_changes=True)
    assert [row.name for row in await stored(world)] == ["A", "C", "E"]


async def test_renumbering_files_hands_no_webhook_address_to_another_workflow(world):
    def numbered(*names):
        return {str(n): flow(name, trigger="on: webhook") for n, name in enumerate(names)}

    before = {each.id for each in (await put(world, numbered("grant", "revoke"))).changes}
    files = numbered("audit", "grant access", "revoke access")
    assert await refusal(world, files) == "webhook_would_be_lost"
    await put(world, files, force=True)
    assert before.isdisjoint(row.id for row in await stored(world))


@pytest.mark.parametrize("folder", [HERE, THERE, ()])
@pytest.mark.parametrize("files", [{"a": flow("A")}, {"a": flow("A"), "b": flow("Renamed")}])
async def test_a_colleagues_apply_leaves_no_workflow_running_without_its_file(world, files, folder):
    bo = await world.member("Bo")
    _, left = (await put(world, {"a": flow("A"), "b": flow("B")})).changes
    assert await refusal(world, files, folder, by=bo) == "another_project"
    await world.act(world.admin, workflows.delete_workflow, left.id)
    await put(world, files, folder, by=bo)
    assert len(await stored(world)) == len(files)


async def test_two_members_folders_of_one_name_are_two_projects(world):
    await put(world, {"main": flow("A")})
    await put(world, {"main": flow("B")}, THERE, by=await world.member("Bo"))
    assert [row.name for row in await stored(world)] == ["A", "B"]


@pytest.mark.parametrize("by_hand", [True, False])
async def test_a_workflow_is_still_off_when_its_file_returns_if_a_person_chose_so(world, by_hand):
    [first] = (await put(world, {"a": flow("A", more="" if by_hand else "enabled: false")})).changes
    if by_hand:
        await world.act(world.admin, workflows.set_enabled, first.id, False)
    await put(world, {})
    await put(world, {"a": flow("A")})
    assert [row.enabled for row in await stored(world)] == [not by_hand]


@pytest.mark.parametrize("private", [True, False])
async def test_a_new_channel_is_open_unless_a_private_one_had_its_name(world, private):
    old = await world.act(world.admin, channels.create_channel, "people", private=private)
    await world.act(world.admin, channels.change_channel, old.id, name="staff")
    created = (await put(world, {"a": flow("A", more="channel: People")})).changes[0]
    channel = await world.read(lambda work: CHANNELS.require(work.tx, created.id))
    assert (channel.private, created.note == "open to all") == (private, not private)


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


async def test_a_renamed_project_keeps_its_workflows(world):
    [before] = (await put(world, {"a": flow("A")}, project="draft")).changes
    [after] = (await put(world, {"a": flow("A", 2)}, project="final", named=True)).changes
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


@pytest.mark.parametrize(
    ("first", "by_hand", "then", "is_on"),
    [
        ("false", True, "false", True),
        ("false", False, "false", False),
        ("false", False, "true", True),
        ("true", True, "false", False),
        ("true", False, "true", False),
    ],
)
async def test_the_switch_follows_the_file_only_when_enabled_changes(
    world, first, by_hand, then, is_on
):
    [made] = (await put(world, {"a": flow("A", more=f"enabled: {first}")})).changes
    await world.act(world.admin, workflows.set_enabled, made.id, by_hand)
    await put(world, {"a": flow("A", more=f"enabled: {then} # edited")})
    assert [row.enabled for row in await stored(world)] == [is_on]
