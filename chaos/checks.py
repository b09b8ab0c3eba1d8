"""The checker. It has its own copy of every rule, and imports nothing from Interlock."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from chaos.record import OrderEvent, Record

T = TypeVar("T")

LEGAL = {
    ("initiated", "pay"): "paid",
    ("initiated", "cancel"): "canceled",
    ("paid", "deliver"): "delivered",
}
QUORUM = 2
CONCURRENCY_LIMIT = 2
REACTION = "👀"
# Each way in which a workflow may end, and what it has then posted, in order.
ENDINGS = {
    ("echo", "completed", None): ["begun", REACTION, "told"],
    ("delay", "completed", None): ["begun", "done"],
    ("call", "completed", None): ["begun", "first", "second"],
    ("slot", "completed", None): ["begun", "first"],
    ("gate", "completed", None): ["begun", "asks", "done"],
    ("lone", "failed", "approval_expired"): ["begun", "asks", "expired"],
    ("ship", "completed", None): ["begun", "done"],
    ("ship", "failed", "illegal_transition"): ["begun"],
    ("receipt", "completed", None): ["begun"],
    ("tick", "completed", None): ["begun"],
}
_POST = re.compile(r"(?P<ref>[a-z]+-[\d.]+) (?P<word>[a-z]+)(?: (?P<reply>\S+))?")


def each_trigger_has_one_run(record: Record) -> Iterator[str]:
    runs, stored = _runs_by_ref(record), Counter(p.text for p in record.posts if p.run is None)
    runs = {ref: ids for ref, ids in runs.items() if not ref.startswith("tick-")}
    for trigger in record.triggers:
        found = runs.pop(trigger.ref, [])
        if len(found) > 1 or (trigger.accepted and not found):
            yield f"{trigger.ref} has {len(found)} runs"
        elif not trigger.run_ids <= set(found):
            yield f"{trigger.ref} has the run {found}, but was answered {sorted(trigger.run_ids)}"
        elif trigger.workflow == "echo" and stored[trigger.ref] != len(found):
            yield f"{trigger.ref} is stored {stored[trigger.ref]} times, with {len(found)} runs"
    for order in record.orders:
        if len(found := runs.pop(order.id, [])) != (order.state == "delivered"):
            yield f"{order.id} is {order.state}, and its delivery started {len(found)} runs"
    for ref in runs:
        yield f"{ref} has a run, but was never sent"


def each_inside_effect_happened_once(record: Record) -> Iterator[str]:
    words = defaultdict(list)
    for post in record.posts:
        if (match := _POST.match(post.text)) or post.text == REACTION:
            words[post.run].append(match["word"] if match else REACTION)
    for run in record.runs:
        expected = ENDINGS.get((run.workflow, run.status, run.error))
        if expected is not None and words[run.id] != expected:
            yield f"the {run.workflow} run {run.id} posted {words[run.id]}, not {expected}"


def each_call_repeats_only_under_its_own_key(record: Record) -> Iterator[str]:
    for (ref, step), calls in _grouped(record.calls, lambda call: (call.ref, call.step)).items():
        if len(keys := {call.key for call in calls}) > 1 or "" in keys:
            yield f"{step} of {ref} was called under the keys {sorted(keys)}"
    for key, calls in _grouped(record.calls, lambda call: call.key).items():
        if len(users := {(call.ref, call.step) for call in calls}) > 1:
            yield f"the key {key} was used by {sorted(users)}"


def each_recorded_reply_was_given(record: Record) -> Iterator[str]:
    given = {(call.ref, call.step, str(call.number)) for call in record.calls if call.succeeds}
    for match in filter(None, (_POST.match(post.text) for post in record.posts)):
        if match["word"] in ("first", "second") and match.groups() not in given:
            yield f'"{match.string}" tells of a reply that the service did not give to that step'


def each_entity_history_is_legal(record: Record) -> Iterator[str]:
    logs = _grouped(record.order_events, lambda event: event.order)
    for order in record.orders:
        state, fault = _replay(logs[order.id])
        if fault or state != order.state:
            yield f"{order.id} {fault or f'is {order.state}, but its log ends in {state}'}"
    commits = [event for event in record.order_events if event.kind == "committed"]
    by_request = Counter((event.order, event.event) for event in commits if event.run is None)
    for order, event in Counter(record.moves) - by_request:
        yield f"{event} of {order} was acknowledged more often than it is in the log"
    shipped = {run.id for run in record.runs if (run.workflow, run.status) == ("ship", "completed")}
    for run in shipped ^ {event.run for event in commits if event.run}:
        yield f"the run {run} and the log disagree on whether it delivered"


def only_paid_orders_were_delivered(record: Record) -> Iterator[str]:
    paid_at = {event.order: event.at for event in record.order_events if event.event == "pay"}
    deliveries = [call for call in record.calls if call.step == "deliver"]
    for call in deliveries:
        if call.ref not in paid_at or call.at < paid_at[call.ref]:
            yield f"the service was asked to deliver {call.ref} while it was unpaid"
    delivered = {order.id for order in record.orders if order.state == "delivered"}
    for order in delivered ^ {call.ref for call in deliveries if call.succeeds}:
        yield f"the service and the database disagree on whether {order} was delivered"


def no_approval_counted_twice(record: Record) -> Iterator[str]:
    approvals = _grouped(record.approvals, lambda approval: approval.run)
    for run in record.runs:
        if run.workflow not in ("gate", "lone"):
            continue
        if len(approvals[run.id]) != 1:
            yield f"the run {run.id} has {len(approvals[run.id])} approvals"
        for _, status, voters in approvals[run.id]:
            is_met = len(voters) >= QUORUM
            if len(set(voters)) != len(voters) or len(voters) > QUORUM:
                yield f"the approval of {run.id} counted {voters}"
            elif not is_met == (status == "approved") == (run.status == "completed"):
                yield f"the run {run.id} is {run.status}: {status} with {len(voters)} votes"


def each_schedule_slot_fired_once(record: Record) -> Iterator[str]:
    ticks = {ref: ids for ref, ids in _runs_by_ref(record).items() if ref.startswith("tick-")}
    fired = {int(ref.removeprefix("tick-")): len(ids) for ref, ids in ticks.items()}
    first, last = record.scheduled
    for second in sorted({*range(first, last + 1), *fired}):
        if fired.get(second) != 1:
            yield f"the slot at {second} has {fired.get(second, 0)} runs"


def no_concurrency_limit_was_exceeded(record: Record) -> Iterator[str]:
    keys = {each.ref: each.concurrency_key for each in record.triggers if each.concurrency_key}
    inside = defaultdict(set)
    for match in filter(None, (_POST.match(post.text) for post in record.posts)):
        if key := keys.get(match["ref"]):
            (inside[key].add if match["word"] == "begun" else inside[key].discard)(match["ref"])
            if len(inside[key]) > CONCURRENCY_LIMIT:
                yield f"{sorted(inside[key])} ran at once under the key {key}"


def no_run_is_stuck_or_failed(record: Record) -> Iterator[str]:
    for run in record.runs:
        if (run.workflow, run.status, run.error) not in ENDINGS:
            yield f"the {run.workflow} run {run.id} is {run.status} ({run.error})"
    yield from (f"{order.id} is still {order.hold}" for order in record.orders if order.hold)
    yield from (f"the task {task} is left over" for task in record.tasks)


def no_stale_worker_wrote(record: Record) -> Iterator[str]:
    claimant = {}
    for task, node, is_claim in record.lease_writes:
        if is_claim:
            claimant[task] = node
        elif claimant.get(task) != node:
            yield f"{node} wrote to {task}, whose latest claim was by {claimant.get(task)}"


def nothing_else_went_wrong(record: Record) -> Iterator[str]:
    yield from record.surprises


CHECKS = [
    each_trigger_has_one_run,
    each_inside_effect_happened_once,
    each_call_repeats_only_under_its_own_key,
    each_recorded_reply_was_given,
    each_entity_history_is_legal,
    only_paid_orders_were_delivered,
    no_approval_counted_twice,
    each_schedule_slot_fired_once,
    no_concurrency_limit_was_exceeded,
    no_run_is_stuck_or_failed,
    no_stale_worker_wrote,
    nothing_else_went_wrong,
]


def violations(record: Record) -> dict[str, list[str]]:
    """By the name of the check, for those that fail."""
    return {check.__name__: found for check in CHECKS if (found := list(check(record)))}


def _replay(log: list[OrderEvent]) -> tuple[str | None, str | None]:
    """The state that a log ends in, and its first fault."""
    state, is_reserved = None, False
    for seq, row in enumerate(log, 1):
        if row.kind == "created":
            is_legal = state is None and row.target == "initiated"
        else:
            is_legal = row.source == state and LEGAL.get((state, row.event)) == row.target
        # Only `deliver` has an effect: it is reserved first, and nothing comes in between.
        ends_delivery = row.event == "deliver" and row.kind != "reserved"
        if row.seq != seq or not is_legal or is_reserved != ends_delivery:
            return state, f"has {row.kind} {row.event} at seq {row.seq}, when it was {state}"
        is_reserved = row.kind in ("reserved", "in_doubt")
        if row.kind in ("created", "committed"):
            state = row.target
    return state, None


def _runs_by_ref(record: Record) -> dict[str, list[str]]:
    runs = defaultdict(list)
    for post in record.posts:
        match = _POST.match(post.text)
        if match and post.run and post.run not in runs[match["ref"]]:
            runs[match["ref"]].append(post.run)
    return runs


def _grouped(items: Iterable[T], key: Callable[[T], object]) -> defaultdict[object, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
