"""The stored events that answer one query, read a part at a time so that memory stays bounded.

A client that pages treats a short answer as the last one. So an answer is never cut to a size, and
an event that is deleted before its part is read is replaced with the next older one.
"""

from collections import deque
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from interlock.engine.engine import Engine
from interlock.engine.kernel.work import Work
from interlock.nostr.event import Event
from interlock.relay import reads, run_events
from interlock.relay.enrolment import admit
from interlock.relay.filters import Filter
from interlock.relay.host import relay_keys
from interlock.relay.visibility import Outgoing, visibility_of
from interlock.store.members import MemberRow
from interlock.store.relay_events import Match, head_of, newest_matches, rows_of

# A run event has no row, so the event itself is held. It is signed only when it is sent.
_Found = Match | Event


@dataclass(frozen=True, slots=True)
class _Page:
    wanted: Filter
    limit: int
    found: list[_Found]


class History:
    """Events that the reader may not see are silently left out."""

    def __init__(self, engine: Engine, community: str, key: str) -> None:
        # Live delivery takes over after this `seq`.
        self.head = 0
        self._read = partial(engine.read, community)
        self._host = engine.node.host_of(community)
        self._key = key
        self._unsearched: list[Filter] = []
        self._pages: deque[_Page] = deque()
        # The part that has been read, by id. None marks an event that has gone since it was found.
        self._part: dict[str, Event | None] = {}
        self._sent: set[str] = set()

    async def find(self, work: Work, reader: MemberRow, filters: Sequence[Filter]) -> None:
        """Search, and read the first part too, so that a short answer comes from one snapshot."""
        self.head = await head_of(work.tx)
        self._pages = await self._search_some(work, reader, filters)
        self._unsearched = list(filters[len(self._pages) :])
        matches = self._next_part(work, (each for page in self._pages for each in page.found))
        self._part = {row.id: Outgoing.of(row).event for row in await rows_of(work.tx, matches)}

    async def events(self) -> AsyncIterator[Event]:
        """Yield each filter's events, newest first, without repeats. Call once, outside a job."""
        while self._pages or self._unsearched:
            if not self._pages:
                self._pages = await self._read(self._search_more)
                del self._unsearched[: len(self._pages)]
            page = self._pages.popleft()
            while True:
                for index in range(len(page.found)):
                    if event := await self._take(page, index):
                        self._sent.add(event.id)
                        yield event
                lost = sum(each.id not in self._sent for each in page.found)
                if not lost or len(page.found) < page.limit:
                    break
                page = await self._read(partial(self._search_beyond, page=page, limit=lost))

    async def _take(self, page: _Page, index: int) -> Event | None:
        found = page.found[index]
        if found.id in self._sent:
            return None
        if isinstance(found, Event):
            return run_events.signed(relay_keys(self._host), found)
        if found.id not in self._part:
            self._part = await self._read(partial(self._later_part, found=page.found[index:]))
        return self._part.pop(found.id)

    async def _search_some(
        self, work: Work, reader: MemberRow, filters: Sequence[Filter]
    ) -> deque[_Page]:
        """Search the first filters, until they have found as many events as a subscription may."""
        most, pages = work.limits.relay_filter_events, deque[_Page]()
        room = most * work.limits.relay_filters
        for each in filters:
            limit = most if each.limit is None else min(each.limit, most)
            pages.append(await self._search(work, reader, each, limit))
            if (room := room - len(pages[-1].found)) <= 0:
                break
        return pages

    async def _search_more(self, work: Work) -> deque[_Page]:
        return await self._search_some(work, await admit(work, self._key), self._unsearched)

    async def _search(self, work: Work, reader: MemberRow, wanted: Filter, limit: int) -> _Page:
        found: list[_Found] = []
        for search in reads.searches(work, reader, wanted) if limit else ():
            found += await newest_matches(work.tx, search, self.head, limit)
        if limit and run_events.are_wanted(wanted):
            found += await run_events.find(work, reader, wanted, limit)
        found.sort(key=lambda each: (-each.created_at, each.id))
        return _Page(wanted, limit, found[:limit])

    async def _search_beyond(self, work: Work, page: _Page, limit: int) -> _Page:
        older = replace(page.wanted, until=page.found[-1].created_at, before_id=page.found[-1].id)
        return await self._search(work, await admit(work, self._key), older, limit)

    async def _later_part(self, work: Work, found: Sequence[_Found]) -> dict[str, Event | None]:
        """Access is checked again, since a slow client may have lost it after the search."""
        await admit(work, self._key)
        visibility = (await visibility_of(work.tx, [self._key]))[self._key]
        matches = self._next_part(work, found)
        part: dict[str, Event | None] = dict.fromkeys(match.id for match in matches)
        for stored in map(Outgoing.of, await rows_of(work.tx, matches)):
            if visibility and visibility.can_read(stored):
                part[stored.event.id] = stored.event
        return part

    def _next_part(self, work: Work, found: Iterable[_Found]) -> list[Match]:
        """Return the first unsent match, and as many more as fit into one part."""
        room, matches = work.limits.relay_answer_bytes, dict[str, Match]()
        for each in found:
            if isinstance(each, Match) and each.id not in self._sent and each.id not in matches:
                room -= each.size
                if matches and room < 0:
                    break
                matches[each.id] = each
        return list(matches.values())
