"""The first transition that a workflow is certain to try on its own entity."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from interlock.core.machine import Machine
from interlock.definition.control import Block, Node, lower
from interlock.definition.workflow import Workflow


@dataclass(frozen=True, slots=True)
class FirstTransition:
    step: str
    event: str | None
    to: str | None
    # Whether the run or somebody else can move the entity before the run gets there.
    may_move_before: bool

    def can_be_legal(self, machine: Machine, state: str) -> bool:
        """Whether it can be legal for a run that starts in `state`."""
        states = machine.reachable_from(state) if self.may_move_before else (state,)
        return any(machine.edges_matching(each, event=self.event, to=self.to) for each in states)


@lru_cache(maxsize=256)
def first_transition(workflow: Workflow) -> FirstTransition | None:
    """Every run reaches this transition, unless it fails or is denied first."""
    may_move = False
    for node in _in_order(lower(workflow).main):
        step = node.step
        if step.traits.moves_entity and step.entity is None and _is_unconditional(node):
            return FirstTransition(step.id, step.args["event"], step.args["to"], may_move)
        # The handlers of a gate run only after a refusal, which ends the run as a failure does.
        for each in [node] if node in node.gates else node.subtree:
            if each.stop:
                return None
            may_move |= each.step.traits.moves_entity or each.step.traits.waits
    return None


def _in_order(block: Block) -> Iterator[Node]:
    for node in block.nodes:
        yield from _in_order(node.body) if node.body and _is_unconditional(node) else [node]


def _is_unconditional(node: Node) -> bool:
    """Whether the run goes past the node only after it has succeeded, exactly once."""
    return not (node.condition or node.loops or node.failure.resume_after)
