"""A member's direct requests on an entity, through the API or the command line."""

from collections.abc import Mapping
from typing import Any

from interlock.engine.authority import access
from interlock.engine.entities import effects, guard, reservations
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Invalid
from interlock.store.entities import COMMITTED, ENTITIES, EntityRow, page_log
from interlock.store.members import MemberRow
from interlock.store.table import Page


async def create_entity(
    work: Work,
    actor: MemberRow,
    machine: str,
    entity_id: str,
    data: Mapping[str, Any] | None = None,
) -> EntityRow:
    stored = await work.node.catalog.machine(work.tx, machine)
    return await guard.create(work, stored, entity_id, guard.Actor.of(actor), data)


async def transition(
    work: Work,
    actor: MemberRow,
    machine: str,
    entity_id: str,
    *,
    event: str | None = None,
    to: str | None = None,
    data: Mapping[str, Any] | None = None,
    expected_seq: int | None = None,
) -> EntityRow:
    """If the entity comes back held, its effect is under way: `outcome` gives the result."""
    if event is None and to is None:
        raise Invalid('name the transition with "event" or "to"', code="invalid_transition")
    stored = await work.node.catalog.machine(work.tx, machine)
    move = guard.Move(entity_id, guard.Actor.of(actor), event, to, data, expected_seq)
    permit = await guard.check(work, stored, move)
    if permit.edge.effect is None:
        return await guard.commit(work, permit)
    await effects.reserve(work, permit)
    return await ENTITIES.require(work.tx, machine, entity_id)


async def resolve(
    work: Work, keeper: MemberRow, machine: str, entity_id: str, outcome: str
) -> EntityRow:
    access.require_keeper(keeper, "resolve an entity that is in doubt")
    return await reservations.resolve(work, keeper.id, machine, entity_id, outcome)


async def outcome(work: Work, machine: str, entity_id: str, reserved_at: int) -> EntityRow | None:
    """The entity once the reservation with this `seq` has committed, or None while it lasts.

    Raises Conflict (`effect_refused` or `in_doubt`) if it ended in another way.
    """
    later = await page_log(work.tx, Page(1, after=reserved_at), machine, entity_id)
    if not later:
        return None
    entity = await ENTITIES.require(work.tx, machine, entity_id)
    if later[0].kind == COMMITTED:
        return entity
    raise Conflict(later[0].data["reason"], code=later[0].data["code"], state=entity.state)
