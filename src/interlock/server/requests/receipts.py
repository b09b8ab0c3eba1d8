"""`Idempotency-Key`: an answer is stored with its change, and is replayed to a repeated request."""

import hmac
from typing import Any

import msgspec
from aiohttp import web
from msgspec import Struct

from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.vault import Vault
from interlock.engine.kernel.work import Work
from interlock.errors import Invalid
from interlock.server.requests.answers import Answer
from interlock.store.members import MemberRow
from interlock.store.receipts import RECEIPTS, ReceiptRow, live_receipt

# Retention removes the receipts that have expired.
KEPT_MS = 24 * 3600 * 1000
KEY_LENGTH = 255


class IdempotencyKey(Struct, frozen=True):
    digest: str
    # An HMAC, since the request may hold a secret that a plain hash would let someone guess.
    fingerprint: str

    @classmethod
    def of(cls, vault: Vault, request: web.Request, body: bytes) -> "IdempotencyKey | None":
        key = request.headers.get("Idempotency-Key")
        if key is None:
            return None
        if not 0 < len(key) <= KEY_LENGTH:
            raise Invalid(
                f"an Idempotency-Key has 1 to {KEY_LENGTH} characters",
                code="invalid_idempotency_key",
            )
        target = request.raw_path
        if "community" in request.match_info:
            target = "/" + target.split("/", 3)[3]
        asked = f"{request.method} {digest_of(target)} ".encode() + body
        secret = vault.derive("request fingerprint")
        return cls(digest_of(key), hmac.digest(secret, asked, "sha256").hex())

    async def earlier_answer(self, work: Work, actor: MemberRow) -> Answer[Any] | None:
        receipt = await live_receipt(work.tx, self._id(actor))
        if receipt is None:
            return None
        if receipt.fingerprint != self.fingerprint:
            raise Invalid(
                "that Idempotency-Key was used for a different request; make a new key",
                code="idempotency_key_reused",
            )
        text = work.node.vault.open(receipt.sealed, _context(work, receipt.id))
        status, body = msgspec.json.decode(text)
        return Answer(status, body, is_replay=True)

    def remember(self, work: Work, actor: MemberRow, answer: Answer[Any]) -> None:
        text = msgspec.json.encode((answer.status, answer.body)).decode()
        receipt_id, expires_at = self._id(actor), work.now + KEPT_MS
        sealed = work.node.vault.seal(text, _context(work, receipt_id))
        receipt = ReceiptRow(
            id=receipt_id, expires_at=expires_at, fingerprint=self.fingerprint, sealed=sealed
        )
        RECEIPTS.put(work.tx, receipt)

    def _id(self, actor: MemberRow) -> str:
        return f"key:{actor.id}:{self.digest}"


def _context(work: Work, receipt_id: str) -> str:
    return f"receipt/{work.tx.community}/{receipt_id}"
