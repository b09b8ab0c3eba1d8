"""The timings that several measures share."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence

from benchmarks.harness import load, rows
from benchmarks.harness.node import Hook, Node, ask
from benchmarks.harness.processes import cpu_seconds
from benchmarks.harness.stores import Store
from benchmarks.harness.workflows import THREE_MESSAGES

IN_FLIGHT = 256
ROUNDS = 3


def percentiles(seconds: Sequence[float]) -> dict[str, float]:
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return {"p50_ms": cuts[49] * 1000, "p99_ms": cuts[98] * 1000}


def in_turns(rounds: int, cases: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Each case's median. They take turns, so that a change in the machine's speed hits all."""
    figures = [{name: case() for name, case in cases.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in figures) for name in cases}


def drive(
    targets: Sequence[tuple[Node, Hook]], runs: int, in_flight: int = IN_FLIGHT
) -> dict[str, float]:
    """Timed until the database shows every run completed. What is used is for each run."""
    store, pids = targets[0][0].store, {node.pid for node, _ in targets}
    before, began = _used(store, pids), time.perf_counter()
    load.send([hook.at(node) for node, hook in targets], runs, min(in_flight, runs))
    for hook in {hook for _, hook in targets}:
        rows.wait_until_completed(store, hook, rows.count(store, hook.runs))
    seconds, after = time.perf_counter() - began, _used(store, pids)
    started = sum(rows.count(store, hook.runs) for hook in {hook for _, hook in targets})
    rows.require("runs started", started, runs)
    return {
        "runs_per_s": runs / seconds,
        **{key: (after[key] - before[key]) / runs for key in after},
    }


def _used(store: Store, pids: set[int]) -> dict[str, float]:
    return {
        "cpu_ms": sum(map(cpu_seconds, pids)) * 1000,
        "database_cpu_ms": store.cpu_seconds() * 1000,
        "written_kib": store.bytes_written(min(pids)) / 1024,
    }


def three_message_runs(runs: int, *nodes: Node) -> dict[str, float]:
    hook = nodes[0].save(THREE_MESSAGES)
    figures = drive([(node, hook) for node in nodes], runs)
    rows.verify_runs(nodes[0].store, hook, runs, steps=3, messages=3)
    return figures


def finish_one_run(node: Node) -> None:
    run = ask(node.save(THREE_MESSAGES).at(node))["run_id"]
    rows.require("the first run", node.call("GET", f"/runs/{run}")["status"], "completed")
