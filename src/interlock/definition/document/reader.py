"""Reads typed values from nodes. A wrong value is reported and gives None, and reading goes on.

`what` names the value in messages: '"timeout"', "a step".
"""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from interlock.definition.diagnostics import Span
from interlock.definition.document.nodes import List, Map, Node, Scalar
from interlock.definition.document.problems import Problems, listed, quoted
from interlock.errors import Invalid
from interlock.formats.duration import parse_duration
from interlock.formats.suggest import as_read

INT64 = range(-(2**63), 2**63)
# Booleans in YAML 1.1, and text in 1.2.
OLD_BOOLEANS = {
    "yes": "true",
    "y": "true",
    "on": "true",
    "no": "false",
    "n": "false",
    "off": "false",
}

_DURATIONS = "write a number and a unit, such as 90s, 1h30m or 3d"
_FOUND = {"null": "empty", "map": "a map", "list": "a list"}
_LONGEST_INTEGER = 100
_LEADING_ZERO = re.compile(r"[-+]?0[0-9]+")
# A version, a phone number and the start of a commit's hash: 1.10, +4912345 and 12345e67.
_MAY_BE_TEXT = re.compile(r"[0-9]+\.[0-9]+0|\+[0-9]+|[0-9]+e[0-9]+")
_IS_TEXT = re.compile(r"\+[0-9]{7,}|(?=.{7})[0-9]+e[0-9]+")
_NARROWING = ("state", "to", "from", "event")
_SEVERAL_NAMES = re.compile(r"[,，、]|\S @")


class Reader(Problems):
    # Keys that restrict something, so that leaving one blank is seldom meant.
    restricting_keys: Collection[str] = ()

    def wrong_type(self, node: Node, what: str, wanted: str, hint: str | None = None) -> None:
        if node.type != "invalid":
            found = _FOUND.get(node.type) or quoted(node.text)
            self.error(node.span, "wrong-type", f"{what} must be {wanted}, but is {found}", hint)

    def scalar(self, node: Node, what: str) -> Scalar | None:
        if isinstance(node, Scalar) and node.type not in ("null", "invalid"):
            return node
        self.wrong_type(node, what, "text", "to mean the text, put the whole value in quotes")
        return None

    def text(self, node: Node, what: str) -> str | None:
        """A number or a boolean gives its text as written."""
        scalar = self.scalar(node, what)
        return scalar.text if scalar else None

    def name(self, node: Node, what: str) -> str | None:
        """Text that is not blank."""
        text = self.text(node, what)
        if text is not None and not text.strip():
            self.error(node.span, "empty-value", f"{what} is blank", "give it a value")
            return None
        return text

    def choice(self, node: Node, what: str, choices: Collection[str]) -> str | None:
        text = self.text(node, what)
        if text is None or text in choices:
            return text
        message = f"{what} cannot be {quoted(text)}"
        self.error(node.span, "bad-choice", message, self.suggest(text, choices))
        return None

    def boolean(self, node: Node, what: str) -> bool | None:
        word, hint = node.text.lower(), "write true or false"
        if node.type == "boolean":
            return word == "true"
        if word in OLD_BOOLEANS:
            hint = f"YAML 1.2 reads {quoted(node.text)} as text; write {OLD_BOOLEANS[word]}"
        elif word in ("true", "false"):
            hint = f"write {word}, without quotes"
        self.wrong_type(node, what, "true or false", hint)
        return None

    def integer(
        self, node: Node, what: str, minimum: int = 0, maximum: int = INT64[-1]
    ) -> int | None:
        if node.type != "integer":
            self.wrong_type(node, what, "a whole number", "write digits, without quotes or a unit")
            return None
        value = _integer(node.text)
        if minimum <= value <= maximum:
            return int(value)
        bound = f"at least {minimum}" if value < minimum else f"at most {maximum}"
        self.error(node.span, "out-of-range", f"{what} must be {bound}", "change the number")
        return None

    def duration(self, node: Node, what: str) -> int | None:
        """In seconds; a bare integer is that many."""
        text = self.text(node, what)
        try:
            return None if text is None else parse_duration(text)
        except Invalid as error:
            if "{{" in (text or ""):
                message = f"{what} is a fixed duration, and takes no placeholders"
                self.error(node.span, "bad-duration", message, _DURATIONS)
            else:
                self.invalid(node.span, "bad-duration", error, _DURATIONS)
            return None

    def one_or_many(self, node: Node) -> list[Node]:
        return node.items if isinstance(node, List) else [node]

    def some_names(self, node: Node) -> list[Node]:
        """`one_or_many`, with an error for a list of names that lacks its brackets."""
        if "{{" not in node.text and _SEVERAL_NAMES.search(node.text):
            message = f"{quoted(node.text)} is read as one name"
            hint = 'write a list in brackets: [a, b], or ["a, b"] if it is one name'
            self.report(node.span, "one-name", message, hint)
        return self.one_or_many(node)

    def map(self, node: Node, what: str) -> MapReader | None:
        if isinstance(node, Map):
            return MapReader(self, node, what)
        self.wrong_type(node, what, "a map", 'write "key: value", with a space after the colon')
        return None

    def value(self, node: Node) -> Any:
        """The node as a JSON value."""
        if isinstance(node, Map):
            return {key: self.value(entry.value) for key, entry in node.entries.items()}
        if isinstance(node, List):
            return [self.value(item) for item in node.items]
        if node.type in ("integer", "number"):
            return self._number(node)
        if node.type == "boolean":
            return node.text.lower() == "true"
        return node.text if node.type == "text" else None

    def _number(self, node: Scalar) -> float | None:
        keep = "put it in quotes to keep it as text"
        if node.type == "integer":
            value = _integer(node.text)
            fits = INT64[0] <= value <= INT64[-1]
        else:
            value = math.inf if node.text[-1] in "fFnN" else float(node.text)
            fits = math.isfinite(value)
        if not fits:
            message = f"{quoted(node.text)} is not a finite number that fits in 64 bits"
            self.error(node.span, "out-of-range", message, keep)
            return None
        message = f"{quoted(node.text)} is read as the number {value}"
        if _LEADING_ZERO.fullmatch(node.text):
            self.report(node.span, "leading-zero", message, keep)
        elif _MAY_BE_TEXT.fullmatch(node.text):
            hint, is_text = f"write {value}, or {keep}", bool(_IS_TEXT.fullmatch(node.text))
            self.report(node.span, "read-as-number", message, hint, is_error=is_text)
        return value


