"""Jobs that make our channels and members match the host's.

Someone known only from the host has no role here, and a name that picks nobody. The operator
owns the workflows, and in each channel holds whatever role the host gives to `owner`.
"""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from interlock.core.authority import BUILT_IN_ROLES, name_key
from interlock.core.mentions import Text, find_mentions, folded
from interlock.engine.authority import naming
from interlock.engine.chat import posting
from interlock.engine.commands.communities import the_operator
from interlock.engine.kernel.work import Work
from interlock.engine.triggers import member_joined
from interlock.hosts.buzz.listings import Description, Roster
from interlock.store import audit
from interlock.store.attached import (
    HOST_CHANNELS,
    HOST_PROFILES,
    HostChannel,
    HostProfile,
    joined_channels,
    profiles_in,
)
from interlock.store.channels import (
    CHANNELS,
    MEMBERSHIPS,
    STREAM,
    ChannelRow,
    MembershipRow,
    memberships_in,
)
from interlock.store.members import (
    MEMBERS,
    MemberRow,
    member_named,
    members_of_channel,
    members_with_role,
)
from interlock.store.transaction import Transaction

_SHORT_KEY = 8


async def put_names(work: Work, names: Mapping[str, str]) -> None:
    for key, name in names.items():
        if await HOST_PROFILES.get(work.tx, key) != (profile := HostProfile(key, name)):
            HOST_PROFILES.put(work.tx, profile)
        member = await MEMBERS.get(work.tx, key)
        if member is not None and member.enrolled:
            continue
        shown = name if name and not await _is_taken(work, name) else key[:_SHORT_KEY]
        if member is None:
            MEMBERS.put(
                work.tx,
                MemberRow(key, work.tx.next_seq(), shown, key, (), work.now, enrolled=False),
            )
        elif member.name != shown:
            MEMBERS.put(work.tx, replace(member, name=shown))


async def put_description(work: Work, described: Description) -> None:
    before = await CHANNELS.get(work.tx, described.id)
    channel = replace(
        before or ChannelRow(described.id, work.tx.next_seq(), "", "", STREAM, True, work.now),
        name=described.name,
        name_key=naming.channel_key(described.name),
        topic=described.topic,
        private=described.private,
        archived=described.archived,
    )
    if channel != before:
        CHANNELS.put(work.tx, channel)


async def put_roster(work: Work, channel_id: str, roster: Roster, owner: str) -> None:
    """Those who have come since the last list set off `member_joined`."""
    before = await HOST_CHANNELS.get(work.tx, channel_id)
    if before and before.listed_at > roster.listed_at:
        return
    was_in = before is not None and before.joined
    after = HostChannel(channel_id, True, roster.listed_at, before.read_until if before else None)
    if after != before:
        HOST_CHANNELS.put(work.tx, after)
    roles = {key: role for key, role in roster.roles.items() if key != work.host.own_id}
    operator = await the_operator(work)
    borrowed = {operator.id: roster.roles[owner]} if owner in roster.roles else {}
    newcomers = await _set_members(work, channel_id, roles | borrowed)
    if not was_in:
        audit.record(work.tx, None, "host.channel_joined", channel_id)
        return
    for member in newcomers:
        if not member.is_operator:
            channel, voice = await CHANNELS.require(work.tx, channel_id), posting.own_voice(work)
            notice = posting.notice(work, channel, voice, "member_joined", target=member.id)
            await member_joined.fire(work, channel, member, roles[member.id], notice)


async def leave(work: Work, channels: Collection[str]) -> list[ChannelRow]:
    """Nobody has standing in a channel that the bot is out of. Returns those just left."""
    left = [each for each in await joined_channels(work.tx) if each.id in channels]
    for each in left:
        HOST_CHANNELS.put(work.tx, replace(each, joined=False, read_until=None))
        await _set_members(work, each.id, {})
        audit.record(work.tx, None, "host.channel_left", each.id)
    return [await CHANNELS.require(work.tx, each.id) for each in left]


async def mentioned_in(tx: Transaction, channel_id: str, text: Text) -> list[str]:
    """By profile name, or by a name that our admin gave, which wins."""
    members = await members_of_channel(tx, channel_id)
    given = {m.id: m.name for m in members if m.enrolled and not m.is_operator}
    taken = {folded(name) for name in given.values()}
    profiles = await profiles_in(tx, channel_id)
    chosen = {f"{each.id}/": each.name for each in profiles if folded(each.name) not in taken}
    return list(dict.fromkeys(key.rstrip("/") for key in find_mentions(text, given | chosen)))


async def _set_members(work: Work, channel_id: str, roles: Mapping[str, str]) -> list[MemberRow]:
    tx, newcomers = work.tx, []
    before = {each.member: each for each in await memberships_in(tx, channel_id)}
    for key in before.keys() - roles.keys():
        MEMBERSHIPS.delete(tx, channel_id, key)
    for key, role in roles.items():
        if earlier := before.get(key):
            if earlier.role != role:
                MEMBERSHIPS.put(tx, replace(earlier, role=role))
        # Whom our admin has removed stays out, whatever the host says.
        elif not (member := await MEMBERS.require(tx, key)).removed:
            MEMBERSHIPS.put(tx, MembershipRow(channel_id, key, tx.next_seq(), role))
            newcomers.append(member)
    return newcomers


async def _is_taken(work: Work, name: str) -> bool:
    """Nobody may appear under a name or role that our admin gave."""
    key = name_key(name)
    if key in BUILT_IN_ROLES or await member_named(work.tx, key):
        return True
    return bool(await members_with_role(work.tx, key))
