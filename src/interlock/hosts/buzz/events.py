"""Translates between Buzz's Nostr events and the plain values of `hosts.adapter`."""

from typing import Any

import msgspec

from interlock.core.authority import CHANNEL_ROLES, is_key
from interlock.errors import Invalid
from interlock.hosts.adapter import (
    Channel,
    ChatEvent,
    Deletion,
    DiffSource,
    Edit,
    Message,
    Post,
    Profile,
    Reaction,
    Roster,
)
from interlock.nostr import tags
from interlock.nostr.event import Event, envelope_of, tag_value, tag_values, text_of
from interlock.nostr.kinds import Kind

CHAT_KINDS = (
    Kind.MESSAGE,
    Kind.REACTION,
    Kind.DIFF,
    Kind.EDIT,
    Kind.DELETION,
    Kind.DELETE_MESSAGE,
)


def read_event(event: Event, channel: str, relay_key: str) -> ChatEvent | None:
    """Return None for an event of another channel, and for one that lacks a target."""
    # These two kinds name no channel. The relay places them by their target.
    has_channel = event.kind not in (Kind.REACTION, Kind.DELETION)
    if has_channel and (tag_value(event.tags, "h") or "").lower() != channel:
        return None
    # Anyone can set the `actor` and `buzz:workflow` tags, so they count only from the relay's key.
    trusted_tags = event.tags if event.pubkey == relay_key else []
    actor = tag_value(trusted_tags, "actor") or ""
    is_from_workflow = tag_value(trusted_tags, "buzz:workflow") is not None
    common: dict[str, Any] = {
        "id": event.id,
        "channel": channel,
        "author": actor if is_key(actor) else event.pubkey,
        "at": event.created_at,
        "context_only": is_from_workflow or event.kind not in CHAT_KINDS,
    }
    if event.kind == Kind.REACTION:
        return _reaction(event, common)
    if event.kind in (Kind.EDIT, Kind.DELETION, Kind.DELETE_MESSAGE):
        # The deletion of a workflow definition has no `e` tag.
        target = next(filter(is_key, map(str.lower, tag_values(event.tags, "e"))), None)
        if target and event.kind == Kind.EDIT:
            return Edit(**common, target=target, text=event.content)
        return Deletion(**common, target=target) if target else None
    return _message(event, common)


def read_roster(event: Event) -> Roster:
    listed = (tag for tag in event.tags if len(tag) > 1 and tag[0] == "p" and is_key(tag[1]))
    roles = {tag[1]: tag[3] if tag[3:] and tag[3] in CHANNEL_ROLES else "member" for tag in listed}
    return Roster(event.created_at, roles)


def read_channel(event: Event) -> Channel:
    return Channel(
        id=tag_value(event.tags, "d") or "",
        name=tag_value(event.tags, "name") or "",
        topic=tag_value(event.tags, "topic") or "",
        private=any(tag[:1] == ["private"] for tag in event.tags),
        archived=tag_value(event.tags, "archived") == "true",
        is_direct=tag_value(event.tags, "t") == "dm",
    )


def read_profile(event: Event) -> Profile:
    try:
        fields = msgspec.json.decode(event.content, type=dict[str, object])
    except (msgspec.DecodeError, ValueError, RecursionError):
        fields = {}
    names = (fields.get(key) for key in ("display_name", "name"))
    return Profile(event.pubkey, next((n for n in names if isinstance(n, str) and n.strip()), ""))


def write_post(post: Post) -> tuple[Kind, tags.Tags, str]:
    """Return the kind, the tags and the content of a post's event.

    No tag names an author: Buzz trusts only its own key to do so, and would read a `p` tag as a
    mention.
    """
    channel = ["h", post.channel]
    if post.kind == "topic":
        return Kind.EDIT_CHANNEL, [channel, ["topic", post.text]], ""
    origin = [channel, *tags.run_tags(post.run, post.workflow)]
    if post.kind == "reaction" and post.parent:
        return Kind.REACTION, [*origin, ["e", post.parent]], post.text
    content = tags.message_tags(
        parent=post.parent,
        root=post.root,
        mentions=post.mentions,
        written_mentions=post.written_mentions,
        diff=post.diff,
        approval=post.approval,
    )
    return Kind.DIFF if post.diff else Kind.MESSAGE, origin + content, post.text


def _reaction(event: Event, common: dict[str, Any]) -> Reaction | None:
    try:
        target = tags.target_of(event)
    except Invalid:
        return None
    emoji = text_of(event)
    return Reaction(**common, parent=target, emoji=emoji, host_data=envelope_of(event, emoji))


def _message(event: Event, common: dict[str, Any]) -> Message:
    try:
        root, parent = tags.thread_of(event)
    except Invalid:
        root = parent = None
    return Message(
        **common,
        text=event.content,
        mentions=tags.mentions_of(event),
        parent=parent,
        root=parent and (root or parent),
        diff=DiffSource(*tags.diff_source(event)) if event.kind == Kind.DIFF else None,
        host_data=envelope_of(event, event.content),
    )
