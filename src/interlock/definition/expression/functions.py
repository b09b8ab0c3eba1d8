"""The built-in functions. Each takes one value; several arguments arrive as a tuple."""

import operator
from collections.abc import Callable
from functools import reduce
from types import NoneType
from typing import Any

from interlock.definition.expression import floats
from interlock.definition.expression.comparison import equality_key, number_value, order, time_value
from interlock.definition.expression.effort import spend
from interlock.definition.expression.errors import Refusal
from interlock.definition.expression.operators import checked
from interlock.definition.expression.patterns import matches
from interlock.definition.expression.values import (
    INT_MIN,
    WHITESPACE,
    a_type,
    from_json,
    text_of,
    type_name,
)
from interlock.definition.jsontext import parse_json
from interlock.definition.text import character_start, comparable
from interlock.errors import Invalid

Function = Callable[[Any], Any]

# Those that Buzz lacks.
ADDED_FUNCTIONS = frozenset(("exists", "default", "matches", "parse_json"))
SEARCHES = ("str_contains", "str_starts_with", "str_ends_with")

_INT, _NUMBER = (int,), (int, float)
# Where one of these is taken, null arrives as "": no text, and no items.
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


def _taking(body: Callable[..., Any], *kinds: tuple[type, ...]) -> Function:
    """`body`, called only with arguments of these kinds."""

    def mismatch(given: tuple[Any, ...]) -> Refusal:
        wanted = " and ".join(_KIND_NAMES[kind] for kind in kinds)
        found = " and ".join(map(a_type, given)) if 0 < len(given) < 5 else f"{len(given)} values"
        return Refusal(f"expected {wanted}, got {found}")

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

    return of_one if len(kinds) == 1 else of_several


def _on_floats(body: Callable[..., Any], count: int) -> Function:
    return _taking(lambda *numbers: body(*map(float, numbers)), *[_NUMBER] * count)


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _length(value: Any) -> int:
    return len(_utf8(value) if type(value) is str else value)


def _slice(text: str, start: int, end: int | None = None) -> str:
    data = _utf8(text)
    end = len(data) if end is None else end
    if not 0 <= start <= end <= len(data):
        raise Refusal(f"bytes {start} to {end} are out of range for a string of {len(data)}")
    if not text.isascii():
        spend(len(text))
    # An offset inside a character moves to its start, so that adjoining parts lose nothing.
    first, last = (character_start(text, _code_points(data, at)) for at in (start, end))
    return text[first:last]


def _code_points(data: bytes, offset: int) -> int:
    """How many whole ones lie before a byte offset."""
    while offset < len(data) and data[offset] & 0xC0 == 0x80:
        offset -= 1
    return len(data[:offset].decode(errors="surrogatepass"))


def _trim(text: str) -> str:
    # A space that carries an accent is part of that character.
    start = character_start(text, len(text) - len(text.lstrip(WHITESPACE)))
    return text[start:].rstrip(WHITESPACE)


_slice_to_end = _taking(_slice, _STRING, _INT)
_slice_between = _taking(_slice, _STRING, _INT, _INT)


def _substring(values: Any) -> Any:
    has_end = type(values) is tuple and len(values) > 2
    return (_slice_between if has_end else _slice_to_end)(values)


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
        raise Refusal("expected two or more numbers or numerals, or times with an offset")

    return find


def _wrong_if(values: Any) -> Any:
    """With three arguments, the compiler picks one side and never comes here."""
    raise Refusal("expected a condition and two values")


def _contains_any(items: tuple[Any, ...], sought: tuple[Any, ...]) -> bool:
    spend(len(items) + len(sought))
    for value in sought:
        if type(value) not in _SCALAR:
            raise Refusal(f"what is sought must be {_KIND_NAMES[_SCALAR]}, not {a_type(value)}")
    # A set would find NaN by identity, and NaN equals nothing.
    wanted = {equality_key(value) for value in sought if value == value}
    return any(type(item) in _SCALAR and equality_key(item) in wanted for item in items)


def _searching(search: Callable[[str, str], bool]) -> Function:
    return _taking(lambda text, part: search(comparable(text), comparable(part)), _STRING, _STRING)


def _parse_json(text: str) -> Any:
    spend(len(text) // 4)
    try:
        return from_json(parse_json(text))
    except Invalid as error:
        raise Refusal(error.message) from None


def _shift_left(number: int, by: int) -> int:
    return ((number << by % 64) - INT_MIN) % 2**64 + INT_MIN


FUNCTIONS: dict[str, Function] = {
    "str_contains": _searching(operator.contains),
    "str_starts_with": _searching(str.startswith),
    "str_ends_with": _searching(str.endswith),
    "str_len": _taking(_length, _STRING),
    "len": _taking(_length, _SIZED),
    "min": _extreme(-1),
    "max": _extreme(1),
    "if": _wrong_if,
    "contains": _taking(lambda items, value: _contains_any(items, (value,)), _TUPLE, _SCALAR),
    "contains_any": _taking(_contains_any, _TUPLE, _TUPLE),
    "typeof": type_name,
    "str::to_lowercase": _taking(str.lower, _STRING),
    "str::to_uppercase": _taking(str.upper, _STRING),
    "str::trim": _taking(_trim, _STRING),
    "str::substring": _substring,
    "str::from": lambda value: "" if value is None else text_of(value),
    "parse_json": _taking(_parse_json, _STRING),
    "math::abs": _taking(lambda n: checked(abs(n)) if type(n) is int else abs(n), _NUMBER),
    "bitand": _taking(operator.and_, _INT, _INT),
    "bitor": _taking(operator.or_, _INT, _INT),
    "bitxor": _taking(operator.xor, _INT, _INT),
    "bitnot": _taking(operator.invert, _INT),
    "shl": _taking(_shift_left, _INT, _INT),
    "shr": _taking(lambda number, by: number >> by % 64, _INT, _INT),
    "matches": _taking(matches, _STRING, _STRING),
    **{name: _on_floats(body, 1) for name, body in floats.OF_ONE.items()},
    **{name: _on_floats(body, 2) for name, body in floats.OF_TWO.items()},
}

FUNCTION_NAMES = ADDED_FUNCTIONS.union(FUNCTIONS)
