"""Backs up a database that is in use, with its secret key, and restores both.

The relay key, the entity log's chain and every sealed secret come from that one key.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.vault import Vault
from interlock.errors import Conflict, InterlockError, Invalid, file_errors
from interlock.library.keys import key_files, matching_key
from interlock.store import backup, backup_file
from interlock.store.backup_file import Header
from interlock.store.communities import (
    KEY_FILE,
    KEY_FINGERPRINT,
    community_of_token,
    get_setting,
    put_setting,
)
from interlock.store.database import SYSTEM
from interlock.store.driver import OutcomeUnknown, Session
from interlock.store.files import sync_folder
from interlock.store.migrate import require_known, stored_version
from interlock.store.opening import connected, opened_as_it_is
from interlock.store.transaction import Transaction


class Contents(Struct, frozen=True):
    header: Header
    # By table.
    rows: dict[str, int]


async def create_backup(
    url: str, file: Path, keys: Iterable[str] | None, server_token: str | None = None
) -> Contents:
    """Write one snapshot. The database is only read, and not even migrated.

    Its key must be among `keys` or in one of its usual files; with None it is left out.
    A `server_token` that the database lacks shows that the server is on another one.
    """
    async with opened_as_it_is(url) as driver, driver.reading() as session:
        tx = Transaction(session, SYSTEM, await session.now())
        version = await stored_version(session)
        if server_token and not await community_of_token(tx, digest_of(server_token)):
            raise Conflict(
                "the server of this data folder uses another database; name it with --db",
                code="wrong_database",
            )
        fingerprint = await get_setting(tx, KEY_FINGERPRINT)
        key = None
        if keys is not None and fingerprint is not None:
            key = matching_key([*keys, *map(read_key, await key_files(tx, url))], fingerprint)
            if key is None:
                raise Conflict(
                    "the database's secret key was not found, and a backup is of no use without"
                    " it; set INTERLOCK_SECRET_KEY, name the server's folder with --data, or pass"
                    " --without-key",
                    code="wrong_secret_key",
                )
        as_hex = key and key.encode(errors="surrogateescape").hex()
        header = Header(version, tx.now, session.dialect, fingerprint, as_hex)
        with backup_file.writing(file) as writer:
            writer.write([header])
            return Contents(header, await backup.copy_out(session, version, writer))


def inspect_backup(file: Path) -> Contents:
    """Raises Invalid if any of the file is damaged."""
    header, rows = backup_file.read_header(file), Counter[str]()
    for table, batch in backup_file.read_batches(file):
        rows[table.name] += len(batch)
    if (key := _key_in(header)) and Vault(key).fingerprint != header.key_fingerprint:
        raise backup_file.damaged(file, "its key is not that of its data")
    return Contents(header, dict(rows))


async def restore_backup(url: str, file: Path, key_file: Path, given_key: str | None) -> Contents:
    """All or nothing. The backup's key goes into `key_file`, unless the operator has given it."""
    contents = inspect_backup(file)
    header = contents.header
    require_known(header.schema, "the backup")
    present = given_key or read_key(key_file)
    async with connected(url) as driver:
        with _new_key_file(key_file, None if present else _storable_key(header)) as is_made:
            async with driver.writing() as session:
                await _load(session, header, file)
                if present and header.key_fingerprint not in (None, Vault(present).fingerprint):
                    holder = "INTERLOCK_SECRET_KEY" if given_key else key_file
                    raise Conflict(
                        f"nothing was restored: {holder} holds another key than the backup's;"
                        " remove it, or use another --data",
                        code="wrong_secret_key",
                    )
                if is_made:
                    await put_setting(Transaction(session, SYSTEM, 0), KEY_FILE, str(key_file))
    return contents


def read_key(file: Path) -> str:
    """The key in a file, or "" if there is none to read."""
    with suppress(OSError):
        return file.read_text(encoding="utf-8", errors="surrogateescape").strip()
    return ""


async def _load(session: Session, header: Header, file: Path) -> None:
    try:
        await backup.copy_in(session, header.schema, file)
    except InterlockError:
        raise
    except Exception as error:
        why = str(error).partition("\n")[0]
        raise Invalid(f"nothing was restored: {why}", code="restore_failed") from error


def _key_in(header: Header) -> str:
    return bytes.fromhex(header.secret_key or "").decode(errors="surrogateescape")


def _storable_key(header: Header) -> bytes | None:
    text = _key_in(header)
    if text != text.strip() or "\r" in text:
        raise Conflict(
            "the backup's key begins or ends with white space, which a key file cannot keep;"
            " set INTERLOCK_SECRET_KEY to it",
            code="wrong_secret_key",
        )
    return text.encode(errors="surrogateescape") or None


@contextmanager
def _new_key_file(path: Path, key: bytes | None) -> Iterator[bool]:
    """The key is written before the commit, and is removed again if the restore surely failed."""
    if key is None:
        yield False
        return
    with file_errors(f"cannot write {path}", "bad_data_folder"):
        with os.fdopen(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600), "wb") as file:
            file.write(key + b"\n")
            file.flush()
            os.fsync(file.fileno())
        sync_folder(path.parent)
    try:
        yield True
    except BaseException as error:
        if not isinstance(error, OutcomeUnknown):
            path.unlink()
        raise
