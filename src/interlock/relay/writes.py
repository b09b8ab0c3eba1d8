"""Checks an event that a member has sent by WebSocket or HTTP, and passes it to its handler."""

from collections.abc import Awaitable, Callable

import msgspec

from interlock.engine.kernel.work import Work
from interlock.errors import Forbidden, Invalid, TooLarge
from interlock.formats.jsontext import require_clean
from interlock.limits import Limits
from interlock.nostr.event import Event, verify_event
from interlock.nostr.kinds import Kind
from interlock.relay import channel_kinds, chat_kinds, workflow_kinds
from interlock.relay.enrolment import Client, admit
from interlock.relay.submission import DUPLICATE, Submission, Verdict
from interlock.store.events import EVENTS
from interlock.store.receipts import RECEIPTS, ReceiptRow, live_receipt

Handler = Callable[[Submission], Awaitable[Verdict]]

HANDLERS: dict[int, Handler] = {
    Kind.PROFILE: chat_kinds.set_profile,
    Kind.DELETION: chat_kinds.delete,
    Kind.REACTION: chat_kinds.react,
    Kind.MESSAGE: chat_kinds.post,
    Kind.DIFF: chat_kinds.post,
    Kind.EDIT: chat_kinds.edit,
    Kind.DELETE_MESSAGE: chat_kinds.moderate,
    Kind.STATUS: chat_kinds.set_status,
    Kind.ADD_MEMBER: channel_kinds.add_member,
    Kind.REMOVE_MEMBER: channel_kinds.remove_member,
    Kind.EDIT_CHANNEL: channel_kinds.change,
    Kind.CREATE_CHANNEL: channel_kinds.create,
    Kind.DELETE_CHANNEL: channel_kinds.delete,
    Kind.JOIN: channel_kinds.join,
    Kind.LEAVE: channel_kinds.leave,
    Kind.OPEN_DM: channel_kinds.open_dm,
    Kind.WORKFLOW: workflow_kinds.save,
    Kind.START_RUN: workflow_kinds.start_run,
    Kind.GRANT: workflow_kinds.answer,
    Kind.DENY: workflow_kinds.answer,
}


async def submit(client: Client, event: Event, *, is_open: bool) -> Verdict:
    """Carry out an event from an authenticated key, once. If it raises, nothing has changed."""
    node = client.engine.node
    check_event(event, client.key, node.limits)
    handler = HANDLERS.get(event.kind)
    if handler is None:
        raise Forbidden(f"unknown event kind {event.kind}", code="unknown_kind")
    draft = await node.catalog.draft(event.content) if event.kind == Kind.WORKFLOW else None

    async def job(work: Work) -> Verdict:
        author = await admit(work, client.key)
        _require_timely(work, event)
        return await _once(handler, Submission(work, author, event, is_open, draft))

    return await client.engine.write(client.community, job, shed=True)


def check_event(event: Event, key: str, limits: Limits) -> None:
    if not verify_event(event):
        raise Invalid("the event's id or signature is wrong", code="bad_signature")
    if event.pubkey != key:
        raise Forbidden("the event is not signed by the authenticated key", code="wrong_signer")
    if len(event.content.encode()) > limits.relay_content_bytes:
        raise TooLarge(
            f"the content is over {limits.relay_content_bytes} bytes (relay_content_bytes)"
        )
    # HTTP takes larger bodies, but subscribers get the event in one frame.
    if len(msgspec.json.encode(event)) > limits.relay_frame_bytes:
        raise TooLarge(f"the event is over {limits.relay_frame_bytes} bytes (relay_frame_bytes)")
    require_clean(event.content, "the content")
    require_clean("".join(part for tag in event.tags for part in tag), "the text of the tags")


def _require_timely(work: Work, event: Event) -> None:
    drift = work.limits.relay_drift_seconds
    if abs(event.created_at - work.now // 1000) > drift:
        raise Invalid(
            f"event timestamp too far from server time (more than {drift} s); check the clock",
            code="stale_event",
        )


async def _once(handler: Handler, sent: Submission) -> Verdict:
    """A chat event's row shows that it was handled. Other events get a receipt for that."""
    if handler in (chat_kinds.post, chat_kinds.react):
        return DUPLICATE if await EVENTS.get(sent.work.tx, sent.event.id) else await handler(sent)
    work, receipt_id = sent.work, f"event:{sent.event.id}"
    if await live_receipt(work.tx, receipt_id):
        return DUPLICATE
    verdict = await handler(sent)
    if verdict.accepted:
        too_late_at = sent.event.created_at + work.limits.relay_drift_seconds + 1
        RECEIPTS.put(work.tx, ReceiptRow(id=receipt_id, expires_at=too_late_at * 1000))
    return verdict
