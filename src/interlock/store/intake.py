"""What admission stores (decisions, throttles and mentions), and its queries of other tables."""

from collections.abc import Sequence
from typing import Any

from interlock.store.entities import ENTITY_EVENTS, STATE_CHANGES, EntityEventRow
from interlock.store.table import Row, Table
from interlock.store.tasks import LISTENERS, ListenerRow
from interlock.store.transaction import Transaction


class DecisionRow(Row, frozen=True, kw_only=True):
    workflow: str
    seq: int
    at: int
    cause: str
    reason: str
    message: str
    # Whether every reader of the channel may read `message`, which can quote the event.
    is_public: bool


class PassedOverRow(Row, frozen=True, kw_only=True):
    """A chat event for which the prefilter left out some of the channel's workflows."""

    channel: str
    trigger_on: str
    seq: int
    at: int
    cause: str
    fields: dict[str, Any]


class ThrottleHit(Row, frozen=True, kw_only=True):
    """Counts once in its bucket until it expires."""

    workflow: str
    bucket: str
    seq: int
    expires_at: int


class LastMentionRow(Row, frozen=True, kw_only=True):
    member: str
    chain: tuple[str, ...]
    at: int


DECISIONS = Table("decision", DecisionRow, "workflow", "seq")
PASSED_OVER = Table("passed_over", PassedOverRow, "channel", "trigger_on", "seq")
THROTTLE_HITS = Table("throttle_hit", ThrottleHit, "workflow", "bucket", "seq")
LAST_MENTIONS = Table("last_mention", LastMentionRow, "member")


async def trim_decisions(tx: Transaction, workflow: str, keep: int) -> None:
    await _keep_latest(tx, DECISIONS, keep, "workflow = ?", workflow)


async def trim_passed_over(tx: Transaction, channel: str, on: str, keep: int) -> None:
    await _keep_latest(tx, PASSED_OVER, keep, "channel = ? AND trigger_on = ?", channel, on)


async def _keep_latest(
    tx: Transaction, table: Table[Any], keep: int, among: str, *args: str
) -> None:
    newest_to_delete = (
        f"SELECT seq FROM {table.name} WHERE community = ? AND {among}"
        " ORDER BY seq DESC LIMIT 1 OFFSET ?"
    )
    await table.delete_where(
        tx, f"{among} AND seq <= ({newest_to_delete})", *args, tx.community, *args, keep
    )


def add_throttle_hit(tx: Transaction, workflow: str, bucket: str, expires_at: int) -> None:
    hit = ThrottleHit(workflow=workflow, bucket=bucket, seq=tx.next_seq(), expires_at=expires_at)
    THROTTLE_HITS.put(tx, hit)


async def count_throttle_hits(tx: Transaction, workflow: str, bucket: str) -> int:
    await THROTTLE_HITS.delete_where(tx, "expires_at <= ?", tx.now)
    sql = "SELECT count(*) FROM throttle_hit WHERE community = ? AND workflow = ? AND bucket = ?"
    return int((await tx.fetch(sql, tx.community, workflow, bucket))[0][0])


async def last_arrival_in(
    tx: Transaction, machine: str, entity: str, states: Sequence[str]
) -> EntityEventRow | None:
    """The latest change that took the entity from elsewhere to one of these states."""
    clause = (
        f"machine = ? AND entity = ? AND kind IN {STATE_CHANGES}"
        f" AND to_state IN ({', '.join('?' * len(states))})"
        " AND (from_state IS NULL OR from_state <> to_state) ORDER BY seq DESC"
    )
    return await ENTITY_EVENTS.first(tx, clause, machine, entity, *states)


async def first_listener_after(tx: Transaction, topic: str, index_key: str) -> ListenerRow | None:
    return await LISTENERS.first(
        tx, "topic = ? AND index_key > ? ORDER BY index_key", topic, index_key
    )


async def listeners_of_pending_runs(tx: Transaction, workflow: str, name: str) -> list[ListenerRow]:
    pending = "SELECT id FROM run WHERE community = ? AND workflow = ? AND status = 'pending'"
    clause = f"run IN ({pending}) AND id = ? ORDER BY seq"
    return await LISTENERS.where(tx, clause, tx.community, workflow, name, joins=True)


async def topics_after(tx: Transaction, prefix: str, after: str, limit: int) -> list[str]:
    """The topics that begin with `prefix` and have a listener, in order."""
    beyond = prefix[:-1] + chr(ord(prefix[-1]) + 1)
    sql = (
        "SELECT DISTINCT topic FROM listener WHERE community = ? AND topic > ? AND topic < ?"
        " ORDER BY topic LIMIT ?"
    )
    return [topic for (topic,) in await tx.fetch(sql, tx.community, after, beyond, limit)]
