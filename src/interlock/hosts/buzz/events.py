"""Translates between Buzz's Nostr events and the plain values of `hosts.adapter`."""

from typing import Any

from interlock.core.authority import is_key
from interlock.errors import Invalid
from interlock.hosts.adapter import (
    ChatEvent,
    Deletion,
    DiffSource,
    Edit,
    Message,
    NewReaction,
    NewTopic,
    Post,
    Reaction,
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


def write_post(post: Post) -> tuple[Kind, tags.Tags, str]:
    """Return the kind, the tags and the content of a post's event.

    No tag names an author: Buzz trusts only its own key to do so, and would read a `p` tag as a
    mention.
    """
    channel = ["h", post.channel]
    if isinstance(post, NewTopic):
        return Kind.EDIT_CHANNEL, [channel, ["topic", post.topic]], ""
    origin = [channel, *tags.run_tags(post.run, post.workflow)]
    if isinstance(post, NewReaction):
        return Kind.REACTION, [*origin, ["e", post.parent]], post.emoji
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
