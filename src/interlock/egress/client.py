"""The HTTP client for outside calls: no proxy, redirect, cookie or second attempt."""

import asyncio
import os
import ssl

import aiohttp
from aiohttp import ClientResponse
from yarl import URL

from interlock.egress.compression import ENCODINGS, decompress
from interlock.egress.connector import (
    Attempt,
    GuardedConnector,
    Resolver,
    current_attempt,
    system_resolver,
)
from interlock.egress.messages import CallFailed, NotSent, Request, Response, check_request
from interlock.egress.policy import EgressPolicy
from interlock.egress.urls import Target, split_url
from interlock.limits import DEFAULT_LIMITS, KIB, Limits

# aiohttp's 8 KiB for one header is less than some sites' Content-Security-Policy.
HEADER_BYTES = 32 * KIB
MOST_HEADERS = 128
# A service may send several gzip streams in a row.
_MOST_STREAMS = 100


class HttpClient:
    """A `Caller` with pooled connections."""

    def __init__(
        self,
        policy: EgressPolicy,
        limits: Limits = DEFAULT_LIMITS,
        resolver: Resolver | None = None,
        ssl_context: ssl.SSLContext | None = None,
    ) -> None:
        self._policy = policy
        self._limits = limits
        self._resolver = resolver or system_resolver
        self._ssl_context = ssl_context
        self._session: aiohttp.ClientSession | None = None

    async def send(self, request: Request) -> Response:
        """Send the request once at most. Any status is a response; all else is CallFailed.

        One deadline, the request's `timeout`, covers DNS to the last byte.
        """
        attempt = Attempt(self._policy.check_url(request.url))
        check_request(request)
        token = current_attempt.set(attempt)
        try:
            async with asyncio.timeout(request.timeout):
                return await self._exchange(request, attempt.target)
        except CallFailed:
            raise
        except Exception as error:
            failure = _explain(error, attempt, request.timeout)
        finally:
            current_attempt.reset(token)
        # Raised out here so that no traceback reaches aiohttp's errors, which quote the URL.
        raise failure

    async def close(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.close()

    async def _exchange(self, request: Request, target: Target) -> Response:
        _, path_and_query = split_url(request.url)
        async with self._open_session().request(
            request.method,
            URL(f"{target.scheme}://{target.authority}{path_and_query}", encoded=True),
            headers=_headers(request),
            data=request.body,
            allow_redirects=False,
        ) as response:
            return await _read_response(response, target.host, self._limits.body_bytes)

    def _open_session(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=GuardedConnector(self._policy, self._resolver, self._ssl_context),
                headers={"User-Agent": "Interlock"},
                skip_auto_headers=("Content-Type",),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
                middlewares=(_never_resend,),
                auto_decompress=False,
                trust_env=False,
                max_field_size=HEADER_BYTES,
                max_headers=MOST_HEADERS,
            )
        return self._session


def _headers(request: Request) -> dict[str, str]:
    headers = {
        name: value.strip(" \t")
        for name, value in request.headers.items()
        if name.lower() != "accept-encoding"
    }
    return headers | {"Accept-Encoding": "identity", "Idempotency-Key": request.idempotency_key}


async def _read_response(response: ClientResponse, host: str, limit: int) -> Response:
    """Raises CallFailed (`response_too_large`, `invalid_response`), or aiohttp's own errors.

    The limit holds both before and after decompression.
    """
    if (response.content_length or 0) > limit and not response.content.at_eof():
        raise _too_large(host, limit)
    received = bytearray()
    async for chunk in response.content.iter_any():
        received += chunk
        if len(received) > limit:
            raise _too_large(host, limit)
    headers, body = _received_headers(response), bytes(received)
    encoding = headers.get("content-encoding", "").strip().lower()
    if body and encoding in ENCODINGS:
        body = _decompress(body, encoding, host, limit)
        del headers["content-encoding"]
        headers.pop("content-length", None)
    return Response(response.status, headers, body)


def _received_headers(response: ClientResponse) -> dict[str, str]:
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


async def _never_resend(
    request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp repeats a GET, PUT or DELETE when it sees one of these errors, so it must not."""
    try:
        return await handler(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise aiohttp.ClientConnectionError from error


def _explain(error: Exception, attempt: Attempt, seconds: float) -> CallFailed:
    host = attempt.target.host
    if isinstance(error, TimeoutError):
        problem = "did not finish answering" if attempt.connected else "could not be reached"
        return CallFailed(
            f"{host} {problem} within {seconds:g} s (`timeout_secs`, else call_seconds)",
            code="call_timeout",
            maybe_delivered=attempt.connected,
        )
    if not attempt.connected:
        return _not_connected(error, host)
    if isinstance(error, aiohttp.ClientResponseError):
        return CallFailed(
            f"{host} did not answer in valid HTTP, with at most {MOST_HEADERS} headers of"
            f" {HEADER_BYTES // KIB} KiB each",
            code="invalid_response",
        )
    return CallFailed(
        f"the connection to {host} was lost before the whole response came", code="connection_lost"
    )


def _not_connected(error: Exception, host: str) -> CallFailed:
    if isinstance(error, aiohttp.ClientSSLError):
        cause = "the handshake failed; check that the port speaks HTTPS"
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            reason = getattr(error.certificate_error, "verify_message", "it is not valid")
            cause = f"its certificate was refused: {reason}"
        return NotSent(f"no secure connection to {host}: {cause}", code="tls_error")
    cause = type(error).__name__
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        cause = "the name did not resolve"
    elif isinstance(error, OSError) and error.errno:
        cause = os.strerror(error.errno).lower()
    return CallFailed(
        f"could not connect to {host}: {cause}", code="connection_failed", maybe_delivered=False
    )
