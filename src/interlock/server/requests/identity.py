"""Finds out which member a request claims to be from. Every job checks that claim again."""

from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from aiohttp import web
from msgspec import Struct

from interlock.engine.commands import members, sessions
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.errors import Unauthenticated
from interlock.nostr.auth import WINDOW_SECONDS, verify_http_auth
from interlock.server.requests import cookies, tenancy
from interlock.server.service import Service
from interlock.store.communities import CommunityRow
from interlock.store.members import MemberRow
from interlock.store.receipts import RECEIPTS, ReceiptRow, live_receipt


class Claim(Struct, frozen=True):
    community: str
    # Raises Unauthenticated once the token is revoked or the member removed.
    member: Callable[[Work], Awaitable[MemberRow]]


def bearer_token(request: web.Request) -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").strip().partition(" ")
    return token.strip() or None if scheme.lower() == "bearer" else None


def known_community(service: Service, request: web.Request) -> str | None:
    """The community of the request's token, if that was valid a moment ago. It needs no read."""
    token = bearer_token(request)
    return token and service.token_communities.get(digest_of(token))


async def replace_if_local(service: Service, request: web.Request) -> None:
    """Called for a refused token. This is how a node learns that its local one was revoked."""
    token, local = bearer_token(request), service.local_token
    if token and local and local.matches(token):
        await local.renew_if_revoked()


async def identify(
    service: Service, request: web.Request, read_body: Callable[[], Awaitable[bytes]]
) -> tuple[Claim, bytes]:
    """The claim and the body, which is not read if the token is unknown."""
    scheme = request.headers.get("Authorization", "").strip().partition(" ")[0]
    if token := bearer_token(request):
        community = await tenancy.community_for_token(service, request, token)
        claim = Claim(community, lambda work: members.authenticate_token(work, token))
        return claim, await read_body()
    if scheme.lower() == "nostr":
        body = await read_body()
        community, key = await signer(service, request, body, members.authenticate_key)
        return Claim(community, lambda work: members.authenticate_key(work, key)), body
    if not scheme and cookies.has_any(request):
        return await _session_claim(service, request), await read_body()
    raise Unauthenticated('send "Authorization: Bearer TOKEN", or sign the request (NIP-98)')


async def _session_claim(service: Service, request: web.Request) -> Claim:
    cookies.require_same_origin(service, request)
    community = (await tenancy.addressed_community(service, request)).id
    secret = cookies.session_secret(request, community)
    claim = Claim(community, lambda work: sessions.authenticate(work, secret))
    await service.engine.read(community, claim.member)
    service.budgets.enter(request, community)
    return claim


async def signer(
    service: Service,
    request: web.Request,
    body: bytes,
    admit: Callable[[Work, str], Awaitable[MemberRow]],
) -> tuple[str, str]:
    """The community and the key of a NIP-98 request, whose event cannot be used again."""
    community = await tenancy.addressed_community(service, request)
    url = origin(service, request, community) + request.raw_path

    # A job of its own, so that the event is used up even if the request is then refused.
    async def spend(work: Work) -> str:
        header = request.headers["Authorization"]
        event = verify_http_auth(header, url, request.method, body, work.now // 1000)
        await admit(work, event.pubkey)
        if await live_receipt(work.tx, f"nip98:{event.id}"):
            raise Unauthenticated(
                "that authorization event has been used; sign a new one", code="event_replayed"
            )
        expires_at = (event.created_at + WINDOW_SECONDS + 1) * 1000
        RECEIPTS.put(work.tx, ReceiptRow(id=f"nip98:{event.id}", expires_at=expires_at))
        return event.pubkey

    key = await service.engine.write(community.id, spend, shed=True)
    service.budgets.enter(request, community.id)
    return community.id, key


def origin(service: Service, request: web.Request, community: CommunityRow) -> str:
    """With a public URL, a forged Host cannot reuse a request signed for another server."""
    host, public_url = request.headers.get("Host", ""), service.engine.node.public_url
    if not service.has_public_url:
        return f"{request.scheme}://{host}"
    if community.host in tenancy.host_spellings(request):
        return f"{urlsplit(public_url).scheme}://{host}"
    return public_url
