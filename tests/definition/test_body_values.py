"""Reading the fields of a body or a reply, whose shape and types its sender chose."""

import pytest

from interlock.definition.expression import Expression, ExpressionError
from interlock.definition.scope import Scope
from interlock.definition.template import JsonTemplate, MissingValue, Template
from interlock.definition.template.places import Place


def reply(body, parsed=None):
    return {"output": {"status": 200, "body": body, "json": parsed}}


SCOPE = Scope(
    {
        "trigger": {"text": "", "author": ""},
        "payload": {"ref": 42, "vip": True, "items": [], "blank": "", "word": "42", "author": [1]},
        "inputs": {"optional": None, "size": 3},
        "headers": {"x_ref": "42"},
        "entity": {"id": "42"},
        "event": {"ref": 42.0, "vip": True, "text": "cancel 42"},
        "steps": {
            "page": reply("<html>"),
            "broken": reply('{"fraud": true, "score": NaN}'),
            "empty": reply(""),
            "rows": reply("", [{"fraud": True}]),
            "list": reply("", {"blocked": [7, 42]}),
        },
    }
)


@pytest.mark.parametrize(
    "source",
    [
        "event.ref == trigger.ref && trigger_ref == event.ref && event.vip == trigger.vip",
        "!(payload.ref != entity.id) && headers.x_ref == payload.ref",
        "payload.ref - 1 + 1 == trigger.ref == true",
        "contains(steps.list.output.json.blocked, trigger.ref)",
        "contains((trigger.ref, entity.id), event.ref)",
        "contains_any(steps.list.output.json.blocked, (trigger.vip, entity.id))",
        'trigger.ref != 42 && payload.word != payload.ref && "1" != 1',
        'event.text == "cancel " + payload.ref && payload.ref + "/" + payload.ref == "42/42"',
        "str_ends_with(event.text, payload.ref)",
        "len(trigger.items) == 0 && len(trigger.author) == 0 && len(trigger.ref) == 2",
        "payload.blank != () && payload.absent == () && () == inputs.optional",
        "steps.empty.output.json.fraud == () && steps.rows.output.json.1 == ()",
        "!exists(steps.page.output.json.fraud) && default(payload.ref.id, 1) == 1",
        '"20270101T100000+0200" < "2027-01-01T09:00Z" && "20270101T0900-01" > "20270101T0930Z"',
    ],
)
def test_a_condition_holds_as_its_author_means_it(source):
    assert Expression(source).test(SCOPE)


@pytest.mark.parametrize("source", ['payload.ref + "1"', "trigger.ref + payload.ref"])
def test_arithmetic_with_no_clear_meaning_fails(source):
    with pytest.raises(ExpressionError):
        Expression(source).evaluate(SCOPE)


@pytest.mark.parametrize(
    ("name", "way_out"),
    [
        ("steps.page.output.json.status", "steps.page.output.body"),
        ("steps.rows.output.json.fraud", "steps.rows.output.json.0.fraud"),
        ("payload.items.length", "len(payload.items)"),
        ("trigger.items.length", "len(payload.items)"),
        ("payload.ref.id", "a number"),
        ("payload.vip.since", "a boolean"),
    ],
)
def test_a_field_of_what_has_no_fields_is_an_error_except_in_a_message(name, way_out):
    template = Template("{{" + name + "}}")
    with pytest.raises(ExpressionError) as in_expression:
        Expression(name).evaluate(SCOPE)
    with pytest.raises(MissingValue) as in_template:
        template.render(SCOPE)
    assert way_out in in_expression.value.message
    assert way_out in in_template.value.message
    assert template.render(SCOPE, Place.MESSAGE) == f"[missing: {name}]"


def test_a_default_does_not_hide_a_reply_that_is_broken_json():
    with pytest.raises(ExpressionError, match="not JSON"):
        Expression("default(steps.broken.output.json.fraud, false)").evaluate(SCOPE)


def test_a_default_keeps_its_type_in_json():
    written = ["{{payload.no | default(" + each + ")}}" for each in ("0", "-1.5", "false", "null")]
    assert repr(JsonTemplate(written).render(SCOPE)) == "[0, -1.5, False, None]"


def test_an_input_that_the_body_lacks_is_read_under_trigger_too():
    written = ["{{trigger.optional}}", "{{trigger.size}}"]
    assert JsonTemplate(written).render(SCOPE) == [None, "3"]
