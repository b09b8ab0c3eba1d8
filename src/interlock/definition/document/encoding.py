"""A file's bytes to its text."""

import json

from interlock.definition.diagnostics import DefinitionError, Diagnostic
from interlock.definition.document.source import Source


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
