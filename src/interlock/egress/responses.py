"""Reads a response within a size limit that holds before and after decompression."""

from aiohttp import ClientResponse

from interlock.egress.compression import ENCODINGS, decompress
from interlock.egress.messages import CallFailed, Response

# A service may send several gzip streams in a row.
_MOST_STREAMS = 100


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
    if body and encoding in ENCODINGS:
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
    body = decompress(data, encoding, limit, _MOST_STREAMS)
    if body is None:
        raise CallFailed(f"{host} sent a compressed body that is damaged", code="invalid_response")
    if len(body) > limit:
        raise _too_large(host, limit)
    return body


def _too_large(host: str, limit: int) -> CallFailed:
    return CallFailed(
        f"the response from {host} is over the limit of {limit:,} bytes (body_bytes)",
        code="response_too_large",
        retryable=False,
    )
