"""The signed events that are not chat, and the queries that the relay runs on both tables."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

from interlock.store.channels import DM
from interlock.store.events import EVENTS, NOTICE, EventRow
from interlock.store.members import MemberRow
from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class RelayEventRow(Row, frozen=True):
    id: str
    pubkey: str
    created_at: int
    kind: int
    tags: list[list[str]]
    content: str
    sig: str
    seq: int
    # Its id, or for a replaceable event what it is the latest of.
    slot: str
    # With none, the whole community may read it.
    channel: str | None = None
    # Who may read it even from outside the channel.
    recipient: str | None = None
    approval: str | None = None


RELAY_EVENTS = Table("relay_event", RelayEventRow, "slot")

_HAS_TAG = {
    "sqlite": "SELECT 1 FROM json_each({tags}) WHERE json_extract(value, '$[0]') = ?"
    " AND json_extract(value, '$[1]') IN ({marks})",
    "postgres": "SELECT 1 FROM json_array_elements(({tags})::json) AS tag"
    " WHERE tag ->> 0 = ? AND tag ->> 1 IN ({marks})",
}
_HOST_DATA = {"sqlite": "json_extract(host_data, '$.{}')", "postgres": "host_data::json -> '{}'"}
_SIGNER = {
    "sqlite": "json_extract(host_data, '$.pubkey')",
    "postgres": "host_data::json ->> 'pubkey'",
}
_BYTES = {"sqlite": "length(CAST({} AS BLOB))", "postgres": "octet_length({})"}
_PART_ROWS = 1000


def _size(table: Table[Any], dialect: str) -> str:
    """An expression for about how many bytes an event of this table has as JSON."""
    column, fixed = ("host_data", 130) if table is EVENTS else ("tags", 350)
    return f"{_BYTES[dialect].format(column)} + {_BYTES[dialect].format('content')} + {fixed}"


class Place(NamedTuple):
    """A stored event that has been found and not yet read."""

    table: Table[Any]
    key: str
    id: str
    created_at: int
    size: int


class Search:
    """A WHERE clause in the making. Only column names are ever put into its text."""

    def __init__(self, tx: Transaction, table: Table[Any]) -> None:
        self.table = table
        self._tx = tx
        self._community = tx.community
        self._conditions = ["TRUE"]
        self.args: list[Any] = []

    @property
    def clause(self) -> str:
        return " AND ".join(self._conditions)

    async def newest(self, limit: int, dialect: str) -> list[Place]:
        """Of a table of events."""
        key = "slot" if self.table.row is RelayEventRow else "id"
        sql = (
            f"SELECT {key}, id, created_at, {_size(self.table, dialect)}"
            f" FROM {self.table.name} WHERE community = ? AND {self.clause}"
            " ORDER BY created_at DESC, id LIMIT ?"
        )
        found = await self._tx.fetch(sql, self._community, *self.args, limit)
        return [Place(self.table, *record) for record in found]

    def where(self, condition: str, *args: Any) -> Self:
        self._conditions.append(f"({condition})")
        self.args += args
        return self

    def among(self, column: str, values: Collection[Any] | None) -> Self:
        if values is None:
            return self
        marks = ", ".join("?" * len(values))
        return self.where(f"{column} IN ({marks})" if values else "FALSE", *sorted(values))

    def tagged(self, tags: Mapping[str, Collection[str]], dialect: str) -> Self:
        column = _HOST_DATA[dialect].format("tags") if self.table is EVENTS else "tags"
        for name, values in tags.items():
            test = _HAS_TAG[dialect].format(
                tags=column, marks=", ".join("?" * len(values)) or "NULL"
            )
            self.where(f"EXISTS ({test})", name, *sorted(values))
        return self

    def signed_by(self, keys: Collection[str] | None, dialect: str) -> Self:
        return self.among(_SIGNER[dialect] if self.table is EVENTS else "pubkey", keys)

    def saying(self, words: Collection[str]) -> Self:
        text = f"CASE kind WHEN '{NOTICE}' THEN notice ELSE content END"
        text = text if self.table is EVENTS else "content"
        for word in words:
            self.where(f"replace(lower({text}), ?, '') <> lower({text})", word)
        return self

    def in_channels_of(self, reader: MemberRow) -> Self:
        return self.where(*self._readable(reader))

    def addressed_to(self, reader: MemberRow, personal_kinds: Collection[int]) -> Self:
        """For `relay_event`. An event of a personal kind is for its recipient alone."""
        readable, *args = self._readable(reader)
        personal = ", ".join(str(int(kind)) for kind in sorted(personal_kinds))
        shared = f"kind NOT IN ({personal}) AND (channel IS NULL OR {readable})"
        return self.where(f"recipient = ? OR {shared}", reader.id, *args)

    def _readable(self, reader: MemberRow) -> tuple[str, *tuple[str, ...]]:
        unrestricted = f"kind <> '{DM}'" if reader.is_admin else "NOT private"
        return (
            "channel IN (SELECT id FROM channel WHERE community = ? AND NOT deleted AND"
            f" {unrestricted} UNION SELECT channel FROM membership"
            " WHERE community = ? AND member = ?)",
            self._community,
            self._community,
            reader.id,
        )


async def rows_at(tx: Transaction, places: Collection[Place]) -> list[EventRow | RelayEventRow]:
    """Without those that have been deleted or replaced since they were found."""
    for table in {place.table for place in places}:
        await table.preload(tx, [(place.key,) for place in places if place.table is table])
    rows = [(place, await place.table.get(tx, place.key)) for place in places]
    current = (row for place, row in rows if row is not None and row.id == place.id)
    return [row for row in current if not (isinstance(row, EventRow) and row.deleted)]


async def end_of_part(tx: Transaction, after: int, head: int, room: int, dialect: str) -> int:
    """The `seq` up to which the events after a cursor fill `room` bytes, or else `head`."""
    each = (
        f"SELECT * FROM (SELECT seq, {_size(table, dialect)} FROM {table.name}"
        f" WHERE community = ? AND seq > ? AND seq <= ? ORDER BY seq LIMIT {_PART_ROWS}) AS part"
        for table in (EVENTS, RELAY_EVENTS)
    )
    sql = f"{' UNION ALL '.join(each)} ORDER BY seq LIMIT {_PART_ROWS}"
    sizes = await tx.fetch(sql, *(tx.community, after, head) * 2)
    for count, (seq, size) in enumerate(sizes, 1):
        room -= size
        if room <= 0 or count == _PART_ROWS:
            return int(seq)
    return head


async def count_any(tx: Transaction, searches: Sequence[Search]) -> int:
    """How many rows meet at least one of these."""
    total = 0
    for table in dict.fromkeys(search.table for search in searches):
        own = [search for search in searches if search.table is table]
        either = " OR ".join(f"({search.clause})" for search in own)
        sql = f"SELECT count(*) FROM {table.name} WHERE community = ? AND ({either})"
        args = [arg for search in own for arg in search.args]
        total += int((await tx.fetch(sql, tx.community, *args))[0][0])
    return total


async def head_of(tx: Transaction) -> int:
    """The last `seq` that has been committed in the community."""
    return int((await tx.fetch("SELECT seq FROM counter WHERE community = ?", tx.community))[0][0])
