"""Reads one page of a list, whose answer is `{items, next}`.

A page ends at its limit, or sooner once it has PAGE_BYTES. Rows are read a batch at a time, so
that no request holds much more than that.
"""

from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from interlock.limits import MIB
from interlock.store import table

PAGE_BYTES = 16 * MIB
# A filtered list skips at most this many rows, and then answers with a short page and a cursor.
ROWS_SEARCHED = 10_000
_BATCH = 128


class Ordered(Protocol):
    @property
    def seq(self) -> int: ...


R = TypeVar("R", bound=Ordered)
T = TypeVar("T")
Fetch = Callable[[table.Page], Awaitable[list[R]]]
# A condition that SQL cannot express.
Keep = Callable[[R], Awaitable[bool]]


class Page(msgspec.Struct, Generic[T]):
    """Pass `next` as `after` for the following page. It is null on the last."""

    items: list[T]
    next: str | None


async def find(
    page: table.Page,
    fetch: Fetch[R],
    keep: Keep[R] | None = None,
    *,
    batch: int | None = None,
    most_bytes: int | None = None,
) -> Page[R]:
    """Read a page of rows. Give a small `batch` for rows that can be megabytes each."""
    rows: list[R] = []
    after, size, skipped = page.after, 0, 0
    while True:
        asked = _BATCH if keep else min(batch or _BATCH, page.limit + 1 - len(rows))
        fetched = await fetch(table.Page(asked, after, page.newest_first))
        for row in fetched:
            if size >= (most_bytes or PAGE_BYTES) or skipped >= ROWS_SEARCHED:
                return Page(rows, str(after))
            if keep and not await keep(row):
                skipped += 1
            elif len(rows) == page.limit:
                return Page(rows, str(rows[-1].seq))
            else:
                rows.append(row)
            after = row.seq
            size += len(msgspec.json.encode(row))
        if len(fetched) < asked:
            return Page(rows, None)


async def shown(found: Page[R], shape: Callable[[R], Any]) -> Page[Any]:
    """Apply `shape`, which may be async. Its results can be large, so the page may end early."""
    # Each item is encoded at once, to count its bytes.
    items: list[Any] = []
    size = 0
    for row in found.items:
        if size >= PAGE_BYTES:
            return Page(items, str(found.items[len(items) - 1].seq))
        item = shape(row)
        items.append(msgspec.Raw(msgspec.json.encode(await item if isawaitable(item) else item)))
        size += len(items[-1])
    return Page(items, found.next)
