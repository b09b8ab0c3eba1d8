"""The first transition that a workflow is certain to try on its own entity."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from interlock.core.machine import Machine
from interlock.definition.workflow import Step, Workflow, walk

# The entity may be moved during one of these, by the run or by others.
_MAY_MOVE = ("transition", "delay", "request_approval", "wait_for", "run_workflow")


@dataclass(frozen=True, slots=True)
class FirstTransition:
    step: str
    event: str | None
    to: str | None
    may_move_before: bool

    def can_be_legal(self, machine: Machine, state: str) -> bool:
        """For a run that starts in `state`."""
        states = machine.reachable_from(state) if self.may_move_before else (state,)
        return any(machine.edges_matching(each, event=self.event, to=self.to) for each in states)


@lru_cache(maxsize=256)
def first_transition(workflow: Workflow) -> FirstTransition | None:
    """One that every run comes to, unless it fails or is denied first."""
    may_move = False
    for step in _in_order(workflow.steps):
        if step.action == "transition" and step.entity is None and _is_plain(step):
            return FirstTransition(step.id, step.args["event"], step.args["to"], may_move)
        # An approval's handlers run only for a refusal, which ends the run as a failure does.
        is_gate = step.action == "request_approval" and not step.continue_on_error
        actions = {each.action for each in ([step] if is_gate else walk([step]))}
        if "stop" in actions:
            return None
        may_move = may_move or not actions.isdisjoint(_MAY_MOVE)
    return None


def _in_order(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        if step.spec is None and _is_plain(step):
            yield from _in_order(step.steps)
        else:
            yield step


def _is_plain(step: Step) -> bool:
    return step.condition is None and step.for_each is None and not step.continue_on_error
