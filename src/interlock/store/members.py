"""Members, their tokens, and the console's sign-in links and sessions. Secrets are kept hashed."""

import secrets
from itertools import takewhile

from interlock.core.authority import ADMIN, KEEPER, Person
from interlock.formats.text import name_key
from interlock.store.table import Page, Row, Table
from interlock.store.transaction import Transaction

_CURVE_PRIME = 2**256 - 2**32 - 977
# The kinds of a SessionRow.
LINK = "link"
SESSION = "session"


class MemberRow(Row, frozen=True, kw_only=True):
    id: str
    seq: int
    name: str
    name_key: str
    roles: tuple[str, ...]
    created_at: int
    is_operator: bool = False
    # The row stays, so that old messages and runs can still show the name.
    removed: bool = False
    # False for someone who is known only from a host's roster. No admin chose their name, so
    # their `name_key` is their id, and a name in a workflow never matches them.
    enrolled: bool = True

    @property
    def is_admin(self) -> bool:
        return ADMIN in self.roles

    @property
    def is_keeper(self) -> bool:
        return KEEPER in self.roles

    @property
    def person(self) -> Person:
        return Person(self.id, self.name_key, self.roles)


class TokenRow(Row, frozen=True, kw_only=True):
    digest: str
    member: str
    issuer: str
    created_at: int


class SessionRow(Row, frozen=True, kw_only=True):
    digest: str
    kind: str
    member: str
    expires_at: int
    # The hash of the token that it came from, if any. It does not outlive that token.
    token: str | None = None


MEMBERS = Table("member", MemberRow, "id")
TOKENS = Table("token", TokenRow, "digest")
SESSIONS = Table("console_session", SessionRow, "digest")


def new_member(tx: Transaction, id: str, name: str, roles: tuple[str, ...] = ()) -> MemberRow:
    """Make a row, without storing it."""
    key, seq = name_key(name), tx.next_seq()
    return MemberRow(id=id, seq=seq, name=name, name_key=key, roles=roles, created_at=tx.now)


def new_member_id() -> str:
    """Return a random id for a member who acts only by token.

    The community may be served to Nostr clients, which reject an id that is not a public key. So
    the id is the x coordinate of a point on secp256k1, whose secret key nobody knows.
    """
    while True:
        x = secrets.randbelow(_CURVE_PRIME)
        # Euler's criterion: x^3 + 7 has a square root.
        if pow(x**3 + 7, _CURVE_PRIME // 2, _CURVE_PRIME) == 1:
            return f"{x:064x}"


async def current_member(tx: Transaction, member_id: str) -> MemberRow | None:
    member = await MEMBERS.get(tx, member_id)
    return None if member is None or member.removed else member


async def member_named(tx: Transaction, name_key: str) -> MemberRow | None:
    return await MEMBERS.first(tx, "name_key = ? AND NOT removed", name_key)


async def members_with_role(tx: Transaction, role: str) -> list[MemberRow]:
    # LIKE only narrows the search. It uses a short prefix of the role that JSON does not escape.
    start = "".join(takewhile(str.isalnum, role[:100]))
    likely = await MEMBERS.where(tx, "roles LIKE ? AND NOT removed ORDER BY seq", f'%"{start}%')
    return [member for member in likely if role in member.roles]


async def members_of_channel(tx: Transaction, channel: str) -> list[MemberRow]:
    inside = "id IN (SELECT member FROM membership WHERE community = ? AND channel = ?)"
    return await MEMBERS.where(tx, f"{inside} ORDER BY seq", tx.community, channel, joins=True)


async def has_token(tx: Transaction, member: str) -> bool:
    return await TOKENS.first(tx, "member = ?", member) is not None


async def revoke_tokens(tx: Transaction, member: str) -> None:
    await TOKENS.delete_where(tx, "member = ?", member)
    await SESSIONS.delete_where(tx, "member = ?", member)


async def page_members(tx: Transaction, page: Page) -> list[MemberRow]:
    return await MEMBERS.page(tx, page, "NOT removed")


async def drop_expired_sessions(tx: Transaction) -> None:
    await SESSIONS.delete_where(tx, "expires_at <= ?", tx.now)
