"""The names in a machine's effect, and mistakes that show only across files."""

import pytest

from interlock.definition.load_machine import parse_machine
from tests.definition.texts import (
    CALL,
    GO_ON,
    IF_NEW,
    PAY,
    SAY,
    WAIT,
    compute,
    file,
    group,
    machine,
    order,
    stop_if,
)
from tests.support.parsing import read_project


@pytest.mark.parametrize("name", ["name", "date", "user.first", "trigger_name"])
def test_an_effect_may_send_braces_that_name_nothing_of_ours(name):
    assert parse_machine(machine(f"Hi {{{{{name}}}}}")).value


@pytest.mark.parametrize("name", ["payload.a", "entty.id", "secret.KEY", "actor.name", "evnt"])
def test_an_effect_refuses_a_misspelling_or_a_name_of_a_workflow(name):
    assert parse_machine(machine(f"Hi {{{{{name}}}}}")).value is None


@pytest.mark.parametrize(
    ("read", "given", "codes"),
    [
        ("{{data.cents}}", "", ["missing-data"]),
        ("{{data.cents}}", ", data: {cent: 1}", ["missing-data"]),
        ("{{data.cents}}", ", data: {cents: 1}", []),
        ('{{data.cents | default("0")}}', "", []),
    ],
)
def test_a_transition_must_give_the_data_that_its_effect_reads(read, given, codes):
    project = read_project({"m": machine(read), "w": order(PAY + given)})
    assert [each.code for each in project.check() if each.code != "may-be-refused"] == codes


@pytest.mark.parametrize(
    ("given", "codes"),
    [("who: a", []), ("who: a, wen: b", ["wrong-inputs"]), ("when: b", ["wrong-inputs"])],
)
def test_a_call_must_fit_the_inputs_of_its_workflow(given, codes):
    callee = file(trigger="on: manual", top="inputs: {who: {required: true}, when: {}}")
    caller = file(f"action: run_workflow, workflow: Callee, inputs: {{{given}}}")
    project = read_project({"a": callee.replace("name: W", "name: Callee"), "b": caller})
    assert [each.code for each in project.check()] == codes


STOP_IF_LATE = stop_if("steps.s0.output.timed_out")


@pytest.mark.parametrize(
    ("called", "then", "codes"),
    [
        ([WAIT], CALL, ["unchecked-outcome"]),
        ([WAIT, STOP_IF_LATE], CALL, ["unchecked-outcome"]),
        (["action: run_workflow, workflow: Inner"], CALL, ["unchecked-outcome"]),
        ([WAIT], SAY, []),
        ([f"{WAIT}, {GO_ON}"], CALL, []),
        ([WAIT, f"{STOP_IF_LATE}, status: failed"], CALL, []),
        (
            [WAIT, compute("ok: '!steps.s0.output.timed_out'")],
            f"if: steps.s0.output.vars.ok, {CALL}",
            [],
        ),
    ],
)
def test_a_change_after_a_timeout_in_a_called_workflow_is_warned_of(called, then, codes):
    files = {
        name: file(*steps, trigger="on: manual").replace("name: W", f"name: {name}")
        for name, steps in {"Callee": called, "Inner": [WAIT]}.items()
    }
    files["caller"] = file("action: run_workflow, workflow: Callee", then)
    assert [each.code for each in read_project(files).check()] == codes


@pytest.mark.parametrize(
    ("loop", "is_reported"),
    [
        (f"{IF_NEW}, {PAY}", True),
        (group(PAY, SAY, head=f"{IF_NEW}, "), True),
        (group(f"{IF_NEW}, {PAY}", head=f"{IF_NEW}, "), False),
        (f'if: entity.state == "paid", {PAY}', False),
    ],
)
def test_a_loop_that_repeats_a_transition_after_its_if_turned_false_is_warned_of(loop, is_reported):
    renewing = "machine: order\ninitial: new\ntransitions: {pay: {from: [new, paid], to: paid}}"
    project = read_project({"m": renewing, "w": order(f"for_each: payload.cards, {loop}")})
    assert ("loop-condition" in [each.code for each in project.check()]) is is_reported
