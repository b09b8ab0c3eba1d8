"""Cron text, and the dates and times of day that it names. Knows nothing of time zones.

Days are counted from 1970-01-01, and times of day are seconds after midnight.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from datetime import date

from msgspec import Struct

from interlock.errors import Invalid
from interlock.formats.suggest import did_you_mean, look_alike

_EPOCH = date(1970, 1, 1).toordinal()
# The 29th of February falls on a given weekday at least once in 40 years.
_LONGEST_GAP_YEARS = 40
_SATURDAY = 6
_DAY_NAMES = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday"
_SPACED_MARK = re.compile(r" ?([,/-]) ?")

_SHORTHANDS = {
    "@yearly": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@hourly": "0 * * * *",
}


class Cron(Struct, frozen=True):
    seconds: tuple[int, ...]
    minutes: tuple[int, ...]
    hours: tuple[int, ...]
    days: tuple[int, ...]
    months: tuple[int, ...]
    weekdays: frozenset[int]  # 0 is Sunday
    years: tuple[int, ...] | None
    fixed_hours: bool  # false when the hour is a wildcard or has a step

    @property
    def times_a_day(self) -> int:
        return len(self.hours) * len(self.minutes) * len(self.seconds)

    def time_at(self, index: int) -> int:
        """The day's `index`th time. Computed, since a day may have 86,400 of them."""
        rest, second = divmod(index, len(self.seconds))
        hour, minute = divmod(rest, len(self.minutes))
        return self.hours[hour] * 3600 + self.minutes[minute] * 60 + self.seconds[second]

    def times_before(self, time_of_day: int) -> int:
        return bisect_left(range(self.times_a_day), time_of_day, key=self.time_at)

    def fires_on(self, day: int) -> bool:
        when = date.fromordinal(_EPOCH + day)
        return (
            when.day in self.days
            and when.month in self.months
            and when.isoweekday() % 7 in self.weekdays
            and (self.years is None or when.year in self.years)
        )

    def days_from(self, first: int) -> Iterator[int]:
        """The days it fires on, from `first`, until no more can be expected."""
        year = date.fromordinal(_EPOCH + first).year
        last_year = self.years[-1] if self.years else date.max.year - 1
        give_up = last_year if self.years else year + _LONGEST_GAP_YEARS
        while year <= min(give_up, last_year):
            for day in self._days_of(year, first):
                give_up = max(give_up, year + _LONGEST_GAP_YEARS)
                yield day
            year += 1

    def _days_of(self, year: int, first: int) -> Iterator[int]:
        if self.years is not None and year not in self.years:
            return
        for month in self.months:
            start = date(year, month, 1).toordinal() - _EPOCH
            end = date(year + month // 12, month % 12 + 1, 1).toordinal() - _EPOCH
            if end > first:
                days = (start + number - 1 for number in self.days)
                yield from (day for day in days if first <= day < end and self.fires_on(day))


def parse_cron(text: str) -> Cron:
    """Read five, six or seven fields, or a shorthand. Raises Invalid (`invalid_cron`)."""
    fields = _fields_of(_expand(text.strip().lower()))
    if len(fields) not in (5, 6, 7):
        raise _invalid(
            f"a cron has 5 fields (minute hour day month weekday), 6 with seconds first "
            f"or 7 with a year last; this has {len(fields)}"
        )
    weekday = _UNIX_WEEKDAY if len(fields) == 5 else _WEEKDAY
    if len(fields) == 5:
        fields.insert(0, "0")
    return Cron(
        seconds=_SECOND.parse(fields[0]),
        minutes=_MINUTE.parse(fields[1]),
        hours=_HOUR.parse(fields[2]),
        days=_DAY.parse(fields[3]),
        months=_MONTH.parse(fields[4]),
        weekdays=frozenset((n - weekday.least) % 7 for n in weekday.parse(fields[5])),
        years=_YEAR.parse(fields[6]) if len(fields) == 7 else None,
        fixed_hours="*" not in fields[2] and "/" not in fields[2],
    )


def numbered_weekdays(text: str) -> list[str]:
    """The names of the days that a valid cron picks by number, from Monday on. Else none."""
    fields, days = _fields_of(text.lower()), parse_cron(text).weekdays
    written = fields[4 if len(fields) == 5 else 5] if len(fields) >= 5 else ""
    if len(days) == 7 or not any(map(str.isdigit, written)):
        return []
    return [_DAY_NAMES.split()[day % 7] for day in range(1, 8) if day % 7 in days]


def _fields_of(text: str) -> list[str]:
    if hint := look_alike(text):
        raise _invalid(f"a cron is written in ASCII; {hint}")
    words = text.split()
    fields = _SPACED_MARK.sub(r"\1", " ".join(words)).split()
    # Buzz allows such spaces, but counts the words to tell whether seconds come first.
    if len(fields) == 5 and len(words) > 5:
        raise _invalid('a space divides a field; write lists and ranges without, as in "9,17"')
    return fields


def _expand(text: str) -> str:
    if not text.startswith("@"):
        return text
    if text not in _SHORTHANDS:
        raise _invalid(f'"{text[:40]}" is not a cron shorthand; use {", ".join(_SHORTHANDS)}')
    return _SHORTHANDS[text]


def _invalid(message: str) -> Invalid:
    return Invalid(message, code="invalid_cron")


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None


class _Field(Struct, frozen=True):
    name: str
    least: int
    most: int
    names: Mapping[str, int] = {}
    wildcards: tuple[str, ...] = ("*",)
    note: str = ""

    def parse(self, text: str) -> tuple[int, ...]:
        return tuple(sorted({n for term in set(text.split(",")) for n in self._term(term)}))

    def _term(self, term: str) -> range:
        span, slash, step = term.partition("/")
        first, last = self._span(span, stepped=bool(slash))
        if first > last:
            raise _invalid(
                f'the cron {self.name} range "{span}" runs backwards; split it in two with a comma'
            )
        return range(first, last + 1, self._step(step) if slash else 1)

    def _span(self, span: str, *, stepped: bool) -> tuple[int, int]:
        if span in self.wildcards:
            return self.least, self.most
        start, dash, end = span.partition("-")
        first = self._value(start)
        has_two_sundays = self is _UNIX_WEEKDAY
        if dash:
            last = self._value(end)
            ends_on_sunday = has_two_sundays and end in self.names and last == 0 < first
            return first, self.most if ends_on_sunday else last
        if not stepped:
            return first, first
        # A named day means the same whichever way weekdays are numbered.
        return first, _SATURDAY if has_two_sundays and start in self.names else self.most

    def _step(self, text: str) -> int:
        step = _number(text)
        if step is None or not 1 <= step <= self.most:
            raise _invalid(
                f'"{text[:40]}" is not a step for the cron {self.name}; use 1 to {self.most}'
            )
        return step

    def _value(self, text: str) -> int:
        value = self.names.get(text, _number(text))
        if value is not None and self.least <= value <= self.most:
            return value
        meant = did_you_mean(text, self.names)
        hint = f"use {self.least} to {self.most}{self.note}"
        if meant:
            hint = f'did you mean "{meant}"?'
        raise _invalid(f'"{text[:40]}" is not a cron {self.name}; {hint}')


def _names(words: str, first: int) -> dict[str, int]:
    return {
        form: number
        for number, word in enumerate(words.split(), first)
        for form in (word, word[:3])
    }


def _weekday_names(sunday: int) -> dict[str, int]:
    names = _names(_DAY_NAMES.lower(), sunday)
    return names | {"tues": names["tue"], "thurs": names["thu"]}


_MONTH_NAMES = _names(
    "january february march april may june july august september october november december", 1
)
_SECOND = _Field("second", 0, 59)
_MINUTE = _Field("minute", 0, 59)
_HOUR = _Field("hour", 0, 23)
_DAY = _Field("day", 1, 31, wildcards=("*", "?"))
_MONTH = _Field("month", 1, 12, _MONTH_NAMES, note=" or a name")
_UNIX_WEEKDAY = _Field(
    "weekday", 0, 7, _weekday_names(0), ("*", "?"), " (0 and 7 are Sunday) or a name"
)
_WEEKDAY = _Field(
    "weekday", 1, 7, _weekday_names(1), ("*", "?"), " (with 6 or 7 fields, 1 is Sunday) or a name"
)
_YEAR = _Field("year", 1970, 2100)
