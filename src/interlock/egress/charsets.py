"""The charset of an HTTP body. Labels mean what they do in a browser."""

import codecs
import re

import webencodings

from interlock.egress.messages import Response

_LABEL = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.ASCII | re.IGNORECASE)


def declared_charset(content_type: str) -> webencodings.Encoding | None:
    """The charset that a Content-Type names. None if that is unknown, or says only "ASCII"."""
    found = _LABEL.search(content_type)
    label = found[1].lower().replace("latin-", "latin") if found else ""
    # A browser would read a body that is labelled ASCII as windows-1252, but most hold UTF-8.
    return None if label.endswith("ascii") else webencodings.lookup(label)


def text_of(response: Response) -> str:
    """Decode by the byte order mark, else the charset, else as UTF-8. Bad bytes become U+FFFD."""
    if response.body.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return response.body.decode("utf-32", "replace")  # Browsers have no UTF-32.
    charset = declared_charset(response.headers.get("content-type", ""))
    text: str = webencodings.decode(response.body, charset or "utf-8")[0]
    return text
