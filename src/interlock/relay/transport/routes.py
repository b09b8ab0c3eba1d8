"""The relay's HTTP routes. Their errors are Buzz's `{"error": text}`, not problem documents."""

from collections.abc import Awaitable, Callable
from functools import partial
from importlib.metadata import version
from typing import Any

import msgspec
from aiohttp import web

from interlock.definition.jsontext import require_clean
from interlock.engine.kernel.work import Work
from interlock.errors import InterlockError, NotFound, TooLarge, Unauthenticated
from interlock.relay import reads
from interlock.relay.enrolment import admit
from interlock.relay.filters import Filter
from interlock.relay.history import History
from interlock.relay.transport import frames, run_routes
from interlock.relay.transport.arrays import send_array
from interlock.relay.transport.connection import serve_socket
from interlock.relay.transport.refusals import explain
from interlock.relay.transport.state import RELAY, Relay
from interlock.server.requests import identity, tenancy
from interlock.server.requests.bodies import read_body
from interlock.server.service import Service
from interlock.store.members import MemberRow

NIP_11_TYPE = "application/nostr+json"
_NIPS = [1, 9, 10, 11, 25, 29, 42, 45, 98]
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
# NIP-11 requires that a client in a browser can read the document from any origin.
_ANY_ORIGIN = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Accept",
    "Access-Control-Allow-Methods": "GET",
}

Handler = Callable[[Relay, web.Request], Awaitable[web.StreamResponse]]
Reader = Callable[[Work, MemberRow, web.Request], Awaitable[Any]]


def add_relay(
    app: web.Application, service: Service, prefixes: tuple[str, ...], *, is_open: bool = False
) -> None:
    app[RELAY] = Relay(service, is_open=is_open)
    table: list[tuple[str, str, Handler]] = [
        ("GET", "/", _root),
        ("GET", "/info", _information),
        ("POST", "/events", _post_event),
        ("POST", "/query", _query),
        ("POST", "/count", _count),
        ("GET", "/workflows/{workflow}/runs", partial(_read, run_routes.runs)),
        (
            "GET",
            "/workflows/{workflow}/runs/{run}/approvals",
            partial(_read, run_routes.approvals),
        ),
    ]
    for prefix in prefixes:
        for method, path, handler in table:
            app.router.add_route(method, prefix + path, partial(_answer, handler))
        if prefix:
            app.router.add_route("GET", prefix, partial(_answer, _root))


async def _answer(handler: Handler, request: web.Request) -> web.StreamResponse:
    try:
        for value in request.match_info.values():
            require_clean(value, "the path")
        return await handler(request.app[RELAY], request)
    except InterlockError as error:
        return _refused(error)


async def _root(relay: Relay, request: web.Request) -> web.StreamResponse:
    if request.headers.get("Upgrade", "").strip().lower() == "websocket":
        return await serve_socket(relay, request)
    if NIP_11_TYPE in request.headers.get("Accept", ""):
        return await _information(relay, request)
    console = request.rel_url.raw_path.rstrip("/") + "/console/"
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
        "version": version("interlock"),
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
    community, key, body = await _signed(relay, request)
    event = frames.event(body)
    try:
        verdict = await relay.submit(community, key, event)
    except InterlockError as error:
        return _refused(error, event.kind)
    if not verdict.accepted and not verdict.message.startswith("duplicate:"):
        return _json({"error": verdict.message}, 400)
    return _json({"event_id": event.id, "accepted": verdict.accepted, "message": verdict.message})


async def _query(relay: Relay, request: web.Request) -> web.StreamResponse:
    community, key, filters = await _signed_filters(relay, request)
    history = History(relay.engine, community, key)

    async def job(work: Work) -> None:
        await history.find(work, await admit(work, key), filters)

    await relay.engine.read(community, job)
    return await send_array(request, history.events(), _HEADERS, relay.limits.relay_send_seconds)


async def _count(relay: Relay, request: web.Request) -> web.Response:
    community, key, filters = await _signed_filters(relay, request)

    async def job(work: Work) -> int:
        return await reads.count(work, await admit(work, key), filters)

    return _json({"count": await relay.engine.read(community, job)})


async def _read(reader: Reader, relay: Relay, request: web.Request) -> web.Response:
    community, key, _ = await _signed(relay, request)

    async def job(work: Work) -> Any:
        return await reader(work, await admit(work, key), request)

    try:
        return _json(await relay.engine.read(community, job))
    except InterlockError as error:
        is_outsider = error.code == "not_a_channel_member"
        status = 404 if isinstance(error, NotFound) else 403 if is_outsider else None
        return _refused(error, status=status)


async def _signed(relay: Relay, request: web.Request) -> tuple[str, str, bytes]:
    """Return the community, the key that signed the request, and the body."""
    if "Authorization" not in request.headers:
        raise Unauthenticated("sign the request (NIP-98)")
    try:
        body = await read_body(request, relay.limits.body_bytes, "body_bytes")
    except TooLarge as error:
        raise TooLarge(error.message, code="body_too_large") from None
    community, key = await identity.signer(relay.service, request, body, relay.admit)
    relay.calls.spend(community, key)
    return community, key, body


async def _signed_filters(relay: Relay, request: web.Request) -> tuple[str, str, list[Filter]]:
    community, key, body = await _signed(relay, request)
    filters = reads.read_filters(frames.filter_list(body), key, relay.limits, by_http=True)
    for _ in range(reads.extra_calls(filters, relay.limits)):
        relay.calls.spend(community, key)
    return community, key, filters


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
    return web.Response(status=status, body=data, headers=_HEADERS, content_type="application/json")
