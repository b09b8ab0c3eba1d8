"""Whether a cost stays flat, or linear, as workflows, logs and runs grow."""

import dataclasses
import json
import statistics
import time
from collections.abc import Callable
from functools import partial

from benchmarks.harness import load, rows, seeding
from benchmarks.harness.lab import Lab
from benchmarks.harness.node import TEXT, Node
from benchmarks.harness.timing import ROUNDS, in_turns
from benchmarks.harness.workflows import SAY, on_message, on_webhook

UNMATCHED = 1000
ELSEWHERE = 10_000
CHANNELS = 100
LOG_EVENTS = 100_000
# An answer shows the last hundred events, so the small case has as many.
SHORT_LOG = 100
TURNS = 9
FILTERS = (
    'str_contains(trigger_text, "word{0}")',
    'trigger_text == "command {0}"',
    'str_starts_with(trigger_text, "!go{0}")',
    'str_contains(trigger_text, "P{0}") && trigger_author != "{0}"',
)
MACHINE = "{machine: meter, initial: open, transitions: {tick: {from: open, to: open}}}"


def unmatched(lab: Lab, database: str) -> dict[str, float]:
    """A message's milliseconds in a channel with one workflow, and in one with a thousand."""
    with lab.node(database) as node:
        cases = {}
        for name, workflows in {"small": 1, "large": lab.scaled(UNMATCHED)}.items():
            channel = node.new_channel()
            _save_all(node, [channel], workflows)
            cases[name] = partial(_median_ms, _post(node, channel), lab.scaled(40))
        figures = in_turns(TURNS, cases)
        rows.require("runs", rows.count(node.store, "FROM run"), 0)
        return figures


def elsewhere(lab: Lab, database: str) -> dict[str, float]:
    """A message that starts a run, with no other workflow and with 10,000 in other channels."""
    posts = lab.scaled(40)
    with lab.node(database) as small, lab.node(database) as large:
        others = [large.new_channel() for _ in range(lab.scaled(CHANNELS))]
        _save_all(large, others, lab.scaled(ELSEWHERE))
        cases = {}
        for name, node in {"small": small, "large": large}.items():
            channel = node.new_channel()
            node.call("POST", f"/channels/{channel}/workflows", on_message('trigger_text != ""'))
            node.store.settle()
            cases[name] = partial(_median_ms, _post(node, channel), posts)
        figures = in_turns(TURNS, cases)
        for node in (small, large):
            completed = rows.count(node.store, "FROM run WHERE status = 'completed'")
            rows.require("completed runs", completed, TURNS * posts)
        return figures


def long_log(lab: Lab, database: str) -> dict[str, float]:
    ticks, copies = lab.scaled(20), lab.scaled(LOG_EVENTS)
    with lab.node(database) as small, lab.node(database) as large:
        for node in (small, large):
            node.call("PUT", "/machines/meter", MACHINE)
            node.call("POST", "/entities/meter", {"id": "m"})
            load.send([_tick(node)], SHORT_LOG - 1)
        large.stop()
        seeding.lengthen_log(large.store, "m", copies)
        large.start()
        nodes = {"small": small, "large": large}
        figures = in_turns(
            TURNS, {name: partial(_median_ms, _tick(node), ticks) for name, node in nodes.items()}
        )
        events = rows.count(large.store, "FROM entity_event")
        rows.require("events", events, SHORT_LOG + copies + TURNS * ticks)
        return figures


def long_runs(lab: Lab, database: str) -> dict[str, dict[str, dict[str, float]]]:
    steps, items = lab.scaled(50), lab.scaled(1000)
    loop = on_webhook({**SAY, "for_each": "payload.items"})
    with lab.node(database) as node:
        # A write costs more in a larger index, so the first runs must not meet an empty store.
        _cost_of_a_run(node, loop, 10 * items)
        return {
            "steps": _tenfold(lambda n: _cost_of_a_run(node, on_webhook(*[SAY] * n), n), steps),
            "items": _tenfold(lambda n: _cost_of_a_run(node, loop, n), items),
        }


def _tenfold(cost: Callable[[int], dict[str, float]], size: int) -> dict[str, dict[str, float]]:
    rounds = [{"small": cost(size), "large": cost(10 * size)} for _ in range(ROUNDS)]
    return {
        case: {key: statistics.median(each[case][key] for each in rounds) for key in ("ms", "kib")}
        for case in ("small", "large")
    }


def _cost_of_a_run(node: Node, source: str, messages: int) -> dict[str, float]:
    hook = node.save(source)
    body = json.dumps({"text": TEXT, "items": list(range(messages))})
    written, began = node.store.bytes_written(node.pid), time.perf_counter()
    load.send([dataclasses.replace(hook.at(node), body=body)], 1)
    rows.wait_until_completed(node.store, hook, 1, pause=0.005)
    seconds, written = time.perf_counter() - began, node.store.bytes_written(node.pid) - written
    rows.verify_runs(node.store, hook, 1, steps=messages, messages=messages)
    return {"ms": seconds * 1000, "kib": written / 1024}


def _save_all(node: Node, channels: list[str], workflows: int) -> None:
    """Every one has a filter of its own."""
    requests = [
        node.request(
            "POST",
            f"/channels/{channels[number % len(channels)]}/workflows",
            on_message(FILTERS[number % len(FILTERS)].format(number)),
        )
        for number in range(workflows)
    ]
    load.send_each(requests, in_flight=32)


def _post(node: Node, channel: str) -> load.Request:
    return node.request("POST", f"/channels/{channel}/messages", {"text": TEXT})


def _tick(node: Node) -> load.Request:
    return node.request("POST", "/entities/meter/m/events", {"event": "tick"})


def _median_ms(request: load.Request, count: int) -> float:
    return statistics.median(load.send([request], count)) * 1000
