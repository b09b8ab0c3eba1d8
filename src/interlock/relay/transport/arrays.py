"""Sends a JSON array over HTTP as its items come, so that a long one is never held whole."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping

import msgspec
from aiohttp import web

from interlock.errors import InterlockError

_CHUNK_BYTES = 64 * 1024

log = logging.getLogger(__name__)


async def send_array(
    request: web.Request,
    items: AsyncIterator[object],
    headers: Mapping[str, str],
    stall_seconds: float,
) -> web.StreamResponse:
    """A failure midway cuts the connection, so that a client cannot take a part for the whole."""
    headers = {**headers, "Content-Type": "application/json"}
    response, unsent, comma = web.StreamResponse(headers=headers), bytearray(b"["), b""

    async def send(data: bytes) -> None:
        async with asyncio.timeout(stall_seconds):
            await response.prepare(request)
            await response.write(data)

    try:
        async for item in items:
            unsent += comma + msgspec.json.encode(item)
            comma = b","
            while len(unsent) > _CHUNK_BYTES:
                await send(bytes(unsent[:_CHUNK_BYTES]))
                del unsent[:_CHUNK_BYTES]
        if not response.prepared:
            return web.Response(body=bytes(unsent) + b"]", headers=headers)
        await send(bytes(unsent) + b"]")
    except Exception as error:
        if not response.prepared:
            raise
        if not isinstance(error, InterlockError | ConnectionError | TimeoutError):
            log.exception("sending stored events failed")
        if request.transport:
            request.transport.abort()
    return response
