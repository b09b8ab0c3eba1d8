"""Serves each WebSocket: authentication (NIP-42), then NIP-01's frames one at a time."""

import asyncio
import logging
import secrets
import time
from collections.abc import Sequence
from functools import partial

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from interlock.engine.kernel.work import Work
from interlock.errors import InterlockError, Invalid, Overloaded, Unauthenticated, Unavailable
from interlock.nostr.auth import verify_socket_auth
from interlock.nostr.event import Event
from interlock.nostr.kinds import Kind
from interlock.relay import writes
from interlock.relay.enrolment import Client, admit
from interlock.relay.filters import Filter, channels_named_by, read_filters
from interlock.relay.history import History, count, require_one_readable
from interlock.relay.submission import STORED, Verdict
from interlock.relay.transport import frames
from interlock.relay.transport.hub import Hub
from interlock.relay.transport.peer import Peer, Subscription, frame
from interlock.relay.transport.refusals import explain
from interlock.server.overload.rates import Rate
from interlock.server.requests import identity, tenancy
from interlock.server.service import Service
from interlock.store.members import MemberRow
from interlock.store.relay_events import head_of

_VERBS = "AUTH, EVENT, REQ, COUNT and CLOSE"
_INTERNAL_ERROR = Unavailable("Interlock itself failed; its log has the cause")

log = logging.getLogger(__name__)


class Relay:
    """What the relay's connections and requests share on one node."""

    def __init__(self, service: Service, *, is_open: bool) -> None:
        self.service = service
        self.engine = service.engine
        self.limits = limits = service.engine.node.limits
        self.is_open = is_open
        self.frames = Rate(limits.relay_frames_per_5_seconds, 5)
        self.events = Rate(limits.relay_events_per_minute, 60)
        self.calls = Rate(limits.relay_calls_per_minute, 60)
        # The authenticated connections. Until then a socket counts as an unauthenticated request.
        self.connections: set[Peer] = set()
        self._hubs: dict[str, Hub] = {}

    def hub(self, community: str) -> Hub:
        if community not in self._hubs:
            self._hubs[community] = Hub(self.service, community)
        return self._hubs[community]

    def require_room(self) -> None:
        if len(self.connections) >= self.limits.relay_connections:
            raise Overloaded("this node has all the connections that it takes (relay_connections)")


async def serve_socket(relay: Relay, request: web.Request) -> web.StreamResponse:
    community = await tenancy.addressed_community(relay.service, request)
    if relay.service.is_stopping:
        raise Unavailable("the server is shutting down; try again", code="shutting_down")
    relay.require_room()
    url = identity.origin(relay.service, request, community) + request.rel_url.raw_path
    socket = web.WebSocketResponse(
        autoping=False, compress=False, max_msg_size=relay.limits.relay_frame_bytes + 1
    )
    await socket.prepare(request)
    peer = Peer(request, socket, relay.limits)
    with relay.service.budgets.waiting(request, peer.drop):
        try:
            await _Connection(relay, community.id, url, peer).listen(request, socket)
        finally:
            relay.connections.discard(peer)
            await relay.hub(community.id).leave(peer)
            await peer.finish()
    return socket


