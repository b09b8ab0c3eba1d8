"""Which points of a flow can be reached, and a shortest path to each.

Paths are never listed. Each point holds the set of all the values with which a run can arrive,
and sets are pushed along arcs until none grows. Work is counted in diagram nodes and not in time,
so the same file gets the same answer on every computer.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from oxidd.util import DDMemoryError

from interlock.core.verifier.flow import (
    Flow,
    Line,
    Liveness,
    Point,
    TooComplex,
    variables_in_order,
)
from interlock.core.verifier.logic import Formula, Variable
from interlock.core.verifier.symbolic import MOST_NODES, Crossing, Encoding, States

BUDGET = 30_000_000
# A verdict is already known when paths are sought, so this one buys only their shortness.
_PATH_BUDGET = 2_000_000
_LARGEST_SET = MOST_NODES // 16
# What an operation costs, in nodes, however small its operands.
_OVERHEAD = 20


@dataclass(eq=False, slots=True)
class _Arrival:
    """Values that reach a point for the first time, and the arrivals that they came from."""

    states: States
    origins: list[tuple[Crossing, _Arrival]]


class Search:
    """Explores the whole flow when it is made. Raises TooComplex."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        arcs = flow.arcs_toward(flow.probes)
        variables = variables_in_order(arcs)
        live = Liveness(arcs, variables)
        with _within_memory():
            self._encoding = Encoding(variables)
            self._crossings = {
                arc: Crossing(arc, self._encoding, live, is_probe=arc.target in flow.probes)
                for arc in arcs
            }
            self._found = dict(self._explore(flow.probes, BUDGET, shortest=False))

    @property
    def reached(self) -> Collection[Point]:
        return self._found.keys()

    def value_at(self, probe: Point, variable: Variable) -> Any:
        """The value at the end of the path to a probe whose guard reads the variable."""
        return _narrow(self._encoding, self._found[probe].states, variable)[0]

    def shorten(self, choices: Iterable[Collection[Point]]) -> list[Point]:
        """The nearest of each group of reached probes, whose path is from now on a shortest one.

        If that is too much work, the paths stay as they were found: true, but perhaps longer.
        """
        groups = list(choices)
        nearest: dict[int, Point] = {}
        wanted = {probe: number for number, group in enumerate(groups) for probe in group}
        with suppress(TooComplex, DDMemoryError):
            for probe, arrival in self._explore(wanted, _PATH_BUDGET, shortest=True):
                self._found[probe] = arrival
                nearest.setdefault(wanted[probe], probe)
                if len(nearest) == len(groups):
                    break
        return [nearest.get(number, min(group)) for number, group in enumerate(groups)]

    def path_to(self, probe: Point, ending: Formula) -> list[Line]:
        """What happens on the way to a probe, on a path at whose end `ending` holds."""
        arrival = self._found[probe]
        states = arrival.states & self._encoding.where(ending)
        told: list[list[Line]] = []
        with _within_memory():
            while arrival.origins:
                after = states.pick_cube_dd()
                for crossing, arrival in arrival.origins:  # noqa: B020
                    states = crossing.backward(after) & arrival.states
                    if states.satisfiable():
                        break
                if crossing.arc.tell:
                    moment = _Moment(self._encoding, crossing, states, after)
                    told.append(list(crossing.arc.tell(moment)))
                    states = moment.states
        return [line for lines in reversed(told) for line in lines]

    def _explore(
        self, probes: Collection[Point], budget: int, *, shortest: bool
    ) -> Iterator[tuple[Point, _Arrival]]:
        """The first arrival at each probe: by Dijkstra's rule if `shortest`, else in run order."""
        exits: dict[Point, list[Crossing]] = defaultdict(list)
        for arc in self._flow.arcs_toward(probes):
            exits[arc.source].append(self._crossings[arc])
        rank = {point: number for number, point in enumerate(exits)}
        agenda = _Agenda()
        agenda.add((0, 0, self._flow.start), self._encoding.everything, [])
        seen: dict[Point, States] = {}
        while agenda.queue:
            (length, _, point), arrival = agenda.take()
            if point in probes:
                if seen.setdefault(point, arrival.states) is arrival.states:
                    yield point, arrival
                continue
            known = seen.get(point, self._encoding.nothing)
            arrival.states = known.imp_strict(arrival.states)
            if not arrival.states.satisfiable():
                continue
            seen[point] = known | arrival.states
            size = arrival.states.node_count() + known.node_count()
            budget -= (size + _OVERHEAD) * sum(crossing.operations for crossing in exits[point])
            if budget < 0 or size > _LARGEST_SET:
                raise TooComplex
            for crossing in exits[point]:
                target = crossing.arc.target
                if target in probes and target in seen:
                    continue
                states = crossing.forward(arrival.states)
                if states.satisfiable():
                    turn = (length + crossing.arc.cost * shortest, rank.get(target, -1), target)
                    agenda.add(turn, states, [(crossing, arrival)])


class _Agenda:
    """Arrivals still to be followed, by path length and then by the order of their points."""

    def __init__(self) -> None:
        self.queue: list[tuple[int, int, Point]] = []
        self._arrivals: dict[tuple[int, int, Point], _Arrival] = {}

    def add(
        self, turn: tuple[int, int, Point], states: States, origins: list[tuple[Crossing, _Arrival]]
    ) -> None:
        if waiting := self._arrivals.get(turn):
            waiting.states |= states
            waiting.origins += origins
        else:
            self._arrivals[turn] = _Arrival(states, origins)
            heapq.heappush(self.queue, turn)

    def take(self) -> tuple[tuple[int, int, Point], _Arrival]:
        turn = heapq.heappop(self.queue)
        return turn, self._arrivals.pop(turn)


class _Moment:
    """Each answer narrows `states`, the values before the crossing, to those that agree with it."""

    def __init__(
        self, encoding: Encoding, crossing: Crossing, states: States, after: States
    ) -> None:
        self._encoding = encoding
        self._crossing = crossing
        self._after = after
        self.states = states

    def holds(self, formula: Formula) -> bool | None:
        if not all(map(self._crossing.knows, formula.variables)):
            return None
        agreeing = self.states & self._encoding.where(formula)
        if agreeing.satisfiable():
            self.states = agreeing
        return agreeing.satisfiable()

    def before(self, variable: Variable) -> Any:
        if not self._crossing.knows(variable):
            return None
        value, self.states = _narrow(self._encoding, self.states, variable)
        return value

    def changes(self) -> dict[Variable, tuple[Any, Any]]:
        variables = [shift.variable for shift in self._crossing.shifts]
        pairs = {variable: self._old_and_new(variable) for variable in variables}
        return {variable: (old, new) for variable, (old, new) in pairs.items() if old != new}

    def _old_and_new(self, variable: Variable) -> tuple[Any, Any]:
        old = self.before(variable)
        for new in (old, *self._encoding.values[variable]):
            after = self._after & self._encoding.among(variable, [new])
            states = self._crossing.backward(after) & self.states
            if states.satisfiable():
                break
        self._after, self.states = after, states
        return old, new


def _narrow(encoding: Encoding, states: States, variable: Variable) -> tuple[Any, States]:
    options = ((v, states & encoding.among(variable, [v])) for v in encoding.values[variable])
    return next((value, agreeing) for value, agreeing in options if agreeing.satisfiable())


@contextmanager
def _within_memory() -> Iterator[None]:
    try:
        yield
    except DDMemoryError:
        raise TooComplex from None
