"""Gathers the diagnostics of one file."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from interlock.definition.diagnostics import Diagnostic, Level, Span
from interlock.definition.suggest import did_you_mean

# Nobody reads further, and a hostile file could otherwise make a report far larger than itself.
MOST_OF_A_LEVEL = 500
_MOST_SUGGESTIONS = 200
_LONGEST_QUOTE = 80
_LONGEST_LIST = 16


def quoted(text: str) -> str:
    """A user's words for a message: shortened, with whatever is invisible spelt out."""
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "..."
    inner = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
    return f'"{inner}"'


def listed(words: Iterable[str], last: str = "or") -> str:
    """`"a", "b" or "c"`."""
    shown = list(words)
    if len(shown) > _LONGEST_LIST:
        return ", ".join(map(quoted, shown[:_LONGEST_LIST])) + f" {last} others"
    *first, final = map(quoted, shown)
    return f"{', '.join(first)} {last} {final}" if first else final


class Problems:
    def __init__(self, file: str) -> None:
        self.file = file
        # Keyed, because a node that aliases repeat is read, and found wrong, once for each.
        self._found: dict[tuple[Span, str, str], Diagnostic] = {}
        self._counts: Counter[Level] = Counter()
        self._suggestions = 0

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(sorted(self._found.values(), key=lambda d: (d.span.line, d.span.column)))

    @property
    def has_errors(self) -> bool:
        return self._counts["error"] > 0

    def error(self, span: Span, code: str, message: str, hint: str | None = None) -> None:
        self.add(Diagnostic(self.file, span, "error", code, message, hint))

    def warn(self, span: Span, code: str, message: str, hint: str | None = None) -> None:
        self.add(Diagnostic(self.file, span, "warning", code, message, hint))

    def add(self, diagnostic: Diagnostic) -> None:
        key = (diagnostic.span, diagnostic.code, diagnostic.message)
        if key in self._found or self._counts[diagnostic.level] == MOST_OF_A_LEVEL:
            return
        self._counts[diagnostic.level] += 1
        if self._counts[diagnostic.level] == MOST_OF_A_LEVEL:
            note = f"only {MOST_OF_A_LEVEL} {diagnostic.level}s are listed"
            diagnostic = replace(diagnostic, notes=(*diagnostic.notes, note))
        self._found[key] = diagnostic

    def nearest(self, word: str, options: Iterable[str]) -> str | None:
        """`did_you_mean`, until a file has asked for too many."""
        self._suggestions += 1
        return did_you_mean(word, options) if self._suggestions <= _MOST_SUGGESTIONS else None

    def suggest(self, word: str, options: Iterable[str]) -> str | None:
        """A hint that names the nearest option, or else all of them."""
        options = list(options)
        if near := self.nearest(word, options):
            return f"did you mean {quoted(near)}?"
        return f"use {listed(options)}" if options else None
