"""Finds the secret key that a database's hash chain was made with."""

import os
from pathlib import Path

from interlock.engine.kernel.vault import Vault, load_or_create_key
from interlock.errors import Conflict, Invalid
from interlock.store.communities import KEY_FILE, KEY_FINGERPRINT, get_setting
from interlock.store.database import SYSTEM, Database
from interlock.store.transaction import Transaction
from interlock.store.urls import sqlite_path

# Anyone can compute a chain made with this, so it shows damage but not forgery.
NO_KEY = "unkeyed"


async def find_key(database: Database, url: str | None) -> str:
    """Find the key in a file, if none was given. A new SQLite database gets a file beside it."""
    fingerprint, named = await database.read(SYSTEM, _settings)
    path = sqlite_path(url)
    beside = path.with_name("secret.key") if path else None
    if fingerprint is None:
        return _read_or_create(beside) if beside else NO_KEY
    files = [Path(file) for file in (named, beside) if file]
    readable = (_read_or_create(file) for file in files if os.access(file, os.R_OK))
    for key in (*readable, NO_KEY):
        if Vault(key).fingerprint == fingerprint:
            return key
    looked = f" (it is not readable in {' or '.join(map(str, files))})" if files else ""
    raise Conflict(
        f"this database was set up with a secret key that cannot be found{looked}; pass it as"
        " secret_key, or set INTERLOCK_SECRET_KEY",
        code="wrong_secret_key",
    )


async def _settings(tx: Transaction) -> tuple[str | None, str | None]:
    return await get_setting(tx, KEY_FINGERPRINT), await get_setting(tx, KEY_FILE)


def _read_or_create(file: Path) -> str:
    try:
        return load_or_create_key(file)
    except OSError as error:
        message = f"cannot use the key file {file}: {error.strerror}"
        raise Invalid(message, code="invalid_secret_key") from error
