"""Stored events, as one member may see them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from msgspec.structs import astuple

from interlock.engine import access
from interlock.engine.relay import run_events
from interlock.engine.work import Work
from interlock.errors import Forbidden, Invalid
from interlock.limits import Limits
from interlock.nostr.event import Event
from interlock.nostr.filters import END_OF_TIME, Filter, newest_first, read_filter
from interlock.nostr.kinds import Kind
from interlock.store.channels import CHANNELS
from interlock.store.events import EVENTS, EventRow
from interlock.store.members import MemberRow
from interlock.store.relay_events import RELAY_EVENTS, RelayEventRow, Search, head_of

# For their recipient alone, whoever else can read the channel that they are about.
PERSONAL = frozenset({Kind.MEMBER_ADDED, Kind.MEMBER_REMOVED})
_CHAT = frozenset({Kind.MESSAGE, Kind.DIFF, Kind.REACTION, Kind.NOTICE})


@dataclass(frozen=True, slots=True)
class History:
    # Live delivery takes over after this `seq`.
    head: int
    found: list[Iterable[Event]]
    limits: list[int]

    def events(self) -> list[Event]:
        """Filter by filter, newest first, without repeats. Call it once."""
        ordered: dict[str, Event] = {}
        for events, limit in zip(self.found, self.limits, strict=True):
            ordered |= {event.id: event for event in sorted(events, key=newest_first)[:limit]}
        return list(ordered.values())


def read_filters(given: Sequence[object], reader: str, limits: Limits) -> list[Filter]:
    if not 0 < len(given) <= limits.relay_filters:
        raise Invalid(f"send 1 to {limits.relay_filters} filters (relay_filters)")
    filters = [read_filter(each) for each in given]
    if len(channels_named_by(filters) or ()) == 1:
        return filters
    for wanted in filters:
        is_gated = wanted.kinds is None or not wanted.kinds.isdisjoint(PERSONAL)
        if is_gated and wanted.ids is None and wanted.tags.get("p") != frozenset([reader]):
            raise Forbidden(
                "a filter without `kinds`, or with 44100 or 44101, needs `#p` to be your own key",
                code="filter_too_wide",
            )
    return filters


def channels_named_by(filters: Sequence[Filter]) -> frozenset[str] | None:
    """None unless every filter keeps to some channels."""
    if any(wanted.channels is None for wanted in filters):
        return None
    return frozenset[str]().union(*(wanted.channels or () for wanted in filters))


async def require_one_readable(work: Work, reader: MemberRow, channels: frozenset[str]) -> None:
    for channel_id in channels:
        channel = await CHANNELS.get(work.tx, channel_id)
        if channel and await access.can_read(work, reader, channel):
            return
    raise Forbidden("you are not a member of that channel", code="not_a_channel_member")


async def history(
    work: Work, reader: MemberRow, filters: Sequence[Filter], dialect: str
) -> History:
    """What the reader may not see is left out, with no word of it."""
    most = work.limits.relay_filter_events
    limits = [most if each.limit is None else min(each.limit, most) for each in filters]
    found = [
        await _find(work, reader, *each, dialect) for each in zip(filters, limits, strict=True)
    ]
    return History(await head_of(work.tx), found, limits)


def as_event(row: EventRow | RelayEventRow) -> Event:
    return Event(*astuple(row)[: len(Event.__struct_fields__)])


async def _find(
    work: Work, reader: MemberRow, wanted: Filter, limit: int, dialect: str
) -> Iterable[Event]:
    rows: list[EventRow | RelayEventRow] = []
    order = " ORDER BY created_at DESC, id LIMIT ?"
    if wanted.kinds is None or wanted.kinds & _CHAT:
        search = _search(work, wanted, dialect).in_channels_of(reader).where("NOT deleted")
        rows += await EVENTS.where(work.tx, search.clause + order, *search.args, limit)
    if wanted.kinds is None or wanted.kinds - _CHAT - run_events.KINDS:
        search = _search(work, wanted, dialect).addressed_to(reader, PERSONAL)
        rows += await RELAY_EVENTS.where(work.tx, search.clause + order, *search.args, limit)
    stored = [as_event(row) for row in rows]
    if limit and run_events.are_wanted(wanted):
        return chain(stored, await run_events.find(work, reader, wanted, limit))
    return stored


def _search(work: Work, wanted: Filter, dialect: str) -> Search:
    search = Search(work.tx).among("id", wanted.ids).among("pubkey", wanted.authors)
    search.among("kind", wanted.kinds).among("channel", wanted.channels)
    search.tagged(wanted.tags, dialect).saying(wanted.words)
    if wanted.since:
        search.where("created_at >= ?", wanted.since)
    if wanted.until < END_OF_TIME:
        search.where("created_at <= ?", wanted.until)
    if wanted.before_id:
        search.where("created_at < ? OR id > ?", wanted.until, wanted.before_id)
    return search
