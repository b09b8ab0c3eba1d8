"""Finds a request's community: by its token, its path prefix or its Host, or else the first."""

from aiohttp import web

from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.errors import NotFound, Unauthenticated
from interlock.formats.jsontext import repair_text
from interlock.formats.text import name_key
from interlock.server.service import Service
from interlock.store.communities import (
    CommunityRow,
    all_communities,
    community_at,
    community_by_id,
    community_of_token,
)
from interlock.store.database import SYSTEM

# Every route is served both with and without this prefix.
PREFIX = "/c/{community}"


async def community_for_token(service: Service, request: web.Request, token: str) -> str:
    digest = digest_of(token)
    home = service.token_communities.get(digest)
    if home is None:
        home = await service.engine.read(SYSTEM, lambda work: community_of_token(work.tx, digest))
        if home is None:
            raise Unauthenticated("that token is unknown or has been revoked", code="invalid_token")
        service.token_communities.put(digest, home)
    prefix = request.match_info.get("community")
    if prefix not in (None, home) and (await addressed_community(service, request)).id != home:
        raise _no_such_community()
    service.budgets.enter(request, home)
    return home


async def addressed_community(service: Service, request: web.Request) -> CommunityRow:
    prefix = request.match_info.get("community")
    if prefix is not None:
        return await service.shared_reads.ask(prefix, lambda work: _named(work, prefix))
    hosts = tuple(host_spellings(request))
    hosted = await service.shared_reads.ask(hosts, lambda work: community_at(work.tx, hosts))
    return hosted or service.engine.first_community


def host_spellings(request: web.Request) -> list[str]:
    """The Host header with its port, then without."""
    host = repair_text(request.headers.get("Host", "")).lower()
    return list(dict.fromkeys((host, host.partition(":")[0])))


async def _named(work: Work, reference: str) -> CommunityRow:
    if by_id := await community_by_id(work.tx, reference):
        return by_id
    for community in await all_communities(work.tx):
        if name_key(community.name) == name_key(reference):
            return community
    raise _no_such_community()


def _no_such_community() -> NotFound:
    return NotFound("there is no such community", code="unknown_community")
