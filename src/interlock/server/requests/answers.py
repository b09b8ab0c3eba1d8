"""A handler's answer as an HTTP response. An error becomes an RFC 9457 problem document."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, Generic, TypeVar

import msgspec
from aiohttp import web

from interlock import errors
from interlock.formats.jsontext import repair_text
from interlock.server.shapes import Problem

PROBLEM_TYPE = "application/problem+json"
RETRY_AFTER_SECONDS = 1
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

# For a diagnostic about the request itself, which is in no file.
_NO_PLACE = {"file": None, "line": None, "column": None}
_STATUSES: dict[type, int] = {
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.Overloaded: 429,
    errors.Unavailable: 503,
}

T = TypeVar("T")
log = logging.getLogger(__name__)


class Answer(msgspec.Struct, Generic[T], frozen=True):
    """A status with a body. `T` is the shape of the body, unless the body is a problem."""

    status: int
    body: Any
    # Whether it was first given to an earlier request with the same Idempotency-Key.
    is_replay: bool = False

    def to_response(self) -> web.Response:
        headers = dict(HEADERS)
        if self.is_replay:
            headers["Idempotent-Replayed"] = "true"
        if self.status == 401:
            headers["WWW-Authenticate"] = "Bearer, Nostr"
        if self.status in (429, 503):
            headers["Retry-After"] = str(self.body.get("retry_after", RETRY_AFTER_SECONDS))
        if self.status == 204:
            return web.Response(status=204, headers=headers)
        headers["Content-Type"] = PROBLEM_TYPE if self.status >= 400 else "application/json"
        return web.Response(
            status=self.status, body=msgspec.json.encode(self.body), headers=headers
        )


def saved(body: T, *, is_new: bool) -> Answer[T]:
    return Answer(201 if is_new else 200, body)


def refusal(error: errors.InterlockError) -> Answer[Any]:
    """A job returns this, instead of raising, when its writes must commit despite the error."""
    status = next((_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES), 500)
    return problem(status, error.code, error.message, error.details)


def problem(
    status: int, code: str, detail: str, details: dict[str, Any] | None = None
) -> Answer[Any]:
    detail, details = repair_text(detail), details or {}
    body = msgspec.to_builtins(
        Problem("about:blank", HTTPStatus(status).phrase, status, code, detail)
    )
    if status == 422:
        own = {"level": "error", "code": code.replace("_", "-"), "message": detail}
        body["diagnostics"] = [_NO_PLACE | each for each in details.get("diagnostics") or [own]]
    return Answer(status, body | {name: details[name] for name in details if name not in body})


@contextmanager
def abort_on_failure(request: web.Request) -> Iterator[None]:
    """Cut the connection if sending fails, so that a client cannot take a part for the whole."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, errors.InterlockError | ConnectionError | TimeoutError):
            log.exception("sending an answer failed")
        if transport := request.transport:
            transport.abort()
