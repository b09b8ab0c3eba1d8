"""Appends to an entity's log. Only the guard and the reservations may call `append`."""

import hmac
from operator import attrgetter

import msgspec
from msgspec.structs import replace

from interlock.engine.kernel.work import Work
from interlock.store.entities import (
    ENTITIES,
    ENTITY_EVENTS,
    IN_DOUBT,
    RESERVED,
    STATE_CHANGES,
    EntityEventRow,
    EntityRow,
)

_canonical = msgspec.json.Encoder(order="sorted").encode
# Stored hashes depend on this list and its order, so a new column cannot simply join it.
_hashed_columns = attrgetter(
    *("machine", "entity", "seq", "kind", "event", "from_state", "to_state"),
    *("actor", "run", "data", "machine_version", "at", "position"),
)


def chain_hash(key: bytes, community: str, previous: str, event: EntityEventRow) -> str:
    """The hash is keyed, so that someone who can edit the database cannot repair the chain."""
    content = _canonical([community, previous, *_hashed_columns(event), ""])
    return hmac.digest(key, content, "sha256").hex()


def after(entity: EntityRow | None, event: EntityEventRow) -> EntityRow:
    """Return the entity as it is once this event has been added to its log."""
    if entity is None:
        entity = EntityRow(
            machine=event.machine,
            id=event.entity,
            seq=event.position,
            state=event.to_state,
            last_seq=0,
            hash="",
            updated_at=0,
        )
    held = event.kind in (RESERVED, IN_DOUBT)
    return replace(
        entity,
        state=event.to_state if event.kind in STATE_CHANGES else entity.state,
        last_seq=event.seq,
        hash=event.hash,
        updated_at=event.at,
        hold=event.kind if held else None,
        reservation=(entity.reservation or event.seq) if held else None,
    )


def append(work: Work, entity: EntityRow | None, event: EntityEventRow) -> EntityRow:
    """Give the event its number, time and hash, and store it with the updated entity."""
    seq, previous = (entity.last_seq + 1, entity.hash) if entity else (1, "")
    event = replace(event, seq=seq, at=work.now, position=work.tx.next_seq())
    digest = chain_hash(work.node.chain_key, work.tx.community, previous, event)
    event = ENTITY_EVENTS.put(work.tx, replace(event, hash=digest))
    return ENTITIES.put(work.tx, after(entity, event))
