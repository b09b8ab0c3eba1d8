"""Signs and stores what is said in a channel, whoever says it. Nothing here triggers anything."""

import os
import uuid
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from interlock.core.mentions import Text, find_mentions, has_at_sign
from interlock.definition.emoji import same_emoji
from interlock.definition.jsontext import compact_json, require_clean
from interlock.definition.text import cut_to_bytes
from interlock.engine.authority.access import require_unarchived
from interlock.engine.chat import announcements
from interlock.engine.kernel.work import Work
from interlock.errors import Invalid, TooLarge
from interlock.nostr.event import Event, sign_event
from interlock.nostr.kinds import Kind
from interlock.store import audit
from interlock.store.channels import (
    CHANNELS,
    DM,
    MEMBERSHIPS,
    ChannelRow,
    MembershipRow,
    memberships_in,
)
from interlock.store.events import EVENTS, EventRow, reactions_to
from interlock.store.members import members_of_channel
from interlock.store.runs import RunRow

THREAD_DEPTH = 100
EMOJI_LENGTH = 64
TOPIC_LENGTH = 1024

Tags = list[list[str]]

# Only a name that the author wrote carries the owner's authority, not an echoed one.
WRITTEN_MENTION = "buzz:workflow-mention"


class Voice(Struct, frozen=True):
    """Who an event is from: a member, a run on its owner's behalf, or Interlock itself."""

    author: str
    workflow: str | None = None
    run: str | None = None

    @classmethod
    def of(cls, run: RunRow) -> "Voice":
        return cls(run.owner, run.workflow, run.id)


def own_voice(work: Work, about: RunRow | None = None) -> Voice:
    relay = work.node.keys.public
    return Voice(relay, about.workflow, about.id) if about else Voice(relay)


def check_text(work: Work, text: str, what: str = "the message") -> None:
    require_clean(text, what)
    if not text.strip():
        raise Invalid(f"{what} is blank", code="blank_message")
    if (size := len(text.encode())) > work.limits.message_bytes:
        raise TooLarge(
            f"{what} has {size} bytes; the limit (message_bytes) is {work.limits.message_bytes}",
            code="message_too_large",
        )


async def mentioned_in(work: Work, channel: ChannelRow, text: Text) -> list[str]:
    if not has_at_sign(text):
        return []
    if host := work.host:
        return await host.mentioned_in(work.tx, channel.id, text)
    members = await members_of_channel(work.tx, channel.id)
    return find_mentions(text, {member.id: member.name for member in members})


def post(
    work: Work,
    channel: ChannelRow,
    voice: Voice,
    text: str,
    *,
    kind: Kind = Kind.MESSAGE,
    parent: EventRow | None = None,
    mentions: Sequence[str] = (),
    more_tags: Sequence[list[str]] = (),
    recipient: str | None = None,
) -> EventRow:
    require_unarchived(channel)
    check_text(work, text)
    place = _place_under(channel, parent)
    tags = [*_thread_tags(parent), *(["p", key] for key in mentions), *more_tags]
    event = _store(work, channel, voice, kind, tags, text, recipient=recipient, **place)
    audit.record(work.tx, voice.author, "message.posted", event.id, **_origin(channel, voice))
    return event


def post_signed(work: Work, channel: ChannelRow, event: Event, parent: EventRow | None) -> EventRow:
    """Like `post`, for a message or diff that its author has signed."""
    require_unarchived(channel)
    check_text(work, event.content)
    row = keep(work, event, channel.id, **_place_under(channel, parent))
    audit.record(work.tx, event.pubkey, "message.posted", event.id, channel=channel.id)
    return row


def keep(work: Work, event: Event, channel_id: str, **place: Any) -> EventRow:
    """Store an event as its signer's own, whatever its tags claim."""
    row = EventRow(*event.columns, work.tx.next_seq(), channel_id, event.pubkey, **place)
    return EVENTS.put(work.tx, row)


async def send_direct(work: Work, voice: Voice, recipient: str, text: str) -> EventRow:
    check_text(work, text)
    channel, _ = await direct_channel(work, voice.author, {recipient})
    return post(work, channel, voice, text, mentions=[recipient], recipient=recipient)


async def tell(work: Work, recipient: str, text: str, about: RunRow | None = None) -> None:
    """A direct message from Interlock itself, cut to fit."""
    await send_direct(work, own_voice(work, about), recipient, fitted(work, text))


def fitted(work: Work, text: str) -> str:
    return cut_to_bytes(text, work.limits.message_bytes)


async def react(
    work: Work, voice: Voice, target: EventRow, emoji: str, signed: Event | None = None
) -> tuple[EventRow, bool]:
    """The reaction, and whether it is new: there is one for each author, message and emoji."""
    channel = await CHANNELS.require(work.tx, target.channel)
    require_unarchived(channel)
    require_clean(emoji, "the emoji")
    # A signed one is stored as it is, so its padding counts.
    emoji = emoji if signed else emoji.strip()
    if not emoji.strip() or len(emoji) > EMOJI_LENGTH:
        raise Invalid(f"an emoji has 1 to {EMOJI_LENGTH} characters", code="invalid_emoji")
    for earlier in await reactions_to(work.tx, [target.id]):
        # A workflow's reaction must not use up its owner's own.
        same_voice = (earlier.author, earlier.workflow) == (voice.author, voice.workflow)
        if same_voice and same_emoji(earlier.text, emoji):
            return earlier, False
    if signed is None:
        tags = [["e", target.id]]
        event = _store(work, channel, voice, Kind.REACTION, tags, emoji, parent=target.id)
    else:
        event = keep(work, signed, channel.id, parent=target.id)
    audit.record(work.tx, voice.author, "reaction.added", event.id, **_origin(channel, voice))
    return event, True


