"""Which transitions of a machine no workflow can take."""

from collections.abc import Iterable, Mapping

from interlock.core.machine import Machine
from interlock.core.verifier import possible_edges
from interlock.definition.machine import Edge
from interlock.definition.workflow import Workflow


def uncovered_edges(
    machine: Machine, workflows: Iterable[Workflow], machines: Mapping[str, Machine]
) -> list[Edge]:
    """The edges, in the order written, that no path through any of the workflows takes."""
    everyone = list(workflows)
    by_name = {workflow.name: workflow for workflow in everyone}
    known = {**machines, machine.name: machine}
    taken = {
        edge
        for workflow in everyone
        for edges in possible_edges(workflow, known, by_name.get).values()
        for edge in edges
    }
    return [edge for edge in machine.edges if edge not in taken]
