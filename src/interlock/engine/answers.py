"""Answers to approvals. Every route comes through `answer`, and so meets the same rules."""

from msgspec.structs import replace

from interlock.core import approvals as rules
from interlock.core.approvals import Answer, Panel
from interlock.definition.jsontext import require_clean
from interlock.engine import access, approvals, posting
from interlock.engine.host import require_fresh_standing
from interlock.engine.tasks import signal
from interlock.engine.work import Work, digest_of
from interlock.errors import Conflict, Forbidden, NotFound, TooLarge
from interlock.nostr.event import tag_value
from interlock.nostr.kinds import Kind
from interlock.store import audit
from interlock.store.approvals import APPROVAL_TOKENS, APPROVALS, ApprovalRow
from interlock.store.channels import CHANNELS, channel_role
from interlock.store.events import EVENTS, EventRow
from interlock.store.members import MemberRow, current_member, has_token

NOTE_LENGTH = 4000


async def find_approval(work: Work, actor: MemberRow, reference: str) -> ApprovalRow:
    """By its id, or by the caller's own token or that token's hash."""
    approval = await APPROVALS.get(work.tx, reference)
    if approval is not None:
        return approval
    token = await APPROVAL_TOKENS.get(work.tx, digest_of(reference.lower()))
    token = token or await APPROVAL_TOKENS.get(work.tx, reference)
    if token is None:
        raise NotFound("there is no such approval", code="unknown_approval")
    if token.member != actor.id:
        raise Forbidden("that token was sent to someone else", code="not_an_approver")
    return await APPROVALS.require(work.tx, token.approval)


async def can_see(work: Work, member: MemberRow, approval: ApprovalRow) -> bool:
    return approval.panel.approvers.names(member.person) or await _reads(work, member, approval)


async def check_may_answer(work: Work, member: MemberRow, approval: ApprovalRow) -> None:
    status, reads = approval.status_at(work.now), await _reads(work, member, approval)
    person = await access.person_in(work, member, approval.channel)
    rules.admit(approval.panel, status, approval.answers, person, reads_channel=reads)
    if await _is_outsider(work, member, approval):
        raise Forbidden("you are not a member of that channel", code="not_a_channel_member")


async def answer(
    work: Work, actor: MemberRow, approval: ApprovalRow, approved: bool, note: str, via: str
) -> ApprovalRow:
    require_clean(note, "the note")
    if len(note) > NOTE_LENGTH:
        raise TooLarge(f"a note has at most {NOTE_LENGTH} characters")
    require_fresh_standing(work)
    await check_may_answer(work, actor, approval)
    given = Answer(actor.id, actor.name, approved, note, work.now, via)
    approval = APPROVALS.put(work.tx, replace(approval, answers=(*approval.answers, given)))
    audit.record(work.tx, actor.id, "approval.answered", approval.id, approved=approved, via=via)
    status = rules.verdict(approval.panel, await standing_answers(work, approval, approval.panel))
    if status == "pending":
        return approval
    await signal(work, approval.task, {"answered": True})
    return await approvals.close(work, approval, status, actor.id)


async def standing_answers(work: Work, approval: ApprovalRow, panel: Panel) -> list[Answer]:
    """The answers of those who are on this panel now. A role that is taken away takes its vote."""
    standing = []
    for given in approval.answers:
        member = await current_member(work.tx, given.member)
        if member is None:
            continue
        reads = await _reads(work, member, approval)
        person = await access.person_in(work, member, approval.channel)
        is_approver = rules.is_approver(panel, person, reads_channel=reads)
        if is_approver and not await _is_outsider(work, member, approval):
            standing.append(given)
    return standing


async def answer_from_chat(work: Work, actor: MemberRow, event: EventRow) -> None:
    """Count a reaction or reply to a request. One that cannot count is explained by DM."""
    if event.parent is None or event.kind == Kind.DIFF:
        return
    if event.kind == Kind.REACTION:
        approved, note, via = rules.read_reaction(event.text), "", "reaction"
    else:
        approved, note = rules.read_reply(event.content) or (None, "")
        via = "reply"
    if approved is None and not rules.is_hedged(event.content):
        return
    if (approval := await _asked_by(work, event.parent)) is None:
        return
    try:
        if approved is None:
            raise Conflict("it reads as a condition or a question; put a colon before a note")
        await answer(work, actor, approval, approved, note[:NOTE_LENGTH], via)
    except (Forbidden, Conflict) as refusal:
        if approval.status_at(work.now) != "approved" or approved is False:
            text = f'Your answer to "{approval.message:.200}" did not count: {refusal.message}.'
            await posting.tell(work, actor.id, text)


async def _asked_by(work: Work, message_id: str) -> ApprovalRow | None:
    """The approval that a message asks for, as its request or as a reminder of it."""
    message = await EVENTS.require(work.tx, message_id)
    approval_id = tag_value(message.tags, approvals.APPROVAL_TAG) if message.workflow else None
    return await APPROVALS.get(work.tx, approval_id) if approval_id else None


async def _is_outsider(work: Work, member: MemberRow, approval: ApprovalRow) -> bool:
    """Anyone can react in a host's open channel, and only its list tells who still belongs."""
    if work.host is None or await channel_role(work.tx, approval.channel, member.id):
        return False
    return not await has_token(work.tx, member.id)


async def _reads(work: Work, member: MemberRow, approval: ApprovalRow) -> bool:
    return await access.can_read(work, member, await CHANNELS.require(work.tx, approval.channel))
