"""Shows the answers to an approval that still count, and drops the others."""

from msgspec.structs import replace

from interlock.core.approvals import Answer
from interlock.definition.text import cut
from interlock.engine.authority import vote_rules
from interlock.engine.chat import posting
from interlock.engine.kernel.work import Work
from interlock.store import audit
from interlock.store.approvals import APPROVALS, ApprovalRow
from interlock.store.members import current_member


async def counted(work: Work, approval: ApprovalRow) -> ApprovalRow:
    """Return the request with the answers that count now, or that counted when it ended."""
    if approval.status != "pending":
        return approval
    return replace(
        approval, answers=await vote_rules.valid_answers(work, approval, approval.policy)
    )


async def drop_lapsed(work: Work, approval: ApprovalRow) -> ApprovalRow:
    """Remove the answers of members who are no longer approvers.

    The removal is permanent. Otherwise giving a role back could fill the quorum without an answer.
    """
    kept = await vote_rules.valid_answers(work, approval, approval.policy)
    for given in approval.answers:
        if given not in kept:
            approval = await drop(work, approval, given, "you are no longer one of its approvers")
    return approval


async def drop(work: Work, approval: ApprovalRow, given: Answer, why: str) -> ApprovalRow:
    audit.record(work.tx, None, "approval.answer_dropped", approval.id, member=given.member)
    if await current_member(work.tx, given.member):
        text = f'Your approval of "{cut(approval.message, 200)}" no longer counts: {why}.'
        await posting.notify(work, given.member, text)
    others = tuple(each for each in approval.answers if each != given)
    return APPROVALS.put(work.tx, replace(approval, answers=others))
