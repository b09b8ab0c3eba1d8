"""What the verifier knows of one entity: its state, whether that is sure, and unused approvals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from interlock.core.machine import IllegalTransition, Machine
from interlock.core.verifier.logic import Formula, Shift, Variable, all_of, negate
from interlock.definition.machine import Edge
from interlock.definition.workflow import Workflow

# The event of an `entity_changed` trigger when the entity is new.
CREATED = "created"


class Standing(NamedTuple):
    state: str
    sure: bool


class Approvals(Variable):
    """How many a run has unused. It counts up to the number of steps that give or take one."""

    def __init__(self) -> None:
        super().__init__(initial=[0])
        self._givers = self._takers = 0

    def values(self) -> Sequence[int]:
        return range(max(self._givers, self._takers) + 1)

    def give(self) -> Shift:
        self._givers += 1
        return Shift(self, self._more)

    def take(self) -> Shift:
        self._takers += 1
        return Shift(self, self._fewer)

    def _more(self, count: int) -> list[int]:
        return [min(count + 1, self.values()[-1])]

    def _fewer(self, count: int) -> list[int]:
        return [max(count - 1, 0)]


class Entity:
    def __init__(self, machine: Machine, written_id: str) -> None:
        self.machine = machine
        self.written_id = written_id
        standings = [Standing(state, sure) for state in machine.states for sure in (False, True)]
        self.standing = Variable(standings, initial=standings[::2])
        # Unknowns that read its state, and so may change when it moves.
        self.readers: list[Variable] = []
        self._formulas: dict[tuple[tuple[str, ...], bool | None], Formula] = {}

    def is_in(self, states: Iterable[str], *, sure: bool | None = None) -> Formula:
        key = (tuple(states), sure)
        if key not in self._formulas:
            kinds = (False, True) if sure is None else (sure,)
            self._formulas[key] = self.standing.among(Standing(s, k) for s in key[0] for k in kinds)
        return self._formulas[key]

    def is_outside(self, states: Iterable[str], *, sure: bool | None = None) -> Formula:
        return all_of(self.is_in(self.machine.states, sure=sure), negate(self.is_in(states)))

    def takes(self, edges: tuple[Edge, ...]) -> Shift:
        """This run moves it along whichever of the edges leaves its state."""
        return Shift(self.standing, _Along(edges), stale=tuple(self.readers))

    def becomes_sure(self) -> Shift:
        return Shift(self.standing, _made_sure)

    def may_be_moved(self) -> Shift:
        """Others leave it alone, or take it one or more steps on."""
        return Shift(self.standing, self._moved, optional=True, stale=tuple(self.readers))

    def becomes_unsure(self) -> Shift:
        """Something out of sight takes it no or more steps on."""
        return Shift(self.standing, self._drifted, stale=tuple(self.readers))

    def _moved(self, standing: Standing) -> Iterable[Standing]:
        targets = [edge.target for edge in self.machine.edges_from(standing.state)]
        return self._later(*targets) if targets else ()

    def _drifted(self, standing: Standing) -> Iterable[Standing]:
        return self._later(standing.state)

    def _later(self, *states: str) -> list[Standing]:
        return [Standing(state, False) for state in self.machine.reachable_from(*states)]


@dataclass(frozen=True)
class _Along:
    """A value rather than a closure, so that steps with the same edges share their diagrams."""

    edges: tuple[Edge, ...]

    def __call__(self, standing: Standing) -> list[Standing]:
        target = self._targets.get(standing.state)
        return [] if target is None else [Standing(target, True)]

    @cached_property
    def _targets(self) -> dict[str, str]:
        return {edge.source: edge.target for edge in self.edges}


def _made_sure(standing: Standing) -> list[Standing]:
    return [Standing(standing.state, True)]


@lru_cache(maxsize=256)
def edges_taken(machine: Machine, event: str | None, to: str | None) -> tuple[Edge, ...]:
    """The edge that a transition step takes from each state where it is legal."""
    sources = {
        e.source for e in machine.edges if event in (None, e.event) and to in (None, e.target)
    }
    edges = []
    for state in machine.states:
        if state in sources:
            try:
                edges.append(machine.edge(state, event=event, to=to))
            except IllegalTransition:
                continue
    return tuple(edges)


def start_states(workflow: Workflow, machine: Machine) -> tuple[str, ...] | None:
    """The states of its entity in which a workflow can start, or None if it declares none.

    A name that the machine lacks is passed over.
    """
    entity, trigger = workflow.entity, workflow.trigger
    declared: list[Iterable[str]] = [entity.states] if entity else []
    if entity and trigger.on == "entity_changed" and _is_the_changed_entity(workflow):
        events = set(trigger.args["event"])
        targets = [edge.target for edge in machine.edges if edge.event in events]
        declared += [trigger.args["to"], targets + [machine.initial] * (CREATED in events)]
    limits = [known for states in declared if (known := set(states) & set(machine.states))]
    if not limits:
        return None
    return tuple(state for state in machine.states if all(state in limit for limit in limits))


def _is_the_changed_entity(workflow: Workflow) -> bool:
    assert workflow.entity is not None
    same_machine = workflow.trigger.args["machine"] in (None, workflow.entity.machine)
    return same_machine and "".join(workflow.entity.id.source.split()) == "{{trigger.entity_id}}"
