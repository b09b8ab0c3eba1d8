"""What members do in a channel, and everything that it sets off in the same transaction."""

import re

from msgspec.structs import replace

from interlock.definition.jsontext import require_clean
from interlock.engine.approvals import answers, asking
from interlock.engine.authority import access
from interlock.engine.chat import posting
from interlock.engine.chat.announcements import slot_of
from interlock.engine.chat.posting import Voice
from interlock.engine.kernel.work import Work
from interlock.engine.runs import listeners
from interlock.engine.triggers import chat_events
from interlock.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge
from interlock.nostr import tags
from interlock.nostr.event import Event, tag_value
from interlock.nostr.kinds import Kind
from interlock.store import audit
from interlock.store.channels import CHANNELS, ChannelRow
from interlock.store.events import EVENTS, EventRow
from interlock.store.members import MemberRow
from interlock.store.relay_events import RELAY_EVENTS

DIFF_BYTES = 61_440
_COMMIT = re.compile(r"[0-9a-fA-F]{7,64}")
_REPOSITORY = re.compile(r"https?://\S{1,2000}")


async def post_message(
    work: Work, actor: MemberRow, channel_id: str, text: str, reply_to: str | None = None
) -> EventRow:
    channel = await access.readable_channel(work, actor, channel_id)
    parent = None if reply_to is None else await access.find_message(work, reply_to)
    posting.check_text(work, text)
    mentions = await posting.mentioned_in(work, channel, text)
    message = posting.post(work, channel, Voice(actor.id), text, parent=parent, mentions=mentions)
    await set_off(work, actor, channel, message)
    return message


async def post_diff(
    work: Work, actor: MemberRow, channel_id: str, diff: str, repo: str, commit: str
) -> EventRow:
    channel = await access.readable_channel(work, actor, channel_id)
    _check_diff(work, diff, repo, commit)
    about = [["repo", repo], ["commit", commit]]
    message = posting.post(work, channel, Voice(actor.id), diff, kind=Kind.DIFF, more_tags=about)
    await set_off(work, actor, channel, message)
    return message


async def add_reaction(
    work: Work, actor: MemberRow, message_id: str, emoji: str
) -> tuple[EventRow, bool]:
    """The reaction, and whether it is new. A repeated one sets nothing off."""
    target = await access.readable_message(work, actor, message_id)
    reaction, is_new = await posting.react(work, Voice(actor.id), target, emoji)
    if is_new:
        await set_off(work, actor, await CHANNELS.require(work.tx, target.channel), reaction)
    return reaction, is_new


async def accept_event(work: Work, author: MemberRow, event: Event) -> EventRow | None:
    """Take a message, diff or reaction that its author signed, under the same rules as the rest.

    The caller has checked the signature. None means that it is here already, or that its author
    has reacted so before; nothing is then set off.
    """
    if event.pubkey != author.id:
        raise Forbidden("the event is signed by another key", code="wrong_signer")
    if await EVENTS.get(work.tx, event.id):
        return None
    if event.kind == Kind.REACTION:
        row = await _accept_reaction(work, author, event)
    elif event.kind in (Kind.MESSAGE, Kind.DIFF):
        row = await _accept_message(work, author, event)
    else:
        raise Invalid(f"kind {event.kind} is not a message, diff or reaction", code="unknown_kind")
    if row is not None:
        await set_off(work, author, await CHANNELS.require(work.tx, row.channel), row)
    return row


async def edit_message(work: Work, actor: MemberRow, message_id: str, text: str) -> EventRow:
    """An edit starts no run and ends no wait, but it may change an answer to an approval."""
    message = await access.readable_message(work, actor, message_id)
    access.require_unarchived(await CHANNELS.require(work.tx, message.channel))
    if message.author != actor.id:
        raise Forbidden("only its author may edit a message", code="author_required")
    if message.workflow and tag_value(message.tags, asking.APPROVAL_TAG):
        raise Conflict("a request for approval stays as it was asked", code="approval_request")
    if message.kind == Kind.DIFF:
        _check_diff_text(work, text)
    else:
        posting.check_text(work, text)
    audit.record(work.tx, actor.id, "message.edited", message.id, channel=message.channel)
    return await amend(work, message, replace(message, edited=text))


async def delete_event(
    work: Work, actor: MemberRow, event_id: str, *, moderating: bool = False
) -> EventRow:
    """Delete one's own message or reaction, or as a channel admin anyone's.

    What it set off stands: runs go on, and an approval that has been decided stays so.
    """
    event = await EVENTS.get(work.tx, event_id)
    if event is None or event.deleted or event.kind == Kind.NOTICE:
        raise NotFound(f'there is no message or reaction "{event_id:.80}"', code="unknown_message")
    find = access.managed_channel if moderating else access.readable_channel
    access.require_unarchived(await find(work, actor, event.channel))
    if not moderating and event.author != actor.id:
        raise Forbidden("only its author may delete this", code="author_required")
    audit.record(work.tx, actor.id, "message.deleted", event.id, channel=event.channel)
    RELAY_EVENTS.delete(work.tx, slot_of(Kind.EDIT, event.id))
    return await amend(work, event, replace(event, content="", edited=None, deleted=True))


async def amend(work: Work, before: EventRow, after: EventRow) -> EventRow:
    """Store an edit or deletion that has been allowed."""
    await answers.amend_from_chat(work, before, after)
    return EVENTS.put(work.tx, after)


async def _accept_message(work: Work, author: MemberRow, event: Event) -> EventRow:
    channel = await access.readable_channel(work, author, tags.channel_of(event))
    if event.kind == Kind.DIFF:
        repo, commit = (tag_value(event.tags, name) or "" for name in ("repo", "commit"))
        _check_diff(work, event.content, repo, commit)
    root, reply_to = tags.thread_of(event)
    parent = None if reply_to is None else await access.find_message(work, reply_to)
    if parent is not None and (root or parent.id) != (parent.root or parent.id):
        raise Invalid("the `root` tag does not name the thread's first message", code="wrong_root")
    return posting.post_signed(work, channel, event, parent)


async def _accept_reaction(work: Work, author: MemberRow, event: Event) -> EventRow | None:
    target = await access.readable_message(work, author, tags.target_of(event))
    # NIP-25: an empty reaction is a like.
    emoji = event.content or "+"
    reaction, is_new = await posting.react(work, Voice(author.id), target, emoji, event)
    return reaction if is_new else None


def _check_diff_text(work: Work, diff: str) -> None:
    posting.check_text(work, diff, "the diff")
    if len(diff.encode()) > DIFF_BYTES:
        raise TooLarge(f"a diff has at most {DIFF_BYTES} bytes", code="message_too_large")


def _check_diff(work: Work, diff: str, repo: str, commit: str) -> None:
    _check_diff_text(work, diff)
    require_clean(repo, "repo")
    if not _REPOSITORY.fullmatch(repo):
        raise Invalid("repo must be an http or https URL", code="invalid_diff")
    if not _COMMIT.fullmatch(commit):
        raise Invalid("commit must be 7 to 64 hex digits", code="invalid_diff")


async def set_off(work: Work, actor: MemberRow, channel: ChannelRow, event: EventRow) -> None:
    await answers.answer_from_chat(work, actor, event)
    # Listeners come first, so that a run never hears the event that started it.
    await listeners.hear_chat(work, actor, event)
    await chat_events.fire(work, actor, channel, event)
