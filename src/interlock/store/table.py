"""Rows of one table as frozen structs. Every statement made here starts with the community."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, Generic, Self, TypeVar, get_type_hints

import msgspec
from msgspec.structs import astuple

from interlock.limits import NO_LIMIT
from interlock.store.driver import Record
from interlock.store.transaction import Key, Transaction


class Row(msgspec.Struct, frozen=True, array_like=True):
    """Fields are columns. Any type other than str, int and bool is stored as JSON text.

    Declare each subclass with `kw_only=True`, which msgspec does not inherit.
    """

    @classmethod
    def from_record(cls, values: list[Any]) -> Self:
        """A row from its values in the order of its fields. Keywords would be ten times slower."""
        return msgspec.convert(values, cls)


R = TypeVar("R", bound=Row)

_PLAIN = (str, int, str | None, int | None)
_encode = msgspec.json.Encoder().encode


class Table(Generic[R]):
    def __init__(
        self, name: str, row: type[R], *key: str, group: str = "", append_only: bool = False
    ) -> None:
        """`group` is an indexed column that never changes, for rows that are read together."""
        self.name = name
        self.row = row
        self._group = group
        key_of = attrgetter(*key)
        self._key: Callable[[R], Key] = key_of if len(key) > 1 else lambda row: (key_of(row),)
        columns = row.__struct_fields__
        hints = get_type_hints(row)
        self._decoders: list[tuple[int, Callable[[Any], Any]]] = [
            (i, bool if hints[column] is bool else msgspec.json.Decoder(hints[column]).decode)
            for i, column in enumerate(columns)
            if hints[column] not in _PLAIN
        ]
        # As places in a statement's arguments, of which the community is the first.
        self._json_columns = [i + 1 for i, decode in self._decoders if decode is not bool]
        self._select = f"SELECT {', '.join(columns)} FROM {name} WHERE community = ? AND "
        self._by_key = " AND ".join(f"{column} = ?" for column in key)
        self._delete = f"DELETE FROM {name} WHERE community = ? AND "
        marks = ", ".join("?" * len(columns))
        self._insert = f"INSERT INTO {name} (community, {', '.join(columns)}) VALUES (?, {marks})"
        if not append_only:
            changes = ", ".join(f"{c} = excluded.{c}" for c in columns if c not in key)
            self._insert += f" ON CONFLICT (community, {', '.join(key)}) DO UPDATE SET {changes}"

    async def get(self, tx: Transaction, *key: Any) -> R | None:
        known: dict[Key, R | None] = tx.known[self]
        if key not in known:
            found = await tx.session.fetch(self._select + self._by_key, (tx.community, *key))
            known[key] = self._decode(found[0]) if found else None
        return known[key]

    async def require(self, tx: Transaction, *key: Any) -> R:
        """A row that another row refers to, and whose absence would be Interlock's fault."""
        row: R | None = tx.known[self].get(key) or await self.get(tx, *key)
        if row is None:
            raise LookupError(f"{self.name} {key} is missing")
        return row

    def knows(self, tx: Transaction, *key: Any) -> bool:
        return key in tx.known[self]

    async def group(self, tx: Transaction, value: Any) -> list[R]:
        """A group's rows, in no set order. It is read once, whatever is written afterwards."""
        await self.preload_groups(tx, [value])
        known = tx.known[self]
        return [row for key in tx.groups[self][value] if (row := known[key]) is not None]

    async def preload(self, tx: Transaction, keys: Iterable[Key]) -> None:
        """Read these rows together, so that `get` needs no round trip for them."""
        known = tx.known[self]
        if unread := [key for key in keys if key not in known]:
            rows = await self._fetch_each(tx, self._by_key, unread)
            known.update(dict.fromkeys(unread))
            known.update((self._key(row), row) for row in rows)

    async def preload_groups(self, tx: Transaction, values: Iterable[Any]) -> None:
        known, groups = tx.known[self], tx.groups[self]
        if unread := [value for value in values if value not in groups]:
            await self.flush(tx)
            rows = await self._fetch_each(tx, f"{self._group} = ?", [(each,) for each in unread])
            groups.update((value, {}) for value in unread)
            for row in rows:
                known[key := self._key(row)] = row
                groups[getattr(row, self._group)][key] = None

    def put(self, tx: Transaction, row: R) -> R:
        self._hold(tx, key := self._key(row), row)
        if self._group and (keys := tx.groups[self].get(getattr(row, self._group))) is not None:
            keys[key] = None
        return row

    def delete(self, tx: Transaction, *key: Any) -> None:
        self._hold(tx, key, None)

    async def where(self, tx: Transaction, clause: str, *args: Any, joins: bool = False) -> list[R]:
        """Rows of this community that meet a clause, which may end in ORDER BY and LIMIT.

        Pass `joins` if the clause has a subquery. Without it, only this table's pending writes
        are sent first, and the answer is reused until this table is written to.
        """
        question = (clause, *args)
        rows: list[R] | None = tx.answers[self].get(question)
        if rows is None:
            await (tx.flush() if joins else self.flush(tx))
            found = await tx.session.fetch(self._select + clause, (tx.community, *args))
            rows = [self._decode(record) for record in found]
            tx.known[self].update((self._key(row), row) for row in rows)
            if not joins:
                assert "SELECT" not in clause, "a clause with a subquery needs joins=True"
                tx.answers[self][question] = rows
        return list(rows)

    async def first(
        self, tx: Transaction, clause: str, *args: Any, joins: bool = False
    ) -> R | None:
        rows = await self.where(tx, clause + " LIMIT 1", *args, joins=joins)
        return rows[0] if rows else None

    async def find(self, tx: Transaction, *, order_by: str = "", **equal: str | int) -> list[R]:
        """Rows whose columns have the values of the keyword arguments."""
        order = f" ORDER BY {order_by}" if order_by else ""
        return await self.where(tx, _all_equal(equal) + order, *equal.values())

    async def find_any(self, tx: Transaction, **equal: str | int) -> R | None:
        return await self.first(tx, _all_equal(equal), *equal.values())

    async def page(
        self, tx: Transaction, page: "Page", clause: str = "", *args: Any, **equal: Any
    ) -> list[R]:
        """Rows in `seq` order. Keyword arguments that are not None must equal their columns.

        The clause may have a subquery.
        """
        given = {column: value for column, value in equal.items() if value is not None}
        beyond, order = ("<", "DESC") if page.newest_first else (">", "ASC")
        start = page.after if page.after is not None else NO_LIMIT if page.newest_first else 0
        whole = f"{_all_equal(given, clause)} AND seq {beyond} ? ORDER BY seq {order} LIMIT ?"
        return await self.where(
            tx, whole, *args, *given.values(), start, page.limit, joins=bool(clause)
        )

    async def delete_where(self, tx: Transaction, clause: str, *args: Any) -> None:
        tx.writes += 1
        await tx.fetch(self._delete + clause, tx.community, *args)
        tx.known.pop(self, None)
        tx.groups.pop(self, None)
        tx.answers.pop(self, None)

    async def flush(self, tx: Transaction) -> None:
        unsent = tx.unsent.pop(self, None)
        if not unsent:
            return
        if gone := [(tx.community, *key) for key, row in unsent.items() if row is None]:
            await tx.session.execute_many(self._delete + self._by_key, gone)
        if rows := [self._encode(tx.community, row) for row in unsent.values() if row is not None]:
            await tx.session.execute_many(self._insert, rows)

    async def _fetch_each(self, tx: Transaction, clause: str, keys: list[Key]) -> list[R]:
        # Given one long IN list, PostgreSQL may prefer to read the whole community.
        args = [(tx.community, *key) for key in keys]
        return list(map(self._decode, await tx.session.fetch_each(self._select + clause, args)))

    def _hold(self, tx: Transaction, key: Key, row: R | None) -> None:
        tx.writes += 1
        tx.known[self][key] = tx.unsent[self][key] = row
        tx.answers.pop(self, None)

    def _encode(self, community: str, row: R) -> list[Any]:
        values = [community, *astuple(row)]
        for i in self._json_columns:
            values[i] = "null" if values[i] is None else _encode(values[i]).decode()
        return values

    def _decode(self, record: Record) -> R:
        values = list(record)
        for i, decode in self._decoders:
            values[i] = decode(values[i])
        return self.row.from_record(values)


def _all_equal(columns: Iterable[str], clause: str = "") -> str:
    return " AND ".join([clause or "TRUE", *(f"{column} = ?" for column in columns)])


class Page(msgspec.Struct, frozen=True):
    """`after` is the `seq` of the last row already seen."""

    limit: int = 100
    after: int | None = None
    newest_first: bool = False
