"""Finds the secret key that a database's hash chain was made with."""

import os
from collections.abc import Iterable
from pathlib import Path

from interlock.engine.kernel.vault import Vault, load_or_create_key
from interlock.errors import Conflict, file_errors
from interlock.store.communities import KEY_FILE, KEY_FINGERPRINT, get_setting
from interlock.store.database import SYSTEM, Database
from interlock.store.transaction import Transaction
from interlock.store.urls import sqlite_path

# Anyone can compute a chain made with this, so it shows damage but not forgery.
NO_KEY = "unkeyed"
KEY_FILE_NAME = "secret.key"


async def key_files(tx: Transaction, url: str | None) -> list[Path]:
    """Where the key may be: in the file that a server named, or beside a SQLite database."""
    named, path = await get_setting(tx, KEY_FILE), sqlite_path(url)
    return [Path(file) for file in (named, path and path.with_name(KEY_FILE_NAME)) if file]


def matching_key(keys: Iterable[str], fingerprint: str) -> str | None:
    return next((k for k in (*keys, NO_KEY) if k and Vault(k).fingerprint == fingerprint), None)


async def find_key(database: Database, url: str | None) -> str:
    """Find the key in a file, if none was given. A new SQLite database gets a file beside it."""
    fingerprint = await database.read(SYSTEM, lambda tx: get_setting(tx, KEY_FINGERPRINT))
    if fingerprint is None:
        path = sqlite_path(url)
        return _read_or_create(path.with_name(KEY_FILE_NAME)) if path else NO_KEY
    files = await database.read(SYSTEM, lambda tx: key_files(tx, url))
    readable = (_read_or_create(file) for file in files if os.access(file, os.R_OK))
    if key := matching_key(readable, fingerprint):
        return key
    looked = f" (it is not readable in {' or '.join(map(str, files))})" if files else ""
    raise Conflict(
        f"this database was set up with a secret key that cannot be found{looked}; pass it as"
        " secret_key, or set INTERLOCK_SECRET_KEY",
        code="wrong_secret_key",
    )


def _read_or_create(file: Path) -> str:
    with file_errors(f"cannot use the key file {file}", "invalid_secret_key"):
        return load_or_create_key(file)
