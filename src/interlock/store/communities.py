"""Communities and settings: the only rows that belong to no community."""

from typing import Literal

from msgspec.structs import astuple

from interlock.store.table import Page, Row
from interlock.store.transaction import Transaction


class CommunityRow(Row, frozen=True):
    id: str
    seq: int
    name: str
    host: str | None
    created_at: int


async def all_communities(tx: Transaction) -> list[CommunityRow]:
    """Oldest first."""
    found = await tx.fetch("SELECT id, seq, name, host, created_at FROM community ORDER BY seq")
    return [CommunityRow(*record) for record in found]


async def community_with(
    tx: Transaction, column: Literal["id", "host"], value: str
) -> CommunityRow | None:
    sql = f"SELECT id, seq, name, host, created_at FROM community WHERE {column} = ?"
    found = await tx.fetch(sql, value)
    return CommunityRow(*found[0]) if found else None


async def page_communities(tx: Transaction, page: Page) -> list[CommunityRow]:
    rows, after = await all_communities(tx), page.after
    if page.newest_first:
        return [row for row in reversed(rows) if after is None or row.seq < after][: page.limit]
    return [row for row in rows if row.seq > (after or 0)][: page.limit]


async def add_community(tx: Transaction, community: CommunityRow) -> None:
    tx.writes += 1
    sql = "INSERT INTO community (id, seq, name, host, created_at) VALUES (?, ?, ?, ?, ?)"
    await tx.fetch(sql, *astuple(community))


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
