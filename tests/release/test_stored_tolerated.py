"""Definitions with mistakes that 0.1.0 saved go on running, though they could not be saved today.

The stored sample has their texts, and a waiting run of each.
"""

import pytest

from tests.release.dumps import DIALECTS, STORED, empty_database, held_outside, load
from tests.release.node import running_node

RELEASE = "0.1.0"
BY_HAND = (
    *("When", "Quorom", "Own variable", "Own sum"),
    *("Loop guard", "Empty filter", "Channel name", "Workflow name"),
)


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
async def test_stored_runs_end_and_new_ones_start(dialect, tmp_path):
    held = held_outside(RELEASE, f"tolerated.{dialect}")
    with empty_database(dialect, tmp_path) as url:
        load(url, STORED / RELEASE / f"tolerated.{dialect}.dump")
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


async def set_off(node, held, n):
    """Give each workflow its trigger, and the queue two."""

    async def start(name, **inputs):
        await node.do(f"POST /workflows/{held['workflows'][name]}/runs", {"inputs": inputs})

    async def hook(name, value):
        secret = {"X-Webhook-Secret": held["webhook_secrets"][name]}
        path = f"POST /hooks/{held['workflows'][name]}"
        status, answer = await node.send(path, {"n": value}, secret)
        assert status < 300, (name, answer)

    for name in BY_HAND:
        await start(name)
    await node.do(f"POST /channels/{node.general}/messages", {"text": f"message {n}"})
    await node.do("POST /entities/ticket", {"id": f"t{n}"})
    await node.do(f"POST /entities/ticket/t{n}/events", {"event": "take", "data": {"amount": 5}})
    await start("Star", ticket=f"t{n}")
    for name in ("Constant dedupe", "Text and number", "Queue"):
        await hook(name, n)
    await hook("Queue", n * 10)
