"""The names in a machine's effect, and mistakes that show only across files."""

import pytest

from interlock.definition.load_machine import parse_machine
from tests.definition.texts import (
    PAY,
    file,
    machine,
    order,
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
