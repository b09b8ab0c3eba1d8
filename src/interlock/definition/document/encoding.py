"""A file's bytes to its text."""

import re

from interlock.definition.diagnostics import DefinitionError, Diagnostic
from interlock.definition.document.source import BOM, Source

# YAML's rule: a byte order mark, or else the zero bytes round the first, ASCII, character.
_ENCODINGS = (
    (re.compile(rb"\0\0\xfe\xff|\0\0\0[^\0]"), "UTF-32-BE"),
    (re.compile(rb"\xff\xfe\0\0|[^\0]\0\0\0"), "UTF-32-LE"),
    (re.compile(rb"\xfe\xff|\0[^\0]"), "UTF-16-BE"),
    (re.compile(rb"\xff\xfe|[^\0]\0"), "UTF-16-LE"),
)


def decode_source(data: bytes, file: str) -> str:
    """The text of UTF-8, UTF-16 or UTF-32 bytes, without a byte order mark.

    Raises DefinitionError at the first byte that does not fit: no other encoding is guessed.
    """
    encoding = next((name for start, name in _ENCODINGS if start.match(data)), "UTF-8")
    try:
        return data.decode(encoding).removeprefix(BOM)
    except UnicodeDecodeError as error:
        before = Source(data[: error.start].decode(encoding))
        span = before.span(len(before.text), len(before.text))
        message = f"byte 0x{data[error.start]:02X} is not valid {encoding}"
        problem = Diagnostic(file, span, "error", "bad-encoding", message, "save the file as UTF-8")
        raise DefinitionError([problem]) from None
