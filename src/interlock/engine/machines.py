"""Changing a machine: only by a keeper, and never quietly at the cost of what depends on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from interlock.core.machine import Machine
from interlock.definition.diagnostics import Diagnostic, errors_in
from interlock.definition.workflow import Workflow
from interlock.engine import access, proofs, protection, workflows
from interlock.engine.entities import guard
from interlock.engine.runs import alerts
from interlock.engine.runs.finalizer import cancel
from interlock.engine.stored_text import NoLongerLoads
from interlock.engine.work import Work, digest_of
from interlock.errors import Conflict, Invalid
from interlock.store import audit
from interlock.store.entities import ENTITY_EVENTS, count_by_state, entities_in, held_entities
from interlock.store.machines import MACHINE_VERSIONS, MACHINES, MachineRow, MachineVersionRow
from interlock.store.members import MemberRow
from interlock.store.runs import RunRow, unfinished_runs, versions_in_use
from interlock.store.workflows import WORKFLOWS, WorkflowRow, all_workflows

_LISTED = 100


@dataclass
class Impact:
    """What a change of machines would break."""

    workflows: list[tuple[WorkflowRow, Diagnostic]] = field(default_factory=list)
    runs: list[tuple[RunRow, Diagnostic]] = field(default_factory=list)
    # By machine and removed state: how many entities are in it, and the first of their ids.
    stranded: dict[tuple[str, str], tuple[int, list[str]]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.workflows or self.runs or self.stranded)

    def to_json(self) -> dict[str, Any]:
        return {
            "workflows": [
                {"id": row.id, "name": row.name, "code": why.code, "message": why.message}
                for row, why in self.workflows
            ],
            "runs": [
                {"id": run.id, "workflow": run.workflow, "code": why.code, "message": why.message}
                for run, why in self.runs[:_LISTED]
            ],
            "entities": [
                {"machine": machine, "state": state, "count": count, "ids": ids}
                for (machine, state), (count, ids) in self.stranded.items()
            ],
        }

    def describe(self) -> str:
        parts = [f'the workflow "{row.name}" ({why.message})' for row, why in self.workflows[:5]]
        if len(self.workflows) > len(parts):
            parts.append(f"{len(self.workflows) - len(parts)} more workflows")
        if self.runs:
            parts.append(f"{len(self.runs)} unfinished run(s)")
        parts += [f'{n} {name}(s) in "{state}"' for (name, state), (n, _) in self.stranded.items()]
        return "; ".join(parts)


async def put_machine(
    work: Work,
    actor: MemberRow,
    machine: Machine,
    *,
    force: bool = False,
    mapping: Mapping[str, str] | None = None,
) -> tuple[MachineRow, Impact]:
    """Save a new version, unless the text is the same. `mapping` moves removed states' entities."""
    access.require_keeper(actor, "change a machine")
    stored = await MACHINES.get(work.tx, machine.name)
    if stored and stored.digest == digest_of(machine.source):
        return stored, Impact()
    before = await work.node.catalog.sound_machines(work.tx)
    impact = await impact_of(work, before, [machine])
    work.require_proofs()
    check_forced(impact, {machine.name: machine}, force, mapping or {})
    row = await store_machine(work, actor.id, machine, forced=bool(impact))
    await bear(work, actor, impact, mapping or {})
    return row, impact


async def store_machine(
    work: Work, author: str | None, machine: Machine, *, forced: bool = False
) -> MachineRow:
    """Write a new version. The caller has checked who may, and what it breaks."""
    await protection.prepare_for_machine(work, author, machine)
    tx, name = work.tx, machine.name
    before = await MACHINES.get(tx, name)
    seq, version = (before.seq, before.version + 1) if before else (tx.next_seq(), 1)
    MACHINE_VERSIONS.put(
        tx, MachineVersionRow(name, version, machine.source, author, forced, tx.now)
    )
    audit.record(tx, author, "machine.saved", name, version=version, forced=forced)
    return MACHINES.put(tx, MachineRow(name, seq, version, digest_of(machine.source), tx.now))


