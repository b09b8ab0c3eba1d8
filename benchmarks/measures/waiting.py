"""What waiting runs cost, and how soon a crowd of them is woken."""

import statistics
import time
from functools import partial

from benchmarks.harness import load, rows, seeding
from benchmarks.harness.lab import Lab
from benchmarks.harness.node import Hook, Node, ask
from benchmarks.harness.processes import cpu_seconds, resident_mib, wait_for
from benchmarks.harness.timing import (
    IN_FLIGHT,
    ROUNDS,
    finish_one_run,
    in_turns,
    percentiles,
    three_message_runs,
)
from benchmarks.harness.workflows import THREE_MESSAGES, WAIT_THEN_SAY

WAITING = 1_000_000
TIMERS = 10_000
WOKEN = 100
PAGE = 100
IDLE_SECONDS = 4
# Time for the server to start before the timers are due.
LEAD_MS = 2500


def million(lab: Lab, database: str) -> dict[str, object]:
    """A store with a million waiting runs, in turns with one that has a page of them or none."""
    waiting = max(lab.scaled(WAITING), 2 * PAGE)
    with lab.node(database) as small, lab.node(database) as large:
        hook, original = _fill(large, waiting)
        nodes = {"small": small, "large": large}

        def both(measure, rounds=ROUNDS):
            return in_turns(rounds, {name: partial(measure, node) for name, node in nodes.items()})

        figures = {"waiting": waiting, "start_s": both(_restart)}
        figures |= _idle(nodes, IDLE_SECONDS * lab.scale)
        runs = lab.scaled(2000)
        figures["runs_per_s"] = both(lambda node: three_message_runs(runs, node)["runs_per_s"], 5)
        hooks = {large: hook, small: small.save(WAIT_THEN_SAY)}
        load.send([hooks[small].at(small)], 2 * PAGE, 10)
        figures["list_ms"] = {
            listing: both(lambda node, path=listing: _list_ms(node, path.format(hooks[node].id)))
            for listing in (
                "/runs?",
                "/runs?status=waiting",
                "/runs?status=failed",
                "/runs?status=completed",
                "/workflows/{}/runs?",
                "/workflows/{}/runs?status=failed",
            )
        }
        _wake_a_sample(large, hook, original, waiting)
        return figures


def timers(lab: Lab, database: str) -> dict[str, float]:
    """The runs are started over HTTP. Their due times are then moved into one second."""
    runs = lab.scaled(TIMERS)
    with lab.node(database) as node:
        sleeper, probe = node.save(WAIT_THEN_SAY), node.save(THREE_MESSAGES)
        load.send([sleeper.at(node)], runs, min(IN_FLIGHT, runs))
        node.stop()
        due_at = time.time_ns() // 1_000_000 + LEAD_MS
        node.store.query(f"UPDATE task SET due_at = {due_at} + due_at % 1000")
        node.start()
        time.sleep(max(due_at / 1000 - time.time(), 0))
        answers = _triggers_until_drained(node, probe)
        drain_seconds = time.time() - due_at / 1000
        rows.verify_runs(node.store, sleeper, runs, steps=2, messages=1)
        rows.verify_runs(node.store, probe, len(answers), steps=3, messages=3)
    meanwhile = {"triggers": len(answers), "slowest_ms": max(answers) * 1000}
    return {"timers": runs, "drain_s": drain_seconds, **meanwhile, **percentiles(answers)}


def _triggers_until_drained(node: Node, probe: Hook) -> list[float]:
    answers: list[float] = []
    next_task = f"SELECT min(due_at) FROM task WHERE community = '{node.community}'"

    def is_drained() -> bool:
        answers.extend(load.send([probe.at(node)], 1))
        return node.store.query(f"{next_task} AND outside = FALSE") == [(None,)]

    wait_for(is_drained, "the timers to fire", 120, pause=0.05)
    return answers


def _fill(node: Node, waiting: int) -> tuple[Hook, str]:
    hook = node.save(WAIT_THEN_SAY)
    original = ask(hook.at(node))["run_id"]
    node.stop()
    seeding.copy_run(node.store, hook, original, waiting - 1)
    rows.require("waiting runs", rows.count(node.store, "FROM task"), waiting)
    node.start()
    return hook, original


def _restart(node: Node) -> float:
    node.stop()
    began = time.perf_counter()
    node.start()
    finish_one_run(node)
    return time.perf_counter() - began


def _idle(nodes: dict[str, Node], seconds: float) -> dict[str, dict[str, float]]:
    before = {name: cpu_seconds(node.pid) for name, node in nodes.items()}
    time.sleep(seconds)
    used = {name: cpu_seconds(node.pid) - before[name] for name, node in nodes.items()}
    return {
        "idle_cpu_percent": {name: 100 * cpu / seconds for name, cpu in used.items()},
        "idle_mib": {name: resident_mib(node.pid) for name, node in nodes.items()},
    }


def _list_ms(node: Node, path: str) -> float:
    return statistics.median(load.send([node.request("GET", f"{path}&limit={PAGE}")], 3)) * 1000


def _wake_a_sample(node: Node, hook: Hook, original: str, waiting: int) -> None:
    """Shows that the copies are runs like any other."""
    numbers = range(1, waiting, waiting // WOKEN)
    sample = ", ".join(f"'{seeding.copy_id(original, number)}'" for number in numbers)
    node.stop()
    ours = f"community = '{hook.community}'"
    node.store.query(f"UPDATE task SET due_at = 1 WHERE {ours} AND run IN ({sample})")
    node.start()
    woken = f"FROM run WHERE {ours} AND id IN ({sample}) AND status = 'completed'"
    wait_for(lambda: rows.count(node.store, woken) == len(numbers), "the sample to resume", 60)
    posted = rows.count(node.store, f"FROM event WHERE {ours} AND run IN ({sample})")
    rows.require("messages of the sample", posted, len(numbers))
