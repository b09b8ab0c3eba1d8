"""What intake remembers: why runs did not start, throttles, and who was last summoned."""

from typing import Any

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class DecisionRow(Row, frozen=True):
    workflow: str
    seq: int
    at: int
    cause: str
    reason: str
    message: str


class PassedOverRow(Row, frozen=True):
    """A chat event that some of its channel's workflows were not for."""

    channel: str
    trigger_on: str
    seq: int
    at: int
    cause: str
    fields: dict[str, Any]


class ThrottleHit(Row, frozen=True):
    workflow: str
    bucket: str
    seq: int
    expires_at: int


class SummonsRow(Row, frozen=True):
    member: str
    chain: tuple[str, ...]
    at: int


DECISIONS = Table("decision", DecisionRow, "workflow", "seq")
PASSED_OVER = Table("passed_over", PassedOverRow, "channel", "trigger_on", "seq")
THROTTLE_HITS = Table("throttle_hit", ThrottleHit, "workflow", "bucket", "seq")
SUMMONS = Table("summons", SummonsRow, "member")


async def trim_decisions(tx: Transaction, workflow: str, keep: int) -> None:
    await _keep_latest(tx, DECISIONS, keep, "workflow = ?", workflow)


async def trim_passed_over(tx: Transaction, channel: str, on: str, keep: int) -> None:
    await _keep_latest(tx, PASSED_OVER, keep, "channel = ? AND trigger_on = ?", channel, on)


async def _keep_latest(
    tx: Transaction, table: Table[Any], keep: int, among: str, *args: str
) -> None:
    latest_to_go = (
        f"SELECT seq FROM {table.name} WHERE community = ? AND {among}"
        " ORDER BY seq DESC LIMIT 1 OFFSET ?"
    )
    await table.delete_where(
        tx, f"{among} AND seq <= ({latest_to_go})", *args, tx.community, *args, keep
    )


async def count_throttle_hits(tx: Transaction, workflow: str, bucket: str) -> int:
    await THROTTLE_HITS.delete_where(tx, "expires_at <= ?", tx.now)
    sql = "SELECT count(*) FROM throttle_hit WHERE community = ? AND workflow = ? AND bucket = ?"
    return int((await tx.fetch(sql, tx.community, workflow, bucket))[0][0])
