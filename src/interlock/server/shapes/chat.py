"""Channels and what is said in them."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from interlock.server.shapes.common import Key, Time


class Channel(Struct):
    id: str
    name: str
    topic: str | None
    archived: bool
    private: bool
    created_at: Time


class ChannelMember(Struct):
    id: Key
    name: str
    role: str


class _Posted(Struct):
    id: str
    channel: str | None
    author: Key
    author_name: str
    workflow: str | None
    run: str | None
    created_at: Time


class Reaction(_Posted):
    message_id: str
    emoji: str


class ReactionSummary(Struct):
    emoji: str
    author: Key


class Message(_Posted):
    kind: Literal["message", "diff"]
    text: str
    mentions: list[Key]
    reply_to: str | None
    reactions: list[ReactionSummary]
    repo: str | UnsetType | None = UNSET
    commit: str | UnsetType | None = UNSET