class _Connection:
    def __init__(self, relay: Relay, community: str, url: str, peer: Peer) -> None:
        self.relay = relay
        self.community = community
        self.url = url
        self.peer = peer
        self.challenge = secrets.token_hex(32)

    async def listen(self, request: web.Request, socket: web.WebSocketResponse) -> None:
        peer = self.peer
        peer.push(frame("AUTH", self.challenge))
        deadline = asyncio.get_running_loop().call_later(
            self.relay.limits.relay_auth_seconds, self._end_if_unauthenticated
        )
        async for message in socket:
            peer.heard_at = time.monotonic()
            if peer.is_ending:
                break
            if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                await self._handle(message.data)
            elif message.type == WSMsgType.PING:
                await peer.reply(bytes(message.data), WSMsgType.PONG)
            if peer.key:
                # From here on it counts as a connection, and no longer as a request.
                self.relay.service.budgets.leave(request)
            # Frames that have arrived together must not block the event loop.
            await asyncio.sleep(0)
        deadline.cancel()

    def _end_if_unauthenticated(self) -> None:
        if not self.peer.key:
            self.peer.push(frame("NOTICE", "auth-required: no AUTH came in time"))
            self.peer.end(code=WSCloseCode.POLICY_VIOLATION)

    async def _handle(self, data: str | bytes) -> None:
        try:
            verb, (first, *rest) = frames.split(data)
            if verb in ("AUTH", "EVENT"):
                await self._answer_event(verb, first)
            elif verb in ("REQ", "COUNT"):
                await self._answer_request(verb, frames.subscription_id(first), rest)
            elif verb == "CLOSE":
                self.peer.subscriptions.pop(frames.subscription_id(first), None)
            else:
                raise Invalid(f'there is no verb "{verb:.20}"; send one of {_VERBS}')
        except Invalid as error:
            await self._refuse_malformed(data, explain(error)[0])

    async def _refuse_malformed(self, data: str | bytes, why: str) -> None:
        """Refuse a malformed frame with an OK or a CLOSED if possible, as clients expect one."""
        match frames.salvage(data):
            case ["AUTH" | "EVENT", {"id": str(event_id)}, *_]:
                await self.peer.reply(frame("OK", event_id[:64], False, why))
            case ["REQ" | "COUNT", str(name), *_] if name:
                await self._close(name, why)
            case _:
                await self.peer.reply(frame("NOTICE", why))

    async def _answer_event(self, verb: str, data: msgspec.Raw) -> None:
        event_id, kind = frames.event_id(data), None
        try:
            event = frames.event(data)
            kind = event.kind
            verdict = await (self._authenticate if verb == "AUTH" else self._publish)(event)
        except Exception as error:
            verdict = Verdict(False, _refusal(error, kind))
            if isinstance(error, Overloaded):
                # Buzz reports a rate limit only as a NOTICE, so its clients expect one.
                self.peer.push(frame("NOTICE", verdict.message))
        await self.peer.reply(frame("OK", event_id, verdict.accepted, verdict.message))
        if verb == "AUTH" and not self.peer.key:
            self.peer.end(code=WSCloseCode.POLICY_VIOLATION)

    async def _authenticate(self, event: Event) -> Verdict:
        if self.peer.key:
            raise Unauthenticated("this connection is authenticated already")

        async def job(work: Work) -> int:
            verify_socket_auth(event, self.challenge, self.url, work.now // 1000)
            await admit(work, event.pubkey, is_open=self.relay.is_open)
            return await head_of(work.tx)

        engine = self.relay.engine
        head = await (engine.write if self.relay.is_open else engine.read)(self.community, job)
        self.relay.require_room()
        self.peer.key = event.pubkey
        self.relay.connections.add(self.peer)
        self.relay.hub(self.community).join(self.peer, head)
        return STORED

    async def _publish(self, event: Event) -> Verdict:
        client = self._authenticated_client()
        if event.kind == Kind.PRESENCE:
            writes.check_event(event, self.peer.key, self.relay.limits)
            return STORED
        self.relay.events.spend(self.community, self.peer.key)
        return await writes.submit(client, event, is_open=self.relay.is_open)

    async def _answer_request(self, verb: str, name: str, given: Sequence[msgspec.Raw]) -> None:
        try:
            client = self._authenticated_client()
            objects = list(map(frames.filter_object, given))
            filters = read_filters(objects, self.peer.key, self.relay.limits)
            if verb == "COUNT":
                total = await client.read(partial(count, filters))
                await self.peer.reply(frame("COUNT", name, {"count": total}))
            else:
                await self._subscribe(client, name, filters, sum(map(len, given)))
        except Exception as error:
            await self._close(name, _refusal(error))

    async def _close(self, name: str, why: str) -> None:
        self.peer.subscriptions.pop(name, None)
        await self.peer.reply(frame("CLOSED", name, why))

    async def _subscribe(self, client: Client, name: str, filters: list[Filter], size: int) -> None:
        peer, limits, channels = self.peer, self.relay.limits, channels_named_by(filters)
        others = [each.size for each in peer.subscriptions.values() if each.id != name]
        if len(others) >= limits.relay_subscriptions:
            raise Unavailable("too many subscriptions (relay_subscriptions)")
        if sum(others) + size > limits.relay_subscription_bytes:
            raise Unavailable("too many filters; close a subscription (relay_subscription_bytes)")
        subscription = peer.subscriptions[name] = Subscription(name, filters, channels, size)
        history = History(client, filters)

        async def job(work: Work, reader: MemberRow) -> None:
            if channels:
                await require_one_readable(work, reader, channels)
            await history.begin(work, reader)

        await client.read(job)
        async for event in history.events():
            if peer.is_ending:
                return
            await peer.reply(frame("EVENT", name, event))
        peer.push(frame("EOSE", name))
        peer.go_live(subscription, history.head)

    def _authenticated_client(self) -> Client:
        """Also counts the frame against the key's rate limit."""
        if not self.peer.key:
            raise Unauthenticated("answer the AUTH challenge first")
        self.relay.frames.spend(self.community, self.peer.key)
        return Client(self.relay.engine, self.community, self.peer.key)


def _refusal(error: Exception, kind: int | None = None) -> str:
    if not isinstance(error, InterlockError):
        log.error("a relay frame failed", exc_info=error)
        error = _INTERNAL_ERROR
    return explain(error, kind)[0]
