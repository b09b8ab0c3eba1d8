"""The events that a catch-up has found and has not yet taken.

Hosts list their history newest first, but events are taken oldest first, so all must be found
before the first is taken. To bound memory, a long backlog keeps only the ids of most events, and
fetches those events again in batches.
"""

from collections.abc import AsyncIterator, Iterable

import msgspec

from interlock.hosts.adapter import Adapter, ChatEvent

HELD_BYTES = 8 * 1024 * 1024
BATCH_EVENTS = 100
# About what Python needs for an event, apart from the characters of its fields.
_EVENT_BYTES = 600


class Backlog:
    def __init__(self, adapter: Adapter, channel: str) -> None:
        self._adapter = adapter
        self._channel = channel
        self._times: dict[str, int] = {}
        self._held: dict[str, ChatEvent] = {}
        self._free_bytes = HELD_BYTES
        self._batch: dict[str, ChatEvent] = {}

    def __contains__(self, event_id: str) -> bool:
        return event_id in self._times

    def add(self, events: Iterable[ChatEvent]) -> None:
        for event in events:
            self._times[event.id] = event.at
            self._free_bytes -= _size(event)
            if self._free_bytes >= 0:
                self._held[event.id] = event

    async def oldest_first(self) -> AsyncIterator[ChatEvent]:
        """An event that has to be fetched again is left out if the host has deleted it by then."""
        ids = sorted(self._times, key=lambda each: (self._times[each], each))
        for start in range(0, len(ids), BATCH_EVENTS):
            batch = ids[start : start + BATCH_EVENTS]
            self._batch = await self._fetch([each for each in batch if each not in self._held])
            for event in filter(None, map(self._in_memory, batch)):
                yield event

    async def find(self, event_id: str) -> ChatEvent | None:
        """Return any event of the channel, whether or not it is in the backlog."""
        return self._in_memory(event_id) or (await self._fetch([event_id])).get(event_id)

    def _in_memory(self, event_id: str) -> ChatEvent | None:
        return self._held.get(event_id) or self._batch.get(event_id)

    async def _fetch(self, ids: list[str]) -> dict[str, ChatEvent]:
        found = await self._adapter.fetch(self._channel, ids) if ids else []
        return {event.id: event for event in found}


def _size(event: ChatEvent) -> int:
    return _EVENT_BYTES + len(msgspec.json.encode(event))
