"""The append-only log of entity events, and the present state that follows from it."""

from typing import Any

from interlock.store.table import Page, Row, Table
from interlock.store.transaction import Transaction

# Kinds of event. The first three change the state; the others are a reservation's story.
CREATED = "created"
COMMITTED = "committed"
MIGRATED = "migrated"
RESERVED = "reserved"
RELEASED = "released"
IN_DOUBT = "in_doubt"
STATE_CHANGES = (CREATED, COMMITTED, MIGRATED)


class EntityEventRow(Row, frozen=True):
    machine: str
    entity: str
    seq: int
    kind: str
    event: str
    from_state: str | None
    # For a reservation and its release, the state that was aimed at.
    to_state: str
    actor: str | None
    run: str | None
    data: dict[str, Any]
    machine_version: int
    at: int
    # Its place among everything in the community, which `seq` does not give.
    position: int
    hash: str = ""


class EntityRow(Row, frozen=True):
    machine: str
    id: str
    seq: int
    state: str
    last_seq: int
    hash: str
    updated_at: int
    # RESERVED or IN_DOUBT while a transition is under way, with its reservation's `seq`.
    hold: str | None = None
    reservation: int | None = None


ENTITY_EVENTS = Table("entity_event", EntityEventRow, "machine", "entity", "seq", append_only=True)
ENTITIES = Table("entity", EntityRow, "machine", "id")


async def page_log(
    tx: Transaction, page: Page, machine: str, entity: str, *, changes_only: bool = False
) -> list[EntityEventRow]:
    clause = f"kind IN {STATE_CHANGES}" if changes_only else "TRUE"
    return await ENTITY_EVENTS.page(tx, page, clause, machine=machine, entity=entity)


async def last_change_by(
    tx: Transaction, machine: str, entity: str, at: int
) -> EntityEventRow | None:
    clause = f"machine = ? AND entity = ? AND at <= ? AND kind IN {STATE_CHANGES} ORDER BY seq DESC"
    return await ENTITY_EVENTS.first(tx, clause, machine, entity, at)


async def count_by_state(tx: Transaction, machine: str) -> dict[str, int]:
    sql = "SELECT state, count(*) FROM entity WHERE community = ? AND machine = ? GROUP BY state"
    return {record[0]: record[1] for record in await tx.fetch(sql, tx.community, machine)}


async def entities_in(tx: Transaction, machine: str, state: str, limit: int) -> list[EntityRow]:
    return await ENTITIES.page(tx, Page(limit), machine=machine, state=state)


async def held_entities(tx: Transaction, machine: str) -> list[EntityRow]:
    return await ENTITIES.where(tx, "machine = ? AND hold IS NOT NULL", machine)
