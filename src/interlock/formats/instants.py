"""Converts times to and from Unix milliseconds, the form in which Interlock keeps them."""

from datetime import UTC, datetime, timedelta
from typing import Literal

_EPOCH = datetime(1970, 1, 1)
_UTC_EPOCH = _EPOCH.replace(tzinfo=UTC)


def unix_ms(moment: datetime) -> int:
    """A time with no offset is taken to be in UTC."""
    return (moment - (_UTC_EPOCH if moment.tzinfo else _EPOCH)) // timedelta(milliseconds=1)


def datetime_of(ms: int) -> datetime:
    return _UTC_EPOCH + timedelta(milliseconds=ms)


def iso_instant(ms: int, precision: Literal["seconds", "milliseconds"] = "seconds") -> str:
    """In UTC: `2027-01-01T09:00:00Z`."""
    return (_EPOCH + timedelta(milliseconds=ms)).isoformat(timespec=precision) + "Z"
