"""Measures how far the workers are behind."""

from typing import NamedTuple

from interlock.store.tasks import next_due
from interlock.store.transaction import Transaction

# Without the ORDER BY, PostgreSQL may scan the table for the few rows that are due.
_COUNT_DUE = (
    "SELECT count(*) FROM (SELECT 1 FROM task WHERE community = ? AND outside = ? AND due_at <= ?"
    " ORDER BY due_at LIMIT ?) AS due"
)


class Backlog(NamedTuple):
    tasks: int
    oldest_ms: int


async def backlog(tx: Transaction, most: int) -> Backlog:
    """Count the overdue tasks of all communities, up to `most`, without reading any other task."""
    tasks, oldest = 0, tx.now
    for community, *earliest in await next_due(tx):
        for outside, due_at in zip((False, True), earliest, strict=True):
            if due_at is not None and due_at <= tx.now:
                oldest = min(oldest, due_at)
                [(found,)] = await tx.fetch(_COUNT_DUE, community, outside, tx.now, most - tasks)
                tasks += found
    return Backlog(tasks, tx.now - oldest)
