"""How fast Interlock is on a small store."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import load, rows, slow_service
from benchmarks.harness.lab import Lab
from benchmarks.harness.node import Node, ask
from benchmarks.harness.processes import accepts, end, free_port, resident_mib, wait_for
from benchmarks.harness.timing import (
    ROUNDS,
    drive,
    finish_one_run,
    in_turns,
    percentiles,
    three_message_runs,
)
from benchmarks.harness.workflows import THREE_MESSAGES, on_webhook
from benchmarks.measures import peers
from interlock.limits import DEFAULT_LIMITS

ROOT = Path(__file__).parents[2]
RUNS = 5000
CALLS = 4000
LOW_LIMIT = 20
# Enough to stay ahead of the calls. More would only lengthen the queue that their claims join.
CALLERS = 32
ALLOW_LOOPBACK = ("--allow-egress", "127.0.0.1")


def interlock(lab: Lab, database: str, starts: int = ROUNDS) -> dict[str, float]:
    start_seconds = []
    for left in reversed(range(starts)):
        with lab.store(database) as store:
            began = time.perf_counter()
            with lab.node_on(store) as node:
                finish_one_run(node)
                start_seconds.append(time.perf_counter() - began)
                if not left:
                    figures = _three_messages(lab, node)
    return {"start_s": statistics.median(start_seconds), **figures}


def slow_fsync(lab: Lab, database: str) -> dict[str, dict[str, float]]:
    with lab.with_slow_fsync() as slow:
        slow.scale /= 2
        return {"interlock": interlock(slow, database, 1), "dbos": peers.dbos(slow, database, 1)}


def calls(lab: Lab, database: str) -> dict[str, float]:
    with lab.node(database, *ALLOW_LOOPBACK) as node:
        ceiling = DEFAULT_LIMITS.executing_runs / slow_service.SECONDS
        return {**_calling_runs(lab.scaled(CALLS), node), "ceiling": ceiling}


def few_calls(lab: Lab, database: str) -> dict[str, float]:
    """Under a limit so low that the limit, and not the CPU, sets the pace."""
    with lab.node(database, *ALLOW_LOOPBACK, "--limit", f"executing_runs={LOW_LIMIT}") as node:
        ceiling = LOW_LIMIT / slow_service.SECONDS
        return {**_calling_runs(lab.scaled(CALLS // 5), node), "ceiling": ceiling}


def two_nodes(lab: Lab, database: str) -> dict[str, float]:
    runs = lab.scaled(RUNS // 2)
    with (
        lab.node(database, *ALLOW_LOOPBACK) as one,
        lab.node_on(one.store, *ALLOW_LOOPBACK) as other,
    ):
        called = _calling_runs(lab.scaled(CALLS), one, other)["runs_per_s"]
        cases = {
            "one": lambda: three_message_runs(runs, one)["runs_per_s"],
            "two": lambda: three_message_runs(runs, one, other)["runs_per_s"],
            "two_communities": lambda: _a_community_each(runs, one, other),
        }
        return {**in_turns(ROUNDS, cases), "two_calling": called}


def check(lab: Lab, database: str) -> dict[str, float]:
    file = ROOT / "examples/quickstart/incident-alert.yaml"
    command = [Path(sys.executable).with_name("interlock"), "check", file]

    def once() -> float:
        began = time.perf_counter()
        subprocess.run(command, env=lab.environment, check=True, capture_output=True)
        return time.perf_counter() - began

    return in_turns(lab.scaled(9), {"seconds": once})


def _three_messages(lab: Lab, node: Node) -> dict[str, float]:
    time.sleep(lab.scale)
    idle = resident_mib(node.pid)
    latency = _one_at_a_time(node, lab.scaled(500))
    rounds = [three_message_runs(lab.scaled(RUNS), node) for _ in range(ROUNDS)]
    middle = sorted(rounds, key=lambda each: each["runs_per_s"])[ROUNDS // 2]
    return {"idle_mib": idle, **latency, **middle}


def _one_at_a_time(node: Node, runs: int) -> dict[str, float]:
    hook = node.save(THREE_MESSAGES)
    seconds = load.send([hook.at(node)], runs)
    rows.verify_runs(node.store, hook, runs, steps=3, messages=3)
    # The time to the answer covers the last message only if the run ended in its first commit.
    at_once = rows.count(node.store, f"{hook.runs} AND moved_seq IS NULL")
    rows.require("runs that had ended when their request was answered", at_once, runs)
    return percentiles(seconds)


def _a_community_each(runs: int, *nodes: Node) -> float:
    targets = [(node, node.save_in_new_community(THREE_MESSAGES)) for node in nodes]
    figures = drive(targets, runs)
    for node, hook in targets:
        rows.verify_runs(node.store, hook, rows.count(node.store, hook.runs), steps=3, messages=3)
    return figures["runs_per_s"]


def _calling_runs(runs: int, *nodes: Node) -> dict[str, float]:
    with _slow_service() as port:
        step = {"action": "call_webhook", "url": f"http://127.0.0.1:{port}/", "json": {"n": 1}}
        hook = nodes[0].save(on_webhook(step))
        figures = drive([(node, hook) for node in nodes], runs, CALLERS)
        rows.require("calls and their keys", ask(load.Request(port, "GET", "/", {})), [runs, runs])
    rows.verify_runs(nodes[0].store, hook, runs, steps=1, messages=0)
    return figures


@contextmanager
def _slow_service() -> Iterator[int]:
    port = free_port()
    service = subprocess.Popen([sys.executable, "-m", slow_service.__name__, str(port)], cwd=ROOT)
    try:
        wait_for(lambda: accepts(port), "the slow service to start", 30)
        yield port
    finally:
        end(service)
