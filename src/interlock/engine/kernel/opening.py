"""Opens a database for a server or for the library: migrated, and checked against the key."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

from interlock.engine.kernel.vault import Vault
from interlock.errors import Conflict
from interlock.store.communities import (
    KEY_FINGERPRINT,
    CommunityRow,
    first_community,
    get_setting,
    put_setting,
)
from interlock.store.database import SYSTEM, Database
from interlock.store.transaction import Transaction


@asynccontextmanager
async def opening(
    url: str | None, vault: Vault, clock: Callable[[], int] | None = None
) -> AsyncIterator[tuple[Database, CommunityRow]]:
    """Yield the database and its first community. It is closed only if the block raises."""
    database = await Database.open(url, clock)
    try:
        yield database, await database.write(SYSTEM, partial(_prepare, vault))
    except BaseException:
        await database.close()
        raise


async def _prepare(vault: Vault, tx: Transaction) -> CommunityRow:
    stored = await get_setting(tx, KEY_FINGERPRINT)
    if stored is None:
        await put_setting(tx, KEY_FINGERPRINT, vault.fingerprint)
    elif stored != vault.fingerprint:
        raise Conflict(
            "this database was set up with another secret key; set INTERLOCK_SECRET_KEY to that"
            " key, or restore the data folder's secret.key",
            code="wrong_secret_key",
        )
    return await first_community(tx)
