"""Which steps can fail, and what later steps can know of calls and loops."""

import pytest

from tests.core.test_verifier import (
    IDLE,
    ILLEGAL,
    REFUSED,
    cancel,
    codes,
    deliver,
    do,
    pay,
    say,
    workflow,
)

OTHER = {"machine": "order", "id": "{{payload.other}}"}


def post(when=None, **fields):
    return do("call_webhook", when, url="https://example.com/", **fields)


def last_can_fail(*steps):
    undo = [deliver(f'error.step == "s{len(steps) - 1}"', id="undo")]
    inputs = {"maybe": "string", "needed": {"required": True}}
    return ILLEGAL in codes(workflow("initiated", *steps, on_failure=undo, inputs=inputs))


@pytest.mark.parametrize(
    "step",
    [
        do("stop", reason="{{payload.x}}"),
        do("set", values={"x": "{{trigger.x | json}}"}),
        cancel(data={"{{payload.x}}": 1}),
        cancel(data={"x": "{{inputs.needed}}"}),
        cancel(data={"x": "{{entity.x}}"}),
        do("stop", for_each=["{{payload.x}}"]),
        do("stop", 'entity.state == "paid"', entity=OTHER),
        do("stop", reason="{{entity.state}}", entity=OTHER),
    ],
)
def test_a_step_whose_placeholder_may_have_no_value_may_fail(step):
    assert last_can_fail(step)


@pytest.mark.parametrize(
    "steps",
    [
        [cancel(data={"x": '{{payload.x | default("")}} {{theirs}} {{inputs.maybe}}'})],
        [cancel(data={"x": "{{trigger.author}} {{trigger.order}} {{entity.seq}} {{run.id}}"})],
        [cancel("exists(payload.x)", data={"x": "{{payload.x}}"})],
        [do("set", values={"x": "{{payload.x}}"}), cancel(data={"x": "{{payload.x}} {{vars.x}}"})],
        [do("set", values={"x": "{{item}} {{index}}"}, for_each=[1, 2])],
    ],
)
def test_a_step_whose_placeholders_all_have_values_cannot_fail_for_them(steps):
    assert not last_can_fail(*steps)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, [ILLEGAL]),
        ({"expect": [200, 404]}, [ILLEGAL]),
        ({"expect": "any"}, [ILLEGAL]),
        ({"retry": 3, "continue_on_error": True}, [ILLEGAL]),
        ({"retry": 3}, []),
        ({"expect": [200, 201]}, []),
    ],
)
def test_a_call_goes_on_with_ok_false_only_if_its_refusal_is_handled(fields, expected):
    assert codes(workflow("initiated", post(**fields), pay("steps.s0.output.ok"), deliver())) == (
        expected
    )


def test_a_retry_that_asks_about_the_entity_may_find_it_moved():
    paid = 'entity.state == "paid"'
    assert codes(workflow("paid", post(paid), deliver())) == []
    assert codes(workflow("paid", post(paid, retry=3), deliver())) == [REFUSED]


def test_a_skipped_last_item_leaves_the_output_of_an_earlier_one():
    loop = {"for_each": [1, 2], "steps": [post("item == 1", id="inner")]}
    assert codes(workflow("initiated", loop, deliver("steps.inner.output.ok"))) == [ILLEGAL]


def test_after_a_loop_a_setback_of_any_item_shows():
    refused = [post(id="inner"), pay("item == 1 && !steps.inner.output.ok", id="pay")]
    loop = {"for_each": [1, 2], "steps": refused}
    after = say('steps.inner.output.ok && entity.state == "paid"')
    assert codes(workflow("initiated", loop, after)) == [IDLE]


def test_a_wait_with_a_timeout_may_fail_once_others_have_moved_past_its_state():
    wait = do("wait_for", on="entity_changed", to="paid", timeout="1h")
    assert codes(workflow("initiated", wait, on_failure=[cancel(id="undo")])) == [REFUSED]
