import pytest

from interlock.definition.scope import MISSING, Scope, canonical_path

SCOPE = Scope(
    {
        "trigger": {"text": "built in"},
        "payload": {
            "text": "body",
            "author": "forged",
            "data": {"title": "API", "ids": [4, 5]},
            "a.b": "dotted",
            "nothing": None,
            "trigger_x": "x",
        },
        "headers": {"x_event": "push"},
        "steps": {
            "my-step": {"output": {"list": [1], "none": None, "big": 2**64}},
            "a_output": {"output": {"b": 1}},
            "c": {"output": {"d_output_e": 2}},
        },
        "secrets": {"KEY": "k"},
    }
)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("trigger.text", "built in"),
        ("trigger_author", ""),
        ("trigger.data.title", "API"),
        ("trigger.data.ids", "[4,5]"),
        ("trigger.a.b", "dotted"),
        ("trigger_nothing", None),
        ("trigger.trigger_x", "x"),
        ("trigger_trigger_x", MISSING),
        ("payload.data.ids.1", 5),
        ("payload.data.ids.2", MISSING),
        ("payload.data.ids.-1", MISSING),
        ("payload.text.upper", MISSING),
        ("headers.X-Event", "push"),
        ("steps.my-step.output.list", [1]),
        ("steps.my_step.output.list", [1]),
        ("steps_my_step_output_list", "[1]"),
        ("steps_my_step_output_none", None),
        ("steps_my_step_output_big", 2**64),
        ("steps_a_output_output_b", 1),
        ("steps_c_output_d_output_e", 2),
        ("secrets.KEY", "k"),
        ("secrets", MISSING),
    ],
)
def test_each_spelling_finds_its_value(name, expected):
    assert repr(SCOPE.lookup(tuple(name.split(".")))) == repr(expected)


def test_adding_roots_leaves_the_first_scope_alone():
    assert SCOPE.with_roots(index=2).lookup(("index",)) == 2
    assert SCOPE.lookup(("index",)) is MISSING


@pytest.mark.parametrize(
    ("name", "dotted"),
    [
        ("trigger_channel_id", "trigger.channel_id"),
        ("steps_my_step_output_event_id", "steps.my-step.output.event_id"),
        ("steps.my_step.output.f", "steps.my-step.output.f"),
        ("steps_other_output_f", "steps_other_output_f"),
        ("payload.a", "payload.a"),
    ],
)
def test_every_spelling_has_one_canonical_form(name, dotted):
    assert canonical_path(tuple(name.split(".")), ["my-step"]) == tuple(dotted.split("."))
