"""Handles messages, reactions, edits, deletions, profiles and statuses."""

from interlock.engine.authority import access
from interlock.engine.commands import chat
from interlock.errors import Invalid
from interlock.formats.jsontext import parse_json
from interlock.nostr import tags
from interlock.nostr.chat import received
from interlock.nostr.event import Event, tag_value, text_of
from interlock.nostr.kinds import Kind
from interlock.relay import workflow_kinds
from interlock.relay.host import slot_of, store_event
from interlock.relay.submission import STORED, SUPERSEDED, Submission, Verdict
from interlock.store.events import EVENTS, EventRow
from interlock.store.relay_events import RELAY_EVENTS

_STATUS_NAME_LENGTH = 100


async def post(sent: Submission) -> Verdict:
    """Post a message or a diff."""
    work, author, event = sent.work, sent.author, sent.event
    channel = await access.readable_channel(work, author, tags.channel_of(event))
    root, reply_to = tags.thread_of(event)
    parent = None if reply_to is None else await access.find_message(work, reply_to)
    if parent is not None and (root or parent.id) != (parent.root or parent.id):
        raise Invalid("the `root` tag does not name the thread's first message", code="wrong_root")
    diff_of = tags.diff_source(event) if event.kind == Kind.DIFF else None
    await chat.post_message(
        work, author, channel.id, event.content, reply_to, diff_of=diff_of, received=received(event)
    )
    return STORED


async def react(sent: Submission) -> Verdict:
    work, event = sent.work, sent.event
    target, emoji = tags.target_of(event), text_of(event)
    _, is_new = await chat.add_reaction(work, sent.author, target, emoji, received(event))
    return STORED if is_new else Verdict(False, "duplicate: reaction already exists")


async def edit(sent: Submission) -> Verdict:
    target = _target(sent.event)
    slot = slot_of(Kind.EDIT, target)
    if await sent.is_older_than(slot):
        return SUPERSEDED
    message = await chat.edit_message(sent.work, sent.author, target, sent.event.content)
    _require_channel(sent.event, message.channel)
    store_event(sent.work.tx, sent.event, message.channel, slot)
    return STORED


async def delete(sent: Submission) -> Verdict:
    if tag_value(sent.event.tags, "a") is None:
        await _delete_event(sent, moderating=False)
        return STORED
    if tag_value(sent.event.tags, "e") is not None:
        raise Invalid("a deletion has one `e` tag or one `a` tag, not both", code="invalid_tag")
    return await workflow_kinds.delete(sent)


async def moderate(sent: Submission) -> Verdict:
    work, event = sent.work, sent.event
    target = await EVENTS.get(work.tx, _target(event))
    is_own = target is not None and target.author == sent.author.id
    moderating = not is_own or tag_value(event.tags, "public_reason") is not None
    _require_channel(event, (await _delete_event(sent, moderating=moderating)).channel)
    return STORED


async def _delete_event(sent: Submission, *, moderating: bool) -> EventRow:
    work, target = sent.work, _target(sent.event)
    deleted = await chat.delete_event(work, sent.author, target, moderating=moderating)
    # The latest edit holds the text of the message too.
    RELAY_EVENTS.delete(work.tx, slot_of(Kind.EDIT, target))
    store_event(work.tx, sent.event, deleted.channel)
    return deleted


async def set_profile(sent: Submission) -> Verdict:
    """A profile is only for clients to show. Approvers and mentions use the admin-given name."""
    if not isinstance(parse_json(sent.event.content, sent.work.limits), dict):
        raise Invalid("a profile must be a JSON object", code="invalid_profile")
    return await _replace(sent, slot_of(Kind.PROFILE, sent.author.id))


async def set_status(sent: Submission) -> Verdict:
    name = tag_value(sent.event.tags, "d") or ""
    if len(name) > _STATUS_NAME_LENGTH:
        raise Invalid(f"`d` has at most {_STATUS_NAME_LENGTH} characters", code="invalid_tag")
    return await _replace(sent, slot_of(Kind.STATUS, sent.author.id, name))


async def _replace(sent: Submission, slot: str) -> Verdict:
    if await sent.is_older_than(slot):
        return SUPERSEDED
    store_event(sent.work.tx, sent.event, None, slot)
    return STORED


def _target(event: Event) -> str:
    return tags.as_hex(tags.only(event, "e"), "the `e` tag")


def _require_channel(event: Event, channel: str) -> None:
    if tags.channel_of(event) != channel:
        raise Invalid("that message is in another channel", code="wrong_channel")
