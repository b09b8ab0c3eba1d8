"""Sample values that together cover every outcome of comparing a value with a set of literals."""

from collections.abc import Collection, Iterable, Iterator
from decimal import ROUND_FLOOR, Decimal
from enum import Enum
from itertools import product
from typing import Any, NamedTuple

from interlock.definition.expression.comparison import number_value, order, time_value
from interlock.definition.expression.errors import BadOperand
from interlock.definition.expression.quantities import Quantity, quantity_of, without_order
from interlock.definition.scope import MISSING
from interlock.definition.text import comparable

# The neighbours of a larger number are not worked out, since "1e999999999" is a numeral.
_LARGEST_WHOLE = Decimal(2**64)


class Special(Enum):
    # A list or a map, which equals no literal and has no order.
    COMPOUND = "compound"
    # A field of a value that has no fields, such as text. Reading it is an error.
    UNREADABLE = "unreadable"


# A literal's value, and -1, 0 or 1 for just below it, equal to it or just above it.
Position = tuple[Any, int]


class Near(NamedTuple):
    """A number or a text that equals no literal, known by its place in each order that it has.

    A numeral is ordered by value with numerals and by spelling with other text, and a time
    likewise. The two places are taken to be independent.
    """

    number: Position | None = None
    time: Position | None = None
    spelling: Position | None = None
    # Some comparisons refuse to order one quantity with another.
    quantity: Quantity | None = None


def ordering(case: Any, bound: Any, refuses_amounts: bool) -> float | None:
    """How the evaluator orders the case and a literal, or None if it refuses."""
    if isinstance(case, Special):
        return None
    if refuses_amounts:
        quantity = case.quantity if isinstance(case, Near) else quantity_of(case)
        if without_order(quantity, quantity_of(bound)):
            return None
    if not isinstance(case, Near):
        try:
            return order(None if case is MISSING else case, bound)
        except BadOperand:
            return None
    if case.number and (number := number_value(bound)) is not None:
        return _side(case.number, number)
    if case.time and (time := time_value(bound)):
        return _side(case.time, time)
    return _side(case.spelling, comparable(bound)) if case.spelling and type(bound) is str else None


def _side(position: Position, value: Any) -> int:
    anchor, side = position
    return side if anchor == value else -1 if anchor < value else 1


def texts(bounds: Collection[Any]) -> Iterator[Any]:
    """Plain texts, amounts, numerals and times, at every place among the bounds."""
    written = [bound for bound in bounds if type(bound) is str]
    yield from ("", *written)
    yield from (Near(spelling=spelling) for spelling in _spellings(written))
    quantities = set(map(quantity_of, written))

    def can_be_refused(quantity: Quantity) -> bool:
        return any(without_order(quantity, each) for each in quantities)

    # Blank text is refused just where a date is.
    for quantity in filter(can_be_refused, (Quantity.AMOUNT, Quantity.DATE)):
        yield from (Near(spelling=spelling, quantity=quantity) for spelling in _spellings(written))
    others = _spellings([text for text in written if number_value(text) is None])
    # A numeral that can be refused differs from other text even if no bound is a number.
    anchors = [*map(number_value, bounds), Decimal(0) if can_be_refused(Quantity.NUMERAL) else None]
    for number, spelling in product(_around(anchors), others):
        yield Near(number=number, spelling=spelling, quantity=Quantity.NUMERAL)
    others = _spellings([text for text in written if time_value(text) is None])
    for time, spelling in product(_around(map(time_value, written)), others):
        yield Near(time=time, spelling=spelling, quantity=Quantity.DATE)


def numbers(bounds: Collection[Any], literals: Collection[Any]) -> Iterator[Any]:
    """The position of a numeric literal is left out, since a number there equals the literal."""
    taken = {(number_value(each), 0) for each in literals if type(each) is not str}
    places = _around(map(number_value, bounds)) or [(Decimal(0), 1)]
    return (Near(number=place) for place in places if place not in taken)


def integers(bounds: Collection[Any], literals: Collection[Any]) -> Iterator[Any]:
    yield 0
    for number in map(number_value, (*bounds, *literals)):
        if number is not None and number.copy_abs() < _LARGEST_WHOLE:
            whole = int(number.to_integral_value(ROUND_FLOOR))
            yield from (whole - 1, whole, whole + 1)
        elif number is not None:
            yield from (Near(number=place) for place in _around([number]))


def _spellings(written: Collection[str]) -> list[Position]:
    return [(text, 1) for text in dict.fromkeys(("", *map(comparable, written)))]


def _around(anchors: Iterable[Any]) -> list[Position]:
    found = sorted({anchor for anchor in anchors if anchor is not None})
    below = [(lowest, -1) for lowest in found[:1]]
    return below + [(anchor, side) for anchor in found for side in (0, 1)]
