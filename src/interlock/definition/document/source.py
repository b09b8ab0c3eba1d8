"""A file's text: how it is decoded, and the line and column of each of its characters."""

import json
import re
from bisect import bisect_right

from interlock.definition.diagnostics import DefinitionError, Diagnostic, Span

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


def decode_source(data: bytes, file: str) -> str:
    """The text of UTF-8, UTF-16 or UTF-32 bytes, without a byte order mark.

    Raises DefinitionError at the first byte that does not fit: no other encoding is guessed.
    """
    try:
        # YAML and JSON have the same rule: the byte order mark, or else the place of zero bytes.
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = Source(error.object[: error.start].decode(error.encoding))
        span = before.span(len(before.text), len(before.text))
        message = f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}"
        problem = Diagnostic(file, span, "error", "bad-encoding", message, "save the file as UTF-8")
        raise DefinitionError([problem]) from None
