"""The entities that a run touched: how they stood at its start, and what became of them."""

from dataclasses import dataclass, field

from interlock.core.machine import Machine
from interlock.engine.kernel.work import Work
from interlock.engine.retries.named_entities import entities_of
from interlock.scenarios.export.record import Record
from interlock.scenarios.stage import ALL
from interlock.store.causes import EntityChange
from interlock.store.entities import (
    COMMITTED,
    CREATED,
    ENTITY_EVENTS,
    STATE_CHANGES,
    EntityEventRow,
    page_log,
)


@dataclass
class Histories:
    machines: dict[str, Machine] = field(default_factory=dict)
    # By "machine/id".
    at_start: dict[str, str] = field(default_factory=dict)
    # The change that started the run, if one did.
    cause: EntityEventRow | None = None
    # What the run and its children logged, and the changes by others; both oldest first.
    own: list[EntityEventRow] = field(default_factory=list)
    foreign: list[EntityEventRow] = field(default_factory=list)


def reference(event: EntityEventRow) -> str:
    return f"{event.machine}/{event.entity}"


async def load_histories(work: Work, record: Record) -> Histories:
    found, run = Histories(), record.run
    ours = {each.run.id for each in record.family()}
    for machine, entity_id in sorted(await _touched(work, record)):
        state = None
        for event in await page_log(work.tx, ALL, machine, entity_id):
            if run.source == EntityChange(machine, entity_id, event.seq):
                found.cause = event
            elif event.run in ours:
                found.own.append(event)
            elif event.position > run.seq or (found.cause and _same(found.cause, event)):
                found.foreign += [event] if event.kind in (CREATED, COMMITTED) else []
            elif event.kind in STATE_CHANGES:
                state = event.to_state
        if state is not None:
            found.at_start[f"{machine}/{entity_id}"] = state
    found.own.sort(key=lambda event: event.position)
    found.foreign.sort(key=lambda event: event.position)
    stored = await work.node.catalog.loadable_machines(work.tx)
    for name in sorted(_machine_names(record) & set(stored)):
        versions = (event.machine_version for event in found.own if event.machine == name)
        pinned = await work.node.catalog.machine_version(work.tx, name, max(versions, default=0))
        found.machines[name] = pinned or stored[name]
    return found


def _same(one: EntityEventRow, other: EntityEventRow) -> bool:
    return reference(one) == reference(other)


def _machine_names(record: Record) -> set[str]:
    names = set()
    for workflow in (each.workflow for each in record.family()):
        entities = [workflow.entity, *(step.entity for step in workflow.all_steps.values())]
        names |= {entity.machine for entity in entities if entity}
        names |= {workflow.trigger.args.get("machine") or ""}
    return names


async def _touched(work: Work, record: Record) -> set[tuple[str, str]]:
    touched = set()
    if record.run.trigger_on == "entity_changed":
        touched.add((record.roots["trigger"]["machine"], record.roots["trigger"]["entity_id"]))
    for each in record.family():
        touched |= entities_of(each.workflow, each.state, each.trace)
        if any(step.entity for step in each.workflow.all_steps.values()):
            logged = await ENTITY_EVENTS.where(work.tx, "run = ?", each.run.id)
            touched |= {(event.machine, event.entity) for event in logged}
    return touched
