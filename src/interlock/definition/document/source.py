"""A file's text, and the line and column of each of its characters."""

import re
from bisect import bisect_right

from interlock.definition.diagnostics import Span

BOM = "\ufeff"
# Not `str.splitlines`, which also breaks at characters that YAML 1.2 holds to be text.
LINE_BREAK = re.compile(r"\r\n|\r|\n")


class Source:
    def __init__(self, text: str) -> None:
        self.text = text.removeprefix(BOM)
        breaks = list(LINE_BREAK.finditer(self.text))
        self._starts = [0, *(found.end() for found in breaks)]
        self._ends = [*(found.start() for found in breaks), len(self.text)]

    def span(self, start: int, end: int) -> Span:
        """The place of `text[start:end]`, cut off where its first line ends."""
        row = bisect_right(self._starts, start) - 1
        length = min(end, self._ends[row]) - start
        return Span(row + 1, start - self._starts[row] + 1, max(length, 1))

    def line_around(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._starts, offset) - 1
        return self._starts[row], self._ends[row]

    def line(self, number: int) -> str | None:
        if not 1 <= number <= len(self._starts):
            return None
        return self.text[self._starts[number - 1] : self._ends[number - 1]]
