"""Text as a reader sees it: which spellings are the same, and where a character ends."""

import re
import unicodedata

# Python sorts a run of combining marks in quadratic time, so a long one is taken in pieces.
_LONG_RUN = re.compile(r"([^\w\x00-\x7f]{64})")


def comparable(text: str) -> str:
    """One spelling for texts that read the same: accents composed, no emoji presentation marks."""
    if text.isascii():
        return text
    text = text.replace("\ufe0f", "").replace("\ufe0e", "")
    return "".join([unicodedata.normalize("NFC", piece) for piece in _LONG_RUN.split(text)])
