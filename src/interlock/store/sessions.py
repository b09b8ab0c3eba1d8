"""The console's sign-in links and sessions. Only hashes of their secrets are kept."""

from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction

LINK = "link"
SESSION = "session"


class SessionRow(Row, frozen=True, kw_only=True):
    digest: str
    kind: str
    member: str
    expires_at: int
    # The hash of the token that it came from, if any. It does not outlive that token.
    token: str | None = None


SESSIONS = Table("console_session", SessionRow, "digest")


async def drop_expired_sessions(tx: Transaction) -> None:
    await SESSIONS.delete_where(tx, "expires_at <= ?", tx.now)


async def end_sessions(tx: Transaction, member: str) -> None:
    await SESSIONS.delete_where(tx, "member = ?", member)
