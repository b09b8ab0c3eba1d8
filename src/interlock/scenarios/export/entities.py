"""Loads the entities that a run touched: their states at its start, and their later changes."""

from dataclasses import dataclass, field

from interlock.core.machine import Machine
from interlock.engine.kernel.work import Work
from interlock.engine.retries.named_entities import entities_of
from interlock.scenarios.export.record import Record
from interlock.scenarios.sandbox import ALL
from interlock.store.causes import EntityChange
from interlock.store.entities import (
    COMMITTED,
    CREATED,
    STATE_CHANGES,
    EntityEventRow,
    log_of_run,
    page_log,
)


@dataclass
class Histories:
    machines: dict[str, Machine] = field(default_factory=dict)
    # By "machine/id".
    at_start: dict[str, str] = field(default_factory=dict)
    # The change that started the run, if one did.
    cause: EntityEventRow | None = None
    # The log entries of the run and the runs that it called, and the changes by anyone else.
    # Both are oldest first.
    own: list[EntityEventRow] = field(default_factory=list)
    by_others: list[EntityEventRow] = field(default_factory=list)


def reference(event: EntityEventRow) -> str:
    return f"{event.machine}/{event.entity}"


async def load_histories(work: Work, record: Record) -> Histories:
    found, run = Histories(), record.run
    ours = {each.run.id for each in record.with_called_runs()}
    for machine, entity_id in sorted(await _touched(work, record)):
        state = None
        for event in await page_log(work.tx, ALL, machine, entity_id):
            if run.source == EntityChange(machine, entity_id, event.seq):
                found.cause = event
            elif event.run in ours:
                found.own.append(event)
            elif event.position > run.seq or (
                found.cause and reference(found.cause) == reference(event)
            ):
                found.by_others += [event] if event.kind in (CREATED, COMMITTED) else []
            elif event.kind in STATE_CHANGES:
                state = event.to_state
        if state is not None:
            found.at_start[f"{machine}/{entity_id}"] = state
    found.own.sort(key=lambda event: event.position)
    found.by_others.sort(key=lambda event: event.position)
    stored = await work.node.catalog.loadable_machines(work.tx)
    for name in sorted(_machine_names(record) & set(stored)):
        versions = (event.machine_version for event in found.own if event.machine == name)
        pinned = await work.node.catalog.machine_version(work.tx, name, max(versions, default=0))
        found.machines[name] = pinned or stored[name]
    return found


def _machine_names(record: Record) -> set[str]:
    workflows = [each.workflow for each in record.with_called_runs()]
    entities = [*(each.entity for each in workflows), *(step.entity for step in record.all_steps())]
    of_triggers = {each.trigger.args.get("machine") or "" for each in workflows}
    return of_triggers | {entity.machine for entity in entities if entity}


async def _touched(work: Work, record: Record) -> set[tuple[str, str]]:
    touched = set()
    if record.run.trigger_on == "entity_changed":
        touched.add((record.roots["trigger"]["machine"], record.roots["trigger"]["entity_id"]))
    for each in record.with_called_runs():
        touched |= entities_of(each.workflow, each.state, each.trace)
        if any(step.entity for step in each.workflow.all_steps.values()):
            logged = await log_of_run(work.tx, each.run.id)
            touched |= {(event.machine, event.entity) for event in logged}
    return touched
