"""What intake remembers: why runs did not start, throttles, and who was last summoned."""

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class DecisionRow(Row, frozen=True):
    workflow: str
    seq: int
    at: int
    cause: str
    reason: str
    message: str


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
THROTTLE_HITS = Table("throttle_hit", ThrottleHit, "workflow", "bucket", "seq")
SUMMONS = Table("summons", SummonsRow, "member")


async def trim_decisions(tx: Transaction, workflow: str, keep: int) -> None:
    await DECISIONS.delete_where(
        tx,
        "workflow = ? AND seq <= (SELECT seq FROM decision WHERE community = ? AND workflow = ?"
        " ORDER BY seq DESC LIMIT 1 OFFSET ?)",
        workflow,
        tx.community,
        workflow,
        keep,
    )


async def count_throttle_hits(tx: Transaction, workflow: str, bucket: str) -> int:
    await THROTTLE_HITS.delete_where(tx, "expires_at <= ?", tx.now)
    sql = "SELECT count(*) FROM throttle_hit WHERE community = ? AND workflow = ? AND bucket = ?"
    return int((await tx.fetch(sql, tx.community, workflow, bucket))[0][0])
