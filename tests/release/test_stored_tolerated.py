"""What a release saved goes on running, even if it could not be saved today."""

import pytest

from tests.release.dumps import DIALECTS, RELEASES, STORED, empty_database, held_outside, load
from tests.release.node import running_node
from tests.release.tolerated import set_off


def last_words(n):
    """What the runs that `set_off(n)` starts say in `general`."""
    return [
        *(f"filer: message {n}", "when", "quorom: ann"),
        *("own sum: 11, 101", "loop guard: c"),
        f"entity data: t{n} [missing: trigger.data.amount]",
        *(f"blank filter: message {n}", "empty filter", f"text and number: {n}"),
        *(f"star: t{n} closed", "workflow name: from the child"),
        *(f"queue: {n}", f"queue: {n}0"),
    ]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("release", RELEASES)
async def test_stored_runs_end_and_new_ones_start(release, dialect, tmp_path):
    held = held_outside(release, f"tolerated.{dialect}")
    with empty_database(dialect, tmp_path) as url:
        load(url, STORED / release / f"tolerated.{dialect}.dump")
        async with running_node(url, held["now_ms"] + 60_000) as node:
            node.token = held["tokens"]["admin"]
            assert await statuses(node) == held["runs"]
            await carry_to_end(node, held)
            first = [*last_words(1), "constant dedupe: 1"]
            assert await said(node, node.general) == sorted(first)
            assert await said(node, held["news"]) == ["channel name"]

            await set_off(node, held, 2)
            await carry_to_end(node, held)
            # A constant `dedupe` makes the second request a repeat of the first.
            assert await said(node, node.general) == sorted(first + last_words(2))
            assert await said(node, held["news"]) == ["channel name"] * 2


async def carry_to_end(node, held):
    [approval] = [each for each in await node.items("/approvals") if each["status"] == "pending"]
    await node.do(f"POST /approvals/{approval['id']}/approve", token=held["tokens"]["ann"])
    await node.world.pass_time(7 * 3600)
    others = [each for each in await node.items("/runs") if each["status"] != "completed"]
    # Its `set` reads a variable that has no value yet.
    assert {(each["workflow_name"], each["error"]["code"]) for each in others} == {
        ("Own variable", "missing_value")
    }


async def statuses(node):
    return {each["id"]: each["status"] for each in await node.items("/runs")}


async def said(node, channel):
    """What workflows have posted, but for requests for approval."""
    messages = await node.items(f"/channels/{channel}/messages")
    texts = (each["text"] for each in messages if each["workflow"])
    return sorted(text for text in texts if not text.startswith("Go?"))
