"""Steps that name a channel, a message or a value which cannot be there."""

import pytest

from interlock.definition.load_machine import parse_machine
from tests.definition.texts import CALL, CHAT, SAY, WAIT, compute, file, group, machine
from tests.support.parsing import parse_workflow, read_project

REPLY = f"{SAY}, reply_to: '{{{{steps.s0.output.event_id}}}}'"
TO_TRIGGER = "on: message_posted, match: event.reply_to == trigger.message_id"
RUN = "action: run_workflow, workflow: Callee"
FORM = "headers: {content-type: application/x-www-form-urlencoded}"
LEVELS = "for_each: [a, b, c], "
UNANSWERED = "if: 'default(steps.ack.output.timed_out, true)'"

ERRORS = [
    *(("blank-value", file(f"{SAY}, {key}: ")) for key in ("channel", "reply_to")),
    ("blank-value", file("action: add_reaction, emoji: eyes, message: ", trigger=CHAT)),
    ("blank-value", file(top="channel: # hr")),
    ("no-message", file("action: send_dm, to: bo, text: hi", REPLY)),
    ("no-message", file(f"{SAY}, channel: hr", REPLY, top="channel: help")),
    ("no-message", file(top=f"cancel_on: {{{TO_TRIGGER}}}")),
    ("no-message", file(f"action: wait_for, {TO_TRIGGER}", trigger="on: schedule, interval: 1h")),
    ("unknown-variable", file(f"{RUN}, wait: false", f"if: steps.s0.output.vars.a, {SAY}")),
    ("conflicting-keys", file(f"{CALL}, {FORM}, json: {{a: 1}}")),
]
WARNINGS = [
    ("no-message", file(f"{SAY}, channel: hr", REPLY)),
    ("loop-condition", file(group(f"{UNANSWERED}, steps: [{{id: ack, {WAIT}}}]", head=LEVELS))),
    ("loop-condition", file(f"{LEVELS}steps: [{{id: ack, {UNANSWERED}, {WAIT}}}]")),
]
VALID = [
    file(f"{SAY}, channel: null"),
    file(f"{SAY}, channel: hr", f"{REPLY}, channel: hr"),
    file(top=f"cancel_on: {{{TO_TRIGGER}}}", trigger=CHAT),
    file(f"{CALL}, {FORM}, body: a=1"),
    file(f"{LEVELS}steps: [{{id: page, {UNANSWERED}, {SAY}}}, {{id: ack, {WAIT}}}]"),
    file(
        group(
            f"if: 'default(vars.open, true)', steps: [{{id: ack, {WAIT}}}, "
            f"{{id: keep, {compute('open: steps.ack.output.timed_out')}}}]",
            head=LEVELS,
        )
    ),
]


def found(source):
    return [(each.level, each.code) for each in parse_workflow(source).diagnostics]


@pytest.mark.parametrize(("code", "source"), ERRORS)
def test_what_cannot_be_there_refuses_a_save(code, source):
    assert found(source) == [("error", code)]


def test_a_stored_text_loads_with_any_of_them():
    for _, source in ERRORS:
        assert parse_workflow(source, stored=True).value, source


@pytest.mark.parametrize(("code", "source"), WARNINGS)
def test_what_may_not_be_there_is_warned_of(code, source):
    assert found(source) == [("warning", code)]


@pytest.mark.parametrize("source", VALID)
def test_what_is_there_has_no_diagnostic(source):
    assert found(source) == []


def test_an_effect_cannot_send_json_as_a_form():
    source = machine("a").replace("json:", f"{FORM}, json:")
    assert [each.code for each in parse_machine(source).diagnostics] == ["conflicting-keys"]


@pytest.mark.parametrize(("name", "hints"), [("frozen", []), ("frozn", ['did you mean "frozen"?'])])
def test_a_variable_that_the_called_workflow_does_not_set_is_warned_of(name, hints):
    callee = file(compute("frozen: true"), trigger="on: manual").replace("name: W", "name: Callee")
    caller = file(RUN, f"if: steps.s0.output.vars.{name} == true, action: stop")
    warned = read_project({"a": callee, "b": caller}).check()
    assert [(each.level, each.hint) for each in warned] == [("warning", hint) for hint in hints]
