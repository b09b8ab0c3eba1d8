"""Numbered migrations. `NNNN_name.sql` is for both databases, `NNNN_name.DIALECT.sql` for one."""

import re
from pathlib import Path

from interlock.errors import Conflict, InterlockError
from interlock.store.driver import BadDatabase, Driver, Session

MIGRATIONS = Path(__file__).parent / "migrations"
VERSIONS = "interlock_migration"


def latest_version() -> int:
    return max(int(path.name[:4]) for path in MIGRATIONS.glob("*.sql"))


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
    current, dialect = await stored_version(session), session.dialect
    require_known(current, "the database")
    for path in sorted(MIGRATIONS.glob("*.sql")):
        if current < int(path.name[:4]) <= target and path.suffixes[0] in (".sql", f".{dialect}"):
            sql = path.read_text(encoding="utf-8")
            if dialect == "postgres":
                # Text then sorts by its bytes, as on SQLite, whatever the database's locale.
                sql = re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', sql)
            await session.execute_script(sql)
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
