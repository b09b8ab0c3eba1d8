"""Which steps may follow a refusal, a timeout, a denial or an expiry."""

import pytest

from tests.definition.texts import (
    ASK,
    CALL,
    GO_ON,
    IF_OK,
    PAY,
    SAY,
    WAIT,
    compute,
    group,
    order,
    stop_if,
)
from tests.support.parsing import parse_workflow

UNPAID = """if: 'entity.state == "new"'"""
OTHER = "if: payload.a"
LOOP = "for_each: payload.ids, "
PAID = "action: wait_for, on: entity_changed, to: paid, timeout: 1h"
MAY_FAIL = f"{ASK}, {GO_ON}"
NO = "on_denied: [{id: no, action: stop}]"
LATE = "on_timeout: [{id: late, action: stop}]"
APPROVED, TIMED_OUT = "steps.s0.output.approved", "steps.s0.output.timed_out"

HOOK = "action: wait_for, on: webhook, timeout: 1h"
RESULT = "steps.s0.output.result"

RUN = "action: run_workflow, workflow: Pay"

ERRORS = [
    (MAY_FAIL, RUN),
    (CALL, f"{UNPAID}, {PAY}", IF_OK),
    (CALL, group(PAY, head=f"{OTHER}, "), IF_OK),
    (f"{OTHER}, {CALL}", f"{OTHER}, {PAY}", IF_OK),
    (CALL, stop_if('entity.state != "new"'), PAY, IF_OK),
    (CALL, compute("n: 1"), stop_if("vars.n == 2"), PAY, IF_OK),
    (group(CALL, f"if: item > 1, {PAY}", head=LOOP), f"if: steps.in0.output.ok, {SAY}"),
    (WAIT, PAY),
    (WAIT, f"{UNPAID}, {PAY}"),
    (f"{MAY_FAIL}, {NO}", CALL),
    (f"{MAY_FAIL}, {LATE}", PAY),
    (MAY_FAIL, f"{OTHER}, {CALL}"),
    (MAY_FAIL, f"if: '!{APPROVED}', {SAY}", CALL),
    (MAY_FAIL, stop_if(TIMED_OUT), CALL),
    (MAY_FAIL, f"if: '!{TIMED_OUT}', {CALL}"),
    (MAY_FAIL, f"if: {APPROVED}, {CALL}", PAY),
]
WARNINGS = [
    (HOOK, stop_if(f'{RESULT} == "failure"'), CALL),
    (HOOK, f"""if: '{RESULT} != "failure"', {PAY}"""),
    (f"{CALL}, {GO_ON}", stop_if("steps.s0.output.json.declined == true"), PAY),
    (CALL, RUN, IF_OK),
    (WAIT, RUN),
    (PAID, CALL),
    (f"{CALL}, {GO_ON}", f"if: steps.s0.output.failed, {SAY}", PAY),
    (f"{RUN}, {GO_ON}", PAY),
    (CALL, CALL, IF_OK),
    (CALL, f"{OTHER}, {CALL}", IF_OK),
    (CALL, IF_OK, f"{OTHER}, {PAY}"),
    (group(CALL, CALL, head=LOOP), f"if: steps.in0.output.ok, {SAY}"),
    (WAIT, f"{OTHER}, {PAY}"),
    (WAIT, f"{OTHER}, {CALL}"),
    (WAIT, f"if: {TIMED_OUT}, {SAY}", PAY),
    (WAIT, stop_if('entity.state != "paid"'), CALL),
    (MAY_FAIL, f"if: {APPROVED}, {CALL}", CALL),
]
VALID = [
    (HOOK, stop_if(f'{RESULT} != "success"'), CALL),
    (HOOK, stop_if(f'{TIMED_OUT} || {RESULT} == "failure"'), CALL),
    (HOOK, f"""if: '{RESULT} == "success"', {PAY}"""),
    (HOOK, f"if: {RESULT}, {PAY}"),
    (MAY_FAIL, f"if: {APPROVED}, {RUN}"),
    (f"{CALL}, {GO_ON}", CALL),
    (f"{CALL}, {GO_ON}", stop_if("steps.s0.output.failed"), PAY),
    (CALL, compute("paid: steps.s0.output.ok"), f"if: vars.paid, {PAY}", IF_OK),
    (CALL, compute("paid: steps.s0.output.ok"), stop_if("!vars.paid"), PAY, IF_OK),
    (CALL, f"{CALL}, body: '{{{{steps.s0.output.status}}}}'", IF_OK),
    (CALL, f"if: '!steps.s0.output.ok', {PAY}", f"{UNPAID}, {CALL}"),
    (f"if: payload.kind == 1, {CALL}", f"if: payload.kind == 2, {PAY}", IF_OK),
    (LOOP + CALL, f"for_each: steps.s0.output.results, if: item.ok, {PAY}"),
    (PAID, PAY, CALL),
    (PAID, f"{UNPAID}, {PAY}"),
    (PAID, stop_if('entity.state != "paid"'), CALL),
    (WAIT, f"if: {TIMED_OUT}, {PAY}"),
    (f"{WAIT}, {GO_ON}", PAY),
    (f"{MAY_FAIL}, {NO}, {LATE}", CALL),
    (f"{OTHER}, {MAY_FAIL}, {NO}, {LATE}", CALL),
    (f"{MAY_FAIL}, {NO}", f"if: '!{APPROVED}', {ASK}", CALL),
    (f"{MAY_FAIL}, {NO}", f"if: {TIMED_OUT}, {ASK}", PAY),
    (f"{MAY_FAIL}, on_denied: [{{id: undo, {CALL}}}]",),
    (MAY_FAIL, stop_if(f"!{APPROVED}"), PAY),
    (MAY_FAIL, f"if: '{APPROVED} || {TIMED_OUT}', {CALL}"),
    (MAY_FAIL, f"if: exists({APPROVED}), {CALL}"),
    (MAY_FAIL, f"if: {TIMED_OUT}, {CALL}"),
]


def found(*steps):
    return [(each.level, each.code) for each in parse_workflow(order(*steps)).diagnostics]


@pytest.mark.parametrize("steps", ERRORS)
def test_a_change_that_ignores_an_unsuccessful_outcome_refuses_a_save(steps):
    assert found(*steps) == [("error", "unchecked-outcome")]


@pytest.mark.parametrize("steps", WARNINGS)
def test_a_change_that_may_be_meant_is_warned_of(steps):
    assert found(*steps) == [("warning", "unchecked-outcome")]


@pytest.mark.parametrize("steps", VALID)
def test_a_change_that_knows_the_outcome_has_no_diagnostic(steps):
    assert found(*steps) == []


def test_a_warning_for_a_call_does_not_hide_the_error_for_a_later_transition():
    assert [level for level, _ in found(CALL, CALL, PAY, IF_OK)] == ["warning", "error"]
