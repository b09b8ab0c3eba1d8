"""The audit log: who did what, in order, never edited."""

from typing import Any

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class AuditRow(Row, frozen=True):
    seq: int
    at: int
    actor: str | None
    action: str
    subject: str
    detail: dict[str, Any]


AUDIT = Table("audit", AuditRow, "seq", append_only=True)


def record(tx: Transaction, actor: str | None, action: str, subject: str, **detail: Any) -> None:
    AUDIT.put(tx, AuditRow(tx.next_seq(), tx.now, actor, action, subject, detail))
