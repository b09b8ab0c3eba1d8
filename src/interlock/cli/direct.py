"""Verifying a database with no server in between."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from interlock.core.authority import name_key
from interlock.engine.engine import Engine
from interlock.engine.entities.verification import verify_log
from interlock.engine.vault import load_or_create_key
from interlock.errors import Invalid, NotFound
from interlock.library.keys import find_key
from interlock.store.communities import KEY_FINGERPRINT, all_communities, get_setting
from interlock.store.database import SYSTEM, Database
from interlock.store.urls import sqlite_path


def verify_directly(
    data: Path | None, db: str | None, community: str | None, heads: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """The same report as the server gives. Needs `data` or `db`."""
    folder = data or Path()
    url = db or f"sqlite:///{folder.absolute() / 'interlock.db'}"
    if (file := sqlite_path(url)) and not file.is_file():
        raise NotFound(f"there is no database at {file}", code="no_database")
    return asyncio.run(_verify(url, data, community, heads))


async def _verify(
    url: str, data: Path | None, community: str | None, heads: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    await _require_used(url)
    engine = await Engine.open(url, _key_in(data) or await find_key(url))
    try:
        chosen = await _community_id(engine, community) if community else engine.first_community.id
        return (await verify_log(engine, chosen, heads)).to_json()
    finally:
        await engine.close()


async def _require_used(url: str) -> None:
    """A wiped or mistaken database has no bad rows either, and must not pass for a sound one."""
    database = await Database.open(url)
    try:
        fingerprint = await database.read(SYSTEM, lambda tx: get_setting(tx, KEY_FINGERPRINT))
    finally:
        await database.close()
    if fingerprint is None:
        raise NotFound("that database holds no Interlock data", code="no_database")


def _key_in(data: Path | None) -> str | None:
    if data is None or os.environ.get("INTERLOCK_SECRET_KEY"):
        return None
    file = data / "secret.key"
    try:
        return load_or_create_key(file) if file.exists() else None
    except OSError as error:
        raise Invalid(f"cannot read {file}: {error.strerror}", code="unreadable_file") from None


async def _community_id(engine: Engine, typed: str) -> str:
    for each in await engine.database.read(SYSTEM, all_communities):
        if typed == each.id or name_key(typed) == name_key(each.name):
            return each.id
    raise NotFound(f'there is no community "{typed}"')
