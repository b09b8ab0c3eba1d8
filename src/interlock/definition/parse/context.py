"""What every part of one file's parse shares."""

from collections.abc import Hashable
from typing import Any

from interlock.definition.document import MapReader, Reader, quoted
from interlock.limits import Limits


class Context(Reader):
    guards = (
        *("filter", "if", "match", "verify", "dedupe", "state", "for_each"),
        *("concurrency", "throttle", "cancel_on", "enabled"),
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
