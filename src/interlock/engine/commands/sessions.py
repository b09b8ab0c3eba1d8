"""Signing in to the console: a single-use link or a token is exchanged for a session."""

import secrets

from interlock.engine.commands import members
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.errors import Unauthenticated
from interlock.store import audit
from interlock.store.members import (
    LINK,
    SESSION,
    SESSIONS,
    TOKENS,
    MemberRow,
    SessionRow,
    current_member,
    drop_expired_sessions,
)

LINK_SECONDS = 15 * 60
SESSION_SECONDS = 7 * 24 * 3600


async def new_link(work: Work, member: str, token: str | None = None) -> str:
    """Return the link's secret. The link and its session end if `token` is revoked."""
    return await _grant(work, LINK, LINK_SECONDS, member, token and digest_of(token))


async def sign_in_by_link(work: Work, secret: str) -> str:
    """Use up the link, and return the new session's secret."""
    found = await _find_valid(work, LINK, secret)
    if found is None:
        raise Unauthenticated(
            "that link has been used or has expired; `interlock console` prints a new one",
            code="invalid_link",
        )
    link, member = found
    SESSIONS.delete(work.tx, link.digest)
    return await _begin(work, member, link.token, "link")


async def sign_in_by_token(work: Work, token: str) -> str:
    member = await members.authenticate_token(work, token)
    return await _begin(work, member, digest_of(token), "token")


async def authenticate(work: Work, secret: str) -> MemberRow:
    found = await _find_valid(work, SESSION, secret)
    if found is None:
        raise Unauthenticated("your session has ended; sign in again", code="invalid_session")
    return found[1]


async def sign_out(work: Work, secret: str) -> None:
    if session := await SESSIONS.get(work.tx, digest_of(secret)):
        SESSIONS.delete(work.tx, session.digest)


async def _begin(work: Work, member: MemberRow, token: str | None, by: str) -> str:
    audit.record(work.tx, member.id, "console.signed_in", member.id, by=by)
    return await _grant(work, SESSION, SESSION_SECONDS, member.id, token)


async def _grant(work: Work, kind: str, seconds: int, member: str, token: str | None) -> str:
    await drop_expired_sessions(work.tx)
    secret, expires_at = secrets.token_urlsafe(32), work.now + seconds * 1000
    SESSIONS.put(
        work.tx,
        SessionRow(
            digest=digest_of(secret), kind=kind, member=member, expires_at=expires_at, token=token
        ),
    )
    return secret


async def _find_valid(work: Work, kind: str, secret: str) -> tuple[SessionRow, MemberRow] | None:
    row = await SESSIONS.get(work.tx, digest_of(secret))
    if row is None or row.kind != kind or row.expires_at <= work.now:
        return None
    if row.token and await TOKENS.get(work.tx, row.token) is None:
        return None
    member = await current_member(work.tx, row.member)
    return (row, member) if member else None