def _integer(text: str) -> float:
    """Infinite if it is far too long: Python refuses to convert thousands of digits."""
    if len(text) > _LONGEST_INTEGER:
        return -math.inf if text.startswith("-") else math.inf
    return int(text, 0 if text.startswith(("0x", "0o")) else 10)


class MapReader:
    """The fields of one map. A field that is null counts as absent."""

    def __init__(self, reader: Reader, node: Map, what: str) -> None:
        self.reader = reader
        self.entries = node.entries
        self.span = node.span
        self.what = what

    def __contains__(self, key: str) -> bool:
        return key in self.entries and self.entries[key].value.type != "null"

    @property
    def spans(self) -> dict[str, Span]:
        """Where each value is written; "" is the map itself."""
        return {**{key: entry.value.span for key, entry in self.entries.items()}, "": self.span}

    def called(self, what: str) -> MapReader:
        return MapReader(self.reader, Map(self.entries, self.span), what)

    def key_span(self, key: str) -> Span:
        return self.entries[key].key.span

    def check_keys(self, known: Collection[str]) -> None:
        """Report each key that is not known as an error."""
        for key in self.unknown_keys(known):
            message, hint = f"{self.what} has no key {quoted(key)}", self.reader.suggest(key, known)
            self.reader.error(self.key_span(key), "unknown-key", message, hint)

    def unknown_keys(self, known: Collection[str]) -> list[str]:
        """Also reports a known key that is left blank, if it is one of the `restricting_keys`."""
        for key in self.entries:
            if key in known and key in self.reader.restricting_keys:
                self.forbid_blank(key)
        return [key for key in self.entries if key not in known]

    def forbid_blank(self, key: str) -> None:
        entry = self.entries.get(key)
        if entry and entry.value.type == "null" and not entry.value.text:
            if self.reader.has_reported("comment-cuts-value", entry.key.span.line):
                return
            message = f"{quoted(key)} is blank, so it counts as absent"
            hint = "give it a value, indented if on the next line, or remove it"
            self.reader.report(self.key_span(key), "blank-value", message, hint)

    def at_most_one(self, keys: Sequence[str]) -> bool:
        given = [key for key in self.entries if key in keys and key in self]
        if len(given) > 1:
            message = f"{self.what} cannot have both {listed(given[:2], 'and')}"
            self.reader.error(self.key_span(given[1]), "conflicting-keys", message, "keep one")
        return len(given) <= 1

    def at_least_one(self, keys: Sequence[str]) -> bool:
        if any(key in self for key in keys):
            return True
        span, hint = self.span, "add one of them" if len(keys) > 1 else f'add "{keys[0]}: ..."'
        for key, (written, value) in self.entries.items():
            if key in keys and value.text:
                reading = f"YAML reads {quoted(value.text)} as no value"
                span, hint = value.span, f"{reading}; to mean the text, put it in quotes"
            elif key in keys:
                span, hint = written.span, f"give {quoted(key)} a value"
            elif as_read(key) in keys:
                span, hint = written.span, f"write {quoted(as_read(key))}, not {quoted(key)}"
        self.reader.error(span, "missing-key", f"{self.what} needs {listed(keys)}", hint)
        return False

    def exactly_one(self, keys: Sequence[str]) -> bool:
        return self.at_most_one(keys) and self.at_least_one(keys)

    def node(self, key: str, *, required: bool = False) -> Node | None:
        if required:
            self.at_least_one([key])
        return self.entries[key].value if key in self else None

    def text(self, key: str, *, required: bool = False) -> str | None:
        node = self.node(key, required=required)
        return self.reader.text(node, quoted(key)) if node else None

    def name(self, key: str, *, required: bool = False) -> str | None:
        node = self.node(key, required=required)
        return self.reader.name(node, quoted(key)) if node else None

    def names(self, key: str, *, required: bool = False) -> dict[str, Span]:
        """One name or a list of them, each with its place."""
        node = self.node(key, required=required)
        items = self.reader.some_names(node) if node else []
        if node and required and not items:
            self.reader.error(node.span, "empty-value", f"{quoted(key)} is empty", "add a name")
        elif node and not items and key in _NARROWING:
            message = f"{quoted(key)} names nothing, so it restricts nothing"
            hint = "add a name, or remove it"
            self.reader.report(self.key_span(key), "blank-value", message, hint)
        names: dict[str, Span] = {}
        for item in items:
            if name := self.reader.name(item, f"a name in {quoted(key)}"):
                names.setdefault(name, item.span)
        return names

    def choice(self, key: str, choices: Collection[str], *, required: bool = False) -> str | None:
        node = self.node(key, required=required)
        return self.reader.choice(node, quoted(key), choices) if node else None

    def boolean(self, key: str, default: bool = False) -> bool:
        node = self.node(key)
        value = self.reader.boolean(node, quoted(key)) if node else None
        return default if value is None else value

    def integer(self, key: str, minimum: int = 0, *, required: bool = False) -> int | None:
        node = self.node(key, required=required)
        return self.reader.integer(node, quoted(key), minimum) if node else None

    def duration(self, key: str, *, required: bool = False) -> int | None:
        node = self.node(key, required=required)
        return self.reader.duration(node, quoted(key)) if node else None

    def items(self, key: str, *, required: bool = False) -> list[Node] | None:
        node = self.node(key, required=required)
        if node and not isinstance(node, List):
            self.reader.wrong_type(node, quoted(key), "a list", 'start each item with "- "')
        return node.items if isinstance(node, List) else None

    def map(self, key: str, *, required: bool = False) -> MapReader | None:
        node = self.node(key, required=required)
        return self.reader.map(node, quoted(key)) if node else None

    def maps(self, key: str, what: str) -> Iterator[MapReader]:
        """One map or a list of them. `what` names one of them in messages."""
        node = self.node(key)
        items = self.reader.one_or_many(node) if node else ()
        return filter(None, (self.reader.map(item, what) for item in items))
