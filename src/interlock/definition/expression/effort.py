"""Bounds the work of one evaluation. It is counted and not timed, so every server agrees.

A unit is about the work of visiting one item of a tuple.
"""

import threading

from interlock.definition.expression.errors import BadOperand

MOST_UNITS = 4_000_000
_CHARACTERS_PER_UNIT = 64


class _Allowance(threading.local):
    left = MOST_UNITS


_ALLOWANCE = _Allowance()


def begin() -> None:
    _ALLOWANCE.left = MOST_UNITS


def spend(units: int) -> None:
    _ALLOWANCE.left -= units
    if _ALLOWANCE.left < 0:
        raise BadOperand(
            "The expression does more work on large values than one evaluation may; read each"
            " fewer times, or give a long pattern less text"
        )


def spend_on_text(characters: int) -> None:
    if characters >= _CHARACTERS_PER_UNIT:
        spend(characters // _CHARACTERS_PER_UNIT)
