"""A value that is not known beforehand, reduced to the cases that a workflow can distinguish."""

import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from interlock.core.verifier import cases
from interlock.core.verifier.cases import Near, Special
from interlock.core.verifier.flow import TooComplex
from interlock.core.verifier.logic import NEVER, Among, Formula, Variable, negate
from interlock.definition.expression.comparison import equality_key
from interlock.definition.scope import MISSING

SCALAR_TYPES = (str, int, float, bool, type(None))
ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# What an unknown can hold: the types of scalars, and the cases that stand for themselves.
Kinds = Collection[Any]
ANY_VALUE: Kinds = (str, int, float, bool, None, Special.COMPOUND)

_MOST_COMPARISONS = 1_500_000


class _Answers(NamedTuple):
    """How a case answers each question that is asked of the unknown."""

    # The key of the literal that it equals, if there is one.
    equals: Hashable
    # By bound, as `cases.ordering` gives it.
    orders: tuple[float | None, ...]
    # For each group of cases that is asked about, whether it is one of them.
    groups: tuple[bool, ...]


class Unknown(Variable):
    """Each of its values stands for all the cases that give the same answers.

    With `assumes_type` it is taken to have the type that its conditions need. Otherwise it can be
    of any of its `kinds`, and so can make a condition fail.
    """

    def __init__(self, kinds: Kinds = ANY_VALUE, *, assumes_type: bool = False) -> None:
        super().__init__()
        self.kinds = kinds
        self.assumes_type = assumes_type
        self._literals: dict[Hashable, Any] = {}
        self._bounds: dict[tuple[Any, bool], int] = {}
        self._groups: list[tuple[Any, ...]] = []
        self._assigned: list[Any] = []

    def equal_to(self, literal: Any) -> Formula:
        """Where `==` holds: 1 equals 1.0, and null and an absent field equal empty text."""
        key = equality_key(literal)
        self._literals.setdefault(key, literal)
        return Among(self, lambda: self._equal.get(key, ()))

    def ordered(self, relation: str, bound: Any, refuses_amounts: bool) -> tuple[Formula, Formula]:
        """Where the comparison holds, and where it fails to evaluate."""
        at = self._bounds.setdefault((bound, refuses_amounts), len(self._bounds))
        test = ORDERINGS[relation]
        holds = self._where(lambda each: each.orders[at] is not None and test(each.orders[at], 0))
        return holds, self._where(lambda each: each.orders[at] is None)

    def as_condition(self) -> tuple[Formula, Formula]:
        return self.one_of(True), negate(self.one_of(True, False))

    def one_of(self, *group: Any) -> Formula:
        """Where it is one of these very cases: booleans, None, MISSING or a `Special`."""
        if not (group := tuple(case for case in group if self._can_be(case))):
            return NEVER
        if group not in self._groups:
            self._groups.append(group)
        at = self._groups.index(group)
        return self._where(lambda each: each.groups[at])

    def equals(self, value: Any) -> Formula:
        """Where it gives the same answers as the value, which becomes one of its cases."""
        self._assigned.append(value)
        return Among(self, lambda: [self._numbers[self._answers(value)]])

    def is_present(self) -> Formula:
        """Where it has a value that can be read."""
        return negate(self.one_of(MISSING, Special.UNREADABLE))

    def values(self) -> Sequence[int]:
        return range(len(self._numbers))

    def _where(self, test: Callable[[_Answers], bool]) -> Formula:
        return Among(self, lambda: (n for each, n in self._numbers.items() if test(each)))

    @cached_property
    def _equal(self) -> dict[Hashable, list[int]]:
        equal = defaultdict(list)
        for answers, number in self._numbers.items():
            equal[answers.equals].append(number)
        return equal

    @cached_property
    def _numbers(self) -> dict[_Answers, int]:
        named = [value for value in self._literals.values() if self._can_equal(value)]
        found = dict.fromkeys(map(self._answers, [*named, *self._assigned]))
        for count, case in enumerate(self._others()):
            if count * len(self._bounds) > _MOST_COMPARISONS:
                raise TooComplex
            answers = self._answers(case)
            if not self.assumes_type or self._is_expected(answers):
                found[answers] = None
        return {answers: number for number, answers in enumerate(found)}

    def _can_be(self, case: Any) -> bool:
        return (bool if type(case) is bool else case) in self.kinds

    def _can_equal(self, literal: Any) -> bool:
        """Integers, and the values that equal empty text, are covered by `_others`."""
        kind = float if type(literal) is int else type(literal)
        return kind in self.kinds

    def _others(self) -> Iterator[Any]:
        bounds, literals = [bound for bound, _ in self._bounds], self._literals.values()
        if str in self.kinds:
            yield from cases.texts(bounds)
        if float in self.kinds:
            yield from cases.numbers(bounds, literals)
        elif int in self.kinds:
            yield from cases.integers(bounds, literals)
        if bool in self.kinds:
            yield from (False, True)
        yield from (kind for kind in self.kinds if not isinstance(kind, type))

    def _is_expected(self, answers: _Answers) -> bool:
        """Whether the case suits one of the uses that need a type, if there are any."""
        if any(answers.groups) or any(order is not None for order in answers.orders):
            return True
        return not self._bounds and (bool(self._literals) or not self._groups)

    def _answers(self, case: Any) -> _Answers:
        key = None
        if not isinstance(case, Near | Special):
            key = equality_key(None if case is MISSING else case)
        return _Answers(
            key if key in self._literals else None,
            tuple(cases.ordering(case, *bound) for bound in self._bounds),
            tuple(any(case is each for each in group) for group in self._groups),
        )
