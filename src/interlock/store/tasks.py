"""Tasks, which are all the work that is to happen later, and listeners for events."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction

NEVER = 2**62


class TaskRow(Row, frozen=True):
    id: str
    kind: str
    # For a task that is being worked on, this is when its lease ends.
    due_at: int
    run: str | None = None
    # Done outside any transaction, and so under a lease.
    outside: bool = False
    data: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies an empty default)
    # What ended the wait before its time.
    signal: dict[str, Any] | None = None
    holder: str | None = None
    # New at each claim: only the latest claimant's result is accepted.
    fence: int = 0
    # Tries in a row that got nowhere.
    strikes: int = 0


class ListenerRow(Row, frozen=True):
    run: str
    id: str
    seq: int
    topic: str
    clue: str
    data: dict[str, Any]


TASKS = Table("task", TaskRow, "id", group="run")
LISTENERS = Table("listener", ListenerRow, "run", "id", group="run")


class NextDue(NamedTuple):
    community: str
    inside: int | None
    outside: int | None


async def next_due(tx: Transaction) -> list[NextDue]:
    """When each community next has work. Two index probes each, however many tasks wait."""
    earliest = "SELECT min(due_at) FROM task WHERE task.community = c.id AND outside = ?"
    sql = f"SELECT c.id, ({earliest}), ({earliest}) FROM community c"
    return [NextDue(*record) for record in await tx.fetch(sql, False, True)]


async def due_tasks(
    tx: Transaction, community: str, outside: bool, limit: int, strikes_below: int = NEVER
) -> list[tuple[str, int]]:
    """The id and strikes of each, longest due first."""
    sql = (
        "SELECT id, strikes FROM task WHERE community = ? AND outside = ? AND due_at <= ?"
        " AND strikes < ? ORDER BY due_at, id LIMIT ?"
    )
    records = await tx.fetch(sql, community, outside, tx.now, strikes_below, limit)
    return [(record[0], record[1]) for record in records]


async def tasks_of_run(tx: Transaction, run: str) -> list[TaskRow]:
    return await TASKS.group(tx, run)


async def held_tasks(tx: Transaction) -> list[TaskRow]:
    return await TASKS.where(tx, "holder IS NOT NULL")


async def drop_work_of(tx: Transaction, run: str) -> None:
    for task in await TASKS.group(tx, run):
        TASKS.delete(tx, task.id)
    for listener in await LISTENERS.group(tx, run):
        LISTENERS.delete(tx, run, listener.id)


async def listeners_to(tx: Transaction, topic: str, clues: Sequence[str] = ()) -> list[ListenerRow]:
    """Those with no clue or one of these, oldest first."""
    if not await has_listeners(tx, topic):
        return []
    marks = ", ".join("?" * (len(clues) + 1))
    found = await LISTENERS.where(tx, f"topic = ? AND clue IN ({marks})", topic, "", *clues)
    return sorted(found, key=lambda listener: listener.seq)


async def has_listeners(tx: Transaction, topic: str) -> bool:
    return await LISTENERS.first(tx, "topic = ?", topic) is not None
