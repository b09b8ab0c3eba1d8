"""Appending to an entity's log. Only the guard and its reservations call this."""

import hmac

import msgspec
from msgspec.structs import astuple, replace

from interlock.engine.work import Work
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


def chain_hash(work: Work, previous: str, event: EntityEventRow) -> str:
    """Keyed, so that someone who can edit the database cannot mend the chain afterwards."""
    content = _canonical([work.tx.community, previous, *astuple(replace(event, hash=""))])
    return hmac.digest(work.node.chain_key, content, "sha256").hex()


def after(entity: EntityRow | None, event: EntityEventRow) -> EntityRow:
    """The entity as it stands once an event is in its log."""
    if entity is None:
        entity = EntityRow(event.machine, event.entity, event.position, event.to_state, 0, "", 0)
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
    """Gives the event its number, time and hash."""
    seq, previous = (entity.last_seq + 1, entity.hash) if entity else (1, "")
    event = replace(event, seq=seq, at=work.now, position=work.tx.next_seq())
    event = ENTITY_EVENTS.put(work.tx, replace(event, hash=chain_hash(work, previous, event)))
    return ENTITIES.put(work.tx, after(entity, event))
