"""What the verifier knows of one entity: its state, and whether the run can be sure of it."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from interlock.core.machine import Machine
from interlock.core.machine.paths import states_leading_to
from interlock.core.verifier.approvals import Approvals, Loss
from interlock.core.verifier.logic import Formula, Shift, Successors, Variable, all_of, negate
from interlock.definition.machine import Edge


class KnownState(NamedTuple):
    state: str
    sure: bool


class Entity:
    def __init__(self, machine: Machine, written_id: str) -> None:
        self.machine = machine
        self.written_id = written_id
        possible = [KnownState(state, sure) for state in machine.states for sure in (False, True)]
        self.known = Variable(possible, initial=possible[::2])
        # Unknowns that read its state, and so may change when it moves.
        self.readers: list[Variable] = []
        # The approvals `for` it, each with the run that holds them.
        self.approvals: dict[Approvals, object] = {}
        self._formulas: dict[tuple[tuple[str, ...], bool | None], Formula] = {}

    def is_in(self, states: Iterable[str], *, sure: bool | None = None) -> Formula:
        key = (tuple(states), sure)
        if key not in self._formulas:
            kinds = (False, True) if sure is None else (sure,)
            self._formulas[key] = self.known.among(KnownState(s, k) for s in key[0] for k in kinds)
        return self._formulas[key]

    def is_outside(self, states: Iterable[str], *, sure: bool | None = None) -> Formula:
        return all_of(self.is_in(self.machine.states, sure=sure), negate(self.is_in(states)))

    def takes(self, edges: tuple[Edge, ...], run: object) -> list[Shift]:
        """The updates for a move by `run` along the edge that leaves the entity's state."""
        others = [held for held, holder in self.approvals.items() if holder is not run]
        move = Shift(self.known, _along(edges), stale=tuple(self.readers))
        return [move, *(held.void(Loss.CERTAIN) for held in others)]

    def voids_approvals(self, loss: Loss) -> list[Shift]:
        return [held.void(loss) for held in self.approvals]

    def becomes_sure(self) -> Shift:
        return Shift(self.known, _with_sureness(True))

    def becomes_unsure(self) -> Shift:
        return Shift(self.known, _with_sureness(False))

    def may_be_moved(self) -> Shift:
        """The update for a time in which others may move the entity any number of times."""
        stale, voided = tuple(self.readers), tuple(self.voids_approvals(Loss.BY_CHANCE))
        return Shift(self.known, self._moved, optional=True, stale=stale, also=voided)

    def _moved(self, known: KnownState) -> Iterable[KnownState]:
        targets = [edge.target for edge in self.machine.edges_from(known.state)]
        later = self.machine.reachable_from(*targets) if targets else ()
        return [KnownState(state, False) for state in later]


@lru_cache(maxsize=256)
def _along(edges: tuple[Edge, ...]) -> Successors:
    targets = {edge.source: [KnownState(edge.target, True)] for edge in edges}
    return lambda known: targets.get(known.state, ())


@cache
def _with_sureness(sure: bool) -> Successors:
    return lambda known: [KnownState(known.state, sure)]


@lru_cache(maxsize=256)
def states_before(machine: Machine, wanted: tuple[str, ...]) -> frozenset[str]:
    return states_leading_to(machine.edges, wanted)
