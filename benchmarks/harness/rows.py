"""Reads the database behind a server's back, to see that what was counted was really done."""

import json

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
    completed = f"SELECT id {hook.runs} AND status = 'completed'"
    require("completed runs", count(store, f"{hook.runs} AND status = 'completed'"), runs)
    traced = f"FROM run_step WHERE {ours} AND run IN ({completed}) AND status = 'completed'"
    require("trace entries", count(store, traced), runs * steps)
    require("tasks left", count(store, f"FROM task WHERE {ours} AND run IN ({completed})"), 0)
    if not messages:
        return
    [(channel,)] = store.query(f"SELECT channel FROM workflow WHERE {ours} AND id = '{hook.id}'")
    posts = f"FROM event WHERE {ours} AND channel = '{channel}' AND workflow = '{hook.id}'"
    by_run = dict(store.query(f"SELECT run, count(*) {posts} AND content = '{TEXT}' GROUP BY run"))
    complete = sum(by_run.pop(run, 0) == messages for (run,) in store.query(completed))
    require(f"runs with {messages} messages", complete, runs)
    require("other runs with messages", len(by_run), 0)
    audited = f"FROM audit WHERE {ours} AND subject IN (SELECT id {posts})"
    require("audit rows", count(store, audited), runs * messages)
    _verify_signatures(store, posts)


def _verify_signatures(store: Store, posts: str) -> None:
    columns = "id, pubkey, created_at, kind, tags, content, sig"
    # Ids are hashes, so the lowest are a random sample.
    sample = store.query(f"SELECT {columns} {posts} ORDER BY id || '' LIMIT {SIGNATURES_CHECKED}")
    events = [Event(*row[:4], json.loads(row[4]), *row[5:]) for row in sample]
    require("valid signatures", sum(map(verify_event, events)), len(events))
