"""Copies every table to a backup's file, and back into a database of either kind."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from interlock.errors import Conflict
from interlock.limits import MIB
from interlock.store.backup_file import TableStart, Writer, damaged, read_tables
from interlock.store.driver import Session
from interlock.store.migrate import latest_version, migrate_to, stored_version
from interlock.store.schema import TableShape, tables_at

ROWS_AT_ONCE = 200
_CHARACTERS_AT_ONCE = 4 * MIB
_STORED_AS = {"TEXT": (str,), "BIGINT": (int,), "BOOLEAN": (bool, int)}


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


def count_rows(path: Path) -> dict[str, int]:
    """Reads the whole file, and so raises Invalid if any of it is damaged."""
    counts: Counter[str] = Counter()
    for table, rows in _batches(path):
        counts[table.name] += len(rows)
    return dict(counts)


async def copy_in(session: Session, dialect: str, version: int, path: Path) -> None:
    """Load a backup under the schema that it had, then migrate. Refuses a database with data."""
    shapes = await tables_at(version)
    await session.lock_schema()
    await migrate_to(session, dialect, version)
    await _clear(session, version, shapes)
    loaded, batches = set(), _batches(path)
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
    await migrate_to(session, dialect, latest_version())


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


def _batches(path: Path) -> Iterator[tuple[TableStart, list[list[Any]]]]:
    """Every table has at least one batch, which may be empty."""
    table: TableStart | None = None
    rows: list[list[Any]] = []
    size = 0
    for line in read_tables(path):
        is_full = len(rows) == ROWS_AT_ONCE or size > _CHARACTERS_AT_ONCE
        if table and (is_full or isinstance(line, TableStart)):
            yield table, rows
            rows, size = [], 0
        if isinstance(line, TableStart):
            table = line
        else:
            rows.append(line)
            size += sum(len(value) for value in line if isinstance(value, str))
    if table:
        yield table, rows
