"""A value that is not known beforehand, reduced to the cases that conditions can tell apart."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from interlock.core.verifier.logic import Formula, Variable, Where, negate

NUMBERS = (int, float)
ANY_TYPE = (str, int, float, bool, type(None))
ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Unknown(Variable):
    """Its values are the literals that it is compared with, and one from each gap between them.

    A `trusting` one is taken to have the type that its conditions need. Any other can have any of
    its `types`, and so can make a condition fail.
    """

    def __init__(self, types: tuple[type, ...] = ANY_TYPE, *, trusting: bool) -> None:
        super().__init__()
        self._types = types
        self._trusting = trusting
        self._literals: dict[tuple[type, Any], None] = {}
        self._bounds: dict[tuple[type, Any], None] = {}
        self._is_condition = False

    def can_be(self, value: Any) -> bool:
        return type(value) in self._types

    def equals(self, value: Any) -> Formula:
        self._literals[type(value), value] = None
        return super().equals(value)

    def ordered(self, relation: str, bound: Any) -> tuple[Formula, Formula]:
        """Where the comparison holds, and where it fails to evaluate."""
        self._bounds[type(bound), bound] = None
        return ordered(self, relation, bound)

    def as_condition(self) -> tuple[Formula, Formula]:
        self._is_condition = True
        return self.among([True]), negate(self.among([True, False]))

    def values(self) -> Sequence[Any]:
        needed: list[Any] = [False, True] if self._is_condition else []
        needed += [value for _, bound in self._bounds for value in _around(bound)]
        literals = [value for kind, value in self._literals if kind in self._types]
        if not self._trusting:
            needed = [value for value in needed if type(value) in self._types]
        if not (self._trusting and (self._bounds or (needed and not literals))):
            needed += self._others()
        return [value for _, value in dict.fromkeys((type(v), v) for v in [*literals, *needed])]

    def _others(self) -> list[Any]:
        """A value that equals no literal, and those of the small types."""
        named = [value for _, value in [*self._literals, *self._bounds]]
        others: list[Any] = [None] if type(None) in self._types else []
        if str in self._types:
            return [*others, max((v for v in named if type(v) is str), default="") + "?"]
        if int in self._types:
            return [*others, max((v for v in named if type(v) is int), default=0) + 1]
        return [*others, False, True]


def ordered(variable: Variable, relation: str, bound: Any) -> tuple[Formula, Formula]:
    def comparable(value: Any) -> bool:
        return type(value) in (NUMBERS if type(bound) in NUMBERS else (str,))

    holds = Where(variable, lambda value: comparable(value) and ORDERINGS[relation](value, bound))
    return holds, negate(Where(variable, comparable))


def _around(bound: Any) -> Iterator[Any]:
    """The bound and its nearest neighbours, of each type that can be compared with it."""
    if type(bound) is str:
        yield from ("", bound, bound + "\0")
        return
    near = float(bound)
    yield from (math.nextafter(near, -math.inf), near, math.nextafter(near, math.inf))
    if math.isfinite(near):
        whole = math.floor(bound)
        yield from (whole - 1, whole, whole + 1)
