import copy

import msgspec
import pytest

from interlock.core.interpreter.advance import advance
from interlock.core.interpreter.messages import (
    EntityRead,
    Failed,
    Finish,
    NotApproved,
    Pause,
    Perform,
    Proceed,
    ReadEntity,
    Report,
    Succeeded,
    TryAgain,
)
from interlock.core.interpreter.view import scope_of
from interlock.core.run_state import Ending, Progress, RunState
from tests.support.parsing import parse_workflow

WORKFLOW = parse_workflow("""
name: W
trigger: {on: manual}
entity: {machine: order, id: o-1}
steps:
  - {id: call, action: call_webhook, url: 'https://example.com', retry: {attempts: 4, backoff: 2s}}
  - id: each
    for_each: [a, b]
    steps:
      - id: say
        if: entity.state == "paid"
        action: send_message
        text: '{{item}} {{steps.call.output.status}}'
""").unwrap()
START = RunState.start({"entity": {"machine": "order", "id": "o-1"}})


def answer(effect):
    if isinstance(effect, Pause):
        return Proceed()
    if isinstance(effect, ReadEntity):
        return EntityRead(effect.machine, effect.id, "paid")
    return Report(effect.open.entry, Succeeded({"status": 200}))


def test_a_run_can_be_stored_after_any_move_and_no_move_changes_its_input():
    state, given, performed = START, Proceed(), []
    while True:
        before = copy.deepcopy(state)
        moved = advance(WORKFLOW, state, given)
        assert state == before
        assert moved == advance(WORKFLOW, state, given)
        last = moved.effects[-1]
        if isinstance(last, Finish):
            break
        if isinstance(last, Perform):
            performed.append((last.open.step, last.open.items))
        progress, memory = (msgspec.json.encode(part) for part in moved.state)
        state = RunState(msgspec.json.decode(progress, type=Progress), msgspec.json.decode(memory))
        given = answer(last)
    assert last.ending == Ending("completed")
    assert performed == [("call", ()), ("say", (0,)), ("say", (1,))]


def test_the_pause_between_attempts_doubles_until_they_run_out():
    moved, pauses = advance(WORKFLOW, START, Proceed()), []
    while isinstance(last := moved.effects[-1], Perform):
        pauses.append(last.pause)
        failure = Failed("call_timeout", "too slow", retryable=True)
        moved = advance(WORKFLOW, moved.state, Report(last.open.entry, failure))
    assert (pauses, last.ending.failure.step) == ([0, 2, 4, 8], "call")


def test_only_outputs_that_something_reads_are_remembered():
    state, given = START, Proceed()
    while not isinstance((moved := advance(WORKFLOW, state, given)).effects[-1], Finish):
        state, given = moved.state, answer(moved.effects[-1])
    assert list(moved.state.memory["steps"]) == ["call"]


CALL = "action: call_webhook, url: 'https://example.com/{{item}}'"
BROKEN, EXPIRED = Failed("broken", "it broke"), NotApproved({"approved": False}, "late", True)
SEE = "{id: see, action: send_message, text: '{{steps}}'}"


def with_steps(steps, on_failure=""):
    text = f"{{name: W, trigger: {{on: manual}}, steps: [{steps}], on_failure: [{on_failure}]}}"
    return parse_workflow(text, stored=True).unwrap()


def run_until(workflow, last, outcomes, state=START, given=None):
    """The state when step `last` begins, and the outputs that it sees. Other steps succeed."""
    given = given or Proceed()
    while True:
        state, effects, _ = advance(workflow, state, given)
        if isinstance(effects[-1], Pause):
            given = Proceed()
        elif (opened := effects[-1].open).step == last:
            seen = scope_of(workflow, state, opened).lookup(("steps",))
            return state, {step: each["output"] for step, each in seen.items()}
        else:
            done = Succeeded({"items": opened.items})
            given = Report(opened.entry, outcomes.get((opened.step, *opened.items), done))


@pytest.mark.parametrize("own", ["", "continue_on_error: true, "])
@pytest.mark.parametrize(("outcomes", "failed"), [({("pay", 0): BROKEN}, True), ({}, False)])
def test_a_group_has_failed_if_a_step_at_any_depth_inside_it_has(own, outcomes, failed):
    inner = f"{{id: inner, steps: [{{id: pay, continue_on_error: true, {CALL}}}]}}"
    loop = f"{{id: each, {own}for_each: [a, b], steps: [{inner}]}}"
    _, seen = run_until(with_steps(f"{{id: all, steps: [{loop}]}}, {SEE}"), "see", outcomes)
    assert [seen[group]["failed"] for group in ("all", "each", "inner")] == [failed] * 3
    assert [item["failed"] for item in seen["each"]["results"]] == [failed, False]


def payouts(on_timeout=""):
    ask = f"{{id: ask, action: request_approval, from: bo, message: m, on_timeout: [{on_timeout}]}}"
    steps = f"{{id: look, {CALL}}}, {ask}, {{id: debit, {CALL}}}"
    return f"{{id: each, for_each: [a, b], steps: [{{id: inner, steps: [{steps}]}}]}}"


@pytest.mark.parametrize(
    ("on_timeout", "outcome"),
    [("", BROKEN), ("", EXPIRED), ("{id: halt, action: stop}", EXPIRED)],
)
def test_on_failure_sees_no_earlier_output_of_a_step_that_the_item_never_reached(
    on_timeout, outcome
):
    outcomes = {("ask", 1): outcome, ("halt", 1): Succeeded({"reason": None})}
    _, seen = run_until(with_steps(payouts(on_timeout), SEE), "see", outcomes)
    assert (seen["look"]["items"], seen.get("debit")) == ((1,), None)


def test_a_caught_failure_leaves_no_earlier_output_of_the_steps_that_it_broke_off():
    workflow = with_steps(f"{{id: try, continue_on_error: true, steps: [{payouts()}]}}, {SEE}")
    _, seen = run_until(workflow, "see", {("ask", 1): BROKEN})
    assert set(seen) == {"try", "look"}


def test_a_retry_sees_the_previous_items_outputs_again():
    workflow = with_steps(payouts(), SEE)
    state, _ = run_until(workflow, "see", {("ask", 1): BROKEN})
    state = advance(workflow, state, Report(state.progress.open[0].entry, Succeeded({}))).state
    _, seen = run_until(workflow, "ask", {}, state, TryAgain())
    assert seen["debit"]["items"] == (0,)
