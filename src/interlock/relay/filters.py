"""Reads and checks NIP-01 filters, with `search` and Buzz's `before_id` and `feed_types`."""

import string
from collections.abc import Mapping, Sequence
from typing import Any

from interlock.errors import Forbidden, Invalid
from interlock.formats.jsontext import require_clean
from interlock.limits import Limits
from interlock.nostr.event import Event
from interlock.nostr.kinds import Kind
from interlock.nostr.tags import as_hex
from interlock.relay.visibility import PERSONAL
from interlock.store.relay_events import END_OF_TIME, Criteria

VALUES = 1000
# NIP-01 has one tag name for each letter. Each name nests the SQL deeper, which SQLite limits.
TAG_NAMES = 52
SEARCH_WORDS = 10
# Buzz's Workflows screen sends one filter for each channel, up to this many in a request.
HTTP_FILTERS = 128

_DEFINITIONS = frozenset[int]({Kind.WORKFLOW})
_FEEDS = {
    "mentions": {Kind.MESSAGE},
    "needs_action": {Kind.APPROVAL_REQUESTED},
    "activity": {Kind.MESSAGE, Kind.DIFF},
}
# These are the only letters that both databases turn to lower case in the same way.
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


class Filter(Criteria, frozen=True):
    limit: int = 0

    def matches(self, event: Event, channel: str | None) -> bool:
        """The channel is passed separately, because a reaction's tags do not name it."""
        return (
            (self.kinds is None or event.kind in self.kinds)
            and (self.channels is None or channel in self.channels)
            and (self.ids is None or event.id in self.ids)
            and (self.authors is None or event.pubkey in self.authors)
            and self.since <= event.created_at <= self.until
            and (event.created_at < self.until or event.id > (self.before_id or ""))
            and all(word in event.content.translate(_ASCII_LOWER) for word in self.words)
            and all(
                any(len(tag) > 1 and tag[0] == name and tag[1] in values for tag in event.tags)
                for name, values in self.tags.items()
            )
        )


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


def read_filter(given: Any, most_events: int) -> Filter:
    """Raises Invalid for a malformed filter. Unknown fields are ignored, as NIP-01 requires."""
    if not isinstance(given, dict):
        raise _invalid("a filter must be a JSON object")
    given = {name: value for name, value in given.items() if value is not None}
    if "before_id" in given and "until" not in given:
        raise _invalid("`before_id` needs `until`")
    tags = {name[1:]: _texts(given, name) for name in given if name.startswith("#")}
    channels = tags.pop("h", None)
    if len(tags) > TAG_NAMES or sum(map(len, tags.values())) > VALUES:
        raise _invalid(f"a filter has at most {TAG_NAMES} tags, with {VALUES} values in all")
    return Filter(
        ids=_keys(given, "ids"),
        authors=_keys(given, "authors"),
        kinds=_kinds(given),
        channels=None if channels is None else frozenset(each.lower() for each in channels),
        tags=tags,
        words=_words(given.get("search", "")),
        since=_number(given.get("since", 0), "since"),
        until=_number(given.get("until", END_OF_TIME), "until"),
        before_id=as_hex(str(given["before_id"]), "`before_id`") if "before_id" in given else None,
        limit=min(_number(given.get("limit", most_events), "limit"), most_events),
    )


def _list(given: Mapping[str, Any], name: str) -> list[Any]:
    values = given[name]
    if not isinstance(values, list) or len(values) > VALUES:
        raise _invalid(f"`{name:.40}` must be a list of at most {VALUES} values")
    return values


def _texts(given: Mapping[str, Any], name: str) -> frozenset[str]:
    for value in (name, *_list(given, name)):
        if not isinstance(value, str):
            raise _invalid(f"`{name:.40}` must hold strings")
        require_clean(value, "a filter")
    return frozenset(given[name])


def _keys(given: Mapping[str, Any], name: str) -> frozenset[str] | None:
    if name not in given:
        return None
    return frozenset(as_hex(value, f"each of `{name}`") for value in _texts(given, name))


def _kinds(given: Mapping[str, Any]) -> frozenset[int] | None:
    if "kinds" in given:
        return frozenset(_number(value, "kinds") for value in _list(given, "kinds"))
    if "feed_types" not in given:
        return None
    feeds = _texts(given, "feed_types")
    return frozenset(kind.value for feed in feeds for kind in _FEEDS.get(feed, ()))


def _words(search: Any) -> tuple[str, ...]:
    if not isinstance(search, str) or len(search.split()) > SEARCH_WORDS:
        raise _invalid(f"`search` is a string of at most {SEARCH_WORDS} words")
    require_clean(search, "`search`")
    return tuple(search.translate(_ASCII_LOWER).split())


def _number(value: Any, name: str) -> int:
    if type(value) is not int or value < 0:
        raise _invalid(f"`{name}` takes whole numbers from 0 up")
    return min(value, END_OF_TIME)


def _invalid(problem: str) -> Invalid:
    return Invalid(problem, code="invalid_filter")
