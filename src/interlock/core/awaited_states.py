"""Which states a wait with `to` can still see, and whether the entity must stay in one of them."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from interlock.core.machine import Machine
from interlock.definition.control import Node, lower
from interlock.definition.expression import ExpressionError
from interlock.definition.expression.nodes import operands
from interlock.definition.scope import Scope
from interlock.definition.workflow import Step, Workflow


def can_arrive(machine: Machine, start: str, wanted: Collection[str]) -> bool:
    """Whether a change can lead to a wanted state. If none is wanted, any change counts."""
    return any(
        not wanted or (edge.target in wanted and edge.target != edge.source)
        for state in machine.reachable_from(start)
        for edge in machine.edges_from(state)
    )


def states_past_milestones(machine: Machine, wanted: Collection[str]) -> list[str]:
    """The states that come after a milestone: a wanted state that an entity never returns to."""
    once = [state for state in wanted if not can_arrive(machine, state, [state])]
    later = {each for state in once for each in machine.reachable_from(state) if each != state}
    return [state for state in machine.states if state in later]


def transition_relies_on(workflow: Workflow, wait: Step) -> bool:
    """Whether the wait's success can lead to a transition that does not test the state."""
    later: list[Node] = []
    for node in reversed(lower(workflow).nodes[wait.id].path):
        # A loop runs its earlier steps again for the next item.
        later += node.block.nodes[node.index + (node not in node.loops) :]
    succeeded = Scope({"steps": {wait.id: {"output": {"timed_out": False}}}})
    machine = _machine_of(workflow, wait)
    return any(
        step.traits.moves_entity and _machine_of(workflow, step) == machine
        for step in _unguarded(later, succeeded)
    )


def _unguarded(nodes: Sequence[Node], succeeded: Scope) -> Iterator[Step]:
    for node in nodes:
        parts = list(_condition_parts(node.step, succeeded))
        if False in parts or ("entity", "state") in node.step.condition_reads:
            continue
        if node.stop and all(parts):
            return
        yield node.step
        for block in node.blocks.values():
            yield from _unguarded(block.nodes, succeeded)


def _condition_parts(step: Step, succeeded: Scope) -> Iterator[bool | None]:
    """The value of each part of its `if`, or None if the wait's success does not decide it."""
    if step.condition is None:
        return
    for part in operands(step.condition.tree, "&&"):
        value = None
        paths = [name.path for name in step.condition.names if part.start <= name.start < part.end]
        if all(succeeded.lookup(path) is False for path in paths):
            with suppress(ExpressionError):
                value = step.condition.evaluate_node(part, succeeded) is True
        yield value


def _machine_of(workflow: Workflow, step: Step) -> str | None:
    entity = workflow.entity_of(step)
    return entity.machine if entity else None
