"""Handles the events that create, change and delete channels, change members and open DMs."""

from collections.abc import Mapping
from typing import TypeVar

from interlock.core.authority import CHANNEL_ROLES
from interlock.engine.chat import posting
from interlock.engine.commands import channels
from interlock.errors import Forbidden, Invalid, NotFound
from interlock.nostr import tags
from interlock.nostr.event import Event, tag_value, tag_values
from interlock.relay.enrolment import admit
from interlock.relay.host import store_event
from interlock.relay.submission import STORED, Submission, Verdict, response
from interlock.store.channels import CHANNELS, FORUM, STREAM, channel_role

DM_OTHERS = 8
_IS_PRIVATE = {"open": False, "private": True}
_NO_EXPIRY = Verdict(True, "info: `ttl` has no effect, since channels do not expire here")

T = TypeVar("T")


async def create(sent: Submission) -> Verdict:
    work, event = sent.work, sent.event
    new_id = None if tag_value(event.tags, "h") is None else tags.channel_of(event)
    if new_id and await CHANNELS.get(work.tx, new_id):
        return Verdict(False, "duplicate: channel already exists")
    channel = await channels.create_channel(
        work,
        sent.author,
        tags.only(event, "name"),
        private=bool(_is_private(event)),
        kind=_choice(event, "channel_type", {STREAM: STREAM, FORUM: FORUM}) or STREAM,
        about=tag_value(event.tags, "about") or "",
        new_id=new_id,
    )
    return _stored(sent, channel.id)


async def change(sent: Submission) -> Verdict:
    event, channel = sent.event, tags.channel_of(sent.event)
    fields = ("name", "topic", "purpose", "about", "visibility", "archived", "ttl")
    if all(tag_value(event.tags, name) is None for name in fields) and _is_private(event) is None:
        raise Invalid(f"kind {event.kind} needs one of {', '.join(fields)}", code="invalid_tag")
    await channels.change_channel(
        sent.work,
        sent.author,
        channel,
        name=tag_value(event.tags, "name"),
        topic=tag_value(event.tags, "topic"),
        purpose=tag_value(event.tags, "purpose"),
        about=tag_value(event.tags, "about"),
        archived=_choice(event, "archived", {"true": True, "false": False}),
        private=_is_private(event),
    )
    return _stored(sent, channel)


async def delete(sent: Submission) -> Verdict:
    channel = tags.channel_of(sent.event)
    await channels.delete_channel(sent.work, sent.author, channel)
    return _stored(sent, channel)


async def add_member(sent: Submission) -> Verdict:
    work, channel = sent.work, tags.channel_of(sent.event)
    member = await _member(sent, tags.only(sent.event, "p"))
    await channels.put_member(work, sent.author, channel, member, _role(sent.event))
    return _stored(sent, channel)


async def remove_member(sent: Submission) -> Verdict:
    channel = tags.channel_of(sent.event)
    member = tags.as_hex(tags.only(sent.event, "p"), "the `p` tag")
    await channels.remove_member(sent.work, sent.author, channel, member)
    return _stored(sent, channel)


async def join(sent: Submission) -> Verdict:
    work, author, channel_id = sent.work, sent.author, tags.channel_of(sent.event)
    if await channel_role(work.tx, channel_id, author.id) is None:
        channel = await CHANNELS.get(work.tx, channel_id)
        if channel and channel.private and not channel.deleted:
            raise Forbidden("channel is private", code="channel_is_private")
        await channels.put_member(work, author, channel_id, author.id)
    return _stored(sent, channel_id)


async def leave(sent: Submission) -> Verdict:
    channel = tags.channel_of(sent.event)
    await channels.remove_member(sent.work, sent.author, channel, sent.author.id)
    return _stored(sent, channel)


async def open_dm(sent: Submission) -> Verdict:
    work, author, named = sent.work, sent.author.id, set(tag_values(sent.event.tags, "p"))
    if not 0 < len(named) <= DM_OTHERS:
        raise Invalid(f"a DM needs 1 to {DM_OTHERS} `p` tags", code="invalid_tag")
    # The DM with the relay's key is where Interlock itself writes to a member.
    relay = named & {work.host.own_id}
    others = relay | {await _member(sent, key) for key in sorted(named - relay)}
    channel, created = await posting.direct_channel(work, author, others)
    if created:
        participants = sorted({author, *others})
        posting.notice(
            work, channel, posting.Poster(author), "dm_created", participants=participants
        )
    store_event(work.tx, sent.event, channel.id)
    return response(channel_id=channel.id, created=created)


async def _member(sent: Submission, key: str) -> str:
    key = tags.as_hex(key, "the `p` tag")
    try:
        return (await admit(sent.work, key, is_open=sent.is_open)).id
    except Forbidden:
        raise NotFound(f"{key} is not a member of this relay", code="unknown_member") from None


def _is_private(event: Event) -> bool | None:
    """Buzz has a `visibility` tag, and NIP-29 a bare `private`."""
    chosen = _choice(event, "visibility", _IS_PRIVATE)
    if ["private"] not in event.tags:
        return chosen
    if chosen is False:
        raise Invalid("`private` and an open `visibility` contradict", code="invalid_tag")
    return True


def _role(event: Event) -> str | None:
    """Buzz has a `role` tag, and NIP-29 puts it after the key, where a relay's URL may be too."""
    after_key = (part for tag in event.tags if tag[:1] == ["p"] for part in tag[2:])
    named = next((part for part in after_key if part in CHANNEL_ROLES), None)
    return tag_value(event.tags, "role") or named


def _choice(event: Event, name: str, meanings: Mapping[str, T]) -> T | None:
    given = tag_value(event.tags, name)
    if given is not None and given not in meanings:
        raise Invalid(f"`{name}` is {' or '.join(meanings)}", code="invalid_tag")
    return None if given is None else meanings[given]


def _stored(sent: Submission, channel: str) -> Verdict:
    store_event(sent.work.tx, sent.event, channel)
    return _NO_EXPIRY if tag_value(sent.event.tags, "ttl") else STORED
