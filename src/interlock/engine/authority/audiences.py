"""Matches members to an audience, which is a list of member ids, member names and roles."""

from interlock.core.authority import LABELS_OF_CHANNEL_ROLE, Audience, Person
from interlock.engine.kernel.work import Work
from interlock.store.channels import channel_role
from interlock.store.members import MemberRow, current_member, member_named, members_with_role


async def members_in(work: Work, audience: Audience) -> list[MemberRow]:
    """The current members whom an audience names, each once."""
    found = [await current_member(work.tx, key) for key in audience.keys]
    for label in audience.labels:
        named = await member_named(work.tx, label)
        found += [named] if named else await members_with_role(work.tx, label)
    return list({member.id: member for member in found if member}.values())


async def person_in(work: Work, member: MemberRow, channel_id: str) -> Person:
    """A member as an approver, whose role in the channel counts beside their other roles."""
    role = await channel_role(work.tx, channel_id, member.id)
    labels = LABELS_OF_CHANNEL_ROLE.get(role or "", ())
    return Person(member.id, member.name_key, (*member.roles, *labels))
