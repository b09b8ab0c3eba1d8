"""Tasks, which are all the work that is to happen later, and listeners for events."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import msgspec

from interlock.store.signals import Signal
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
    signal: Signal | None = None
    holder: str | None = None
    # New at each claim: only the latest claimant's result is accepted.
    fence: int = 0
    # Tries in a row that got nowhere.
    failed_attempts: int = 0
    # Where its call goes, if it makes one.
    service: str | None = None
    # The processes that made those failed attempts.
    claimants: tuple[str, ...] = ()


class ListenerRow(Row, frozen=True):
    run: str
    id: str
    seq: int
    topic: str
    index_key: str
    data: dict[str, Any]


class Data(msgspec.Struct, frozen=True):
    """The `data` of one kind of task or listener.

    It is stored as JSON, and later releases read it: give each new field a default, and rename
    none.
    """

    @classmethod
    def of(cls, row: TaskRow | ListenerRow) -> Self:
        return msgspec.convert(row.data, cls)

    def encoded(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))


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


class DueTask(NamedTuple):
    id: str
    failed_attempts: int
    run: str | None
    service: str | None


async def due_tasks(
    tx: Transaction, community: str, outside: bool, limit: int, failed_below: int = NEVER
) -> list[DueTask]:
    """Longest due first."""
    return await _due(tx, community, "outside", outside, limit, failed_below)


async def due_calls_to(
    tx: Transaction, community: str, service: str, limit: int, failed_below: int
) -> list[DueTask]:
    return await _due(tx, community, "service", service, limit, failed_below)


async def _due(
    tx: Transaction, community: str, column: str, value: object, limit: int, failed_below: int
) -> list[DueTask]:
    sql = (
        f"SELECT id, failed_attempts, run, service FROM task WHERE community = ? AND {column} = ?"
        " AND due_at <= ? AND failed_attempts < ? ORDER BY due_at, id LIMIT ?"
    )
    records = await tx.fetch(sql, community, value, tx.now, failed_below, limit)
    return [DueTask(*record) for record in records]


async def services_with_due_calls(tx: Transaction, community: str, limit: int) -> list[str]:
    """Longest due first. It hops from service to service in the index, past any backlog."""
    sql = (
        "WITH RECURSIVE named (service) AS ("
        " SELECT min(service) FROM task WHERE community = ? AND service IS NOT NULL UNION ALL"
        " SELECT (SELECT min(service) FROM task WHERE community = ? AND service > named.service)"
        " FROM named WHERE service IS NOT NULL),"
        " earliest AS (SELECT service, (SELECT min(due_at) FROM task"
        " WHERE community = ? AND service = named.service) AS due_at FROM named)"
        " SELECT service FROM earliest WHERE due_at <= ? ORDER BY due_at LIMIT ?"
    )
    return [name for (name,) in await tx.fetch(sql, *[community] * 3, tx.now, limit)]


async def held_tasks(tx: Transaction) -> list[TaskRow]:
    return await TASKS.where(tx, "holder IS NOT NULL")


async def drop_work_of(tx: Transaction, run: str) -> None:
    for task in await TASKS.group(tx, run):
        TASKS.delete(tx, task.id)
    for listener in await LISTENERS.group(tx, run):
        LISTENERS.delete(tx, run, listener.id)


async def listeners_to(
    tx: Transaction, topic: str, index_keys: Sequence[str] = ()
) -> list[ListenerRow]:
    """Those with no index_key or one of these, oldest first."""
    if not await has_listeners(tx, topic):
        return []
    marks = ", ".join("?" * (len(index_keys) + 1))
    found = await LISTENERS.where(
        tx, f"topic = ? AND index_key IN ({marks})", topic, "", *index_keys
    )
    return sorted(found, key=lambda listener: listener.seq)


async def has_listeners(tx: Transaction, topic: str) -> bool:
    return await LISTENERS.first(tx, "topic = ?", topic) is not None
