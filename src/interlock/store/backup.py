"""Copies every table to a backup's file, and back into a database of either kind."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from interlock.errors import Conflict
from interlock.store.backup_file import TableStart, Writer, damaged, read_batches
from interlock.store.driver import Session
from interlock.store.migrate import VERSIONS, latest_version, migrate_to, stored_version
from interlock.store.opening import connected

_STORED_AS = {"TEXT": (str,), "BIGINT": (int,), "BOOLEAN": (bool, int)}
# These describe one database, and not the data in it.
_LOCAL = (VERSIONS, "commit_mark")
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"


class TableShape(Struct, frozen=True):
    # Declared types by column.
    columns: dict[str, str]
    # How many rows the migrations themselves put there.
    first_rows: int


async def tables_at(version: int) -> dict[str, TableShape]:
    """The tables that the migrations make, found by running them on a database in memory.

    Asking the real database would also find tables of other programs that share it.
    """
    shapes = {}
    async with connected(None) as driver, driver.writing() as session:
        await migrate_to(session, version)
        for (name,) in await session.fetch(_TABLES):
            if name not in _LOCAL:
                sql = "SELECT name, type FROM pragma_table_info(?)"
                columns = {row[0]: row[1] for row in await session.fetch(sql, (name,))}
                [(count,)] = await session.fetch(f"SELECT count(*) FROM {name}")
                shapes[name] = TableShape(columns, count)
    return shapes


async def copy_out(session: Session, version: int, writer: Writer) -> dict[str, int]:
    """Returns the number of rows by table."""
    counts = {}
    for name, shape in (await tables_at(version)).items():
        counts[name] = 0
        writer.write([TableStart(name, list(shape.columns))])
        async for records in session.stream(f"SELECT {', '.join(shape.columns)} FROM {name}"):
            counts[name] += len(records)
            # In a thread, or a slow disk would make this node look dead to the database.
            await asyncio.to_thread(writer.write, [list(record) for record in records])
    return counts


async def copy_in(session: Session, version: int, path: Path) -> None:
    """Load a backup under the schema that it had, then migrate. Refuses a database with data."""
    shapes = await tables_at(version)
    await session.lock_schema()
    await migrate_to(session, version)
    await _clear(session, version, shapes)
    loaded, batches = set(), read_batches(path)
    while batch := await asyncio.to_thread(next, batches, None):
        table, rows = batch
        # A name from the file is used in a statement only if the schema has it.
        if table.name not in shapes or table.columns != list(shapes[table.name].columns):
            raise damaged(path, f'its table "{table.name:.60}" is not that of schema {version}')
        loaded.add(table.name)
        kinds = list(shapes[table.name].columns.values())
        marks = ", ".join("?" * len(kinds))
        await session.execute_many(
            f"INSERT INTO {table.name} ({', '.join(table.columns)}) VALUES ({marks})",
            [_typed(row, kinds, table.name, path) for row in rows],
        )
    if missing := sorted(shapes.keys() - loaded):
        raise damaged(path, f"it lacks {', '.join(missing)}")
    await migrate_to(session, latest_version())


async def _clear(session: Session, version: int, shapes: Mapping[str, TableShape]) -> None:
    in_use = Conflict(
        "the database is not empty; restore into a new data folder or a new database, before any"
        " server has started on it",
        code="database_not_empty",
    )
    if await stored_version(session) != version:
        raise in_use
    for name, shape in shapes.items():
        if await session.fetch(f"SELECT 1 FROM {name} LIMIT 1 OFFSET ?", (shape.first_rows,)):
            raise in_use
        if shape.first_rows:
            await session.fetch(f"DELETE FROM {name}")


def _typed(row: list[Any], kinds: list[str], table: str, path: Path) -> list[Any]:
    """Check the types, since SQLite accepts any. PostgreSQL needs a boolean, not a number."""
    typed = []
    for value, kind in zip(row, kinds, strict=True):
        if value is not None and type(value) not in _STORED_AS[kind]:
            raise damaged(path, f'its table "{table}" holds a value of the wrong type')
        typed.append(bool(value) if kind == "BOOLEAN" and value is not None else value)
    return typed
