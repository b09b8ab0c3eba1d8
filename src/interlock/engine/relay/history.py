"""The stored events that answer one query, read a part at a time so that memory stays bounded.

A client that pages takes a short answer for the last one. So an answer is never cut to a size, and
an event that goes away before its part is read is made up for with the next older one.
"""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from interlock.engine.engine import Engine
from interlock.engine.relay import reads, run_events
from interlock.engine.relay.enrolment import admit
from interlock.engine.work import Work
from interlock.nostr.event import Event
from interlock.nostr.filters import VALUES, Filter
from interlock.store.members import MemberRow
from interlock.store.relay_events import Place, head_of

# A run event has no row, so it is held whole, and signed only as it is sent.
_Found = Place | Event


@dataclass(frozen=True, slots=True)
class _Page:
    wanted: Filter
    limit: int
    found: list[_Found]


class History:
    """What the reader may not see is left out, with no word of it."""

    def __init__(self, engine: Engine, community: str, key: str) -> None:
        # Live delivery takes over after this `seq`.
        self.head = 0
        self._read = partial(engine.read, community)
        self._keys = engine.node.keys
        self._dialect = engine.database.driver.dialect
        self._key = key
        self._pages: list[_Page] = []
        # The part in hand, by id. None for an event that has gone since it was found.
        self._part: dict[str, Event | None] = {}
        self._sent: set[str] = set()

    async def find(self, work: Work, reader: MemberRow, filters: Sequence[Filter]) -> None:
        """Also reads the first part, so that an answer of one part comes from one snapshot."""
        self.head, most = await head_of(work.tx), work.limits.relay_filter_events
        limits = [most if each.limit is None else min(each.limit, most) for each in filters]
        self._pages = [
            await self._page(work, *each, reader) for each in zip(filters, limits, strict=True)
        ]
        await self._load(work, [each for page in self._pages for each in page.found], reader)

    async def events(self) -> AsyncIterator[Event]:
        """Filter by filter, newest first, without repeats. Call it once, outside any job."""
        for page in self._pages:
            while True:
                for index in range(len(page.found)):
                    if event := await self._take(page, index):
                        yield event
                lost = sum(each.id not in self._sent for each in page.found)
                if not lost or len(page.found) < page.limit:
                    break
                last = page.found[-1]
                older = replace(page.wanted, until=last.created_at, before_id=last.id)
                page = await self._read(partial(self._page, wanted=older, limit=lost))

    async def _take(self, page: _Page, index: int) -> Event | None:
        found = page.found[index]
        if found.id in self._sent:
            return None
        if isinstance(found, Event):
            self._part[found.id] = run_events.signed(self._keys, found)
        elif found.id not in self._part:
            await self._read(partial(self._load, found=page.found[index:]))
        event = self._part.pop(found.id)
        if event is not None:
            self._sent.add(found.id)
        return event

    async def _page(
        self, work: Work, wanted: Filter, limit: int, reader: MemberRow | None = None
    ) -> _Page:
        reader, found = reader or await admit(work, self._key), list[_Found]()
        if limit:
            for search in reads.searches(work, reader, wanted, self._dialect):
                found += await search.where("seq <= ?", self.head).newest(limit, self._dialect)
            if run_events.are_wanted(wanted):
                found += await run_events.find(work, reader, wanted, limit)
        return _Page(wanted, limit, sorted(found, key=_newest_first)[:limit])

    async def _load(
        self, work: Work, found: Sequence[_Found], reader: MemberRow | None = None
    ) -> None:
        """Read the first of these, and as many more as fit. Access is checked for each part."""
        room, ids = work.limits.relay_answer_bytes, set[str]()
        for each in found:
            if isinstance(each, Place) and each.id not in self._sent and each.id not in ids:
                room -= each.size
                if ids and (room < 0 or len(ids) == VALUES):
                    break
                ids.add(each.id)
        part: dict[str, Event | None] = dict.fromkeys(ids)
        reader = reader or await admit(work, self._key)
        wanted = Filter(ids=frozenset(ids))
        for search in reads.searches(work, reader, wanted, self._dialect) if ids else ():
            part |= {row.id: reads.as_event(row) for row in await search.rows()}
        self._part = part


def _newest_first(found: _Found) -> tuple[int, str]:
    return -found.created_at, found.id
