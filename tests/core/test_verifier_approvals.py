"""An approval is void once anyone but its own run has moved the entity."""

import pytest

from interlock.core.machine import Machine
from interlock.core.verifier import verify
from tests.core.test_verifier import ILLEGAL, MISSING, REFUSED, call, codes, do, move, workflow

MACHINES = {
    "order": Machine.parse("""
        machine: order
        initial: draft
        final: [live]
        transitions:
          submit: {from: draft, to: review}
          reject: {from: review, to: draft}
          archive: {from: review, to: archived}
          publish: {from: review, to: live, requires: {approval: '@editor'}}
    """)
}
submit, reject, archive, publish = map(move, ("submit", "reject", "archive", "publish"))
IN_REVIEW = 'entity.state == "review"'
CALLEES = {"submits": workflow(None, submit()), "idles": workflow(None, do("stop"))}


def ask(event="publish", when=None, **fields):
    return do("request_approval", when, message="?", **{"from": "any", "for": event}, **fields)


def wait(state="review", **fields):
    return do("wait_for", on="entity_changed", to=state, **fields)


def errors(state, *steps, **fields):
    found = verify(workflow(state, *steps, **fields), MACHINES, CALLEES.get)
    return [each.code for each in found if each.level == "error"]


@pytest.mark.parametrize(
    ("state", "steps"),
    [
        ("draft", [ask(), wait(), publish()]),
        ("draft", [ask(), wait(match='event.event == "submit"'), publish()]),
        (["draft", "review"], [ask(), wait(), publish()]),
        ("review", [ask(), wait("draft"), submit(), publish()]),
        ("review", [ask(), reject(), wait(), publish()]),
        ("draft", [ask(), call("submits"), publish()]),
        ("draft", [ask(), call("submits", wait=False), wait(), publish()]),
        ("draft", [ask(), publish(IN_REVIEW)]),
        (None, [do("stop", IN_REVIEW), ask(), wait(), publish()]),
        ("draft", [ask("archive"), wait(), archive()]),
    ],
)
def test_an_approval_that_must_be_void_is_an_error(state, steps):
    assert errors(state, *steps) == [MISSING]


@pytest.mark.parametrize(
    ("state", "steps"),
    [
        ("draft", [wait(), ask(), publish()]),
        ("draft", [ask(), submit(), publish()]),
        ("draft", [ask(), submit(), wait(), publish()]),
        ("review", [ask(), wait(), publish()]),
        ("review", [ask(), call("idles"), publish()]),
        ("draft", [ask(), wait(), ask(), publish()]),
        ("review", [ask(), wait("draft", timeout="1h"), publish("steps.s1.output.timed_out")]),
    ],
)
def test_an_approval_outlives_the_runs_own_moves_and_waits_that_need_none(state, steps):
    assert errors(state, *steps) == []


def test_a_wait_from_a_state_that_is_not_sure_may_void_the_approval():
    [warning] = verify(workflow(None, ask(), wait(), publish()), MACHINES)
    assert (warning.code, "approval_stale" in warning.message) == (REFUSED, True)


def test_the_error_names_the_wait_that_voids_the_approval():
    [error] = verify(workflow("draft", ask(), wait(), publish()), MACHINES)
    assert 'somebody else moves the order from "draft" to "review" during "s1"' in error.message


def test_a_transition_that_requires_approval_may_fail():
    undo = [submit('error.step == "s1"', id="undo")]
    assert errors("review", ask(), publish(), on_failure=undo) == [ILLEGAL]


def test_a_wait_for_a_state_that_cannot_be_reached_times_out_before_anything_moves():
    machine = Machine.parse("""
        machine: order
        initial: new
        transitions: {open: {from: new, to: opened}, close: {from: opened, to: closed}}
    """)
    flow = workflow("opened", wait("new", timeout="1h"), move("close")())
    assert codes(flow, {"order": machine}) == []