async def impact_of(
    work: Work, before: Mapping[str, Machine], changed: Sequence[Machine]
) -> Impact:
    """What is sound with the machines `before`, and would not be with these in their place."""
    after, impact = {**before, **{machine.name: machine for machine in changed}}, Impact()

    async def newly_broken(definition: Workflow, row: WorkflowRow) -> Diagnostic | None:
        if not (proofs.touches_entities(definition) or definition.calls_outside):
            return None
        errors = errors_in(await proofs.prove(work, definition, row.channel, row.owner, after))
        if errors and not errors_in(
            await proofs.prove(work, definition, row.channel, row.owner, before)
        ):
            return errors[0]
        return None

    for row in await all_workflows(work.tx):
        definition = (await work.node.catalog.candidate(work.tx, row)).definition
        if isinstance(definition, Workflow) and (why := await newly_broken(definition, row)):
            impact.workflows.append((row, why))
    for workflow, version in await versions_in_use(work.tx):
        try:
            pinned = await work.node.catalog.version(work.tx, workflow, version)
        except NoLongerLoads:
            continue  # Its runs will take no further step.
        if why := await newly_broken(pinned, await WORKFLOWS.require(work.tx, workflow)):
            impact.runs += [(run, why) for run in await unfinished_runs(work.tx, workflow, version)]
    for machine in changed:
        await _check_reservations(work, machine)
        for state, count in (await count_by_state(work.tx, machine.name)).items():
            if state not in machine.states:
                some = await entities_in(work.tx, machine.name, state, _LISTED)
                impact.stranded[machine.name, state] = (count, [entity.id for entity in some])
    return impact


def check_forced(
    impact: Impact, machines: Mapping[str, Machine], force: bool, mapping: Mapping[str, str]
) -> None:
    if impact and not force:
        raise Conflict(
            f"the change would break {impact.describe()}. Mend those first, or force it",
            code="breaking_change",
            **impact.to_json(),
        )
    for name, state in impact.stranded:
        target = _mapped(mapping, name, state)
        if target is None:
            raise Conflict(
                f'say where the {name}s in "{state}" go, with a mapping such as'
                f" {state}={machines[name].initial}",
                code="mapping_required",
                **impact.to_json(),
            )
        if target not in machines[name].states:
            raise Invalid(f'the new machine "{name}" has no state "{target}"', code="unknown_state")


async def bear(work: Work, keeper: MemberRow, impact: Impact, mapping: Mapping[str, str]) -> None:
    """Carry out what a forced change costs, once the new machines are stored."""
    for run, why in impact.runs:
        await cancel(work, run.id, "machine_changed", f"a machine changed under it: {why.message}")
    for stale, why in impact.workflows:
        reason = f"{keeper.name} changed a machine, and now {why.message}"
        row = await WORKFLOWS.require(work.tx, stale.id)
        await workflows.change(work, row, enabled=False, disabled_reason=reason)
        audit.record(work.tx, keeper.id, "workflow.disabled", row.id, reason=reason)
        await alerts.tell_owner(work, row, f"has been switched off: {reason}")
    for name, state in impact.stranded:
        machine, target = (
            await work.node.catalog.machine(work.tx, name),
            _mapped(mapping, name, state),
        )
        assert target is not None
        while entities := await entities_in(work.tx, name, state, 1000):
            for entity in entities:
                await guard.migrate(work, machine, entity, target, guard.Actor.of(keeper))


def _mapped(mapping: Mapping[str, str], machine: str, state: str) -> str | None:
    return mapping.get(f"{machine}.{state}", mapping.get(state))


async def _check_reservations(work: Work, machine: Machine) -> None:
    """An effect under way may have happened, so not even force can take its states away."""
    for entity in await held_entities(work.tx, machine.name):
        reserved = await ENTITY_EVENTS.require(work.tx, machine.name, entity.id, entity.reservation)
        if not {entity.state, reserved.to_state} <= set(machine.states):
            raise guard.Busy(
                f'the {machine.name} "{entity.id}" is on its way from "{entity.state}" to'
                f' "{reserved.to_state}"; let that finish, or resolve it, before removing a state'
            )
