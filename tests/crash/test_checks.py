"""Each check of the fault campaign, against a sound record with one thing wrong in it."""

import pytest

from chaos import checks
from chaos.record import (
    Approval,
    Call,
    LeaseWrite,
    Move,
    Order,
    OrderEvent,
    Post,
    Record,
    Run,
    Trigger,
)

SLOTS = ["slot-1.0", "slot-1.1", "slot-1.2"]


def sound_record():
    """A run's id is its ref."""
    record = Record(scheduled=(100, 101), moves=[Move("order-1", "pay")])

    def add(ref, *words, workflow=None, status="completed", error=None):
        record.runs.append(Run(ref, workflow or ref.split("-")[0], status, error))
        record.posts += [Post(ref, word if word == "👀" else f"{ref} {word}") for word in words]

    record.posts.append(Post(None, "echo-1"))
    add("echo-1", "begun", "👀", "told")
    add("call-1", "begun", "first 1", "second 2")
    add("gate-1", "begun", "asks", "done")
    add("lone-1", "begun", "asks", "expired", status="failed", error="approval_expired")
    add("ship-1", "begun", "done")
    for number, ref in enumerate(SLOTS, 4):
        add(ref, "begun", f"first {number}")
        record.calls.append(Call(number, ref, "first", ref, 50, True))
    record.triggers = [
        Trigger(run.id, run.workflow, True, frozenset([run.id]), "k" if run.id in SLOTS else "")
        for run in record.runs
    ]
    record.triggers.append(Trigger("delay-1", "delay", accepted=False))
    add("order-1", "begun", workflow="receipt")
    add("tick-100", "begun")
    add("tick-101", "begun")
    record.calls += [
        Call(0, "call-1", "first", "a", 10, False),
        Call(1, "call-1", "first", "a", 20, True),
        Call(2, "call-1", "second", "b", 30, True),
        Call(3, "order-1", "deliver", "c", 40, True),
    ]
    record.approvals = [
        Approval("gate-1", "approved", ["ann", "bob"]),
        Approval("lone-1", "expired", ["ann"]),
    ]
    record.orders = [Order("order-1", "delivered", None), Order("order-2", "initiated", None)]
    record.order_events = [
        OrderEvent("order-1", 1, "created", "created", None, "initiated", None, 1),
        OrderEvent("order-1", 2, "committed", "pay", "initiated", "paid", None, 20),
        OrderEvent("order-1", 3, "reserved", "deliver", "paid", "delivered", "ship-1", 30),
        OrderEvent("order-1", 4, "committed", "deliver", "paid", "delivered", "ship-1", 50),
        OrderEvent("order-2", 1, "created", "created", None, "initiated", None, 1),
    ]
    record.lease_writes = [
        LeaseWrite("task", "node1", is_claim=True),
        LeaseWrite("task", "node2", is_claim=True),
        LeaseWrite("task", "node2", is_claim=False),
    ]
    return record


def adding(part, row):
    return lambda record: getattr(record, part).append(row)


def changing(part, index, **fields):
    def doctor(record):
        rows = getattr(record, part)
        rows[index] = rows[index]._replace(**fields)

    return doctor


def dropping(part, index):
    return lambda record: getattr(record, part).pop(index)


def all_slots_begin_first(record):
    record.posts.sort(key=lambda post: not (post.run in SLOTS and "begun" in post.text))


DOCTORED = {
    checks.each_trigger_has_one_run: {
        "accepted and lost": changing("triggers", -1, accepted=True),
        "run twice": adding("posts", Post("another", "call-1 begun")),
        "answered with another run": changing("triggers", 1, run_ids=frozenset(["x"])),
        "never sent": dropping("triggers", 1),
        "message stored twice": adding("posts", Post(None, "echo-1")),
        "delivery announced twice": adding("posts", Post("another", "order-1 begun")),
    },
    checks.each_inside_effect_happened_once: {
        "message twice": adding("posts", Post("gate-1", "gate-1 done")),
        "reaction lost": dropping("posts", 2),
        "run with no posts": adding("runs", Run("mute", "delay", "completed", None)),
    },
    checks.each_call_repeats_only_under_its_own_key: {
        "new key for a retry": changing("calls", -3, key="z"),
        "one key for two steps": changing("calls", -2, key="a"),
        "no key": changing("calls", -1, key=""),
    },
    checks.each_recorded_reply_was_given: {
        "call never made": dropping("calls", -2),
        "failure taken for success": changing("calls", -3, succeeds=False),
    },
    checks.each_entity_history_is_legal: {
        "delivered from canceled": changing("order_events", 1, event="cancel", target="canceled"),
        "gap": changing("order_events", 3, seq=5),
        "no reservation": changing("order_events", 2, kind="committed"),
        "reserved twice": changing("order_events", 3, kind="reserved"),
        "state not the log's": changing("orders", 1, state="paid"),
        "acknowledged and lost": adding("moves", Move("order-2", "pay")),
        "two winners": adding("moves", Move("order-1", "deliver")),
        "two winning runs": adding("runs", Run("ship-2", "ship", "completed", None)),
    },
    checks.only_paid_orders_were_delivered: {
        "never paid": adding("calls", Call(9, "order-2", "deliver", "d", 60, False)),
        "before it was paid": changing("calls", -1, at=10),
        "no call": dropping("calls", -1),
    },
    checks.no_approval_counted_twice: {
        "one member twice": changing("approvals", 0, voters=["ann", "ann"]),
        "short of the quorum": changing("approvals", 0, voters=["ann"]),
        "a vote after the end": changing("approvals", 0, voters=["ann", "bob", "cy"]),
        "asked twice": adding("approvals", Approval("gate-1", "approved", ["ann", "bob"])),
        "passed though expired": changing("runs", 3, status="completed"),
    },
    checks.each_schedule_slot_fired_once: {
        "twice": adding("posts", Post("another", "tick-100 begun")),
        "missed": dropping("posts", -1),
    },
    checks.no_concurrency_limit_was_exceeded: {"three at once": all_slots_begin_first},
    checks.no_run_is_stuck_or_failed: {
        "waiting": changing("runs", 1, status="waiting"),
        "failed": changing("runs", 4, status="failed", error="internal_error"),
        "order held": changing("orders", 1, hold="in_doubt"),
        "task left": adding("tasks", "announce:1"),
    },
    checks.no_stale_worker_wrote: {
        "after losing the lease": changing("lease_writes", -1, node="node1"),
        "with no claim": adding("lease_writes", LeaseWrite("other", "node1", is_claim=False)),
    },
    checks.nothing_else_went_wrong: {"a node exited": adding("surprises", "node1 exited")},
}


def test_a_sound_record_has_no_violation():
    assert checks.violations(sound_record()) == {}


@pytest.mark.parametrize(
    ("check", "case"), [(check, case) for check in checks.CHECKS for case in DOCTORED[check]]
)
def test_each_check_notices_a_doctored_record(check, case):
    DOCTORED[check][case](record := sound_record())
    assert check.__name__ in checks.violations(record)
