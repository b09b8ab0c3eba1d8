"""Numbered migrations. `NNNN_name.sql` is for both databases, `NNNN_name.DIALECT.sql` for one."""

import re
from pathlib import Path

from interlock.errors import Conflict, InterlockError
from interlock.store.driver import BadDatabase, Driver, Session

MIGRATIONS = Path(__file__).parent / "migrations"
VERSIONS = "interlock_migration"


def scripts(dialect: str) -> list[tuple[int, Path]]:
    return [
        (int(path.name.partition("_")[0]), path)
        for path in sorted(MIGRATIONS.glob("*.sql"))
        if path.suffixes[:-1] in ([], [f".{dialect}"])
    ]


def latest_version() -> int:
    return max(int(path.name.partition("_")[0]) for path in MIGRATIONS.glob("*.sql"))


async def migrate(driver: Driver) -> None:
    """Apply what is missing, all or nothing. Refuses a database from a later release."""
    try:
        async with driver.writing() as session:
            await session.lock_schema()
            await migrate_to(session, latest_version())
    except InterlockError:
        raise
    except Exception as error:
        raise BadDatabase(
            f"cannot set up Interlock's tables, and nothing was changed: {error}; it needs a"
            " database of its own, in which it may create tables"
        ) from error


async def migrate_to(session: Session, target: int) -> None:
    await session.fetch(f"CREATE TABLE IF NOT EXISTS {VERSIONS} (version BIGINT PRIMARY KEY)")
    current = await stored_version(session)
    require_known(current, "the database")
    for version, path in scripts(session.dialect):
        if current < version <= target:
            await session.execute_script(_script(path, session.dialect))
    if current < target:
        await session.fetch(f"INSERT INTO {VERSIONS} VALUES (?)", (target,))


async def stored_version(session: Session) -> int:
    return int((await session.fetch(f"SELECT max(version) FROM {VERSIONS}"))[0][0] or 0)


def require_known(version: int, holder: str) -> None:
    if version > latest_version():
        raise Conflict(
            f"{holder} has schema version {version}, and this Interlock knows only up to"
            f" {latest_version()}; upgrade Interlock",
            code="schema_too_new",
        )


def _script(path: Path, dialect: str) -> str:
    sql = path.read_text(encoding="utf-8")
    # Text then sorts by its bytes, as on SQLite, whatever the database's locale.
    return re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', sql) if dialect == "postgres" else sql
