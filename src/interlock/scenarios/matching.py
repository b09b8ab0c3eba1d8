"""Compares what happened with what was expected, and shows the difference.

In expected text, `*` stands for any text and `\\*` for a star. An expected map names only the
keys that matter. An expected list is the whole list.
"""

import difflib
import json
import re
from collections.abc import Sequence
from typing import Any

from interlock.formats.text import fits_around_gaps

_WILDCARD = re.compile(r"(?<!\\)\*")


def text_matches(pattern: str, text: str) -> bool:
    parts = [part.replace("\\*", "*") for part in _WILDCARD.split(pattern)]
    return fits_around_gaps(parts, text)


def pattern_of(parts: Sequence[str]) -> str:
    """The pattern for these pieces of text, with anything between them."""
    *leading, last = (part.replace("*", "\\*") for part in parts)
    # A backslash would escape the wildcard after it, which can match it instead.
    return "*".join([*(part.rstrip("\\") for part in leading), last])


def matches(expected: Any, actual: Any) -> bool:
    if isinstance(expected, str):
        return text_matches(expected, actual) if isinstance(actual, str) else expected == "*"
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(
            key in actual and matches(value, actual[key]) for key, value in expected.items()
        )
    if isinstance(expected, list):
        return (
            isinstance(actual, list)
            and len(expected) == len(actual)
            and all(map(matches, expected, actual))
        )
    return bool(expected == actual) and isinstance(expected, bool) == isinstance(actual, bool)


def in_expected_order(expected: Sequence[Any], actual: Sequence[Any]) -> list[Any]:
    """`actual`, reordered so that as many of its items as possible meet their expectations."""
    # A maximum bipartite matching, from positions in `actual` to positions in `expected`.
    matched: dict[int, int] = {}

    def place(wanted: int, tried: set[int]) -> bool:
        for at in sorted(range(len(actual)), key=matched.__contains__):
            if at not in tried and matches(expected[wanted], actual[at]):
                tried.add(at)
                if at not in matched or place(matched[at], tried):
                    matched[at] = wanted
                    return True
        return False

    for wanted in range(len(expected)):
        place(wanted, set())
    order = sorted(range(len(actual)), key=lambda at: matched.get(at, len(expected)))
    return [actual[at] for at in order]


def difference(expected: Any, actual: Any) -> list[str]:
    """Lines that start with "- " for what was expected and "+ " for what happened instead."""
    wanted, found = _lines(expected), _lines(_relevant(expected, actual))
    lines = []
    for change, a, b, c, d in difflib.SequenceMatcher(None, wanted, found, False).get_opcodes():
        lines += [("  " if change == "equal" else "- ") + line for line in wanted[a:b]]
        lines += ["+ " + line for line in found[c:d] if change != "equal"]
    return lines


def _relevant(expected: Any, actual: Any) -> Any:
    """`actual` without the keys that are not expected, and with a pattern where one matches."""
    if matches(expected, actual):
        return expected
    if isinstance(expected, dict) and isinstance(actual, dict):
        shown = {key: _relevant(expected[key], actual[key]) for key in expected if key in actual}
        lacks_some = len(shown) < len(expected)
        return {**actual, **shown} if lacks_some else shown
    if isinstance(expected, list) and isinstance(actual, list) and expected:
        return [_relevant(_counterpart(expected, at, item), item) for at, item in enumerate(actual)]
    return actual


def _counterpart(expected: list[Any], at: int, item: Any) -> Any:
    opposite = expected[min(at, len(expected) - 1)]
    return next((each for each in (opposite, *expected) if matches(each, item)), opposite)


def _lines(value: Any) -> list[str]:
    if isinstance(value, list):
        return [_one_line(item) for item in value] or ["(none)"]
    if isinstance(value, dict) and value:
        return [line for key, inner in value.items() for line in _entry_lines(key, inner)]
    return ["(none)" if value is None else _one_line(value)]


def _entry_lines(key: str, value: Any) -> list[str]:
    if isinstance(value, dict) and value:
        return [f"{key}:", *("  " + line for line in _lines(value))]
    return [f"{key}: {_one_line(value)}"]


def _one_line(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_one_line(inner)}" for key, inner in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
