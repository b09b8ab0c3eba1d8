"""When a schedule fires. Arguments and results are Unix milliseconds.

When clocks change, a cron with fixed hours fires once for the times that are skipped, at the end
of the gap, and only the first time round for those that repeat. A wildcard or stepped hour fires
whenever the wall clock matches, so it keeps pace with real time.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import pairwise
from typing import NamedTuple

from interlock.definition.cron import Cron, parse_cron
from interlock.definition.zones import find_zone
from interlock.errors import Invalid

_DAY = 86400
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Kept clear of the ends of what `datetime` can hold.
_EARLIEST = int(datetime(2, 1, 1, tzinfo=UTC).timestamp())
_LATEST = int(datetime(9999, 1, 1, tzinfo=UTC).timestamp())
# Spans every year that a cron can name. It ends the search for one whose every time is skipped.
_HORIZON = 132 * 366 * _DAY


class Schedule(ABC):
    """A cron in a time zone, or an interval."""

    @staticmethod
    def cron(text: str, timezone: str = "UTC") -> "Schedule":
        """Raises Invalid (`invalid_cron` or `invalid_timezone`)."""
        return _CronSchedule(
            " ".join(text.lower().split()), timezone, parse_cron(text), find_zone(timezone)
        )

    @staticmethod
    def interval(seconds: int) -> "Schedule":
        """Raises Invalid (`invalid_duration`) below one second."""
        if seconds < 1:
            raise Invalid("an interval must be longer than 0s", code="invalid_duration")
        return _IntervalSchedule(seconds)

    @abstractmethod
    def next_after(self, ms: int) -> int | None:
        """The first firing time strictly after `ms`, or None if there is none."""

    @abstractmethod
    def due_between(self, after_ms: int, until_ms: int, limit: int) -> tuple[list[int], int]:
        """The last `limit` firing times in (after, until], and how many came before those."""

    @property
    @abstractmethod
    def never_fires(self) -> bool:
        """True when no date matches, as for the 30th of February."""

    @property
    @abstractmethod
    def shortest_gap_seconds(self) -> int:
        """The least time between firings, were it to fire every day and clocks never change."""

    @property
    @abstractmethod
    def signature(self) -> str:
        """Equal for schedules that are written alike, spacing and letter case aside."""


@dataclass(frozen=True)
class _IntervalSchedule(Schedule):
    seconds: int

    def next_after(self, ms: int) -> int | None:
        return ms + self.seconds * 1000

    def due_between(self, after_ms: int, until_ms: int, limit: int) -> tuple[list[int], int]:
        step = self.seconds * 1000
        times = range(after_ms + step, until_ms + 1, step)
        left_out = max(0, len(times) - limit)
        return list(times[left_out:]), left_out

    @property
    def never_fires(self) -> bool:
        return False

    @property
    def shortest_gap_seconds(self) -> int:
        return self.seconds

    @property
    def signature(self) -> str:
        return f"interval {self.seconds}"


class _Stretch(NamedTuple):
    """Firings in a row: `midnight` plus each of the cron's times of day at `indexes`."""

    midnight: int
    indexes: range


@dataclass(frozen=True)
class _CronSchedule(Schedule):
    """Works a day at a time, in Unix seconds, so a long gap costs its days and not its firings."""

    text: str
    timezone: str
    fields: Cron = field(compare=False, repr=False)
    zone: tzinfo = field(compare=False, repr=False)

    def next_after(self, ms: int) -> int | None:
        start = ms // 1000 + 1
        for midnight, indexes in self._stretches(start, start + _HORIZON):
            return (midnight + self.fields.time_at(indexes[0])) * 1000
        return None

    def due_between(self, after_ms: int, until_ms: int, limit: int) -> tuple[list[int], int]:
        stretches = list(self._stretches(after_ms // 1000 + 1, until_ms // 1000 + 1))
        times: deque[int] = deque()
        for midnight, indexes in reversed(stretches):
            for index in indexes[::-1][: max(0, limit - len(times))]:
                times.appendleft((midnight + self.fields.time_at(index)) * 1000)
        return list(times), sum(len(stretch.indexes) for stretch in stretches) - len(times)

    @property
    def never_fires(self) -> bool:
        return next(self.fields.days_from(0), None) is None

    @property
    def shortest_gap_seconds(self) -> int:
        cron = self.fields
        gaps = []
        spread = 0  # from the first to the last firing within one of the smaller units
        for values, unit in ((cron.seconds, 1), (cron.minutes, 60), (cron.hours, 3600)):
            gaps += [(later - earlier) * unit - spread for earlier, later in pairwise(values)]
            spread += (values[-1] - values[0]) * unit
        return min([*gaps, _DAY - spread])

    @property
    def signature(self) -> str:
        return f"cron {self.text} {self.timezone}"

    def _stretches(self, start: int, stop: int) -> Iterator[_Stretch]:
        """Every firing in [start, stop), in order. No stretch is empty."""
        start, stop = max(start, _EARLIEST), min(stop, _LATEST)
        if start >= stop:
            return
        for day in self.fields.days_from(start // _DAY - 1):
            # Whatever the zone, a local day lies within the three UTC days around it.
            start = max(start, (day - 1) * _DAY)
            while start < min(stop, (day + 2) * _DAY):
                end = min(stop, start + _DAY)
                yield from self._within_a_day(start, end)
                start = end
            if start >= stop:
                return

    def _within_a_day(self, start: int, stop: int) -> Iterator[_Stretch]:
        # Looks back a day, as `start` may lie in an hour that is being repeated.
        moments = range(start - _DAY, stop)
        before, after = self._offset(moments[0]), self._offset(moments[-1])
        if before == after:
            yield from self._matching(start, stop, before)
            return
        change = moments[bisect_left(moments, True, key=lambda at: self._offset(at) != before)]
        yield from self._matching(start, change, before)
        resume = change
        if self.fields.fixed_hours and after < before:
            resume += before - after
        elif self.fields.fixed_hours and start <= change:
            skipped = self._matching(change, change + after - before, before)
            if any(skipped):
                yield _Stretch(change - self.fields.time_at(0), range(1))
                resume += 1
        yield from self._matching(max(start, resume), stop, after)

    def _matching(self, start: int, stop: int, offset: int) -> Iterator[_Stretch]:
        """The moments in [start, stop) that match on a clock `offset` seconds ahead of UTC."""
        cron = self.fields
        for day in range((start + offset) // _DAY, (stop + offset) // _DAY + 1):
            if cron.fires_on(day):
                midnight = day * _DAY - offset
                first, end = cron.times_before(start - midnight), cron.times_before(stop - midnight)
                if first < end:
                    yield _Stretch(midnight, range(first, end))

    def _offset(self, at: int) -> int:
        local = (_EPOCH + timedelta(seconds=at)).astimezone(self.zone)
        return int((local.utcoffset() or timedelta()).total_seconds())