def check_topic(topic: str, what: str = "topic") -> None:
    require_clean(topic, f"the {what}")
    if len(topic) > TOPIC_LENGTH:
        raise TooLarge(f"a {what} has at most {TOPIC_LENGTH} characters", code="topic_too_long")


def set_topic(work: Work, channel: ChannelRow, voice: Voice, topic: str) -> ChannelRow:
    require_unarchived(channel)
    check_topic(topic)
    notice(work, channel, voice, "topic_changed", topic=topic)
    audit.record(work.tx, voice.author, "channel.topic_set", channel.id, **_origin(channel, voice))
    channel = CHANNELS.put(work.tx, replace(channel, topic=topic))
    return channel if channel.kind == DM else announcements.describe(work, channel)


def notice(work: Work, channel: ChannelRow, voice: Voice, what: str, **detail: Any) -> EventRow:
    content = compact_json({"type": what, "actor": voice.author, **detail})
    return _store(work, channel, voice, Kind.NOTICE, [], content)


def _store(
    work: Work, channel: ChannelRow, voice: Voice, kind: int, tags: Tags, content: str, **place: Any
) -> EventRow:
    host = work.host
    attribution = _as_guest(channel, voice) if host else _attribution(channel, voice)
    # Without the nonce, equal text in the same second would have the same id.
    tags = [*attribution, *tags, ["nonce", os.urandom(8).hex()]]
    event = sign_event(work.node.keys, kind, tags, content, work.now // 1000)
    columns = (*event.columns, work.tx.next_seq(), channel.id, voice.author)
    row = EventRow(*columns, workflow=voice.workflow, run=voice.run, **place)
    if host:
        host.send(work.tx, row)
    return EVENTS.put(work.tx, row)


def _as_guest(channel: ChannelRow, voice: Voice) -> Tags:
    """A host takes only its own key's word for an author, and would read a `p` as a mention."""
    run = [["interlock:run", voice.run, voice.workflow]] if voice.run and voice.workflow else []
    return [["h", channel.id], *run]


def _attribution(channel: ChannelRow, voice: Voice) -> Tags:
    if voice.workflow is None or voice.run is None:
        return [["h", channel.id], ["actor", voice.author]]
    # Buzz's clients show the first `p` of a relay-signed message as its author.
    return [
        ["p", voice.author, "", "owner"],
        ["h", channel.id],
        ["buzz:workflow", "true"],
        ["buzz:workflow-owner", voice.author],
        ["interlock:run", voice.run, voice.workflow],
    ]


def _origin(channel: ChannelRow, voice: Voice) -> dict[str, str]:
    return {"channel": channel.id, "run": voice.run} if voice.run else {"channel": channel.id}


def _place_under(channel: ChannelRow, parent: EventRow | None) -> dict[str, Any]:
    if parent is None:
        return {}
    if parent.channel != channel.id:
        raise Invalid("the message replied to is in another channel", code="reply_across_channels")
    if parent.depth >= THREAD_DEPTH:
        raise Invalid(f"a thread is at most {THREAD_DEPTH} replies deep", code="thread_too_deep")
    return {"parent": parent.id, "root": parent.root or parent.id, "depth": parent.depth + 1}


def _thread_tags(parent: EventRow | None) -> Tags:
    if parent is None:
        return []
    reply = ["e", parent.id, "", "reply"]
    return [["e", parent.root, "", "root"], reply] if parent.root else [reply]


async def direct_channel(work: Work, opener: str, others: set[str]) -> tuple[ChannelRow, bool]:
    """The one channel of these participants, and whether it is new."""
    tx, participants = work.tx, sorted({opener, *others})
    # Clients choose the ids of their channels. Were this one known ahead, they could take it.
    secret = uuid.UUID(bytes=work.node.vault.derive("direct channels")[:16])
    channel_id = str(uuid.uuid5(secret, ",".join([tx.community, *participants])))
    existing = await CHANNELS.get(tx, channel_id)
    channel = existing or announcements.describe(
        work, ChannelRow(channel_id, tx.next_seq(), "DM", "", DM, True, tx.now), participants
    )
    members = [key for key in participants if key != work.node.keys.public]
    absent = [key for key in members if await MEMBERSHIPS.get(tx, channel_id, key) is None]
    for member in absent:
        MEMBERSHIPS.put(tx, MembershipRow(channel_id, member, tx.next_seq(), "member"))
        announcements.membership_changed(work, channel_id, member, opener, joined=True)
    if absent:
        channel = announcements.list_members(work, channel, await memberships_in(tx, channel_id))
    return channel, existing is None
