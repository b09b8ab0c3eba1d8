"""Numbered migrations. `NNNN_name.sql` is for both databases, `NNNN_name.DIALECT.sql` for one."""

from pathlib import Path

from interlock.errors import Conflict
from interlock.store.driver import Driver

MIGRATIONS = Path(__file__).parent / "migrations"


def scripts(dialect: str) -> list[tuple[int, Path]]:
    return [
        (int(path.name.partition("_")[0]), path)
        for path in sorted(MIGRATIONS.glob("*.sql"))
        if path.suffixes[:-1] in ([], [f".{dialect}"])
    ]


async def migrate(driver: Driver) -> None:
    """Apply what is missing, all or nothing. Refuses a database from a later release."""
    known = scripts(driver.dialect)
    async with driver.writing() as session:
        await session.lock_schema()
        await session.fetch(
            "CREATE TABLE IF NOT EXISTS interlock_migration (version BIGINT PRIMARY KEY)"
        )
        current = (await session.fetch("SELECT max(version) FROM interlock_migration"))[0][0] or 0
        latest = known[-1][0]
        if current > latest:
            raise Conflict(
                f"the database has schema version {current}, and this Interlock knows only up to"
                f" {latest}; upgrade Interlock",
                code="schema_too_new",
            )
        for version, path in known:
            if version > current:
                await session.execute_script(path.read_text(encoding="utf-8"))
                await session.fetch("INSERT INTO interlock_migration VALUES (?)", (version,))
