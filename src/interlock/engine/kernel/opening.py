"""The first job on a newly opened database, for a server and for the library alike."""

from interlock.engine.kernel.vault import Vault
from interlock.errors import Conflict
from interlock.store.communities import (
    KEY_FINGERPRINT,
    CommunityRow,
    first_community,
    get_setting,
    put_setting,
)
from interlock.store.transaction import Transaction


async def prepare(vault: Vault, tx: Transaction) -> CommunityRow:
    """Check the secret key, or record it in a new database. Return the first community."""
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
