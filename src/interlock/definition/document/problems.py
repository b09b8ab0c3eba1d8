"""Gathers the diagnostics of one file."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from msgspec.structs import replace

from interlock.definition.diagnostics import MOST_OF_A_LEVEL, Diagnostic, Level, Span
from interlock.errors import Invalid
from interlock.formats.suggest import did_you_mean, unseen_difference
from interlock.limits import DEFAULT_LIMITS, Limits

_MOST_COMPARISONS = 10_000
_LONGEST_QUOTE = 80
_LONGEST_LIST = 16


def quoted(text: str) -> str:
    """A user's text in quotes for a message. It is shortened, and invisible characters show."""
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "..."
    inner = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
    return f'"{inner}"'


def listed(words: Iterable[str], last: str = "or") -> str:
    """`"a", "b" or "c"`."""
    shown = list(islice(words, _LONGEST_LIST + 1))
    if len(shown) > _LONGEST_LIST:
        return ", ".join(map(quoted, shown[:_LONGEST_LIST])) + f" {last} others"
    *first, final = map(quoted, shown)
    return f"{', '.join(first)} {last} {final}" if first else final


def split_hint(message: str, hint: str) -> tuple[str, str]:
    """Split another parser's sentence into a message and a hint, in the style of a diagnostic."""
    problem, _, advice = message.rpartition("; ")
    if advice.startswith(("did you mean", "use ", "write ", "split ", "retype ", "the filters")):
        message, hint = problem or message, advice
    return _clause(message), _clause(hint)


def _clause(sentence: str) -> str:
    is_name = sentence[1:2].isupper()
    return (sentence if is_name else sentence[:1].lower() + sentence[1:]).removesuffix(".")


class Problems:
    def __init__(self, file: str, limits: Limits = DEFAULT_LIMITS, *, stored: bool = False) -> None:
        self.file = file
        self.limits = limits
        self.stored = stored
        # The key removes duplicates, since a node is read once for each alias that repeats it.
        self._found: dict[tuple[Span, str, str], Diagnostic] = {}
        self._counts: Counter[Level] = Counter()
        self._comparisons = 0
        self._spares_stored = False

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Sorted by position. A missing key comes after a misspelt key, which explains it."""
        found = sorted(self._found.values(), key=lambda each: each.code == "missing-key")
        return tuple(sorted(found, key=lambda each: (each.span.line, each.span.column)))

    @property
    def has_errors(self) -> bool:
        return self._counts["error"] > 0

    def has_reported(self, code: str, line: int) -> bool:
        return any(found == code and span.line == line for span, found, _ in self._found)

    def error(self, span: Span, code: str, message: str, hint: str | None = None) -> None:
        """Report that a value cannot be read. This also stops a text that is stored already."""
        spares = self._spares_stored
        self.add(Diagnostic(self.file, span, "error", code, message, hint, spares_stored=spares))

    def report(
        self, span: Span, code: str, message: str, hint: str | None, is_error: bool = True
    ) -> None:
        """Report a mistake in a value that can be read. A stored text loads in spite of it."""
        level: Level = "error" if is_error else "warning"
        self.add(Diagnostic(self.file, span, level, code, message, hint, spares_stored=is_error))

    @contextmanager
    def only_for_saves(self) -> Iterator[None]:
        """No error in this block stops a stored text. Use it for keys that a release ignored."""
        self._spares_stored = True
        try:
            yield
        finally:
            self._spares_stored = False

    def invalid(self, span: Span, code: str, error: Invalid, hint: str) -> None:
        """Report the error of a value's own parser. A hint in its message replaces `hint`."""
        self.error(span, code, *split_hint(error.message, hint))

    def add(self, diagnostic: Diagnostic) -> None:
        if self.stored and diagnostic.spares_stored:
            return
        key = (diagnostic.span, diagnostic.code, diagnostic.message)
        known = self._found.get(key)
        # An error takes the place of a warning that says the same.
        if known and (known.level == "error" or diagnostic.level == "warning"):
            return
        if self._counts[diagnostic.level] == MOST_OF_A_LEVEL:
            return
        self._counts[diagnostic.level] += 1
        if self._counts[diagnostic.level] == MOST_OF_A_LEVEL:
            note = f"only {MOST_OF_A_LEVEL} {diagnostic.level}s are listed"
            diagnostic = replace(diagnostic, notes=(*diagnostic.notes, note))
        self._found[key] = diagnostic

    def nearest(self, word: str, options: Collection[str]) -> str | None:
        """Like `did_you_mean`, but None once the file has needed too many comparisons."""
        self._comparisons += len(options)
        return did_you_mean(word, options) if self._comparisons <= _MOST_COMPARISONS else None

    def suggest(self, word: str, options: Collection[str]) -> str | None:
        """A hint that names the nearest option, or else all of them."""
        if near := self.nearest(word, options):
            return f"did you mean {quoted(near)}?{unseen_difference(word, near)}"
        return f"use {listed(options)}" if options else None
