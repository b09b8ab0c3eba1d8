"""Builds the tree of nodes from a text. It stops as soon as a limit is exceeded."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, NoReturn

from msgspec.structs import replace
from ruamel.yaml import events

from interlock.definition.diagnostics import MOST_OF_A_LEVEL, DefinitionError, Diagnostic, Span
from interlock.definition.document.events import YamlSyntaxError, events_of
from interlock.definition.document.mistakes import (
    QUOTE_IT,
    check_bare_key,
    check_unquoted,
    explain_syntax_error,
)
from interlock.definition.document.nodes import Entry, List, Map, Node, Scalar
from interlock.definition.document.problems import Problems, quoted
from interlock.definition.document.scalars import CORE_TAG, refuse_character, refuse_tag, scalar_of
from interlock.definition.document.source import Source, decode_source
from interlock.formats.text import utf8

_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
# An alias of a long text counts as many nodes, or a few aliases could expand to gigabytes.
_CHARACTERS_PER_NODE = 16
_ENTRY_END = re.compile(r"\s*[,}]")
_WRITE_ONE = "write one, or remove the file"
_SPLIT_THEM = "give each document a file of its own"


def read_document(source: str | bytes, problems: Problems) -> Node | None:
    """The file's only document. None, with an error in `problems`, if none can be read.

    A document may also come with errors, such as a duplicate key.
    """
    most = problems.limits.definition_bytes
    if len(source) > most or (isinstance(source, str) and len(utf8(source)) > most):
        message = f"the file is larger than the limit of {most:,} bytes (definition_bytes)"
        problems.error(Span(), "too-large", message, "split it into several files")
        return None
    try:
        text = Source(source if isinstance(source, str) else decode_source(source, problems.file))
        controls = list(islice(_CONTROL.finditer(text.text), MOST_OF_A_LEVEL))
        for found in controls:
            refuse_character(found[0], text.span(*found.span()), problems)
        return None if controls else _Composer(text, problems).only_document()
    except YamlSyntaxError as error:
        explain_syntax_error(error, text, problems)
    except DefinitionError as error:
        problems.add(error.diagnostics[0])
    return None


class _Anchored(NamedTuple):
    node: Node
    size: int
    height: int


class _Composer:
    def __init__(self, source: Source, problems: Problems) -> None:
        self._source = source
        self._problems = problems
        self._limits = problems.limits
        self._events = events_of(source.text)
        # None while the anchored node is still being read.
        self._anchors: dict[str, _Anchored | None] = {}
        # The anchors of unquoted text that no alias has named yet.
        self._unused: dict[str, Span] = {}
        self._size = 0
        self._deepest = 0

    def only_document(self) -> Node | None:
        documents = self._documents()
        first = next(documents, None)
        if first is None:
            self._problems.error(Span(), "empty-file", "the file holds no definition", _WRITE_ONE)
        elif second := next(documents, None):
            message = 'a second document starts here, after "---"; a file holds only one'
            self._problems.error(second.span, "several-documents", message, _SPLIT_THEM)
        for name, span in self._unused.items():
            message = f"YAML reads {quoted('&' + name)} as an anchor, and not as part of the text"
            self._problems.report(
                span, "unused-anchor", message, f"remove it, or {QUOTE_IT}", is_error=False
            )
        return first

    def _documents(self) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, events.DocumentStartEvent):
                self._anchors.clear()
                node = self._node(next(self._events), 0, in_flow=False)
                if node.type != "null":
                    yield node

    def _node(
        self,
        event: events.Event,
        depth: int,
        *,
        in_flow: bool,
        is_key: bool = False,
        under: str = "",
    ) -> Node:
        if isinstance(event, events.AliasEvent):
            return self._alias(event, depth)
        assert isinstance(event, events.NodeEvent)
        size_before, deepest_before, self._deepest = self._size, self._deepest, depth
        if event.anchor:
            self._anchors[event.anchor] = None
        node: Node
        if isinstance(event, events.ScalarEvent):
            self._count(1 + len(event.value) // _CHARACTERS_PER_NODE, depth, event)
            node = scalar_of(event, self._source, self._problems)
            if not node.style and node.text and depth:
                check_unquoted(node, self._problems, in_flow=in_flow, is_key=is_key, under=under)
                if event.anchor and node.type == "text":
                    self._unused[event.anchor] = self._span(event)
        else:
            assert isinstance(event, events.CollectionStartEvent)
            node = self._collection(event, depth + 1)
        if event.anchor:
            node = replace(node, is_anchored=True)
            size, height = self._size - size_before, self._deepest - depth
            self._anchors[event.anchor] = _Anchored(node, size, height)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _alias(self, event: events.AliasEvent, depth: int) -> Node:
        span, name = self._span(event), quoted(f"*{event.anchor}")
        self._unused.pop(event.anchor, None)
        if anchored := self._anchors.get(event.anchor):
            self._count(anchored.size, depth + anchored.height, event)
            return anchored.node
        if event.anchor in self._anchors:
            message = f"the alias {name} is inside the value that it names"
            self._problems.error(span, "cyclic-alias", message, "write the value out instead")
        else:
            near = self._problems.nearest(event.anchor, self._anchors)
            hint = f"did you mean {quoted('*' + near)}?" if near else f"if it is text, {QUOTE_IT}"
            message = f"YAML reads {name} as an alias, and no anchor before it has that name"
            self._problems.error(span, "unknown-alias", message, hint)
        return Scalar("", "invalid", span, self._source, 0, 0)

    def _collection(self, event: events.CollectionStartEvent, depth: int) -> Node:
        self._count(1, depth, event)
        is_map = isinstance(event, events.MappingStartEvent)
        if event.tag not in (None, CORE_TAG + ("map" if is_map else "seq")):
            refuse_tag(event.start_mark.index, self._source, self._problems)
        in_flow = bool(event.flow_style)
        items: list[Node] = []
        while not isinstance(inner := next(self._events), events.CollectionEndEvent):
            is_key = is_map and len(items) % 2 == 0
            under = items[-1].text if is_map and not is_key else ""
            items.append(self._node(inner, depth, in_flow=in_flow, is_key=is_key, under=under))
        span = self._source.span(event.start_mark.index, inner.end_mark.index)
        if is_map and in_flow:
            self._check_colons(items[::2])
        return self._map(items, span) if is_map else List(items, span)

    def _check_colons(self, keys: list[Node]) -> None:
        """`{a, b}` is a valid set, but `{text: Hello, world}` and `{a:1}` are mistakes."""
        plain = [key for key in keys if isinstance(key, Scalar) and key.text and not key.style]
        bare = [key for key in plain if _ENTRY_END.match(self._source.text, key.end)]
        for key in bare:
            if len(bare) < len(keys) or ":" in key.text:
                check_bare_key(key, self._problems)

    def _map(self, items: list[Node], span: Span) -> Map:
        entries: dict[str, Entry] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key, Scalar):
                message = "a key must be text, not a list or a map"
                self._problems.error(key.span, "bad-key", message, f"if it is text, {QUOTE_IT}")
            elif key.text in entries:
                line = entries[key.text].key.span.line
                message = f"the key {quoted(key.text)} is already given on line {line}"
                self._problems.error(key.span, "duplicate-key", message, "keep one of them")
            elif key.type != "invalid":
                entries[key.text] = Entry(key, self._with_span(value, key))
        if (merge := entries.get("<<")) and not merge.key.style:
            del entries["<<"]
            self._merge(entries, merge.value)
        return Map(entries, span)

    def _with_span(self, value: Node, key: Scalar) -> Node:
        """A value that was left out has no span of its own, so it gets the span of its key."""
        if not isinstance(value, Scalar) or value.text or value.type != "null":
            return value
        after_colon = key.end + len(key.style) + 1
        value = replace(value, span=key.span, start=after_colon, end=after_colon)
        check_unquoted(value, self._problems, in_flow=False, is_key=False, under=key.text)
        return value

    def _merge(self, entries: dict[str, Entry], merged: Node) -> None:
        for other in merged.items if isinstance(merged, List) else [merged]:
            if isinstance(other, Map):
                for name, entry in other.entries.items():
                    entries.setdefault(name, entry)
            elif other.type != "invalid":
                message = 'only maps can be merged with "<<"'
                self._problems.error(other.span, "bad-merge", message, 'write "<<: *anchor"')

    def _count(self, nodes: int, depth: int, event: events.Event) -> None:
        self._size += nodes
        self._deepest = max(self._deepest, depth)
        if depth > (most := self._limits.definition_nesting):
            message = f"nesting is deeper than the limit of {most} levels (definition_nesting)"
            self._give_up(event, "too-deep", message, "flatten it")
        if self._size > (most := self._limits.definition_nodes):
            message = f"the file expands past the limit of {most:,} nodes (definition_nodes)"
            self._give_up(event, "too-many-nodes", message, "use fewer aliases and values")

    def _give_up(self, event: events.Event, code: str, message: str, hint: str) -> NoReturn:
        problem = Diagnostic(self._problems.file, self._span(event), "error", code, message, hint)
        raise DefinitionError([problem])

    def _span(self, event: events.Event) -> Span:
        return self._source.span(event.start_mark.index, event.end_mark.index)
