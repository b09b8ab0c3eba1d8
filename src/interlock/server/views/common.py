"""What all views share."""

from datetime import datetime, timedelta
from typing import Any

Json = dict[str, Any]

_EPOCH = datetime(1970, 1, 1)
_LAST_MS = 253_402_300_799_999


def iso(ms: int | None) -> str | None:
    """A time past the year 9999 stands for never, and is null too."""
    if ms is None or ms > _LAST_MS:
        return None
    return (_EPOCH + timedelta(milliseconds=ms)).isoformat(timespec="milliseconds") + "Z"
