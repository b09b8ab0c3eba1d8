"""Reads the database behind a server's back, to see that what was counted was really done."""

import json
from collections import Counter

from benchmarks.harness.node import TEXT, Hook
from benchmarks.harness.processes import BenchmarkError, wait_for
from benchmarks.harness.stores import Store
from interlock.nostr.event import Event, verify_event

SIGNATURES_CHECKED = 200


def count(store: Store, rows: str) -> int:
    return store.query(f"SELECT count(*) {rows}")[0][0]


def require(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise BenchmarkError(f"{what}: found {found}, expected {expected}")


def wait_until_completed(store: Store, hook: Hook, runs: int, pause: float = 0.05) -> None:
    completed = f"{hook.runs} AND status = 'completed'"
    wait_for(lambda: count(store, completed) >= runs, f"{runs} completed runs", 120, pause)


def verify_runs(store: Store, hook: Hook, runs: int, *, steps: int, messages: int) -> None:
    """Raises unless so many runs completed, each with its trace and its signed, audited posts."""
    ours = f"community = '{hook.community}'"
    completed = _column(store, f"SELECT id {hook.runs} AND status = 'completed'")
    require("completed runs", len(completed), runs)
    # Ids follow the clock, so this spares reading a large store's other runs.
    nearby = f"{ours} AND run BETWEEN '{min(completed)}' AND '{max(completed)}'"
    traced = _column(store, f"SELECT run FROM run_step WHERE {nearby} AND status = 'completed'")
    require(f"runs with {steps} steps", sum(traced[run] == steps for run in completed), runs)
    tasks = _column(store, f"SELECT run FROM task WHERE {nearby}")
    require("runs with a task left", len(tasks & completed), 0)
    if messages:
        _verify_posts(store, hook, Counter(dict.fromkeys(completed, messages)))


def _verify_posts(store: Store, hook: Hook, expected: Counter[str]) -> None:
    ours = f"community = '{hook.community}'"
    [(channel, saved)] = store.query(f"SELECT channel, seq FROM workflow WHERE id = '{hook.id}'")
    posts = f"FROM event WHERE {ours} AND channel = '{channel}' AND workflow = '{hook.id}'"
    found = _column(store, f"SELECT run {posts} AND content = '{TEXT}'")
    require("messages missing", (expected - found).total(), 0)
    require("messages too many", (found - expected).total(), 0)
    audited = _column(store, f"SELECT subject FROM audit WHERE {ours} AND seq > {saved}")
    require("messages not audited", len(_column(store, f"SELECT id {posts}") - audited), 0)
    _verify_signatures(store, posts)


def _column(store: Store, sql: str) -> Counter[str]:
    return Counter(value for (value,) in store.query(sql))


def _verify_signatures(store: Store, posts: str) -> None:
    columns = "id, created_at, content, host_data"
    # Ids are hashes, so the lowest are a random sample.
    sample = store.query(f"SELECT {columns} {posts} ORDER BY id || '' LIMIT {SIGNATURES_CHECKED}")
    events = [
        Event(id=key, created_at=at, kind=9, content=text, **json.loads(host_data))
        for key, at, text, host_data in sample
    ]
    require("valid signatures", sum(map(verify_event, events)), len(events))
