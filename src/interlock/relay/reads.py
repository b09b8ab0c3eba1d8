"""Which filters a member may send, and which stored events those reach."""

from collections.abc import Sequence

from msgspec.structs import astuple

from interlock.engine.authority import access
from interlock.engine.kernel.work import Work
from interlock.errors import Forbidden, Invalid
from interlock.limits import Limits
from interlock.nostr import chat
from interlock.nostr.event import Event
from interlock.nostr.filters import END_OF_TIME, Filter, read_filter
from interlock.nostr.kinds import Kind
from interlock.relay import run_events
from interlock.store.channels import CHANNELS
from interlock.store.events import EVENTS, EventRow
from interlock.store.members import MemberRow
from interlock.store.relay_events import RELAY_EVENTS, RelayEventRow, Search, count_any

# For their recipient alone, whoever else can read the channel that they are about.
PERSONAL = frozenset({Kind.MEMBER_ADDED, Kind.MEMBER_REMOVED})
_DEFINITIONS = frozenset[int]({Kind.WORKFLOW})
_CHAT = frozenset(chat.KINDS.values())
# Buzz's Workflows screen sends one filter for each channel, this many in a request.
HTTP_FILTERS = 128
# They go into one statement, and either database takes about 32,000 arguments.
_COUNT_VALUES = 20_000


def read_filters(
    given: Sequence[object], reader: str, limits: Limits, *, by_http: bool = False
) -> list[Filter]:
    most = max(limits.relay_filters, HTTP_FILTERS if by_http else 0)
    if not 0 < len(given) <= most:
        raise Invalid(f"send 1 to {most} filters (relay_filters)")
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


def further_calls(filters: Sequence[Filter], limits: Limits) -> int:
    """How many more calls a request counts as, so that many filters buy no more work than few.

    A filter for the definitions of some channels reads little, and is free.
    """
    costly = sum(not (each.channels and each.kinds == _DEFINITIONS) for each in filters)
    return max(costly - 1, 0) // limits.relay_filters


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


async def count(work: Work, reader: MemberRow, filters: Sequence[Filter], dialect: str) -> int:
    """NIP-45. A filter's `limit` plays no part."""
    if any(map(run_events.are_wanted, filters)):
        raise Invalid("run events (46001 to 46007) are not stored, so they cannot be counted")
    found = [search for wanted in filters for search in searches(work, reader, wanted, dialect)]
    if sum(len(search.args) for search in found) > _COUNT_VALUES:
        raise Invalid(f"the filters of a count have at most {_COUNT_VALUES} values together")
    return await count_any(work.tx, found)


def searches(work: Work, reader: MemberRow, wanted: Filter, dialect: str) -> list[Search]:
    """One for each table that may hold a match."""
    found: list[Search] = []
    if wanted.kinds is None or wanted.kinds & _CHAT:
        kinds = wanted.kinds and [name for name, n in chat.KINDS.items() if n in wanted.kinds]
        search = Search(work.tx, EVENTS).in_channels_of(reader).where("NOT deleted")
        found.append(search.among("kind", kinds))
    if wanted.kinds is None or wanted.kinds - _CHAT - run_events.KINDS:
        found.append(
            Search(work.tx, RELAY_EVENTS).addressed_to(reader, PERSONAL).among("kind", wanted.kinds)
        )
    for search in found:
        _narrow(search, wanted, dialect)
    return found


def as_event(row: EventRow | RelayEventRow) -> Event:
    if isinstance(row, EventRow):
        return chat.as_event(row)
    return Event(*astuple(row)[: len(Event.__struct_fields__)])


def _narrow(search: Search, wanted: Filter, dialect: str) -> None:
    search.among("id", wanted.ids).signed_by(wanted.authors, dialect)
    search.among("channel", wanted.channels)
    search.tagged(wanted.tags, dialect).saying(wanted.words)
    if wanted.since:
        search.where("created_at >= ?", wanted.since)
    if wanted.until < END_OF_TIME:
        search.where("created_at <= ?", wanted.until)
    if wanted.before_id:
        search.where("created_at < ? OR id > ?", wanted.until, wanted.before_id)
