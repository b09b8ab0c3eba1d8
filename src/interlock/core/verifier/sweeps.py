"""Pushes sets of values along a flow's arcs, forward or backward, until none grows.

Work is counted in diagram nodes and not in time, so a file gets the same answer on any computer.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from random import Random

from interlock.core.verifier.flow import Point, TooComplex
from interlock.core.verifier.symbolic import MOST_NODES, Crossing, Encoding, States

_LARGEST_SET = MOST_NODES // 16
# The least cost of an operation, in nodes.
_OVERHEAD = 40
# Unknowns are dropped from a set larger than this. The second limit applies when work runs short.
_LARGEST_EXACT_SET = 10_000
_LARGEST_APPROXIMATE_SET = 200

# Path length, then the place of the point in the order of the sweep, then the point.
_Priority = tuple[int, int, Point]


@dataclass(eq=False, slots=True)
class Arrival:
    """Values that a sweep brings to a point for the first time, and where they came from."""

    states: States
    origins: list[tuple[Crossing, Arrival]]


class Budget:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0

    def spend(self, size: int, crossings: Iterable[Crossing]) -> None:
        self.spent += (size + _OVERHEAD) * sum(crossing.operations for crossing in crossings)
        if self.spent > self.limit or size > _LARGEST_SET:
            raise TooComplex


class _Agenda:
    """The arrivals still to be followed. Arrivals with the same priority are merged."""

    def __init__(self, point: Point, states: States) -> None:
        self._queue: list[_Priority] = [(0, 0, point)]
        self._arrivals = {(0, 0, point): Arrival(states, [])}

    def add(self, priority: _Priority, states: States, origin: tuple[Crossing, Arrival]) -> None:
        if not states.satisfiable():
            return
        if waiting := self._arrivals.get(priority):
            waiting.states |= states
            waiting.origins.append(origin)
        else:
            self._arrivals[priority] = Arrival(states, [origin])
            heapq.heappush(self._queue, priority)

    def __iter__(self) -> Iterator[tuple[int, Point, Arrival]]:
        while self._queue:
            length, _, point = priority = heapq.heappop(self._queue)
            yield length, point, self._arrivals.pop(priority)


class Forward:
    """Sweeps from the start, in the order of the run, or by Dijkstra's rule if `shortest`.

    Once `exact_work` is spent, large sets are made larger and simpler, and `is_exact` turns false.
    From then on `seen` holds every value with which a run can arrive, and perhaps more.
    """

    def __init__(
        self,
        encoding: Encoding,
        crossings: Iterable[Crossing],
        budget: Budget,
        *,
        exact_work: int,
        shortest: bool = False,
    ) -> None:
        self._encoding = encoding
        self._budget = budget
        self._exact_work = exact_work
        self._shortest = shortest
        self._exits: dict[Point, list[Crossing]] = defaultdict(list)
        for crossing in crossings:
            self._exits[crossing.arc.source].append(crossing)
        self.rank = {point: number for number, point in enumerate(self._exits)}
        self.seen: dict[Point, States] = {}
        self.is_exact = True

    def arrivals(self, start: Point, probes: Collection[Point]) -> Iterator[tuple[Point, Arrival]]:
        """The first arrival at each probe."""
        agenda, found = _Agenda(start, self._encoding.everything), set()
        for length, point, arrival in agenda:
            if point in probes:
                if point not in found:
                    found.add(point)
                    yield point, arrival
            elif self._admit(point, arrival):
                for crossing in self._exits[point]:
                    if (target := crossing.arc.target) not in found:
                        longer = length + crossing.arc.cost * self._shortest
                        priority = (longer, self.rank.get(target, -1), target)
                        agenda.add(priority, crossing.forward(arrival.states), (crossing, arrival))

    def _admit(self, point: Point, arrival: Arrival) -> bool:
        """Cut the arrival down to what is new, and say whether anything is."""
        known = self.seen.get(point, self._encoding.nothing)
        arrival.states = known.imp_strict(arrival.states)
        if not arrival.states.satisfiable():
            return False
        self.seen[point] = known | arrival.states
        size = arrival.states.node_count() + known.node_count()
        is_costly = size > _LARGEST_EXACT_SET or self._budget.spent > self._exact_work
        if is_costly and size > _LARGEST_APPROXIMATE_SET:
            self.is_exact = False
            arrival.states = self.seen[point] = self._encoding.forget_unknowns(self.seen[point])
            size = arrival.states.node_count()
        self._budget.spend(size, self._exits[point])
        return True


class Backward:
    """Sweeps from a probe to the start, within the values that the forward sweep has allowed."""

    def __init__(self, encoding: Encoding, crossings: Iterable[Crossing], forward: Forward) -> None:
        self._encoding = encoding
        self._allowed = forward.seen
        self._rank = forward.rank
        self._entries: dict[Point, list[Crossing]] = defaultdict(list)
        for crossing in crossings:
            self._entries[crossing.arc.target].append(crossing)
        self._chance = Random(0)

    def witness(self, start: Point, probe: Point, budget: Budget) -> Arrival | None:
        """The end of a path to the probe, or None if there is certainly none.

        To find one path a small part of each set is usually enough, and to rule all out the whole
        is needed. So the part that is followed grows until one or the other has happened.
        """
        width = _LARGEST_APPROXIMATE_SET
        while True:
            first, is_whole = self._sweep(start, probe, width, budget)
            if first or is_whole:
                return first and _as_forward_path(first)
            width *= 2

    def _sweep(
        self, start: Point, probe: Point, width: int, budget: Budget
    ) -> tuple[Arrival | None, bool]:
        nothing, agenda = self._encoding.nothing, _Agenda(probe, self._encoding.everything)
        seen: dict[Point, States] = {}
        is_whole = True
        for _, point, arrival in agenda:
            if point == start:
                return arrival, is_whole
            known = seen.get(point, nothing)
            arrival.states = known.imp_strict(arrival.states)
            size = arrival.states.node_count()
            budget.spend(size + known.node_count(), self._entries[point])
            if size > width:
                arrival.states, is_whole = self._part_of(arrival.states, width // 2), False
            seen[point] = known | arrival.states
            for crossing in self._entries[point]:
                source = crossing.arc.source
                states = crossing.backward(arrival.states) & self._allowed.get(source, nothing)
                agenda.add((0, -self._rank[source], source), states, (crossing, arrival))
        if is_whole:
            self._rule_out(seen)
        return None, is_whole

    def _rule_out(self, unreachable: Mapping[Point, States]) -> None:
        """Remove values that proved unreachable, which shortens the sweep for the next probe."""
        for point in unreachable.keys() & self._allowed.keys():
            allowed = unreachable[point].imp_strict(self._allowed[point])
            if allowed.node_count() <= _LARGEST_APPROXIMATE_SET:
                self._allowed[point] = allowed

    def _part_of(self, states: States, size: int) -> States:
        """Fix the topmost bits until what is left is small."""
        fixed = self._encoding.everything
        while states.node_count() > size:
            number, sides = states.node_var(), states.cofactors()
            assert number is not None
            assert sides is not None
            bit = self._encoding.manager.var(number)
            options = [
                pair for pair in zip((bit, ~bit), sides, strict=True) if pair[1].satisfiable()
            ]
            side, states = options[int(self._chance.random() * len(options))]
            fixed &= side
        return fixed & states


def _as_forward_path(wanted: Arrival) -> Arrival:
    """Pick one path from a backward sweep, in the form that a forward sweep gives."""
    arrival = Arrival(wanted.states.pick_cube_dd(), [])
    while wanted.origins:
        for crossing, wanted in wanted.origins:  # noqa: B020
            states = crossing.forward(arrival.states) & wanted.states
            if states.satisfiable():
                arrival = Arrival(states.pick_cube_dd(), [(crossing, arrival)])
                break
    return arrival
