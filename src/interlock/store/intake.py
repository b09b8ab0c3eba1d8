"""What admission stores: decisions, throttles and mentions."""

from typing import Any

from interlock.store.table import Row, Table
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


async def trim(tx: Transaction, table: Table[Any], keep: int, **equal: str) -> None:
    """Among the rows whose columns have these values, delete all but the latest `keep`."""
    among, args = " AND ".join(f"{column} = ?" for column in equal), equal.values()
    newest_to_delete = (
        f"SELECT seq FROM {table.name} WHERE community = ? AND {among}"
        " ORDER BY seq DESC LIMIT 1 OFFSET ?"
    )
    clause = f"{among} AND seq <= ({newest_to_delete})"
    await table.delete_where(tx, clause, *args, tx.community, *args, keep)


def add_throttle_hit(tx: Transaction, workflow: str, bucket: str, expires_at: int) -> None:
    hit = ThrottleHit(workflow=workflow, bucket=bucket, seq=tx.next_seq(), expires_at=expires_at)
    THROTTLE_HITS.put(tx, hit)


async def count_throttle_hits(tx: Transaction, workflow: str, bucket: str) -> int:
    await THROTTLE_HITS.delete_where(tx, "expires_at <= ?", tx.now)
    sql = "SELECT count(*) FROM throttle_hit WHERE community = ? AND workflow = ? AND bucket = ?"
    return int((await tx.fetch(sql, tx.community, workflow, bucket))[0][0])
