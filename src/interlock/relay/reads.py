"""Which filters a member may send, and the searches that answer them."""

from collections.abc import Sequence

from interlock.engine.authority import access
from interlock.engine.kernel.work import Work
from interlock.errors import Forbidden, Invalid
from interlock.limits import Limits
from interlock.nostr import chat
from interlock.nostr.kinds import Kind
from interlock.relay import run_events
from interlock.relay.filters import Filter, read_filter
from interlock.relay.visibility import PERSONAL
from interlock.store.channels import CHANNELS
from interlock.store.members import MemberRow
from interlock.store.relay_events import Search, count_matches, search_chat, search_others

_DEFINITIONS = frozenset[int]({Kind.WORKFLOW})
_CHAT = frozenset(chat.KINDS.values())
# Buzz's Workflows screen sends one filter for each channel, up to this many in a request.
HTTP_FILTERS = 128
# The values of a count go into one statement, and either database takes about 32,000 arguments.
_COUNT_VALUES = 20_000


def read_filters(
    given: Sequence[object], reader: str, limits: Limits, *, by_http: bool = False
) -> list[Filter]:
    most = max(limits.relay_filters, HTTP_FILTERS if by_http else 0)
    if not 0 < len(given) <= most:
        raise Invalid(f"send 1 to {most} filters (relay_filters)")
    filters = [read_filter(each, limits.relay_filter_events) for each in given]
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


def extra_calls(filters: Sequence[Filter], limits: Limits) -> int:
    """How many extra calls a request counts as for the rate limit, because it has many filters.

    A filter for the workflow definitions of given channels reads little, so it is not counted.
    """
    costly = sum(not (each.channels and each.kinds == _DEFINITIONS) for each in filters)
    return max(costly - 1, 0) // limits.relay_filters


def channels_named_by(filters: Sequence[Filter]) -> frozenset[str] | None:
    """Return None unless every filter is limited to given channels."""
    if any(wanted.channels is None for wanted in filters):
        return None
    return frozenset[str]().union(*(wanted.channels or () for wanted in filters))


async def require_one_readable(work: Work, reader: MemberRow, channels: frozenset[str]) -> None:
    for channel_id in channels:
        channel = await CHANNELS.get(work.tx, channel_id)
        if channel and await access.can_read(work, reader, channel):
            return
    raise Forbidden("you are not a member of that channel", code="not_a_channel_member")


async def count(filters: Sequence[Filter], work: Work, reader: MemberRow) -> int:
    """Answer a NIP-45 count. A filter's `limit` is ignored."""
    if any(map(run_events.are_wanted, filters)):
        raise Invalid("run events (46001 to 46007) are not stored, so they cannot be counted")
    found = [search for wanted in filters for search in searches(work, reader, wanted)]
    if sum(len(search.args) for search in found) > _COUNT_VALUES:
        raise Invalid(f"the filters of a count have at most {_COUNT_VALUES} values together")
    return await count_matches(work.tx, found)


def searches(work: Work, reader: MemberRow, wanted: Filter) -> list[Search]:
    """Return one search for each table that may hold a match."""
    found, kinds = [], wanted.kinds
    if kinds is None or kinds & _CHAT:
        names = None if kinds is None else [k for k in chat.KINDS if chat.KINDS[k] in kinds]
        found.append(search_chat(work.tx, reader, wanted, names, work.host.own_id))
    if kinds is None or kinds - _CHAT - run_events.KINDS:
        found.append(search_others(work.tx, reader, wanted, PERSONAL))
    return found
