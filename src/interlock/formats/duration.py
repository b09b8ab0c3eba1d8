"""Lengths of time as people write them: `90`, `15m`, `1h30m`, `3d`, `1w`."""

import re

from interlock.errors import Invalid
from interlock.formats.suggest import look_alike

_UNIT_SECONDS = {"w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1, "": 1}
_NUMBER = "[0-9]{1,20}"
DURATION_PATTERN = rf"\+?(?:{_NUMBER}|(?:{_NUMBER}\s*[wdhms]\s*)+)"
_DURATION = re.compile(DURATION_PATTERN)
_PART = re.compile(rf"({_NUMBER})\s*([wdhms]?)")
# Each spelling of a unit starts with the unit's own letter.
_UNIT_WORD = "w|wks?|weeks?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?"
_LOOSE = re.compile(rf"({_NUMBER}(?:\.[0-9]{{1,6}})?)\s*({_UNIT_WORD})")


def parse_duration(text: str) -> int:
    """The whole seconds that `text` stands for. A bare number is seconds.

    Raises Invalid (`invalid_duration`), saying what to write instead.
    """
    written = text.strip()
    if not _DURATION.fullmatch(written):
        raise Invalid(
            f'"{written[:40]}" is not a duration; {_hint_for(written)}', code="invalid_duration"
        )
    return sum(int(number) * _UNIT_SECONDS[unit] for number, unit in _PART.findall(written))


def format_duration(seconds: float) -> str:
    """Days down to whole seconds, in a form that `parse_duration` reads back: `1h30m`."""
    left = max(0, round(seconds))
    parts = []
    for unit in "dhms":
        count, left = divmod(left, _UNIT_SECONDS[unit])
        if count:
            parts.append(f"{count}{unit}")
    return "".join(parts) or "0s"


def _hint_for(written: str) -> str:
    if loose := _LOOSE.fullmatch(written.lower()):
        seconds = float(loose[1]) * _UNIT_SECONDS[loose[2][0]]
        if seconds >= 1:
            return f'did you mean "{format_duration(seconds)}"?'
    usual = "write whole numbers with s, m, h, d or w, such as 30s, 1h30m or 3d"
    return look_alike(written) or usual
