"""The request and the response of an outside call. This module does not load aiohttp."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC
from typing import Protocol

from interlock.definition.shared_fields import HTTP_TOKEN, RESERVED_HEADERS
from interlock.errors import Refusal

LONGEST_RETRY_AFTER = 3600.0

_NOT_IN_A_HEADER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]")
_SECONDS = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


@dataclass(frozen=True, slots=True)
class Request:
    """Its `repr` leaves out the parts that may hold a secret. `timeout` is in seconds."""

    method: str
    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)
    body: bytes | None = field(repr=False)
    idempotency_key: str
    timeout: float


@dataclass(frozen=True, slots=True)
class Response:
    """Header names are in lower case, and the body is decompressed."""

    status: int
    headers: dict[str, str]
    body: bytes


class CallFailed(Refusal):
    """A call got no usable response. The message names the host at most.

    `maybe_delivered` is false only when it is certain that none of the request was sent.
    `retryable` says whether the same call could go better later.
    """

    code = "call_failed"

    def __init__(
        self,
        message: str,
        *,
        code: str | None = None,
        maybe_delivered: bool = True,
        retryable: bool = True,
    ) -> None:
        super().__init__(message, code=code)
        self.maybe_delivered = maybe_delivered
        self.retryable = retryable


class NotSent(CallFailed):
    """A call was refused before any of it was sent, and would be refused again."""

    code = "invalid_request"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message, code=code, maybe_delivered=False, retryable=False)


class Caller(Protocol):
    async def send(self, request: Request) -> Response:
        """Send the request once at most. Any status is a response; all else is CallFailed."""

    async def close(self) -> None: ...


def check_request(request: Request) -> None:
    """Raises NotSent for a method or header that must not be sent."""
    if not HTTP_TOKEN.fullmatch(request.method) or request.method.upper() == "CONNECT":
        raise NotSent("the method cannot be used; write one such as GET, POST or PUT")
    for name in request.headers:
        if not HTTP_TOKEN.fullmatch(name):
            raise NotSent("a header's name is empty or holds a character such as a space or colon")
        if name.lower() in RESERVED_HEADERS:
            raise NotSent(f"the {name.title()} header is reserved for Interlock; remove it")
    if any(map(_NOT_IN_A_HEADER.search, (*request.headers.values(), request.idempotency_key))):
        raise NotSent("a header's value holds a line break or another control character")


def retry_after_seconds(response: Response, now_ms: int) -> float | None:
    """How long `Retry-After` asks to wait, clamped to at most an hour. None if it is invalid."""
    text = response.headers.get("retry-after", "").strip()
    seconds = float(text) if _SECONDS.fullmatch(text) else _seconds_until(text, now_ms)
    return None if seconds is None else min(max(0.0, seconds), LONGEST_RETRY_AFTER)


def _seconds_until(http_date: str, now_ms: int) -> float | None:
    from email.utils import parsedate_to_datetime

    try:
        when = parsedate_to_datetime(http_date)
        return when.replace(tzinfo=when.tzinfo or UTC).timestamp() - now_ms / 1000
    except (ValueError, OverflowError):
        return None
