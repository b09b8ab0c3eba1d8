"""The nodes of a YAML document. An alias is the same object as the node that it names.

Every node has a `type` and a `text`, so that a reader can test a node without knowing its class.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

from interlock.definition.diagnostics import Span
from interlock.definition.document.source import Source

# "invalid" marks a value whose error has been reported already.
ScalarType = Literal["text", "null", "boolean", "integer", "number", "invalid"]

_BLANK = " \t\r\n"
# What is written for one character of the value, by the scalar's style. Folding and indentation
# only add or drop blanks, so the visible characters of source and value pair off one to one.
_VISIBLE = re.compile(r"(?P<visible>[^ \t\r\n])")
_UNITS = {
    "'": re.compile(r"(?P<visible>''|[^ \t\r\n])"),
    '"': re.compile(
        r"\\(?:[ntr \t\r\n]|(?:x|u00|U000000)(?:20|0[9aAdD]))"
        r"|(?P<visible>\\u[dD][89abAB]..\\u....|\\x..|\\u....|\\U.{8}|\\.|[^ \t\r\n])"
    ),
}


class Scalar(Struct, frozen=True, eq=False, dict=True):
    """`text` is the value whatever its type: `1.10` is "1.10"."""

    text: str
    type: ScalarType
    span: Span
    source: Source
    # The offsets of the value in the source, without quotes or a block's header.
    start: int
    end: int
    # "" for plain, or one of ' " | >.
    style: str = ""
    is_anchored: bool = False

    def span_of(self, start: int, end: int) -> Span:
        """Where `text[start:end]` is written, through escapes, folding and indentation."""
        places = self._places
        if not places:
            return self.span
        if start >= len(places):
            return self.source.span(places[-1][1], places[-1][1])
        last = min(max(end, start + 1), len(places)) - 1
        return self.source.span(places[start][0], places[last][1])

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        pattern = _UNITS.get(self.style, _VISIBLE)
        found = pattern.finditer(self.source.text, self.start, self.end)
        units = (unit.span() for unit in found if unit["visible"])
        places = []
        gap = (self.start, self.start)
        for character in self.text:
            place = gap if character in _BLANK else next(units, gap)
            places.append(place)
            gap = (place[1], place[1])
        return places


class Entry(NamedTuple):
    key: Scalar
    value: Node


class Map(Struct, frozen=True, eq=False):
    """Merge keys are already applied. Keys are text as written."""

    type: ClassVar[str] = "map"
    text: ClassVar[str] = ""
    entries: dict[str, Entry]
    span: Span
    is_anchored: bool = False


class List(Struct, frozen=True, eq=False):
    type: ClassVar[str] = "list"
    text: ClassVar[str] = ""
    items: list[Node]
    span: Span
    is_anchored: bool = False


Node = Scalar | Map | List


def holds_anchor(node: Node) -> bool:
    """Whether it is anchored, or something in it is."""
    if node.is_anchored or isinstance(node, Scalar):
        return node.is_anchored
    inner = node.items if isinstance(node, List) else [e.value for e in node.entries.values()]
    return any(map(holds_anchor, inner))


def scalars_in(node: Node) -> Iterator[Scalar]:
    """Every scalar at any depth, keys included, in the order written."""
    if isinstance(node, Scalar):
        yield node
    elif isinstance(node, List):
        for item in node.items:
            yield from scalars_in(item)
    else:
        for key, value in node.entries.values():
            yield key
            yield from scalars_in(value)
