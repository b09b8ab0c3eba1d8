"""Which probes of a flow can be reached, and a shortest path to each.

Paths are never listed. Each point holds the set of all the values with which a run can arrive.
If those sets grow too complex, the sweep goes on with simpler sets that over-approximate them. A
probe that these miss cannot be reached. A probe that they hit is in doubt until a backward sweep
from it finds a path or proves that there is none.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from oxidd.util import DDMemoryError

from interlock.core.verifier.flow import Flow, Line, Liveness, Point, TooComplex, variables_in_order
from interlock.core.verifier.logic import Formula, Variable
from interlock.core.verifier.sweeps import Arrival, Backward, Budget, Forward
from interlock.core.verifier.symbolic import Crossing, Encoding, States

# The work budget for the verdict, and the part of it after which the forward sweep approximates.
VERDICT_WORK = 30_000_000
EXACT_WORK = 1_000_000
# The budget for finding shortest paths, once the verdict is known.
PATH_WORK = 1_000_000


class Search:
    """The constructor sweeps the whole flow, and may raise TooComplex."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._budget = Budget(VERDICT_WORK)
        arcs = flow.arcs_toward(flow.probes)
        variables = variables_in_order(arcs)
        live = Liveness(arcs, variables)
        self._found: dict[Point, Arrival] = {}
        self._doubtful: set[Point] = set()
        with _within_memory():
            self._encoding = encoding = Encoding(variables)
            self._crossings = {
                arc: Crossing(arc, encoding, live, is_probe=arc.target in flow.probes)
                for arc in arcs
            }
            sweep = Forward(encoding, self._crossings.values(), self._budget, exact_work=EXACT_WORK)
            for probe, arrival in sweep.arrivals(flow.start, flow.probes):
                self._found[probe] = arrival
                if not sweep.is_exact:
                    self._doubtful.add(probe)
        self._backward = Backward(encoding, self._crossings.values(), sweep)

    def may_reach(self, probe: Point) -> bool:
        return probe in self._found

    def does_reach(self, probe: Point) -> bool:
        return probe in self._found and probe not in self._doubtful

    def reaches_any(self, probes: Collection[Point]) -> bool:
        """The answer is exact. Raises TooComplex."""
        with _within_memory():
            return any(map(self.does_reach, probes)) or any(
                self._decide(probe, self._budget) for probe in probes
            )

    def resolve(self, probes: Iterable[Point], work: int) -> None:
        """Decide as many doubtful probes, in this order, as the work budget allows."""
        budget = Budget(work)
        with suppress(TooComplex, DDMemoryError):
            for probe in probes:
                self._decide(probe, budget)

    def _decide(self, probe: Point, budget: Budget) -> bool:
        if probe in self._doubtful:
            arrival = self._backward.witness(self._flow.start, probe, budget)
            self._doubtful.remove(probe)
            if arrival:
                self._found[probe] = arrival
            else:
                del self._found[probe]
        return probe in self._found

    def value_at(self, probe: Point, variable: Variable) -> Any:
        """The value at the end of the path to a probe whose guard reads the variable."""
        return _narrow(self._encoding, self._found[probe].states, variable)[0]

    def shorten(self, groups: list[Collection[Point]]) -> list[Point]:
        """Return the nearest probe of each group, and replace its path with a shortest one.

        If that is too much work, the paths stay as they were found: true, but perhaps longer.
        """
        nearest: dict[int, Point] = {}
        wanted = {probe: number for number, group in enumerate(groups) for probe in group}
        crossings = [self._crossings[arc] for arc in self._flow.arcs_toward(wanted)]
        budget = Budget(PATH_WORK)
        sweep = Forward(self._encoding, crossings, budget, exact_work=PATH_WORK, shortest=True)
        with suppress(TooComplex, DDMemoryError):
            for probe, arrival in sweep.arrivals(self._flow.start, wanted):
                if not sweep.is_exact:
                    break
                self._found[probe] = arrival
                nearest.setdefault(wanted[probe], probe)
                if len(nearest) == len(groups):
                    break
        return [nearest.get(number, min(group)) for number, group in enumerate(groups)]

    def path_to(self, probe: Point, ending: Formula) -> list[Line]:
        """Narrate a path to the probe at whose end `ending` holds."""
        arrival = self._found[probe]
        states = arrival.states & self._encoding.where(ending)
        narrated: list[list[Line]] = []
        with _within_memory():
            while arrival.origins:
                after = states.pick_cube_dd()
                for crossing, arrival in arrival.origins:  # noqa: B020
                    states = crossing.backward(after) & arrival.states
                    if states.satisfiable():
                        break
                if crossing.arc.narrate:
                    moment = _Moment(self._encoding, crossing, states, after)
                    narrated.append(list(crossing.arc.narrate(moment)))
                    states = moment.states
        return [line for lines in reversed(narrated) for line in lines]


class _Moment:
    """Each answer narrows `states`, the values before the crossing, to agree with that answer."""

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
