"""Undoes the Content-Encoding of an HTTP body, which may be a reply's or an incoming request's."""

import zlib

ENCODINGS = ("gzip", "x-gzip", "deflate")
# With this, zlib tells the gzip format from its own by the header.
_ANY_HEADER = zlib.MAX_WBITS | 32
# .NET and PHP send "deflate" with no header.
_NO_HEADER = -zlib.MAX_WBITS


def decompress(data: bytes, encoding: str, most: int, streams: int = 1) -> bytes | None:
    """None if the data is damaged, or if more than `streams` streams follow one another in it.

    It stops one byte past `most`, so a longer result means that the body is too large.
    """
    # The low four bits of a zlib header's first byte are always 8.
    has_header = encoding != "deflate" or data[0] & 0x0F == 8 or data.startswith(b"\x1f\x8b")
    body = b""
    for _ in range(streams):
        inflater = zlib.decompressobj(_ANY_HEADER if has_header else _NO_HEADER)
        try:
            body += inflater.decompress(data, most + 1 - len(body))
        except zlib.error:
            break
        # gzip allows zero bytes as padding.
        data = inflater.unused_data.lstrip(b"\0")
        if len(body) > most or (inflater.eof and not data):
            return body
    return None
