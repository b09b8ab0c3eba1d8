import pytest

from interlock.actions.registry import BUILT_IN_NAMES
from interlock.definition.control import lower
from tests.support.parsing import ACTIONS, parse_workflow

NODES = lower(
    parse_workflow("""
name: W
trigger: {on: manual}
steps:
  - id: outer
    continue_on_error: true
    steps:
      - id: inner
        steps:
          - {id: before, action: send_message, text: x}
          - {id: ask, action: request_approval, from: any, message: x}
          - {id: halt, action: stop, status: failed}
      - {id: own, action: send_message, text: x, continue_on_error: true}
  - {id: plain, action: send_message, text: x}
on_failure:
  - {id: late, action: stop, status: cancelled}
""").unwrap()
).nodes


@pytest.mark.parametrize(("step", "catcher"), [("own", "own"), ("ask", "outer"), ("plain", None)])
def test_a_failure_goes_to_the_innermost_step_with_continue_on_error(step, catcher):
    assert NODES[step].failure.resume_after is NODES.get(catcher)


def test_a_group_that_catches_failures_catches_no_refusal():
    endings = {key: exit.ending for key, exit in NODES["ask"].refusals.items()}
    assert endings == {"on_denied": "cancelled", "on_timeout": "failed"}


def test_a_group_that_catches_failures_catches_no_stop():
    assert NODES["halt"].stop.aborts


def test_a_stop_in_on_failure_does_not_change_how_the_run_ends():
    assert NODES["late"].stop.ending is None


def test_a_caught_failure_leaves_the_groups_around_it_and_the_later_steps_unfinished():
    unfinished = NODES["ask"].unfinished(NODES["ask"].failure)
    assert [node.id for node in unfinished] == ["outer", "inner", "ask", "halt", "own"]


def test_each_built_in_action_has_the_name_of_its_file():
    assert [spec.name for spec in ACTIONS.built_in_specs()] == BUILT_IN_NAMES
