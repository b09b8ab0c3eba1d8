import pickle

import pytest

from interlock.core.machine import IllegalTransition, Machine
from interlock.core.machine.checks import check_machine
from interlock.core.wording import format_path
from interlock.definition.diagnostics import DefinitionError
from interlock.definition.load_machine import parse_machine
from tests.support.shared import SHARED, needs_shared

ORDER = """\
machine: order
initial: initiated
final: [delivered, canceled]
transitions:
  pay: {from: initiated, to: paid, actors: [Customer]}
  cancel: {from: initiated, to: canceled}
  expire: {from: initiated, to: canceled}
  deliver:
    from: paid
    to: delivered
    requires: {approval: '@Finance'}
    effect: {url: 'https://example.com/deliver', json: {order: '{{entity.id}}', copies: 1}}
"""
order = Machine.parse(ORDER)


def refusal(machine, state, **move):
    with pytest.raises(IllegalTransition) as caught:
        machine.edge(state, **move)
    return caught.value


def problems(text):
    return check_machine(parse_machine(text).unwrap())


def test_an_illegal_move_is_refused_with_the_legal_way():
    error = refusal(order, "initiated", event="deliver")
    assert (error.code, error.machine, error.state) == ("illegal_transition", "order", "initiated")
    assert str(error) == (
        'an order cannot go from "initiated" to "delivered"; '
        "the legal way is initiated -pay-> paid -deliver-> delivered"
    )
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_with_no_legal_way_the_refusal_says_where_the_entity_can_go():
    assert (
        refusal(order, "paid", event="cancel").hint == 'from "paid" it can only go to "delivered"'
    )
    assert refusal(order, "canceled", to="paid").hint == 'nothing leads out of "canceled"'


def test_a_mistyped_name_has_its_own_code_and_a_suggestion():
    event, state = refusal(order, "paid", event="delivr"), refusal(order, "paid", to="Delivered")
    assert (event.code, event.hint) == ("unknown_event", 'did you mean "deliver"?')
    assert (state.code, state.hint) == ("unknown_state", 'did you mean "delivered"?')


@pytest.mark.parametrize("twin", ["Payé", "'payé '", "paye\u0301", "ｐａｙé"])
def test_two_names_that_read_alike_are_pointed_out(twin):
    moves = f"a: {{from: new, to: payé}}, b: {{from: new, to: {twin}}}"
    [found] = problems(f"{{machine: m, initial: new, transitions: {{{moves}}}}}")
    assert (found.level, found.code) == ("warning", "similar-names")


def test_a_suggestion_that_looks_like_the_mistake_says_how_they_differ():
    accented = Machine.parse(ORDER.replace("paid", "payé"))
    assert "'pay\\xe9'" in refusal(accented, "initiated", to="paye\u0301").hint


def test_events_to_one_target_are_interchangeable_only_if_they_ask_nothing():
    assert order.edge("initiated", to="canceled").event == "cancel"
    guarded = Machine.parse(ORDER.replace("expire: {", "expire: {actors: [clock], "))
    assert refusal(guarded, "initiated", to="canceled").code == "ambiguous_transition"
    guarded.validate("initiated", "canceled")


def test_validate_accepts_only_a_single_move():
    order.validate("initiated", "paid")
    with pytest.raises(IllegalTransition):
        order.validate("initiated", "delivered")


def test_a_machine_answers_questions_about_its_graph():
    assert order.states == ("initiated", "paid", "canceled", "delivered")
    assert (order.can("paid", "deliver"), order.can("nowhere", "pay")) == (True, False)
    assert order.reachable_from("paid") == {"paid", "delivered"}
    assert format_path(order.way("paid", "delivered")) == "paid -deliver-> delivered"
    assert order.way("paid", "canceled") is None
    assert order.named_roles == {"customer", "finance"}


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("machine: order", "# Ours.\nmachine: order\ndescription: Orders.", True),
        ("[delivered, canceled]", "[canceled,   delivered]", True),
        ("[Customer]", "[Customer, guest]", False),
        ("'@Finance'", "'@Finance', quorum: 2", False),
        ("example.com", "example.org", False),
        ("copies: 1", "copies: true", False),
    ],
)
def test_rules_are_the_same_only_if_nothing_but_the_writing_differs(old, new, same):
    assert order.same_rules(Machine.parse(ORDER.replace(old, new))) == same


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("  x: [{from: paid, to: canceled}, {from: paid, to: delivered}]", ["two-targets"]),
        ("  x: [{from: paid, to: paid}, {from: paid, to: paid, actors: a}]", ["two-rules"]),
        ("  x: [{from: paid, to: paid}, {from: paid, to: paid}]", []),
        ("  undo: {from: canceled, to: initiated}", ["leaves-final"]),
        ("  refund: {from: payd, to: canceled}", ["unreachable-state"]),
        ("  hold: {from: paid, to: held}", ["dead-end"]),
        ("rules: [{reach: delivered, only_after: paid}]", []),
        ("rules: [{reach: canceled, only_after: paid}]", ["rule-broken"]),
        ("rules: [{reach: initiated, only_after: paid}]", ["rule-broken"]),
        ("rules: [{reach: delivered, only_after: payd}]", ["unknown-state"]),
    ],
)
def test_a_fault_in_the_graph_is_reported_on_its_line(extra, expected):
    found = [(each.code, each.span.line) for each in problems(ORDER + extra)]
    assert found == [(code, ORDER.count("\n") + 1) for code in expected]


def test_a_mistyped_initial_state_is_one_error_that_stops_the_machine_loading(tmp_path):
    path = tmp_path / "order.yaml"
    path.write_text(ORDER.replace("initial: initiated", "initial: initated"))
    with pytest.raises(DefinitionError) as caught:
        Machine.load(path)
    [error] = caught.value.diagnostics
    assert (error.file, error.hint) == (str(path), 'did you mean "initiated"?')


@needs_shared
def test_real_machines_load():
    assert len([Machine.load(path) for path in (SHARED / "machines").glob("*.yaml")]) == 10


@needs_shared
def test_vendures_order_has_a_way_round_payment():
    text = (SHARED / "machines" / "vendure-order.yaml").read_text()
    [error] = problems(text + "rules: [{reach: Delivered, only_after: PaymentSettled}]")
    assert "PaymentAuthorized -to_Modifying-> Modifying" in error.message
    assert error.message.count("->") == 6
