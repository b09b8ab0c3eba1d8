"""Verifies the entity log with no server. The database is only read, and is not migrated."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from interlock.engine.entities.verification import verify_log
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.vault import Vault, load_or_create_key
from interlock.engine.kernel.wakeup import Wakeup
from interlock.engine.kernel.work import Node
from interlock.errors import Conflict, NotFound, file_errors
from interlock.library.connection import find_community
from interlock.library.keys import KEY_FILE_NAME, find_key
from interlock.store.communities import KEY_FINGERPRINT, get_setting
from interlock.store.database import SYSTEM, Database
from interlock.store.opening import opened_as_it_is


def verify_directly(
    data: Path | None, db: str | None, community: str | None, heads: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """The same report as the server gives. Needs `data` or `db`."""
    url = db or f"sqlite:///{(data or Path()).absolute() / 'interlock.db'}"
    return asyncio.run(_verify(url, data, community, heads))


async def _verify(
    url: str, data: Path | None, community: str | None, heads: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    async with opened_as_it_is(url) as driver:
        database = Database(driver)
        node = Node(vault=await _vault(database, url, data), wakeup=Wakeup(driver))
        chosen = await find_community(database, community)
        return (await verify_log(Jobs(database, node), chosen, heads)).to_json()


async def _vault(database: Database, url: str, data: Path | None) -> Vault:
    fingerprint = await database.read(SYSTEM, lambda tx: get_setting(tx, KEY_FINGERPRINT))
    if fingerprint is None:
        # A wiped or mistaken database has no bad rows either, and must not pass the check.
        raise NotFound("that database holds no Interlock data", code="no_database")
    given = os.environ.get("INTERLOCK_SECRET_KEY") or (data and _key_in(data / KEY_FILE_NAME))
    vault = Vault(given or await find_key(database, url))
    if vault.fingerprint != fingerprint:
        raise Conflict(
            "this database was set up with another secret key; set INTERLOCK_SECRET_KEY to that"
            " key, or name its server's folder with --data",
            code="wrong_secret_key",
        )
    return vault


def _key_in(file: Path) -> str | None:
    with file_errors(f"cannot read {file}", "unreadable_file"):
        return load_or_create_key(file) if file.exists() else None
