"""Reading a response within a size limit that holds before and after decompression."""

import gzip
import zlib
from io import BytesIO

from aiohttp import ClientResponse

from interlock.egress.messages import CallFailed, Response


async def read_response(response: ClientResponse, host: str, limit: int) -> Response:
    """Raises CallFailed (`response_too_large`, `invalid_response`), or aiohttp's own errors."""
    if (response.content_length or 0) > limit and not response.content.at_eof():
        raise _too_large(host, limit)
    received = bytearray()
    async for chunk in response.content.iter_any():
        received += chunk
        if len(received) > limit:
            raise _too_large(host, limit)
    headers, body = _headers(response), bytes(received)
    encoding = headers.get("content-encoding", "").strip().lower()
    if body and encoding in ("gzip", "x-gzip", "deflate"):
        body = _decompress(body, encoding, host, limit)
        del headers["content-encoding"]
        headers.pop("content-length", None)
    return Response(response.status, headers, body)


def _headers(response: ClientResponse) -> dict[str, str]:
    headers: dict[str, str] = {}
    for raw_name, raw_value in response.raw_headers:
        name, value = raw_name.decode(errors="replace").lower(), raw_value.decode(errors="replace")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


def _decompress(data: bytes, encoding: str, host: str, limit: int) -> bytes:
    try:
        if encoding == "deflate":
            body = _inflate(data, limit + 1)
        else:
            body = gzip.GzipFile(fileobj=BytesIO(data)).read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise CallFailed(
            f"{host} sent a compressed body that is damaged", code="invalid_response"
        ) from None
    if len(body) > limit:
        raise _too_large(host, limit)
    return body


def _inflate(data: bytes, most: int) -> bytes:
    # Some servers leave out the zlib wrapper, whose first four bits are always 8.
    inflater = zlib.decompressobj(zlib.MAX_WBITS if data[0] & 0x0F == 8 else -zlib.MAX_WBITS)
    body = inflater.decompress(data, most)
    if len(body) < most and not inflater.eof:
        raise EOFError
    return body


def _too_large(host: str, limit: int) -> CallFailed:
    return CallFailed(
        f"the response from {host} is over the limit of {limit:,} bytes (body_bytes)",
        code="response_too_large",
        retryable=False,
    )
