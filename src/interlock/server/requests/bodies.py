"""Reads a request's body up to a limit, and checks it against its declared type."""

import asyncio
import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError

from interlock.egress.compression import ENCODINGS, decompress
from interlock.engine.triggers.bodies import read_json
from interlock.errors import Invalid, TooLarge
from interlock.formats.duration import format_duration, parse_duration
from interlock.limits import MIB, Limits
from interlock.server.service import SERVICE

READ_SECONDS = 30
WATCHED_FACTOR = 4
# A larger body is decompressed in a thread, so that it does not delay other requests.
_DECOMPRESSED_ON_THE_LOOP = MIB
_PLACE = re.compile(r" - at `\$\.?(.*)`$")
_NAMED_FIELD = re.compile(r"^Object (contains unknown|missing required) field `(.*)`", re.S)

T = TypeVar("T")
# `90` or "1h30m".
Duration = int | str


async def read_body(
    request: web.Request, most: int, limit_name: str, watch: Callable[[bytes], None] | None = None
) -> bytes:
    """Raises TooLarge past `most` bytes, whether as sent or once decompressed.

    `watch` is called with each chunk as it was sent. So that it sees all of a body that is too
    large, such a body is read and discarded, up to `WATCHED_FACTOR` times `most`.
    """
    if not request.body_exists:
        return b""
    too_large = TooLarge(f"the body is over {most} bytes, which is the limit ({limit_name})")
    read_to = most * WATCHED_FACTOR if watch else most
    if (request.content_length or 0) > read_to:
        raise too_large
    data, size, budgets = bytearray(), 0, request.app[SERVICE].budgets
    try:
        async with asyncio.timeout(READ_SECONDS) as wait:
            with budgets.waiting(request, partial(expire_now, wait)):
                while size <= read_to and (chunk := await request.content.readany()):
                    size += len(chunk)
                    if watch:
                        watch(chunk)
                    if max(size, request.content_length or 0) > most:
                        data.clear()
                    else:
                        data += chunk
                    budgets.count_body(request, len(data))
    except TimeoutError:
        # The traceback would keep the data, outside of any budget, until garbage collection.
        data.clear()
        budgets.require_not_dropped(request)
        reason = f"the body took over {READ_SECONDS} s to arrive, which is the limit"
        raise web.HTTPRequestTimeout(reason=reason) from None
    except (ConnectionError, HttpProcessingError, web.RequestPayloadError):
        raise Invalid("the body was cut short", code="invalid_body") from None
    encoding = request.headers.get("Content-Encoding", "").strip().lower()
    if data and encoding not in ("", "identity"):
        data[:] = await _decompressed(request, bytes(data), encoding, most)
        budgets.count_body(request, len(data))
    if max(size, len(data)) > most:
        raise too_large
    return bytes(data)


def expire_now(wait: asyncio.Timeout) -> None:
    if not wait.expired():
        wait.reschedule(0)


def decode_body(data: bytes, kind: type[T], limits: Limits, content_type: str = "") -> T:
    """No body at all is an empty object. Raises Invalid, naming the field."""
    value = read_json(data, content_type, limits)
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise _wrong_field(str(error), kind) from None


def seconds_of(duration: Duration | None, field: str, limits: Limits) -> int:
    seconds = 0 if duration is None else parse_duration(str(duration))
    if seconds > limits.wait_seconds:
        longest = format_duration(limits.wait_seconds)
        raise Invalid(f"{field} is at most {longest}", code="invalid_duration", field=field)
    return seconds


async def _decompressed(request: web.Request, data: bytes, encoding: str, most: int) -> bytes:
    if encoding not in ENCODINGS:
        raise Invalid("Content-Encoding may be gzip or deflate", code="unsupported_encoding")
    body = decompress(data, encoding, min(most, _DECOMPRESSED_ON_THE_LOOP))
    if body and _DECOMPRESSED_ON_THE_LOOP < len(body) <= most:
        request.app[SERVICE].budgets.count_body(request, most)
        body = await asyncio.to_thread(decompress, data, encoding, most)
    if body is None:
        raise Invalid(f"the body is not one whole {encoding} stream", code="invalid_body")
    return body


def _wrong_field(error_text: str, kind: Any) -> Invalid:
    if named := _NAMED_FIELD.match(error_text):
        field = named[2][:100]
        message = f'the body needs "{field}"'
        if named[1] == "contains unknown":
            fields = ", ".join(kind.__struct_fields__) or "none"
            message = f'"{field}" is not a field of this request; it takes {fields}'
    else:
        place = _PLACE.search(error_text)
        field = place[1] if place else ""
        cause = _PLACE.sub("", error_text).replace("`", "")[:200]
        subject = f'"{field}"' if field else "the body"
        message = f"{subject} is wrong: {cause[0].lower()}{cause[1:]}"
    return Invalid(message, code="invalid_body", field=field or None)
