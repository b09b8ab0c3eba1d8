"""Creating and changing channels, and who is in them."""

import uuid

from msgspec.structs import replace

from interlock.core.authority import CHANNEL_ROLES, checked_name
from interlock.engine import access, posting
from interlock.engine.posting import Voice
from interlock.engine.triggers import member_joined
from interlock.engine.work import Work
from interlock.errors import Conflict, Forbidden, Invalid, NotFound
from interlock.store import audit
from interlock.store.channels import (
    CHANNELS,
    MEMBERSHIPS,
    STREAM,
    ChannelRow,
    MembershipRow,
    channel_owners,
    channel_role,
)
from interlock.store.members import MemberRow


def create_channel(work: Work, actor: MemberRow, name: str, *, private: bool = True) -> ChannelRow:
    """Names need not be unique, as in Buzz. The creator becomes its owner."""
    tx = work.tx
    name = _checked(name)
    key = access.channel_key(name)
    channel = ChannelRow(str(uuid.uuid4()), tx.next_seq(), name, key, STREAM, private, tx.now)
    MEMBERSHIPS.put(tx, MembershipRow(channel.id, actor.id, tx.next_seq(), "owner"))
    audit.record(tx, actor.id, "channel.created", channel.id, name=name, private=private)
    return CHANNELS.put(tx, channel)


async def change_channel(
    work: Work,
    actor: MemberRow,
    channel_id: str,
    *,
    name: str | None = None,
    topic: str | None = None,
    archived: bool | None = None,
    private: bool | None = None,
) -> ChannelRow:
    """Anyone who can post may set the topic; the rest takes a channel admin."""
    given = {"name": name, "archived": archived, "private": private}
    changes = {field: value for field, value in given.items() if value is not None}
    find = access.managed_channel if changes else access.readable_channel
    channel = await find(work, actor, channel_id)
    if name is not None:
        channel = replace(channel, name=_checked(name), name_key=access.channel_key(name))
    if private is not None:
        channel = replace(channel, private=private)
    if archived is False:
        channel = replace(channel, archived=False)
    if topic is not None:
        channel = posting.set_topic(work, channel, Voice(actor.id), topic)
    if archived:
        channel = replace(channel, archived=True)
    if changes:
        audit.record(work.tx, actor.id, "channel.changed", channel.id, **changes)
    return CHANNELS.put(work.tx, channel)


async def put_member(
    work: Work, actor: MemberRow, channel_id: str, member_id: str, role: str = "member"
) -> MembershipRow:
    if role not in CHANNEL_ROLES:
        raise Invalid(f"a channel role is one of {', '.join(CHANNEL_ROLES)}", code="invalid_role")
    before = await MEMBERSHIPS.get(work.tx, channel_id, member_id)
    joins_by_itself = member_id == actor.id and role == "member" and before is None
    find = access.readable_channel if joins_by_itself else access.managed_channel
    channel = await find(work, actor, channel_id)
    member = await access.find_member(work, member_id)
    if (role == "owner") != (before is not None and before.role == "owner"):
        await _check_change_of_owners(work, actor, channel, leaving=role != "owner")
    seq = before.seq if before else work.tx.next_seq()
    membership = MEMBERSHIPS.put(work.tx, MembershipRow(channel.id, member.id, seq, role))
    audit.record(work.tx, actor.id, "channel.member_set", channel.id, member=member.id, role=role)
    if before is None:
        joined = posting.notice(work, channel, Voice(actor.id), "member_joined", target=member.id)
        await member_joined.fire(work, channel, member, role, joined)
    return membership


async def remove_member(work: Work, actor: MemberRow, channel_id: str, member_id: str) -> None:
    find = access.readable_channel if member_id == actor.id else access.managed_channel
    channel = await find(work, actor, channel_id)
    role = await channel_role(work.tx, channel.id, member_id)
    if role is None:
        raise NotFound(f"that member is not in #{channel.name}", code="unknown_member")
    if role == "owner":
        await _check_change_of_owners(work, actor, channel, leaving=True)
    MEMBERSHIPS.delete(work.tx, channel.id, member_id)
    posting.notice(work, channel, Voice(actor.id), "member_removed", target=member_id)
    audit.record(work.tx, actor.id, "channel.member_removed", channel.id, member=member_id)


async def _check_change_of_owners(
    work: Work, actor: MemberRow, channel: ChannelRow, *, leaving: bool
) -> None:
    owners = [owner.member for owner in await channel_owners(work.tx, channel.id)]
    if not actor.is_admin and actor.id not in owners:
        raise Forbidden("only an owner may change who owns a channel", code="owner_required")
    # A community admin can always appoint another, so may put out even the last.
    if leaving and len(owners) == 1 and (owners == [actor.id] or not actor.is_admin):
        raise Conflict(
            f"#{channel.name} would have no owner; make someone else one first", code="last_owner"
        )


def _checked(name: str) -> str:
    return checked_name(name.strip().removeprefix("#"), "a channel's name")
