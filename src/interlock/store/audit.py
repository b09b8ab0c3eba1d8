"""The audit log: who did what, in order, never edited."""

from typing import Any

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class AuditRow(Row, frozen=True, kw_only=True):
    seq: int
    at: int
    actor: str | None
    action: str
    subject: str
    detail: dict[str, Any]


AUDIT = Table("audit", AuditRow, "seq", append_only=True)


def record(tx: Transaction, actor: str | None, action: str, subject: str, **detail: Any) -> None:
    AUDIT.put(
        tx,
        AuditRow(
            seq=tx.next_seq(), at=tx.now, actor=actor, action=action, subject=subject, detail=detail
        ),
    )


async def members_changed_since(tx: Transaction, seq: int) -> bool:
    return await AUDIT.first(tx, "seq > ? AND action LIKE 'member.%'", seq) is not None


async def channel_changes(tx: Transaction) -> list[AuditRow]:
    """The entries about new and changed channels, oldest first."""
    return await AUDIT.where(tx, "action IN ('channel.created', 'channel.changed') ORDER BY seq")
