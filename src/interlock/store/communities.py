"""Communities and settings: the only rows that belong to no community."""

import uuid
from collections.abc import Sequence

from msgspec.structs import astuple, replace

from interlock.core.authority import ADMIN, KEEPER
from interlock.errors import Conflict
from interlock.store.members import MEMBERS, MemberRow, new_member, new_member_id
from interlock.store.table import Page, Row
from interlock.store.transaction import Transaction

# Settings: which secret key the data needs, where its file was, and whether a server has run here.
KEY_FINGERPRINT = "key_fingerprint"
KEY_FILE = "key_file"
SERVED = "served"

FIRST_COMMUNITY = "main"
FIRST_ADMIN = "Administrator"


class CommunityRow(Row, frozen=True, kw_only=True):
    id: str
    seq: int
    name: str
    host: str | None
    created_at: int


async def all_communities(tx: Transaction) -> list[CommunityRow]:
    return await _select(tx, "ORDER BY seq")


async def community_by_id(tx: Transaction, community: str) -> CommunityRow | None:
    return next(iter(await _select(tx, "WHERE id = ?", community)), None)


async def community_at(tx: Transaction, hosts: Sequence[str]) -> CommunityRow | None:
    """The community of the longest of these hosts that has one."""
    clause = f"WHERE host IN ({', '.join('?' * len(hosts))}) ORDER BY length(host) DESC"
    return next(iter(await _select(tx, clause, *hosts)), None)


async def _select(tx: Transaction, clause: str, *args: str) -> list[CommunityRow]:
    found = await tx.fetch(f"SELECT id, seq, name, host, created_at FROM community {clause}", *args)
    return [CommunityRow.from_record([*record]) for record in found]


async def page_communities(tx: Transaction, page: Page) -> list[CommunityRow]:
    rows, after = await all_communities(tx), page.after
    if page.newest_first:
        return [row for row in reversed(rows) if after is None or row.seq < after][: page.limit]
    return [row for row in rows if row.seq > (after or 0)][: page.limit]


async def prepare_database(key_fingerprint: str, tx: Transaction) -> CommunityRow:
    """Check the secret key, or record it in a new database. Return the first community."""
    stored = await get_setting(tx, KEY_FINGERPRINT)
    if stored is None:
        await put_setting(tx, KEY_FINGERPRINT, key_fingerprint)
    elif stored != key_fingerprint:
        raise Conflict(
            "this database was set up with another secret key; set INTERLOCK_SECRET_KEY to that"
            " key, or restore the data folder's secret.key",
            code="wrong_secret_key",
        )
    return await first_community(tx)


async def first_community(tx: Transaction) -> CommunityRow:
    """Return the first community, and create it if there is none."""
    if existing := await all_communities(tx):
        return existing[0]
    return (await create_with_admin(tx, FIRST_COMMUNITY, None))[0]


async def create_with_admin(
    tx: Transaction, name: str, host: str | None
) -> tuple[CommunityRow, MemberRow, Transaction]:
    """Return a new community, its admin, and a transaction in it that commits with this one.

    The admin of the first community is the operator.
    """
    seq = len(await all_communities(tx)) + 1
    community = CommunityRow(id=str(uuid.uuid4()), seq=seq, name=name, host=host, created_at=tx.now)
    sql = "INSERT INTO community (id, seq, name, host, created_at) VALUES (?, ?, ?, ?, ?)"
    inside = tx.for_new_community(community.id)
    await tx.fetch(sql, *astuple(community))
    admin = new_member(inside, new_member_id(), FIRST_ADMIN, (ADMIN, KEEPER))
    return community, MEMBERS.put(inside, replace(admin, is_operator=seq == 1)), inside


async def community_of_token(tx: Transaction, digest: str) -> str | None:
    found = await tx.fetch("SELECT community FROM token WHERE digest = ?", digest)
    return found[0][0] if found else None


async def get_setting(tx: Transaction, name: str) -> str | None:
    found = await tx.fetch("SELECT value FROM setting WHERE name = ?", name)
    return found[0][0] if found else None


async def put_setting(tx: Transaction, name: str, value: str) -> None:
    tx.writes += 1
    await tx.fetch(
        "INSERT INTO setting VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        name,
        value,
    )
