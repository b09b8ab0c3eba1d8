"""The events that a sweep has still to take.

The host pages newest first and they are taken oldest first, so all must be found before one is
taken. Of a long backlog only the ids are held, and the events are asked for again in their turn.
"""

from collections.abc import AsyncIterator, Iterable

from interlock.hosts.buzz.client import RelayClient
from interlock.nostr.event import Event

HELD_BYTES = 8 * 1024 * 1024
# About what Python needs for an event without its texts, and for each string in its tags.
_EVENT_BYTES, _STRING_BYTES = 600, 80
_PART_EVENTS = 100


class Backlog:
    def __init__(self, client: RelayClient) -> None:
        self._client = client
        self._times: dict[str, int] = {}
        self._held: dict[str, Event] = {}
        self._room = HELD_BYTES
        self._part: dict[str, Event] = {}

    def __contains__(self, event_id: str) -> bool:
        return event_id in self._times

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            self._times[event.id] = event.created_at
            self._room -= _size(event)
            if self._room >= 0:
                self._held[event.id] = event

    async def oldest_first(self) -> AsyncIterator[Event]:
        """Without those that the host has deleted before their turn."""
        ids = sorted(self._times, key=lambda each: (self._times[each], each))
        for start in range(0, len(ids), _PART_EVENTS):
            some = ids[start : start + _PART_EVENTS]
            self._part = await self._fetch([each for each in some if each not in self._held])
            for event in filter(None, map(self._in_hand, some)):
                yield event

    async def find(self, event_id: str) -> Event | None:
        """Any event that the host has, whether or not it is of the backlog."""
        return self._in_hand(event_id) or (await self._fetch([event_id])).get(event_id)

    def _in_hand(self, event_id: str) -> Event | None:
        return self._held.get(event_id) or self._part.get(event_id)

    async def _fetch(self, ids: list[str]) -> dict[str, Event]:
        return {event.id: event for event in await self._client.query({"ids": ids})} if ids else {}


def _size(event: Event) -> int:
    in_tags = sum(_STRING_BYTES + len(text) for tag in event.tags for text in tag)
    return _EVENT_BYTES + len(event.content) + in_tags
