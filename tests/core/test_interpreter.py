import copy

import msgspec

from interlock.core.interpreter import advance
from interlock.core.interpreter.messages import (
    Failed,
    Finish,
    Look,
    Pause,
    Perform,
    Proceed,
    Report,
    Seen,
    Succeeded,
)
from interlock.core.run_state import Ending, Progress, RunState
from interlock.definition.load import parse_workflow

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
    if isinstance(effect, Look):
        return Seen(effect.machine, effect.id, "paid")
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
