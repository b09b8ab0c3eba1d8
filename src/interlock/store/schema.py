"""The tables that the migrations make, found by running them on a database in memory.

Asking the real database would also find tables of other programs that share it.
"""

from dataclasses import dataclass

from interlock.store.migrate import VERSIONS, migrate_to
from interlock.store.sqlite import SQLiteDriver

# These describe one database, and not the data in it.
_LOCAL = (VERSIONS, "commit_mark")
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"


@dataclass(frozen=True, slots=True)
class TableShape:
    # Declared types by column.
    columns: dict[str, str]
    # How many rows the migrations themselves put there.
    first_rows: int


async def tables_at(version: int) -> dict[str, TableShape]:
    driver, shapes = SQLiteDriver(None), {}
    try:
        async with driver.writing() as session:
            await migrate_to(session, driver.dialect, version)
            for (name,) in await session.fetch(_TABLES):
                if name not in _LOCAL:
                    sql = "SELECT name, type FROM pragma_table_info(?)"
                    columns = {row[0]: row[1] for row in await session.fetch(sql, (name,))}
                    [(count,)] = await session.fetch(f"SELECT count(*) FROM {name}")
                    shapes[name] = TableShape(columns, count)
    finally:
        await driver.close()
    return shapes
