"""Decides which answers to an approval count now. A member who loses a role loses the vote."""

from interlock.core.approvals import Answer, ApprovalPolicy, is_approver
from interlock.engine.authority import access, audiences
from interlock.engine.kernel.work import Work
from interlock.store.approvals import ApprovalRow
from interlock.store.channels import CHANNELS
from interlock.store.members import MemberRow, current_member


async def valid_answers(
    work: Work, approval: ApprovalRow, policy: ApprovalPolicy
) -> tuple[Answer, ...]:
    """The answers of those who are on this policy now."""
    found = []
    for given in approval.answers:
        member = await current_member(work.tx, given.member)
        if member is None or not await work.host.counts_as_present(
            work.tx, approval.channel, member.id
        ):
            continue
        person = await audiences.person_in(work, member, approval.channel)
        if is_approver(policy, person, reads_channel=await reads_channel(work, member, approval)):
            found.append(given)
    return tuple(found)


async def reads_channel(work: Work, member: MemberRow, approval: ApprovalRow) -> bool:
    return await access.can_read(work, member, await CHANNELS.require(work.tx, approval.channel))
