"""The state that all parts of the parser share while they read one file."""

from collections.abc import Collection, Hashable, Iterable
from typing import Any, TypeVar

from interlock.definition.diagnostics import Finding, Parsed
from interlock.definition.document import MapReader, Reader, quoted
from interlock.definition.fields import ActionSpec, TriggerSpec
from interlock.definition.sites import Sites, UnknownKey
from interlock.limits import Limits

T = TypeVar("T")


class Context(Reader):
    restricting_keys = (
        *("filter", "if", "match", "verify", "dedupe", "state", "for_each"),
        *("concurrency", "throttle", "cancel_on", "enabled", "entity"),
        *("key", "quorum", "allow_self", "for", "choices"),
    )

    def __init__(self, file: str, limits: Limits, *, stored: bool = False) -> None:
        super().__init__(file, limits, stored=stored)
        self.sites = Sites()
        # False once an error has hidden which steps run or what they do to an entity. The
        # verifier would then report on a workflow that nobody wrote.
        self.intact = True
        # If not, a rule decides which unknown keys are harmless.
        self.refuses_unknown_keys = False
        # The expressions and templates so far, so that an alias does not compile one again.
        self.compiled: dict[Hashable, Any] = {}
        # The number of calls of `matches` so far.
        self.patterns = 0

    def check_keys(
        self,
        written: MapReader,
        known: Collection[str],
        spec: ActionSpec | TriggerSpec | None = None,
        *,
        allows_no_notes: bool = False,
    ) -> None:
        if self.refuses_unknown_keys:
            written.check_keys(known)
            return
        for key in written.unknown_keys(known):
            self.sites.unknown_keys.append(UnknownKey(written, key, known, spec, allows_no_notes))

    def wait_time(self, written: MapReader, key: str, least: int = 0) -> int | None:
        """A duration that something will wait for, in seconds."""
        seconds = written.duration(key)
        if seconds is None or least <= seconds <= self.limits.wait_seconds:
            return seconds
        span = written.entries[key].value.span
        if seconds < least:
            self.error(span, "out-of-range", f"{quoted(key)} must be at least {least}s", "raise it")
        else:
            limit = f"{self.limits.wait_seconds:,} seconds (wait_seconds)"
            message = f"{quoted(key)} is longer than the limit of {limit}"
            self.error(span, "duration-too-long", message, "shorten it")
        return None

    def add_findings(self, findings: Iterable[Finding]) -> None:
        for span, code, message, hint, is_error, stops_stored, hides_steps in findings:
            if stops_stored:
                self.error(span, code, message, hint)
            else:
                self.report(span, code, message, hint, is_error=is_error)
            self.intact &= not hides_steps

    def result(self, built: T | None) -> Parsed[T]:
        partial = built if self.intact else None
        return Parsed(None if self.has_errors else partial, self.diagnostics, partial)
