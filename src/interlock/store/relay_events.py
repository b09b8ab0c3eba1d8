"""The built-in relay's table of signed events other than chat events, and the relay's queries.

A query covers this table and the table of chat events, where the signer and the tags are in
`host_data`.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

from msgspec import Struct

from interlock.store.channels import DM
from interlock.store.events import EVENTS, NOTICE, EventRow
from interlock.store.members import MemberRow
from interlock.store.retention import remove_some
from interlock.store.runs import RUNS, RunRow
from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction

# Later than any real time in seconds, and small enough to turn into milliseconds.
END_OF_TIME = 2**40
_PART_ROWS = 1000

_SIGNER = {
    "sqlite": "json_extract(host_data, '$.pubkey')",
    "postgres": "host_data::json ->> 'pubkey'",
}
_CHAT_TAGS = {"sqlite": "host_data, '$.tags'", "postgres": "host_data::json -> 'tags'"}
_TAGS = {"sqlite": "tags", "postgres": "tags::json"}
_HAS_TAG = {
    "sqlite": "EXISTS (SELECT 1 FROM json_each({tags}) WHERE json_extract(value, '$[0]') = ?"
    " AND json_extract(value, '$[1]') IN ({marks}))",
    "postgres": "EXISTS (SELECT 1 FROM json_array_elements({tags}) AS tag"
    " WHERE tag ->> 0 = ? AND tag ->> 1 IN ({marks}))",
}
_BYTES = {"sqlite": "length(CAST({} AS BLOB))", "postgres": "octet_length({})"}


class RelayEventRow(Row, frozen=True, kw_only=True):
    id: str
    pubkey: str
    created_at: int
    kind: int
    tags: list[list[str]]
    content: str
    sig: str
    seq: int
    # The id, or for a replaceable event a key that the next version will have too.
    slot: str
    # With no channel, the whole community may read the event.
    channel: str | None = None
    # A member who may read the event even from outside its channel.
    recipient: str | None = None
    # The approval whose request or outcome the event announces.
    approval: str | None = None


RELAY_EVENTS = Table("relay_event", RelayEventRow, "slot")

StoredEvent = EventRow | RelayEventRow


class Criteria(Struct, frozen=True):
    """What a client searches for. None matches anything, and an empty set matches nothing."""

    ids: frozenset[str] | None = None
    # The keys that signed the events.
    authors: frozenset[str] | None = None
    kinds: frozenset[int] | None = None
    channels: frozenset[str] | None = None
    tags: Mapping[str, frozenset[str]] = {}
    # Each word must be somewhere in the content.
    words: tuple[str, ...] = ()
    since: int = 0
    until: int = END_OF_TIME
    # An event at exactly `until` matches only if its id sorts after this one.
    before_id: str | None = None


class Match(NamedTuple):
    """A stored event that a search has found. `rows_of` reads it."""

    table: Table[Any]
    key: str
    id: str
    created_at: int
    size: int


class Search:
    """A WHERE clause for one table. Values are always arguments, and never part of its text."""

    def __init__(self, table: Table[Any]) -> None:
        self.table = table
        self.clause = "TRUE"
        self.args: list[Any] = []

    def where(self, condition: str, *args: Any) -> Self:
        self.clause += f" AND ({condition})"
        self.args += args
        return self

    def among(self, column: str, values: Collection[Any] | None) -> Self:
        if values is None:
            return self
        # A plain FALSE spares the database a scan.
        condition = f"{column} IN ({_marks(values)})" if values else "FALSE"
        return self.where(condition, *sorted(values))


def search_chat(
    tx: Transaction,
    reader: MemberRow,
    wanted: Criteria,
    kinds: Collection[str] | None,
    relay_key: str,
) -> Search:
    """Search chat events. `kinds` is `wanted.kinds` as the words that the table has."""
    dialect = tx.session.dialect
    search = Search(EVENTS).where("NOT deleted").where(*_readable(tx, reader)).among("kind", kinds)
    if wanted.authors is None or relay_key in wanted.authors:
        search.among(_SIGNER[dialect], wanted.authors)
    else:
        # A member signs only their own events, and this column is much cheaper to test.
        search.among("author", wanted.authors).where(f"{_SIGNER[dialect]} = author")
    content = f"CASE kind WHEN '{NOTICE}' THEN notice ELSE content END"
    return _narrow(search, wanted, dialect, _CHAT_TAGS[dialect], content)


def search_others(
    tx: Transaction, reader: MemberRow, wanted: Criteria, personal_kinds: Collection[int]
) -> Search:
    """Search the other events. Only its recipient may read an event of a personal kind."""
    readable, *args = _readable(tx, reader)
    personal = ", ".join(str(int(kind)) for kind in sorted(personal_kinds))
    shared = f"kind NOT IN ({personal}) AND (channel IS NULL OR {readable})"
    search = Search(RELAY_EVENTS).where(f"recipient = ? OR {shared}", reader.id, *args)
    search.among("kind", wanted.kinds).among("pubkey", wanted.authors)
    return _narrow(search, wanted, tx.session.dialect, _TAGS[tx.session.dialect], "content")


async def newest_matches(tx: Transaction, search: Search, head: int, limit: int) -> list[Match]:
    """The newest matching events whose `seq` is at most `head`."""
    table = search.table
    # Adding 0 keeps the database from choosing the index on `seq` and then sorting every row.
    sql = (
        f"SELECT {'id' if table is EVENTS else 'slot'}, id, created_at, {_size(tx, table)}"
        f" FROM {table.name} WHERE community = ? AND {search.clause} AND seq + 0 <= ?"
        " ORDER BY created_at DESC, id LIMIT ?"
    )
    found = await tx.fetch(sql, tx.community, *search.args, head, limit)
    return [Match(table, *record) for record in found]


async def count_matches(tx: Transaction, searches: Sequence[Search]) -> int:
    """How many events match at least one of the searches."""
    total = 0
    for table in dict.fromkeys(search.table for search in searches):
        own = [search for search in searches if search.table is table]
        either = " OR ".join(f"({search.clause})" for search in own)
        sql = f"SELECT count(*) FROM {table.name} WHERE community = ? AND ({either})"
        args = [arg for search in own for arg in search.args]
        total += int((await tx.fetch(sql, tx.community, *args))[0][0])
    return total


async def rows_of(tx: Transaction, matches: Collection[Match]) -> list[StoredEvent]:
    """Read the events, leaving out any that has been deleted or replaced since it was found."""
    for table in {match.table for match in matches}:
        await table.preload(tx, [(match.key,) for match in matches if match.table is table])
    rows = [(match, await match.table.get(tx, match.key)) for match in matches]
    current = (row for match, row in rows if row is not None and row.id == match.id)
    return [row for row in current if not (isinstance(row, EventRow) and row.deleted)]


async def readable_runs(
    tx: Transaction, reader: MemberRow, wanted: Criteria, limit: int
) -> list[RunRow]:
    """The latest runs whose events could match. The `d` tag of such an event is its workflow."""
    search = Search(RUNS).where(*_readable(tx, reader)).among("channel", wanted.channels)
    search.among("workflow", wanted.tags.get("d"))
    search.where("created_at < ?", (wanted.until + 1) * 1000)
    return await RUNS.where(
        tx, f"{search.clause} ORDER BY seq DESC LIMIT ?", *search.args, limit, joins=True
    )


async def events_after(
    tx: Transaction, after: int, head: int, most_bytes: int
) -> tuple[list[StoredEvent], int]:
    """Read events from one `seq` towards `head`. Also return the last `seq` that they cover."""
    each = (
        f"SELECT * FROM (SELECT seq, {_size(tx, table)} FROM {table.name}"
        f" WHERE community = ? AND seq > ? AND seq <= ? ORDER BY seq LIMIT {_PART_ROWS}) AS part"
        for table in (EVENTS, RELAY_EVENTS)
    )
    sql = f"{' UNION ALL '.join(each)} ORDER BY seq LIMIT {_PART_ROWS}"
    sizes, until = await tx.fetch(sql, *(tx.community, after, head) * 2), head
    for count, (seq, size) in enumerate(sizes, 1):
        most_bytes -= size
        if most_bytes <= 0 or count == _PART_ROWS:
            until = int(seq)
            break
    chat = await EVENTS.where(tx, "seq > ? AND seq <= ? AND NOT deleted", after, until)
    return [*chat, *await RELAY_EVENTS.where(tx, "seq > ? AND seq <= ?", after, until)], until


async def remove_old_events(tx: Transaction, kinds: Collection[int], before: int) -> bool:
    """Remove some old events of these kinds, but none about an approval that is still open."""
    pending = "SELECT id FROM approval WHERE community = ? AND status = 'pending'"
    old = Search(RELAY_EVENTS).among("kind", kinds).where("created_at < ?", before // 1000)
    old.where(f"approval IS NULL OR approval NOT IN ({pending})", tx.community)
    return await remove_some(tx, RELAY_EVENTS, ("slot",), old.clause, *old.args)


async def head_of(tx: Transaction) -> int:
    """The last `seq` that has been committed in the community."""
    return int((await tx.fetch("SELECT seq FROM counter WHERE community = ?", tx.community))[0][0])


def _narrow(search: Search, wanted: Criteria, dialect: str, tags: str, content: str) -> Search:
    """Add the conditions that both tables share. `tags` and `content` are SQL expressions."""
    search.among("id", wanted.ids).among("channel", wanted.channels)
    for name, values in wanted.tags.items():
        has_tag = _HAS_TAG[dialect].format(tags=tags, marks=_marks(values))
        search.where(has_tag, name, *sorted(values))
    for word in wanted.words:
        search.where(f"replace(lower({content}), ?, '') <> lower({content})", word)
    if wanted.since:
        search.where("created_at >= ?", wanted.since)
    if wanted.until < END_OF_TIME:
        search.where("created_at <= ?", wanted.until)
    if wanted.before_id:
        search.where("created_at < ? OR id > ?", wanted.until, wanted.before_id)
    return search


def _readable(tx: Transaction, reader: MemberRow) -> tuple[str, *tuple[str, ...]]:
    """A condition and its arguments, for rows in a channel that the member can read."""
    need_not_join = f"kind <> '{DM}'" if reader.is_admin else "NOT private"
    condition = (
        f"channel IN (SELECT id FROM channel WHERE community = ? AND NOT deleted AND"
        f" {need_not_join} UNION SELECT channel FROM membership WHERE community = ? AND member = ?)"
    )
    return condition, tx.community, tx.community, reader.id


def _marks(values: Collection[Any]) -> str:
    # PostgreSQL has no empty list, and no value is in a list of only NULL.
    return ", ".join("?" * len(values)) or "NULL"


def _size(tx: Transaction, table: Table[Any]) -> str:
    """An expression for about how many bytes an event of this table has as JSON."""
    bytes_in = _BYTES[tx.session.dialect].format
    # The number is for the field names and the fields of a fixed length.
    column, fixed = ("host_data", 130) if table is EVENTS else ("tags", 350)
    return f"{bytes_in(column)} + {bytes_in('content')} + {fixed}"
