"""Lists as `{items, next}`, where `next` is the cursor of the following page or null."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from interlock.store.table import Page

# A filtered list gives up after this many rows, and answers with a short page and a cursor.
ROWS_SEARCHED = 10_000
_BATCH = 500


class Ordered(Protocol):
    @property
    def seq(self) -> int: ...


R = TypeVar("R", bound=Ordered)
Fetch = Callable[[Page], Awaitable[list[R]]]


@dataclass(frozen=True)
class Found(Generic[R]):
    rows: list[R]
    next: int | None

    def listing(self, items: Sequence[Any]) -> dict[str, Any]:
        return {"items": items, "next": None if self.next is None else str(self.next)}

    def shown(self, view: Callable[[R], Any]) -> dict[str, Any]:
        return self.listing([view(row) for row in self.rows])


async def find(page: Page, fetch: Fetch[R]) -> Found[R]:
    return _cut(await fetch(Page(page.limit + 1, page.after, page.newest_first)), page.limit)


async def find_where(page: Page, fetch: Fetch[R], keep: Callable[[R], Awaitable[bool]]) -> Found[R]:
    """For a condition that SQL cannot state."""
    kept: list[R] = []
    after = page.after
    for _ in range(ROWS_SEARCHED // _BATCH):
        batch = await fetch(Page(_BATCH, after, page.newest_first))
        kept += [row for row in batch if await keep(row)]
        if len(kept) > page.limit or len(batch) < _BATCH:
            return _cut(kept, page.limit)
        after = batch[-1].seq
    return Found(kept, after)


def _cut(rows: list[R], limit: int) -> Found[R]:
    return Found(rows[:limit], rows[limit - 1].seq if len(rows) > limit else None)
