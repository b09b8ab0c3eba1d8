"""Writes a time in Unix milliseconds as text."""

from datetime import datetime, timedelta
from typing import Literal

_EPOCH = datetime(1970, 1, 1)


def iso_instant(ms: int, precision: Literal["seconds", "milliseconds"] = "seconds") -> str:
    """In UTC: `2027-01-01T09:00:00Z`."""
    return (_EPOCH + timedelta(milliseconds=ms)).isoformat(timespec=precision) + "Z"
