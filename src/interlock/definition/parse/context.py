"""What every part of one file's parse shares."""

from collections.abc import Callable, Collection, Hashable
from typing import Any, TypeVar

from interlock.definition.diagnostics import Parsed
from interlock.definition.document import MapReader, Node, Reader, quoted, read_document
from interlock.definition.document.nodes import holds_anchor
from interlock.definition.parse.keys import HOMES, harm_of_ignoring, is_note
from interlock.limits import Limits

T = TypeVar("T")

# Maps that Buzz lacks, and in which every key is a rule.
_ALL_RULES = tuple(
    map(quoted, ("verify", "concurrency", "throttle", "entity", "retry", "cancel_on"))
)
# Judging a key compares it with hundreds of words.
_MOST_UNKNOWN_KEYS = 2000


class Context(Reader):
    guards = (
        *("filter", "if", "match", "verify", "dedupe", "state", "for_each"),
        *("concurrency", "throttle", "cancel_on", "enabled", "entity"),
        *("key", "quorum", "allow_self", "for", "choices"),
    )

    def __init__(self, file: str, limits: Limits, *, stored: bool = False) -> None:
        super().__init__(file, stored=stored)
        self.limits = limits
        # False once an error has hidden which steps run or what they do to an entity. The
        # verifier would then report on a workflow that nobody wrote.
        self.intact = True
        self.compiled: dict[Hashable, Any] = {}
        # Calls of `matches` so far.
        self.patterns = 0
        self._judged_keys = 0

    def parse(self, source: str | bytes, build: Callable[["Context", Node], T | None]) -> Parsed[T]:
        """Read the YAML, and give its root to `build`."""
        root = read_document(source, self, self.limits)
        built = None if root is None else build(self, root)
        return Parsed(None if self.has_errors else built, self.diagnostics, built)

    def unknown_key(self, fields: MapReader, key: str, known: Collection[str]) -> None:
        # A stored text ignores them all, and judging one is slow.
        if self.stored and self.unknown_keys == "warning":
            return
        harm = self._harm(fields, key, known) if self.unknown_keys == "warning" else None
        if harm is None:
            super().unknown_key(fields, key, known)
            return
        message = f"{fields.what} has no key {quoted(key)}, and {harm}"
        hint = self.suggest(key, known)
        if key in HOMES:
            hint = f"{quoted(key)} belongs {HOMES[key]}; {hint}"
        elif not self.nearest(key, known):
            hint = f'{hint}; to keep it as a note, start it with "x-"'
        self.forbid(fields.key_span(key), "unknown-key", message, hint)

    def _harm(self, fields: MapReader, key: str, known: Collection[str]) -> str | None:
        entry = fields.entries[key]
        if is_note(key) or ("trigger" in known and holds_anchor(entry.value)):
            return None
        if fields.what in _ALL_RULES:
            return "what it says would be dropped"
        self._judged_keys += 1
        if self._judged_keys > _MOST_UNKNOWN_KEYS:
            return f"more than {_MOST_UNKNOWN_KEYS} keys are unknown"
        unused = [each for each in known if each not in fields]
        return harm_of_ignoring(entry, unused, fields.what)

    def pause(self, fields: MapReader, key: str, least: int = 0) -> int | None:
        """A duration that something will wait for."""
        seconds = fields.duration(key)
        if seconds is None or least <= seconds <= self.limits.wait_seconds:
            return seconds
        span = fields.entries[key].value.span
        if seconds < least:
            self.error(span, "out-of-range", f"{quoted(key)} must be at least {least}s", "raise it")
        else:
            limit = f"{self.limits.wait_seconds:,} seconds (wait_seconds)"
            message = f"{quoted(key)} is longer than the limit of {limit}"
            self.error(span, "duration-too-long", message, "shorten it")
        return None
