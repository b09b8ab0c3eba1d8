"""The approvals that a run holds for one event of one entity."""

from collections.abc import Sequence
from enum import Enum
from functools import cache
from typing import NamedTuple

from interlock.core.verifier.logic import Formula, Shift, Successors, Variable

# A higher count than there are steps to take one matters only to a loop of unknown length.
_MOST_SPARE = 32


class Loss(Enum):
    """Why approvals went stale."""

    # Somebody happened to move the entity while the run waited.
    BY_CHANCE = "by chance"
    # The run waited for a move, from a state that was not sure.
    LIKELY = "likely"
    # It waited for a move from a sure state, or a workflow that it called made one.
    CERTAIN = "certain"


class Held(NamedTuple):
    good: int
    # Why approvals last went stale, if any have.
    loss: Loss | None = None


class Approvals(Variable):
    """Counts unused approvals, up to the number of steps that take or give one."""

    def __init__(self) -> None:
        super().__init__(initial=[Held(0)])
        self._givers = self._takers = 0

    def values(self) -> Sequence[Held]:
        return [Held(good, loss) for good in range(self._most + 1) for loss in (None, *Loss)]

    def none_left(self, loss: Loss | None) -> Formula:
        return self.equals(Held(0, loss))

    def give(self) -> Shift:
        self._givers += 1
        return Shift(self, self._more)

    def take(self) -> Shift:
        self._takers += 1
        return Shift(self, _fewer)

    def void(self, loss: Loss) -> Shift:
        return Shift(self, _voided(loss))

    @property
    def _most(self) -> int:
        return max(min(self._givers, _MOST_SPARE), self._takers)

    def _more(self, held: Held) -> list[Held]:
        return [held._replace(good=min(held.good + 1, self._most))]


def _fewer(held: Held) -> list[Held]:
    return [held._replace(good=max(held.good - 1, 0))]


@cache
def _voided(loss: Loss) -> Successors:
    return lambda held: [Held(0, loss) if held.good else held]
