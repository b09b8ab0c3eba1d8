"""A cron is refused with a reason, or its firings agree however they are asked for.

The first two bytes pick a time zone and a time near a change of its clocks.
"""

from datetime import UTC, datetime

from interlock.errors import Invalid
from interlock.formats.schedule import CronSchedule

SEEDS = [
    b"\x01\x0030 2 * * *",
    b"\x02\x10*/20 1-3,23 ? jan-dec/2 sun-SAT",
    b"\x03\x200 0 0 29 2 2 2027-2100/3",
    b"\x04\x30@hourly",
]
WORDS = ["*/", " * ", "mon", "february", "2027", "@daily", "？"]

_CHANGES = [
    ("UTC", datetime(2027, 12, 31, tzinfo=UTC)),
    ("America/New_York", datetime(2027, 3, 13, tzinfo=UTC)),
    ("America/New_York", datetime(2027, 11, 6, tzinfo=UTC)),
    ("Australia/Lord_Howe", datetime(2027, 4, 2, tzinfo=UTC)),
    ("America/Santiago", datetime(2027, 9, 4, tzinfo=UTC)),
    ("Pacific/Apia", datetime(2011, 12, 29, tzinfo=UTC)),
]
_STRIDE_MS = 677_123


def check(data: bytes) -> None:
    if len(data) < 2:
        return
    zone, near = _CHANGES[data[0] % len(_CHANGES)]
    try:
        schedule = CronSchedule(data[2:].decode(errors="surrogateescape"), zone)
    except Invalid:
        return
    start = at = int(near.timestamp()) * 1000 + data[1] * _STRIDE_MS
    times = []
    while len(times) < 3 and (due := schedule.next_after(at)) is not None:
        assert due > at
        assert due % 1000 == 0
        times.append(at := due)
    assert schedule.shortest_gap_seconds > 0
    if times:
        assert not schedule.never_fires
        assert schedule.due_between(start, at, 2) == (times[-2:], len(times[:-2]))
