"""Founding communities, and the operator who may."""

import re
import uuid
from dataclasses import dataclass

from interlock.core.authority import ADMIN, KEEPER, checked_name, name_key
from interlock.core.project import DEFAULT_CHANNEL
from interlock.engine.commands import members
from interlock.engine.commands.channels import create_channel
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Forbidden, Invalid
from interlock.store import audit
from interlock.store.communities import CommunityRow, add_community, all_communities
from interlock.store.members import MEMBERS, TOKENS, MemberRow, find_operator, tokens_issued_by

FIRST_COMMUNITY = "main"
FIRST_ADMIN = "Administrator"
_HOST = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?(:[0-9]{1,5})?")


@dataclass(frozen=True, slots=True)
class Founded:
    community: CommunityRow
    admin: MemberRow
    token: str


async def create_community(
    work: Work, actor: MemberRow, name: str, host: str | None = None
) -> Founded:
    if not actor.is_operator:
        raise Forbidden("only the operator may create communities", code="operator_required")
    community, admin, inside = await _create(work, name, host)
    audit.record(work.tx, actor.id, "community.created", community.id, name=community.name)
    token = members.grant_token(inside, admin.id, actor.id, members.new_token())
    return Founded(community, admin, token)


async def first_community(work: Work) -> CommunityRow:
    """The first community, founded now if there is none. Its admin is the operator."""
    if existing := await all_communities(work.tx):
        return existing[0]
    return (await _create(work, FIRST_COMMUNITY, None))[0]


async def the_operator(work: Work) -> MemberRow:
    operator = await find_operator(work.tx)
    assert operator is not None, "only the first community has an operator"
    return operator


async def set_operator_token(work: Work, source: str, token: str | None) -> bool:
    """Make this the operator's one token from a source, and say whether they had one before."""
    operator = await the_operator(work)
    earlier = await tokens_issued_by(work.tx, operator.id, source)
    if [each.digest for each in earlier] != ([digest_of(token)] if token else []):
        for each in earlier:
            TOKENS.delete(work.tx, each.digest)
        if token:
            members.grant_token(work, operator.id, source, token)
    return bool(earlier)


async def _create(work: Work, name: str, host: str | None) -> tuple[CommunityRow, MemberRow, Work]:
    name = checked_name(name, "a community's name")
    host = host.strip().lower() if host else None
    if host is not None and not _HOST.fullmatch(host):
        raise Invalid("host must be a host name, with or without a port", code="invalid_host")
    existing = await all_communities(work.tx)
    if any(name_key(other.name) == name_key(name) for other in existing):
        raise Conflict(f'there is a community called "{name}" already', code="name_taken")
    if host is not None and any(other.host == host for other in existing):
        raise Conflict(f"another community has the host {host}", code="host_taken")
    community = CommunityRow(str(uuid.uuid4()), len(existing) + 1, name, host, work.now)
    await add_community(work.tx, community)
    inside = Work(work.tx.for_new_community(community.id), work.node)
    admin = MemberRow(
        members.new_member_id(),
        inside.tx.next_seq(),
        FIRST_ADMIN,
        name_key(FIRST_ADMIN),
        (ADMIN, KEEPER),
        work.now,
        is_operator=not existing,
    )
    MEMBERS.put(inside.tx, admin)
    create_channel(inside, admin, DEFAULT_CHANNEL, private=False)
    return community, admin, inside
