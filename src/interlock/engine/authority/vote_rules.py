"""Decides which answers to an approval count now. A member who loses a role loses the vote."""

from msgspec.structs import replace

from interlock.core.approvals import Answer, ApprovalPolicy, is_approver
from interlock.core.authority import LABELS_OF_CHANNEL_ROLE, Person
from interlock.engine.authority import access
from interlock.engine.kernel.work import Work
from interlock.store.approvals import ApprovalRow
from interlock.store.channels import CHANNELS, channel_role
from interlock.store.members import MemberRow, current_member


async def valid_answers(
    work: Work, approval: ApprovalRow, policy: ApprovalPolicy | None = None
) -> tuple[Answer, ...]:
    """The answers of the members who are approvers now, under `policy` or the request's own."""
    policy, channel, found = policy or approval.policy, approval.channel, []
    for given in approval.answers:
        member = await current_member(work.tx, given.member)
        if member is None or not await work.host.counts_as_present(work.tx, channel, member.id):
            continue
        person = await person_in(work, member, channel)
        if is_approver(policy, person, reads_channel=await reads_channel(work, member, approval)):
            found.append(given)
    return tuple(found)


async def counted(work: Work, approval: ApprovalRow) -> ApprovalRow:
    """Return the request with the answers that count now, or that counted when it ended."""
    if approval.status != "pending":
        return approval
    return replace(approval, answers=await valid_answers(work, approval))


async def reads_channel(work: Work, member: MemberRow, approval: ApprovalRow) -> bool:
    return await access.can_read(work, member, await CHANNELS.require(work.tx, approval.channel))


async def person_in(work: Work, member: MemberRow, channel_id: str) -> Person:
    """A member as an approver, whose role in the channel counts beside their other roles."""
    role = await channel_role(work.tx, channel_id, member.id)
    labels = LABELS_OF_CHANNEL_ROLE.get(role or "", ())
    return Person(member.id, member.name_key, (*member.roles, *labels))
