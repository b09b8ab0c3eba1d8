"""Messages, reactions, edits, deletions, profiles and statuses."""

from interlock.definition.jsontext import parse_json
from interlock.engine.chat.announcements import keep, slot_of
from interlock.engine.commands import chat
from interlock.errors import Invalid
from interlock.nostr import tags
from interlock.nostr.event import Event, tag_value
from interlock.nostr.kinds import Kind
from interlock.relay import workflow_kinds
from interlock.relay.submission import DUPLICATE, STORED, SUPERSEDED, Submission, Verdict
from interlock.store.events import EVENTS

_STATUS_NAME_LENGTH = 100


async def say(sent: Submission) -> Verdict:
    if await EVENTS.get(sent.work.tx, sent.event.id):
        return DUPLICATE
    if await chat.accept_event(sent.work, sent.author, sent.event) is None:
        return Verdict(False, "duplicate: reaction already exists")
    return STORED


async def edit(sent: Submission) -> Verdict:
    target = _target(sent.event)
    slot = slot_of(Kind.EDIT, target)
    if await sent.is_older_than(slot):
        return SUPERSEDED
    message = await chat.edit_message(sent.work, sent.author, target, sent.event.content)
    _require_channel(sent.event, message.channel)
    keep(sent.work, sent.event, message.channel, slot)
    return STORED


async def delete(sent: Submission) -> Verdict:
    if tag_value(sent.event.tags, "a") is None:
        deleted = await chat.delete_event(sent.work, sent.author, _target(sent.event))
        keep(sent.work, sent.event, deleted.channel)
        return STORED
    if tag_value(sent.event.tags, "e") is not None:
        raise Invalid("a deletion has one `e` tag or one `a` tag, not both", code="invalid_tag")
    return await workflow_kinds.delete(sent)


async def moderate(sent: Submission) -> Verdict:
    work, event = sent.work, sent.event
    target = await EVENTS.get(work.tx, _target(event))
    is_own = target is not None and target.author == sent.author.id
    moderating = not is_own or tag_value(event.tags, "public_reason") is not None
    deleted = await chat.delete_event(work, sent.author, _target(event), moderating=moderating)
    _require_channel(event, deleted.channel)
    keep(work, event, deleted.channel)
    return STORED


async def set_profile(sent: Submission) -> Verdict:
    """Kept for clients to show. Approvers and mentions go by the name that an admin gave."""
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
    keep(sent.work, sent.event, None, slot)
    return STORED


def _target(event: Event) -> str:
    return tags.as_hex(tags.only(event, "e"), "the `e` tag")


def _require_channel(event: Event, channel: str) -> None:
    if tags.channel_of(event) != channel:
        raise Invalid("that message is in another channel", code="wrong_channel")
