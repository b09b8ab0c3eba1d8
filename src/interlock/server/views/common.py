"""What all views share."""

from typing import Any

from interlock.definition.instants import iso_instant

Json = dict[str, Any]

_LAST_MS = 253_402_300_799_999


def iso(ms: int | None) -> str | None:
    """A time past the year 9999 stands for never, and is null too."""
    if ms is None or ms > _LAST_MS:
        return None
    return iso_instant(ms, "milliseconds")
