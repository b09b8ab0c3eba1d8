"""The walk over a workflow's steps that the rules about control flow share."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interlock.definition.control import Block, Node, lower
from interlock.definition.workflow import Step, Workflow


class FlowSite(NamedTuple):
    workflow: Workflow
    node: Node
    # The nodes that are written after this one in its phase, starting with those inside it.
    later: Sequence[Node]


def flow_sites(workflow: Workflow) -> Iterator[FlowSite]:
    for phase in lower(workflow).phases.values():
        nodes = list(phase.walk())
        for index, node in enumerate(nodes):
            yield FlowSite(workflow, node, nodes[index + 1 :])


def blocks_around(node: Node) -> set[Block]:
    return {each.block for each in node.path}


def handlers_around(node: Node) -> set[Block]:
    """The blocks around a node that run only after their step went wrong, such as `on_denied`."""
    return {each for each in blocks_around(node) if each.owner and each is not each.owner.body}


def is_inside(node: Node, outer: Node) -> bool:
    return node is not outer and outer in node.path


def steps_below(outer: Node, node: Node) -> list[Step]:
    """The steps on the way down from `outer`, which is left out, to `node`."""
    return [each.step for each in node.path[len(outer.path) :]]


def steps_apart(node: Node, other: Node) -> list[Step]:
    """The node's step, after the steps around it whose block does not hold `other` too."""
    shared = blocks_around(other)
    owners = (each.block.owner for each in node.path if each.block not in shared)
    return [*(owner.step for owner in owners if owner), node.step]


def condition_reads(step: Step, earlier: Step, *outputs: str) -> bool:
    """Whether the step's `if` reads one of these outputs of the earlier step."""
    wanted = {("steps", earlier.id, output) for output in outputs}
    return any((*path[:2], *path[3:4]) in wanted for path in step.condition_reads)


def makes_change(step: Step) -> bool:
    """Whether the step moves an entity, or may change something outside Interlock."""
    is_outside = bool(step.spec and step.spec.outside)
    writes = is_outside and step.args.get("method") not in ("GET", "HEAD")
    # A called workflow may do either, now or after its next edit.
    return writes or step.traits.moves_entity or step.traits.calls_workflow


def pauses(step: Step) -> bool:
    """Whether the step waits for a time, for people or for an event."""
    return step.traits.waits and not step.traits.calls_workflow
