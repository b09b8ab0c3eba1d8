"""A mistake that is found in an expression, and how much harm it does."""

from enum import Enum, auto
from typing import NamedTuple


class Harm(Enum):
    # It gives a wrong answer in silence.
    WRONG = auto()
    # It fails whenever it is evaluated.
    FAILS = auto()
    # It may be what its author means.
    DOUBTFUL = auto()


class Slip(NamedTuple):
    message: str
    hint: str
    code: str = "text-comparison"
    harm: Harm = Harm.WRONG
