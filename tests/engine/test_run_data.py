"""Whatever data a run is given, it ends by itself, and a limit that stops it is named."""

import base64
import json
import random
from dataclasses import replace
from itertools import count

import pytest

from interlock.actions.base import Action
from interlock.definition.fields import ActionSpec
from interlock.errors import ActionError
from interlock.limits import DEFAULT_LIMITS, MIB
from tests.support.orders import ORDER

V = "{{payload.v}}"
MOST = 2**63 - 1
PAUSE = {"id": "pause", "action": "delay", "duration": "1s"}
ODD_VALUES = [
    "",
    None,
    # Too long for an index row of PostgreSQL even when compressed, and for LIKE in SQLite.
    base64.b64encode(random.Random(0).randbytes(45_000)).decode(),
    "\x01\r\n\\u0000\uffff%\\",
    10**400,
    json.loads("[" * 98 + "]" * 98),
]
STEPS = [
    {"action": "send_message", "text": V},
    {"action": "send_message", "text": "a", "channel": V},
    {"action": "send_message", "text": "a", "reply_to": V},
    {"action": "send_dm", "to": V, "text": "a"},
    {"action": "set_channel_topic", "topic": V},
    {"action": "add_reaction", "emoji": V, "message": "{{steps.first.output.event_id}}"},
    {"action": "transition", "event": "pay", "entity": {"machine": "order", "id": V}},
    {"action": "run_workflow", "workflow": "Callee", "inputs": {"v": [[[V]]]}},
    {"action": "request_approval", "from": V, "message": "?", "timeout": "1s", "quorum": MOST},
    {"action": "wait_for", "on": "message_posted", "from": V, "timeout": "1s"},
    {"action": "set", "values": {"a": {V: [[V]]}}},
    {"action": "set", "compute": {"a": "payload.v * 1e308 * 1e308"}},
    {"action": "set", "for_each": "payload.v", "values": {"a": "{{item}}"}},
]
KEYS = [
    {"concurrency": {"key": V, "limit": MOST}, "throttle": {"key": V, "limit": MOST, "per": "1w"}},
    {"entity": {"machine": "order", "id": V, "create": True}},
    {"trigger": {"on": "webhook", "dedupe": V}},
    {"cancel_on": {"on": "message_posted", "from": V, "match": "event.text == payload.v"}},
]


def workflow(*steps, **more):
    return json.dumps({"name": "W", "trigger": {"on": "webhook"}, "steps": steps, **more})


async def send(world, saved, value, **options):
    body = json.dumps({"v": value}).encode()
    return await world.hook(saved, body, {"content-type": "application/json"}, **options)


async def test_no_value_in_any_field_or_key_breaks_a_run(world, caplog):
    await world.machine(ORDER)
    await world.save(workflow(PAUSE, name="Callee"))
    first = {"id": "first", "action": "send_message", "text": "x"}
    steps = [{"id": f"s{n}", "continue_on_error": True, **step} for n, step in enumerate(STEPS)]
    saved = [await world.save(workflow(first, *steps))]
    saved += [await world.save(workflow(PAUSE, **keys)) for keys in KEYS]
    for value in ODD_VALUES:
        for each in saved:
            await send(world, each, value, settle=False)
    await world.pass_time(600)
    ends = {run.error.code if run.error else run.status for run in await world.runs()}
    assert ends == {"completed", "missing_value"}
    assert [run.status for run in await world.runs(saved[0])] == ["completed"] * len(ODD_VALUES)
    assert not caplog.records


@pytest.mark.parametrize(
    ("step", "limit"),
    [
        ({"action": "set", "values": {"a": "{{vars.a}}{{vars.a}}"}}, "body_bytes"),
        ({"action": "set", "values": {"a": ["{{vars.a}}"]}}, "json_nesting"),
        ({"action": "set", "values": {"a": V}}, "run_bytes"),
        ({"action": "send_message", "text": V}, "message_bytes"),
    ],
)
async def test_values_that_grow_or_pile_up_stop_at_a_limit(world, step, limit):
    world.options["limits"] = replace(DEFAULT_LIMITS, run_bytes=5 * MIB)
    await world.restart()
    start = {"id": "start", "action": "set", "values": {"a": "x"}}
    saved = await world.save(workflow(start, {"id": "s", "for_each": [0] * 200, **step}))
    run = await world.run(await send(world, saved, "x" * 100_000))
    assert (run.status, run.error.step, limit in run.error.message) == ("failed", "s", True)


async def test_on_failure_can_post_a_failure_that_quotes_a_huge_value(world):
    stop = {"id": "s", "action": "stop", "status": "failed", "reason": V}
    tell = {"id": "t", "action": "send_message", "text": "{{error.message}}"}
    await send(world, await world.save(workflow(stop, on_failure=[tell])), "x" * 100_000)
    assert [text[-2:] for text in await world.said()] == ["x…"]


class Demanding(Action):
    spec = ActionSpec("demanding", "Passes on a service's nonsense.", {})
    pauses = (float("nan"), float("inf"), -1, 1e17, None)

    async def run(self, call):
        pause = self.pauses[call.attempt - 1]
        raise ActionError("no", retryable=True, retry_after=pause, output={"a": object()})


async def test_an_actions_absurd_pause_or_output_does_not_break_its_run(world):
    world.options["actions"] = [Demanding()]
    await world.restart()
    step = {"id": "s", "action": "demanding", "retry": {"attempts": 5}}
    await world.hook(await world.save(workflow(step)))
    await world.pass_time(DEFAULT_LIMITS.wait_seconds + 60)
    assert ((await world.run()).error.code, (await world.trace())[0].attempts) == (
        "action_failed",
        5,
    )


@pytest.mark.parametrize("condition", ["item == 0", "item != 0"])
async def test_a_loop_of_slow_steps_or_slow_conditions_gives_way_to_other_jobs(world, condition):
    world.engine.node.cpu_seconds = count(step=0.03).__next__
    step = {"id": "s", "for_each": [0] * 100, "if": condition, "action": "set", "values": {"a": 1}}
    run = await world.hook(await world.save(workflow(step)), settle=False)
    assert (run.status, 0 < run.progress.entries < 50) == ("pending", True)
    await world.settle()
    assert ((await world.run()).status, len(await world.trace())) == ("completed", 100)
