"""The built-in functions. Each takes one value; several arguments arrive as a tuple."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from types import NoneType
from typing import Any, NamedTuple

from interlock.definition.expression import floats
from interlock.definition.expression.comparison import equality_key, number_value, order, time_value
from interlock.definition.expression.effort import spend
from interlock.definition.expression.errors import BadOperand
from interlock.definition.expression.operators import as_int64
from interlock.definition.expression.patterns import matches
from interlock.definition.expression.values import (
    INT_MIN,
    WHITESPACE,
    a_type,
    from_json,
    text_of,
    type_name,
)
from interlock.definition.roots import BOOLEAN, NUMBER, TEXT, ValueType
from interlock.errors import Invalid
from interlock.formats.jsontext import parse_json
from interlock.formats.text import character_start, comparable, utf8


class Function(NamedTuple):
    """What a function does, and what `interlock check` knows about it."""

    call: Callable[[Any], Any]
    # The type of its result, if that is always the same.
    gives: ValueType | None = None
    # The numbers of arguments that it takes. Empty if it takes a list, and so any number.
    counts: tuple[int, ...] = ()


# The functions that Buzz lacks. The compiler itself implements `exists` and `default`.
ADDED_FUNCTIONS = frozenset(("exists", "default", "matches", "parse_json"))
SEARCHES = ("str_contains", "str_starts_with", "str_ends_with")

_INT, _NUMBER = (int,), (int, float)
# An argument of these two kinds may be null. It then arrives as "", which has no items.
_STRING, _TUPLE = (str, NoneType), (tuple, NoneType)
_SCALAR = (*_STRING, int, float, bool)
_SIZED = (*_STRING, tuple, dict)
_KIND_NAMES: dict[tuple[type, ...], str] = {
    _STRING: "a string",
    _INT: "an int",
    _NUMBER: "a number",
    _TUPLE: "a tuple",
    _SCALAR: "a string, number or boolean",
    _SIZED: "a string, tuple or map",
}


def _taking(
    body: Callable[..., Any], *kinds: tuple[type, ...], gives: ValueType | None
) -> Function:
    """A function that calls `body` only with arguments of these kinds."""

    def mismatch(given: tuple[Any, ...]) -> BadOperand:
        wanted = " and ".join(_KIND_NAMES[kind] for kind in kinds)
        found = " and ".join(map(a_type, given)) if 0 < len(given) < 5 else f"{len(given)} values"
        return BadOperand(f"expected {wanted}, got {found}")

    def of_one(value: Any) -> Any:
        if type(value) not in kinds[0]:
            raise mismatch((value,))
        return body("" if value is None else value)

    def of_several(values: Any) -> Any:
        if type(values) is not tuple:
            raise mismatch((values,))
        if len(values) != len(kinds) or not all(map(operator.contains, kinds, map(type, values))):
            raise mismatch(values)
        return body(*["" if value is None else value for value in values])

    if len(kinds) == 1:
        return Function(of_one, gives, () if tuple in kinds[0] else (1,))
    return Function(of_several, gives, (len(kinds),))


_testing = partial(_taking, gives=BOOLEAN)
_to_number = partial(_taking, gives=NUMBER)
_to_text = partial(_taking, gives=TEXT)


def _on_floats(body: Callable[..., Any], count: int, gives: ValueType = NUMBER) -> Function:
    return _taking(lambda *numbers: body(*map(float, numbers)), *[_NUMBER] * count, gives=gives)


def _length(value: Any) -> int:
    return len(utf8(value) if type(value) is str else value)


def _slice(text: str, start: int, end: int | None = None) -> str:
    data = utf8(text)
    end = len(data) if end is None else end
    if not 0 <= start <= end <= len(data):
        raise BadOperand(f"bytes {start} to {end} are out of range for a string of {len(data)}")
    if not text.isascii():
        spend(len(text))
    # An offset inside a character moves to its start, so that adjoining parts lose nothing.
    first, last = (character_start(text, _code_points_before(data, at)) for at in (start, end))
    return text[first:last]


def _code_points_before(data: bytes, offset: int) -> int:
    """The number of whole code points before a byte offset."""
    while offset < len(data) and data[offset] & 0xC0 == 0x80:
        offset -= 1
    return len(data[:offset].decode(errors="surrogatepass"))


def _trim(text: str) -> str:
    # A space that carries an accent is part of that character.
    start = character_start(text, len(text) - len(text.lstrip(WHITESPACE)))
    return text[start:].rstrip(WHITESPACE)


_slice_to_end = _to_text(_slice, _STRING, _INT)
_slice_between = _to_text(_slice, _STRING, _INT, _INT)


def _substring(values: Any) -> Any:
    has_end = type(values) is tuple and len(values) > 2
    return (_slice_between if has_end else _slice_to_end).call(values)


def _extreme(direction: int) -> Function:
    def better(best: Any, value: Any) -> Any:
        # NaN never wins, and a float wins a tie.
        side = order(value, best)
        wins = side == direction or best != best or (side == 0 and type(value) is float)
        return value if wins else best

    def find(values: Any) -> Any:
        if type(values) is tuple and values:
            spend(len(values))
            for value_of in (number_value, time_value):
                if all(type(each) in _SCALAR and value_of(each) is not None for each in values):
                    return reduce(better, values)
        raise BadOperand("expected two or more numbers or numerals, or times with an offset")

    return Function(find)


def _refuse_if(values: Any) -> Any:
    """This is called only with a wrong number of arguments. The compiler implements the rest."""
    raise BadOperand("expected a condition and two values")


def _contains_any(items: tuple[Any, ...], sought: tuple[Any, ...]) -> bool:
    spend(len(items) + len(sought))
    for value in sought:
        if type(value) not in _SCALAR:
            raise BadOperand(f"what is sought must be {_KIND_NAMES[_SCALAR]}, not {a_type(value)}")
    # A set would find NaN by identity, and NaN equals nothing.
    wanted = {equality_key(value) for value in sought if value == value}
    return any(type(item) in _SCALAR and equality_key(item) in wanted for item in items)


def _searching(search: Callable[[str, str], bool]) -> Function:
    return _testing(lambda text, part: search(comparable(text), comparable(part)), _STRING, _STRING)


def _parse_json(text: str) -> Any:
    spend(len(text) // 4)
    try:
        return from_json(parse_json(text))
    except Invalid as error:
        raise BadOperand(error.message) from None


def _shift_left(number: int, by: int) -> int:
    return ((number << by % 64) - INT_MIN) % 2**64 + INT_MIN


FUNCTIONS: dict[str, Function] = {
    "str_contains": _searching(operator.contains),
    "str_starts_with": _searching(str.startswith),
    "str_ends_with": _searching(str.endswith),
    "str_len": _to_number(_length, _STRING),
    "len": _to_number(_length, _SIZED),
    "min": _extreme(-1),
    "max": _extreme(1),
    "if": Function(_refuse_if, counts=(3,)),
    "contains": _testing(lambda items, value: _contains_any(items, (value,)), _TUPLE, _SCALAR),
    "contains_any": _testing(_contains_any, _TUPLE, _TUPLE),
    "typeof": Function(type_name, TEXT),
    "str::to_lowercase": _to_text(str.lower, _STRING),
    "str::to_uppercase": _to_text(str.upper, _STRING),
    "str::trim": _to_text(_trim, _STRING),
    "str::substring": Function(_substring, TEXT, (2, 3)),
    "str::from": Function(lambda value: "" if value is None else text_of(value), TEXT),
    "parse_json": _taking(_parse_json, _STRING, gives=None),
    "math::abs": _to_number(lambda n: as_int64(abs(n)) if type(n) is int else abs(n), _NUMBER),
    "bitand": _to_number(operator.and_, _INT, _INT),
    "bitor": _to_number(operator.or_, _INT, _INT),
    "bitxor": _to_number(operator.xor, _INT, _INT),
    "bitnot": _to_number(operator.invert, _INT),
    "shl": _to_number(_shift_left, _INT, _INT),
    "shr": _to_number(lambda number, by: number >> by % 64, _INT, _INT),
    "matches": _testing(matches, _STRING, _STRING),
    **{name: _on_floats(body, 1) for name, body in floats.OF_ONE.items()},
    **{name: _on_floats(body, 1, BOOLEAN) for name, body in floats.TESTS.items()},
    **{name: _on_floats(body, 2) for name, body in floats.OF_TWO.items()},
}

FUNCTION_NAMES = ADDED_FUNCTIONS.union(FUNCTIONS)
