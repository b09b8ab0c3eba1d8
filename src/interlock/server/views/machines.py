"""Machines and their entities."""

from interlock.definition.machine import Edge
from interlock.engine.kernel.work import Work
from interlock.server.views.common import Json, iso
from interlock.store.entities import IN_DOUBT, EntityEventRow, EntityRow, count_by_state, page_log
from interlock.store.machines import MachineVersionRow
from interlock.store.table import Page

EVENTS_SHOWN = 100


async def machine(work: Work, name: str) -> Json:
    stored = await work.node.catalog.machine(work.tx, name)
    rules = stored.rules
    return {
        "name": rules.name,
        "version": stored.version,
        "initial": rules.initial,
        "final": rules.final,
        "states": rules.states,
        "transitions": [move(edge) | {"actors": edge.actors} for edge in rules.edges],
        "counts": dict.fromkeys(rules.states, 0) | await count_by_state(work.tx, name),
        "source": rules.source,
    }


def move(edge: Edge) -> Json:
    return {"event": edge.event, "from": edge.source, "to": edge.target}


def version(row: MachineVersionRow) -> Json:
    return {
        "version": row.seq,
        "author": row.author,
        "forced": row.forced,
        "created_at": iso(row.created_at),
        "source": row.source,
    }


def entity_summary(row: EntityRow) -> Json:
    return {
        "id": row.id,
        "machine": row.machine,
        "state": row.state,
        "seq": row.last_seq,
        "hold": row.hold,
        "in_doubt": row.hold == IN_DOUBT,
        "updated_at": iso(row.updated_at),
    }


async def entity(work: Work, row: EntityRow) -> Json:
    latest = Page(EVENTS_SHOWN, after=row.last_seq + 1, newest_first=True)
    changes = await page_log(work.tx, latest, row.machine, row.id, changes_only=True)
    return entity_summary(row) | {"events": [entity_event(each) for each in reversed(changes)]}


def entity_event(row: EntityEventRow) -> Json:
    return {
        "seq": row.seq,
        "kind": row.kind,
        "event": row.event,
        "from": row.from_state,
        "to": row.to_state,
        "actor": row.actor,
        "run": row.run,
        "data": row.data,
        "machine_version": row.machine_version,
        "at": iso(row.at),
    }
