"""Which events a member may read, for events that are already in memory.

`store/relay_events.py` applies the same rule in SQL when it searches stored events.
"""

from collections.abc import Collection
from functools import cached_property
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from interlock.nostr import chat
from interlock.nostr.event import Event
from interlock.nostr.kinds import Kind
from interlock.store.channels import MEMBERSHIPS, listed_channels
from interlock.store.events import EventRow
from interlock.store.members import current_member
from interlock.store.relay_events import StoredEvent
from interlock.store.transaction import Transaction

# Only the recipient may read these, whoever else can read the channel that they are about.
PERSONAL = frozenset({Kind.MEMBER_ADDED, Kind.MEMBER_REMOVED})


class Outgoing(Struct, frozen=True, dict=True):
    """A signed event on its way to clients, with the facts that decide who may read it."""

    seq: int
    event: Event
    channel: str | None
    recipient: str | None = None

    @classmethod
    def of(cls, row: StoredEvent) -> Self:
        if isinstance(row, EventRow):
            # Only the channel decides who reads a chat event, even one that has a recipient.
            return cls(row.seq, chat.as_event(row), row.channel)
        event = Event(*astuple(row)[: len(Event.__struct_fields__)])
        return cls(row.seq, event, row.channel, row.recipient)

    @cached_property
    def encoded(self) -> bytes:
        return msgspec.json.encode(self.event)


class Visibility(Struct, frozen=True):
    """What one member may read."""

    member: str
    joined: frozenset[str]
    # The channels that the member can read without joining. Many members share one set.
    unrestricted: frozenset[str]

    def can_read_channel(self, channel: str) -> bool:
        return channel in self.joined or channel in self.unrestricted

    def can_read(self, outgoing: Outgoing) -> bool:
        if outgoing.recipient == self.member:
            return True
        is_shared = outgoing.event.kind not in PERSONAL
        return is_shared and (outgoing.channel is None or self.can_read_channel(outgoing.channel))


async def visibility_of(tx: Transaction, keys: Collection[str]) -> dict[str, Visibility | None]:
    """Return the visibility of each key, or None for a key that is no longer a member."""
    if not keys:
        return {}
    channels = await listed_channels(tx)
    for_admins = frozenset(channel.id for channel in channels)
    for_anyone = frozenset(channel.id for channel in channels if not channel.private)
    found: dict[str, Visibility | None] = dict.fromkeys(keys)
    for key in keys:
        if member := await current_member(tx, key):
            joined = frozenset(each.channel for each in await MEMBERSHIPS.find(tx, member=key))
            found[key] = Visibility(key, joined, for_admins if member.is_admin else for_anyone)
    return found
