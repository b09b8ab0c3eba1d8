"""`from: "*"`, and the errors that a machine which is stored already is spared."""

import pytest

from interlock.core.machine import Machine
from interlock.definition.diagnostics import DefinitionError

TICKET = """\
machine: ticket
initial: open
final: [closed, dropped]
transitions:
  take: {from: open, to: taken}
  close: {from: taken, to: closed}
  drop: {from: '*', to: dropped}
"""
BREAKS_A_RULE = TICKET + "rules: [{reach: dropped, only_after: taken}]"


def sources_of(machine, event):
    return [state for state in machine.states if machine.can(state, event)]


@pytest.mark.parametrize("written", ["'*'", "['*']", "[open, '*']"])
def test_it_stands_for_every_state_that_is_not_final(written):
    machine = Machine.parse(TICKET.replace("'*'", written))
    assert machine.states == ("open", "taken", "closed", "dropped")
    assert sources_of(machine, "drop") == ["open", "taken"]


def test_it_takes_in_its_own_target():
    machine = Machine.parse(TICKET + "  reset: {from: '*', to: open}")
    assert sources_of(machine, "reset") == ["open", "taken"]


def test_it_takes_in_an_initial_state_that_nothing_else_names():
    text = "{machine: m, initial: new, final: gone, transitions: {end: {from: '*', to: gone}}}"
    assert sources_of(Machine.parse(text), "end") == ["new"]


def test_each_of_its_transitions_keeps_the_protections():
    machine = Machine.parse(TICKET.replace("to: dropped", "to: dropped, actors: lead"))
    assert machine.edge("taken", event="drop").actors == ("lead",)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (BREAKS_A_RULE, "rule-broken"),
        (TICKET + "  x: [{from: '*', to: open}, {from: taken, to: closed}]", "two-targets"),
        (TICKET + "  x: [{from: '*', to: open}, {from: taken, to: open, actors: a}]", "two-rules"),
        (TICKET + "  x: {from: open, to: '*'}", "bad-name"),
        (TICKET + "  x: {from: takn, to: closed}", "unreachable-state"),
        (TICKET + "  x: {from: open, to: closed, actors: any}", "bad-name"),
    ],
)
def test_a_new_error_refuses_a_save_and_spares_what_is_stored(text, code):
    with pytest.raises(DefinitionError, match=code):
        Machine.parse(text)
    assert Machine.parse(text, stored=True).can("open", "take")


def test_a_stored_wildcard_that_would_break_a_rule_leads_from_nowhere():
    assert not Machine.parse(BREAKS_A_RULE, stored=True).can("open", "drop")


def test_a_file_that_may_be_stored_already_loads_with_a_warning(tmp_path):
    (path := tmp_path / "ticket.yaml").write_text(BREAKS_A_RULE)
    with pytest.warns(UserWarning, match="rule-broken"):
        machine = Machine.load(path)
    with pytest.raises(DefinitionError, match="rule-broken"):
        machine.check_new()
