"""Receipts of the requests that have been answered, so that a repeat changes nothing."""

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class ReceiptRow(Row, frozen=True, kw_only=True):
    id: str
    expires_at: int
    fingerprint: str = ""
    # Encrypted, because an answer may hold a token.
    sealed: str = ""


RECEIPTS = Table("receipt", ReceiptRow, "id")


async def live_receipt(tx: Transaction, receipt_id: str) -> ReceiptRow | None:
    receipt = await RECEIPTS.get(tx, receipt_id)
    return receipt if receipt and receipt.expires_at > tx.now else None
