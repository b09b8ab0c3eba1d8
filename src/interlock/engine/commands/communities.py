"""Creating communities, and the operator, who is the only member that may."""

import re

from msgspec import Struct

from interlock.core.authority import checked_name
from interlock.core.project import DEFAULT_CHANNEL
from interlock.engine.commands import members
from interlock.engine.commands.channels import create_channel
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Forbidden, Invalid
from interlock.formats.text import name_key
from interlock.store import audit
from interlock.store.channels import CHANNELS
from interlock.store.communities import CommunityRow, all_communities, create_with_admin
from interlock.store.members import MEMBERS, TOKENS, MemberRow

_HOST_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?(:[0-9]{1,5})?")


class NewCommunity(Struct, frozen=True):
    community: CommunityRow
    admin: MemberRow
    token: str


async def create_community(
    work: Work, actor: MemberRow, name: str, host: str | None = None
) -> NewCommunity:
    """`host` is the host name in the HTTP requests that are meant for this community."""
    if not actor.is_operator:
        raise Forbidden("only the operator may create communities", code="operator_required")
    name = checked_name(name, "a community's name")
    host = host.strip().lower() if host else None
    if host is not None and not _HOST_NAME.fullmatch(host):
        raise Invalid("host must be a host name, with or without a port", code="invalid_host")
    existing = await all_communities(work.tx)
    if any(name_key(other.name) == name_key(name) for other in existing):
        raise Conflict(f'there is a community called "{name}" already', code="name_taken")
    if host is not None and any(other.host == host for other in existing):
        raise Conflict(f"another community has the host {host}", code="host_taken")
    community, admin, tx = await create_with_admin(work.tx, name, host)
    inside = Work(tx, work.node)
    await create_channel(inside, admin, DEFAULT_CHANNEL, private=False)
    audit.record(work.tx, actor.id, "community.created", community.id, name=community.name)
    token = members.grant_token(inside, admin.id, actor.id, members.new_token())
    return NewCommunity(community, admin, token)


async def create_first_channel(work: Work) -> None:
    """Give the first community its default channel, unless it has ever had a channel."""
    if not (work.host.channels_managed_by or await CHANNELS.find_any(work.tx)):
        await create_channel(work, await the_operator(work), DEFAULT_CHANNEL, private=False)


async def the_operator(work: Work) -> MemberRow:
    operator = await MEMBERS.find_any(work.tx, is_operator=True)
    assert operator is not None, "only the first community has an operator"
    return operator


async def set_operator_token(work: Work, source: str, token: str | None) -> bool:
    """Make this the operator's only token from a source. Return whether there was one before."""
    operator = await the_operator(work)
    earlier = await TOKENS.find(work.tx, member=operator.id, issuer=source)
    if [each.digest for each in earlier] != ([digest_of(token)] if token else []):
        for each in earlier:
            TOKENS.delete(work.tx, each.digest)
        if token:
            members.grant_token(work, operator.id, source, token)
    return bool(earlier)
