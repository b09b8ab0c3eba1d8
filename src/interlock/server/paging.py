"""Reads one page of a list, whose answer is `{items, next}`.

A page ends at its limit, or sooner once it has PAGE_BYTES. Rows are read a batch at a time, so
that no request holds much more than that.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from interlock.limits import MIB
from interlock.store import table

PAGE_BYTES = 16 * MIB
# A filtered list gives up after this many rows, and answers with a short page and a cursor.
ROWS_SEARCHED = 10_000
_BATCH = 128


class Ordered(Protocol):
    @property
    def seq(self) -> int: ...


R = TypeVar("R", bound=Ordered)
T = TypeVar("T")
Fetch = Callable[[table.Page], Awaitable[list[R]]]


class Page(msgspec.Struct, Generic[T]):
    """Pass `next` as `after` for the following page. It is null on the last."""

    items: list[T]
    next: str | None


@dataclass(frozen=True)
class Found(Generic[R]):
    rows: list[R]
    next: int | None

    @property
    def cursor(self) -> str | None:
        return None if self.next is None else str(self.next)

    def listing(self, items: list[T]) -> Page[T]:
        return Page(items, self.cursor)

    def shown(self, shape: Callable[[R], T]) -> Page[T]:
        return self.listing([shape(row) for row in self.rows])

    async def expanded(self, shape: Callable[[R], Awaitable[T]]) -> Page[T]:
        """Like `shown`, for a shape that reads more rows and so can be much larger than its own."""
        # Each item is encoded at once, to count its bytes.
        items: list[Any] = []
        size = 0
        for row in self.rows:
            if size >= PAGE_BYTES:
                return _cut(self.rows, len(items)).listing(items)
            items.append(msgspec.Raw(msgspec.json.encode(await shape(row))))
            size += len(items[-1])
        return self.listing(items)


async def find(
    page: table.Page, fetch: Fetch[R], batch: int | None = None, most_bytes: int | None = None
) -> Found[R]:
    """Give a small `batch` for rows that can be megabytes each."""
    rows: list[R] = []
    after, size = page.after, 0
    while True:
        asked = min(batch or _BATCH, page.limit + 1 - len(rows))
        fetched = await fetch(table.Page(asked, after, page.newest_first))
        for row in fetched:
            if size >= (most_bytes or PAGE_BYTES) or len(rows) == page.limit:
                return Found(rows, rows[-1].seq)
            rows.append(row)
            size += len(msgspec.json.encode(row))
        if len(fetched) < asked:
            return Found(rows, None)
        after = fetched[-1].seq


async def find_where(
    page: table.Page, fetch: Fetch[R], keep: Callable[[R], Awaitable[bool]]
) -> Found[R]:
    """Like `find`, keeping only the rows that meet a condition which SQL cannot express."""
    kept: list[R] = []
    after, count, size = page.after, 0, 0
    while True:
        searched = await find(table.Page(_BATCH - 1, after, page.newest_first), fetch)
        kept += [row for row in searched.rows if await keep(row)]
        count += len(searched.rows)
        size += len(msgspec.json.encode(searched.rows))
        if len(kept) > page.limit:
            return _cut(kept, page.limit)
        if searched.next is None or count >= ROWS_SEARCHED or size >= PAGE_BYTES:
            return Found(kept, searched.next)
        after = searched.next


def _cut(rows: list[R], length: int) -> Found[R]:
    return Found(rows[:length], rows[length - 1].seq)
