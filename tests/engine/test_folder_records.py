"""A folder stays the project that it was, and a file stays unchanged in another checkout."""

import pytest

from interlock.engine.commands import workflows
from tests.engine.test_projects import UNRELATED, edit, flow, put, refusal, stored
from tests.support.orders import ORDER

FIRST, CLONE = ["first", "origin", "~1"], ["clone", "origin", "~2"]
BOTH = {"a": flow("A"), "b": flow("B")}


async def origins(world):
    return [(row.name, f"{row.project}/{row.file}") for row in await stored(world)]


async def test_a_clone_under_another_name_renames_and_deletes(world):
    await put(world, BOTH, FIRST, "hr")
    await put(world, {"a": flow("A2")}, CLONE, "hr-ci")
    assert await origins(world) == [("A2", "hr/a")]


async def test_a_clone_leaves_no_webhook_behind_in_the_old_channel(world):
    await put(world, {"a": flow("A", trigger="on: webhook")}, FIRST, "hr")
    moved = {"a": flow("A", trigger="on: webhook", more="channel: hr")}
    assert await refusal(world, moved, CLONE, "hr-ci") == "webhook_would_be_lost"


async def test_a_colleagues_clone_under_another_name_leaves_nothing_running(world):
    await put(world, {"a": flow("A")}, FIRST, "hr")
    bo = await world.member("Bo")
    assert await refusal(world, {"a": flow("A2")}, CLONE, "hr-ci", bo) == "another_project"


async def test_each_copy_keeps_the_name_that_it_was_given(world):
    await put(world, {"a": flow("US")}, FIRST, "us", named=True)
    await put(world, {"a": flow("EU")}, CLONE, "eu", named=True)
    await put(world, {"a": flow("US2")}, FIRST, "auto")
    assert await origins(world) == [("US2", "us/a"), ("EU", "eu/a")]


async def test_a_folder_that_inherits_an_inode_is_another_project(world):
    await put(world, {"a": flow("A")}, ["old", "~1"], "old")
    await put(world, {"a": UNRELATED}, ["new", "~1"], "new")
    assert await origins(world) == [("A", "old/a"), ("B", "new/a")]


async def test_a_new_folder_where_one_moved_from_deletes_nothing(world):
    await put(world, {"a": flow("A")}, ["old", "~1"], "old")
    await put(world, {"a": flow("A")}, ["new", "~1"], "new")
    assert await refusal(world, {"b": UNRELATED}, ["old", "~2"], "old") == "another_project"


@pytest.mark.parametrize("only_changes", [False, True])
@pytest.mark.parametrize(
    ("before", "after"), [("\n", "\r\n"), ("\r\n", "\n"), ("\n", "\n")], ids=["crlf", "lf", "bom"]
)
async def test_other_line_endings_or_a_byte_order_mark_change_nothing(
    world, before, after, only_changes
):
    files = BOTH | {"c": flow("C"), "m": ORDER}
    applied = await put(world, {name: text.replace("\n", before) for name, text in files.items()})
    ids = {each.name: each for each in applied.changes}
    await edit(world, ids["A"], flow("A", 2))
    await world.act(world.admin, workflows.delete_workflow, ids["B"].id)
    again = {name: "\ufeff" + text.replace("\n", after) for name, text in files.items()}
    applied = await put(world, again, only_changes=only_changes)
    assert {each.action for each in applied.changes} == {"unchanged"}
    assert [(row.name, row.version) for row in await stored(world)] == [("A", 2), ("C", 1)]
