"""A transaction in one community, which buffers its writes and sends them in batches.

A writing transaction holds its community's write lock, so whatever it has read stays true until it
ends. It can therefore cache rows, and a job can safely check a condition and then act on it.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from interlock.store.driver import Record, Session

Key = tuple[Any, ...]

_SAVE_COUNTER = (
    "INSERT INTO counter (community, seq) VALUES (?, ?)"
    " ON CONFLICT (community) DO UPDATE SET seq = excluded.seq"
)


class Flushable(Protocol):
    """A table, which sends the rows that a transaction has buffered for it."""

    async def flush(self, tx: "Transaction") -> None: ...


class Transaction:
    def __init__(self, session: Session, community: str, now: int, seq: int = 0) -> None:
        self.session = session
        self.community = community
        self.now = now
        # On the monotonic clock: when it began, and when the job that is running was queued.
        self.opened_at = self.job_asked_at = time.monotonic()
        # Counts writes, so that a refusal which wrote nothing need not undo its whole batch.
        self.writes = 0
        self.after_commit: list[Callable[[], object]] = []
        # By table: cached rows by key (None if absent), buffered writes, and cached queries.
        self.known: defaultdict[Flushable, dict[Key, Any]] = defaultdict(dict)
        self.unsent: defaultdict[Flushable, dict[Key, Any]] = defaultdict(dict)
        self.answers: defaultdict[Flushable, dict[Key, Any]] = defaultdict(dict)
        # By table: the keys of each group that has been read whole. A dict keeps their order.
        self.groups: defaultdict[Flushable, dict[Any, dict[Key, None]]] = defaultdict(dict)
        self._first_seq = self._seq = seq
        self._new_communities: list[Transaction] = []

    def next_seq(self) -> int:
        """The community's next number. Numbers commit in order, so they are safe as cursors."""
        self._seq += 1
        return self._seq

    def for_new_community(self, community: str) -> "Transaction":
        """A view for writing a new community, which commits with this transaction."""
        created = Transaction(self.session, community, self.now)
        created.next_seq()
        self._new_communities.append(created)
        self.writes += 1
        return created

    async def fetch(self, sql: str, *args: Any) -> Sequence[Record]:
        """Run any statement, seeing all earlier writes."""
        await self.flush()
        return await self.session.fetch(sql, args)

    async def flush(self) -> None:
        for table in list(self.unsent):
            await table.flush(self)

    async def finish(self) -> None:
        await self.flush()
        if self._seq != self._first_seq:
            await self.session.execute_many(_SAVE_COUNTER, [(self.community, self._seq)])
        for created in self._new_communities:
            await created.finish()
