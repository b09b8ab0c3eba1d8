"""The charset of an HTTP body. Labels mean what they do in a browser."""

import codecs
import re
from contextlib import suppress

import webencodings

from interlock.egress.messages import Response

_LABEL = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.ASCII | re.IGNORECASE)
# Services use these, and webencodings lacks them or reads only a part. Python has codecs that are
# not charsets, such as punycode, so a service must not be able to name any codec.
_BEYOND_BROWSERS = re.compile(r"cp\d{3}|utf-32(be|le)?|iso-2022-kr|latin-?(9|10)|gbk|gb2312")


def declared_charset(content_type: str) -> webencodings.Encoding | None:
    """The charset that a Content-Type names. None if that is unknown, or says only "ASCII"."""
    found = _LABEL.search(content_type)
    label = found[1].lower() if found else ""
    if _BEYOND_BROWSERS.fullmatch(label):
        with suppress(LookupError):
            codec = codecs.lookup("gb18030" if label.startswith("gb") else label)
            return webencodings.Encoding(codec.name, codec)
    # A browser would read a body that is labelled ASCII as windows-1252, but most hold UTF-8.
    return (
        None if label.endswith("ascii") else webencodings.lookup(label.replace("latin-", "latin"))
    )


def text_of(response: Response) -> str:
    """Decode by the byte order mark, else the charset, else as UTF-8. Bad bytes become U+FFFD."""
    if response.body.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return response.body.decode("utf-32", "replace")  # Browsers have no UTF-32.
    charset = declared_charset(response.headers.get("content-type", ""))
    text: str = webencodings.decode(response.body, charset or "utf-8")[0]
    return text
