"""The relay's HTTP routes. Their errors are Buzz's `{"error": text}`, not problem documents."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Any

import msgspec
from aiohttp import web

from interlock import __version__
from interlock.engine.kernel.work import Work
from interlock.errors import InterlockError, NotFound, TooLarge, Unauthenticated
from interlock.formats.jsontext import require_clean
from interlock.relay import writes
from interlock.relay.enrolment import Client, admit
from interlock.relay.filters import Filter, extra_calls, read_filters
from interlock.relay.history import History, count
from interlock.relay.transport import frames, run_routes
from interlock.relay.transport.connection import Relay, serve_socket
from interlock.relay.transport.refusals import explain
from interlock.server.requests import identity, tenancy
from interlock.server.requests.answers import HEADERS, abort_on_failure
from interlock.server.requests.bodies import read_body
from interlock.server.service import SERVICE
from interlock.store.members import MemberRow

NIP_11_TYPE = "application/nostr+json"
_NIPS = [1, 9, 10, 11, 25, 29, 42, 45, 98]
_CHUNK_BYTES = 64 * 1024
# NIP-11 requires that a client in a browser can read the document from any origin.
_ANY_ORIGIN = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Accept",
    "Access-Control-Allow-Methods": "GET",
}

Handler = Callable[[Relay, web.Request], Awaitable[web.StreamResponse]]
Reader = Callable[[web.Request, Work, MemberRow], Awaitable[Any]]


def add_relay(app: web.Application, *, is_open: bool = False) -> None:
    relay, runs = Relay(app[SERVICE], is_open=is_open), "/workflows/{workflow}/runs"
    table: list[tuple[str, str, Handler]] = [
        ("GET", "/", _root),
        ("GET", "/info", _information),
        ("POST", "/events", _post_event),
        ("POST", "/query", _query),
        ("POST", "/count", _count),
        ("GET", runs, partial(_read, run_routes.runs)),
        ("GET", runs + "/{run}/approvals", partial(_read, run_routes.approvals)),
    ]
    for prefix in ("", tenancy.PREFIX):
        for method, path, handler in table:
            app.router.add_route(method, prefix + path, partial(_answer, handler, relay))
    app.router.add_route("GET", tenancy.PREFIX, partial(_answer, _root, relay))


async def _answer(handler: Handler, relay: Relay, request: web.Request) -> web.StreamResponse:
    try:
        for value in request.match_info.values():
            require_clean(value, "the path")
        return await handler(relay, request)
    except InterlockError as error:
        return _refused(error)


async def _root(relay: Relay, request: web.Request) -> web.StreamResponse:
    if request.headers.get("Upgrade", "").strip().lower() == "websocket":
        return await serve_socket(relay, request)
    accept, path = request.headers.get("Accept", ""), request.rel_url.raw_path
    if accept.startswith("text/html") and path.endswith("/"):
        # A browser gets a relative address, which holds behind a proxy's prefix too.
        console = "console/"
    elif NIP_11_TYPE in accept:
        return await _information(relay, request)
    else:
        console = path.rstrip("/") + "/console/"
    return web.Response(status=302, headers={"Location": console, "Vary": "Accept"})


async def _information(relay: Relay, request: web.Request) -> web.Response:
    community, limits = await tenancy.addressed_community(relay.service, request), relay.limits
    document = {
        "name": community.name,
        "description": "Durable workflows for chat channels",
        "pubkey": None,
        "self": relay.engine.node.host_of(community.id).own_id,
        "supported_nips": _NIPS,
        "software": "interlock",
        "version": __version__,
        "limitation": {
            "max_message_length": limits.relay_frame_bytes,
            "max_content_length": limits.relay_content_bytes,
            "max_subscriptions": limits.relay_subscriptions,
            "max_filters": limits.relay_filters,
            "max_limit": limits.relay_filter_events,
            "max_subid_length": frames.SUBSCRIPTION_ID_LENGTH,
            "created_at_lower_limit": limits.relay_drift_seconds,
            "created_at_upper_limit": limits.relay_drift_seconds,
            "auth_required": True,
            "payment_required": False,
            "restricted_writes": True,
        },
    }
    response = _json(document)
    response.headers.update({**_ANY_ORIGIN, "Vary": "Accept"})
    response.content_type = NIP_11_TYPE
    return response


async def _post_event(relay: Relay, request: web.Request) -> web.Response:
    client, body = await _signed(relay, request)
    event = frames.event(body)
    try:
        verdict = await writes.submit(client, event, is_open=relay.is_open)
    except InterlockError as error:
        return _refused(error, event.kind)
    if not verdict.accepted and not verdict.message.startswith("duplicate:"):
        return _json({"error": verdict.message}, 400)
    return _json({"event_id": event.id, "accepted": verdict.accepted, "message": verdict.message})


async def _query(relay: Relay, request: web.Request) -> web.StreamResponse:
    """A long answer is sent as it is read, and never held whole."""
    client, filters = await _signed_filters(relay, request)
    history = History(client, filters)
    await client.read(history.begin)
    chunks = _json_array(history.events())
    chunk, headers = await anext(chunks), {**HEADERS, "Content-Type": "application/json"}
    if len(chunk) < _CHUNK_BYTES:
        return web.Response(body=chunk, headers=headers)
    response = web.StreamResponse(headers=headers)
    with abort_on_failure(request):
        await response.prepare(request)
        while chunk:
            async with asyncio.timeout(relay.limits.relay_send_seconds):
                await response.write(chunk)
            chunk = await anext(chunks, b"")
    return response


async def _json_array(items: AsyncIterator[object]) -> AsyncIterator[bytes]:
    """Encode the items as one array, in chunks of which only the last may be short."""
    unsent, comma = bytearray(b"["), b""
    async for item in items:
        unsent += comma + msgspec.json.encode(item)
        comma = b","
        while len(unsent) > _CHUNK_BYTES:
            yield bytes(unsent[:_CHUNK_BYTES])
            del unsent[:_CHUNK_BYTES]
    yield bytes(unsent) + b"]"


async def _count(relay: Relay, request: web.Request) -> web.Response:
    client, filters = await _signed_filters(relay, request)
    return _json({"count": await client.read(partial(count, filters))})


async def _read(reader: Reader, relay: Relay, request: web.Request) -> web.Response:
    client, _ = await _signed(relay, request)
    try:
        return _json(await client.read(partial(reader, request)))
    except InterlockError as error:
        is_outsider = error.code == "not_a_channel_member"
        status = 404 if isinstance(error, NotFound) else 403 if is_outsider else None
        return _refused(error, status=status)


async def _signed(relay: Relay, request: web.Request) -> tuple[Client, bytes]:
    """Return the client that signed the request, and the body."""
    if "Authorization" not in request.headers:
        raise Unauthenticated("sign the request (NIP-98)")
    try:
        body = await read_body(request, relay.limits.body_bytes, "body_bytes")
    except TooLarge as error:
        raise TooLarge(error.message, code="body_too_large") from None
    enrol = partial(admit, is_open=relay.is_open)
    community, key = await identity.signer(relay.service, request, body, enrol)
    relay.calls.spend(community, key)
    return Client(relay.engine, community, key), body


async def _signed_filters(relay: Relay, request: web.Request) -> tuple[Client, list[Filter]]:
    client, body = await _signed(relay, request)
    filters = read_filters(frames.filter_list(body), client.key, relay.limits, by_http=True)
    for _ in range(extra_calls(filters, relay.limits)):
        relay.calls.spend(client.community, client.key)
    return client, filters


def _refused(
    error: InterlockError, kind: int | None = None, *, status: int | None = None
) -> web.Response:
    message, usual_status = explain(error, kind)
    response = _json({"error": message}, status or usual_status)
    if response.status in (429, 503):
        response.headers["Retry-After"] = str(error.details.get("retry_after", 1))
    return response


def _json(body: Any, status: int = 200) -> web.Response:
    data = msgspec.json.encode(body)
    return web.Response(status=status, body=data, headers=HEADERS, content_type="application/json")
