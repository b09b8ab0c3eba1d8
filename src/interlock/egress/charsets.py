"""A reply's text, read as a browser would: by its byte order mark, its charset, or as UTF-8."""

import codecs
import re
from contextlib import suppress

from interlock.egress.messages import Response

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Python has codecs that are no charsets, such as punycode, and a service must not pick those.
_CHARSET = re.compile(
    r"""charset\s*=\s*["']?(utf-(?:16|32)(?:be|le)?|iso[-_]?8859[-_]\d\d?|iso-2022-(?:jp|kr)"""
    r"|latin-?\d\d?|(?:windows-|cp)\d{3,4}|windows-31j|koi8-[ru]|shift[-_]jis|euc-(?:jp|kr)"
    r"|gbk|gb2312|gb18030|big5|tis-620|macintosh)\b",
    re.ASCII,
)
# What services mean by these names, which is more than Python does.
_WIDER = {
    "iso-8859-1": "cp1252",
    "latin1": "cp1252",
    "windows-874": "cp874",
    "windows-31j": "cp932",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
}


def text_of(response: Response) -> str:
    """Bytes that the charset lacks become U+FFFD."""
    for mark, encoding in _MARKS:
        if response.body.startswith(mark):
            return response.body.decode(encoding, "replace")
    if named := _CHARSET.search(response.headers.get("content-type", "").lower()):
        with suppress(LookupError):
            return response.body.decode(_WIDER.get(named[1], named[1]), "replace")
    return response.body.decode(errors="replace")
