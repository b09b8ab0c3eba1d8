"""The probes in a flow, by step, so that a search can say what happens at each step."""

from collections import defaultdict
from dataclasses import dataclass, field

from interlock.core.verifier.approvals import Loss
from interlock.core.verifier.entities import Entity
from interlock.core.verifier.flow import Point
from interlock.core.verifier.names import Run
from interlock.definition.control import Block, Node
from interlock.definition.machine import Edge
from interlock.definition.workflow import Step


@dataclass(eq=False)
class Site:
    """A transition, or a called workflow's precondition. Copies of a loop's body share one."""

    run: Run
    # None for the precondition of `run`.
    step: Step | None
    # Whether `taken` is wanted.
    by_edge: bool
    legal: list[Point] = field(default_factory=list)
    # Each probe with the entity that it tests.
    illegal_and_sure: dict[Point, Entity] = field(default_factory=dict)
    illegal_and_unsure: dict[Point, Entity] = field(default_factory=dict)
    unapproved: dict[Point, Entity] = field(default_factory=dict)
    # Where the transition is legal, and all the approvals that it could use have gone stale.
    stale: dict[Loss, dict[Point, Entity]] = field(default_factory=lambda: defaultdict(dict))
    # Where it is legal, and has an approval if it needs one.
    allowed: list[Point] = field(default_factory=list)
    taken: dict[Point, Edge] = field(default_factory=dict)

    @property
    def own_step(self) -> Step:
        """The step of the workflow being verified that is, or leads to, this one."""
        step = self.run.lineage[1].call if self.run.caller else self.step
        assert step is not None
        return step


class Sites:
    def __init__(self, *, by_edge: bool) -> None:
        self._by_edge = by_edge
        self.all: dict[tuple[Step | None, ...], Site] = {}
        # Where each step of the workflow being verified begins, and where each phase does.
        self.begins: dict[Node | Block, list[Point]] = defaultdict(list)

    def at(self, run: Run, step: Step | None) -> Site:
        key = (*(each.call for each in run.lineage), step)
        return self.all.setdefault(key, Site(run, step, self._by_edge))
