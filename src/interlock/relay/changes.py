"""What has happened in a community after a cursor, read once for all of a node's subscribers."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from interlock.engine.kernel.work import Work
from interlock.nostr.event import Event
from interlock.nostr.kinds import Kind
from interlock.relay import run_events
from interlock.relay.reads import PERSONAL, as_event
from interlock.store.audit import AUDIT
from interlock.store.channels import CHANNELS, DM, memberships_of
from interlock.store.events import EVENTS, EventRow
from interlock.store.members import current_member
from interlock.store.relay_events import RELAY_EVENTS, RelayEventRow, end_of_part

# Stored, but as in Buzz never pushed.
_COMMANDS = frozenset({Kind.OPEN_DM, Kind.WORKFLOW, Kind.START_RUN, Kind.GRANT, Kind.DENY})
_ABOUT_ACCESS = frozenset({Kind.CHANNEL, Kind.CHANNEL_MEMBERS})


@dataclass(frozen=True)
class Change:
    seq: int
    event: Event
    channel: str | None
    recipient: str | None = None

    @cached_property
    def encoded(self) -> bytes:
        return msgspec.json.encode(self.event)


@dataclass(frozen=True, slots=True)
class Standing:
    """What one member may read."""

    key: str
    joined: frozenset[str]
    # The channels that they need not join. Many members share one set.
    unrestricted: frozenset[str]

    def reads(self, channel: str) -> bool:
        return channel in self.joined or channel in self.unrestricted

    def sees(self, change: Change) -> bool:
        if change.recipient == self.key:
            return True
        is_shared = change.event.kind not in PERSONAL
        return is_shared and (change.channel is None or self.reads(change.channel))


@dataclass(frozen=True, slots=True)
class Part:
    """As many stored events as are held at once: all those in a range of `seq`."""

    after: int
    until: int
    events: list[Change] = field(default_factory=list)


@dataclass(slots=True)
class Changes:
    first_part: Part
    moments: list[run_events.Moment] = field(default_factory=list)
    # Whether anyone's standing may be other than it was at the cursor.
    affect_access: bool = False


def as_change(row: EventRow | RelayEventRow) -> Change:
    # Chat goes by its channel alone, even where it has a recipient.
    recipient = row.recipient if isinstance(row, RelayEventRow) else None
    return Change(row.seq, as_event(row), row.channel, recipient)


async def changes_after(
    work: Work, cursor: int, head: int, dialect: str, *, with_runs: bool
) -> Changes:
    part = await part_after(work, cursor, head, dialect)
    affect_access = (
        any(change.event.kind in _ABOUT_ACCESS for change in part.events)
        # Rather than look through what is still unread.
        or part.until < head
        or await AUDIT.first(work.tx, "seq > ? AND action LIKE 'member.%'", cursor) is not None
    )
    return Changes(part, await run_events.since(work, cursor) if with_runs else [], affect_access)


async def part_after(work: Work, after: int, head: int, dialect: str) -> Part:
    until = await end_of_part(work.tx, after, head, work.limits.relay_answer_bytes, dialect)
    said = await EVENTS.where(work.tx, "seq > ? AND seq <= ? AND NOT deleted", after, until)
    other = await RELAY_EVENTS.where(work.tx, "seq > ? AND seq <= ?", after, until)
    events = [as_change(row) for row in said]
    events += [as_change(row) for row in other if row.kind not in _COMMANDS]
    return Part(after, until, events)


async def standings(work: Work, keys: Collection[str]) -> dict[str, Standing | None]:
    """None for a key that is no longer a member."""
    if not keys:
        return {}
    channels = await CHANNELS.where(work.tx, f"kind <> '{DM}' AND NOT deleted")
    for_admins = frozenset(channel.id for channel in channels)
    for_anyone = frozenset(channel.id for channel in channels if not channel.private)
    found: dict[str, Standing | None] = dict.fromkeys(keys)
    for key in keys:
        if member := await current_member(work.tx, key):
            joined = frozenset(each.channel for each in await memberships_of(work.tx, key))
            found[key] = Standing(key, joined, for_admins if member.is_admin else for_anyone)
    return found
