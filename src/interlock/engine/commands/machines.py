"""Changes a machine. Only a keeper may, and a change that breaks anything must be forced."""

from collections.abc import Mapping

from interlock.core.machine import Machine
from interlock.core.machine.paths import last_edges
from interlock.engine.authority import access
from interlock.engine.chat import notifications
from interlock.engine.commands import protection, workflows
from interlock.engine.commands.machine_impact import impact_of
from interlock.engine.entities import guard, machine_versions
from interlock.engine.entities.machine_versions import Impact
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.engine.runs.finalizer import cancel
from interlock.errors import Conflict, Invalid
from interlock.store import audit
from interlock.store.entities import entities_in
from interlock.store.machines import MACHINES, MachineRow, entity_never_in
from interlock.store.members import MemberRow
from interlock.store.workflows import WORKFLOWS


async def put_machine(
    work: Work,
    actor: MemberRow,
    machine: Machine,
    *,
    force: bool = False,
    mapping: Mapping[str, str] | None = None,
    expected_version: int | None = None,
) -> tuple[MachineRow, Impact]:
    """Save a new version, unless the text is the same. `mapping` moves removed states' entities.

    `expected_version` is the one that the change was made from, or 0 for a new machine.
    """
    access.require_keeper(actor, "change a machine")
    stored = await MACHINES.get(work.tx, machine.name)
    version = stored.version if stored else 0
    if expected_version not in (None, version):
        raise Conflict(
            f'the machine "{machine.name}" is at version {version}, and this change was made from'
            f" version {expected_version}; read it again"
        )
    if stored and stored.digest == digest_of(machine.source):
        return stored, Impact()
    before = await work.node.catalog.loadable_machines(work.tx)
    impact = await impact_of(work, before, [machine])
    work.deferred.require()
    row = await store_machine(work, actor.id, machine, forced=bool(impact))
    await accept_impact(work, actor, impact, force, mapping or {})
    return row, impact


async def store_machine(
    work: Work, author: str | None, machine: Machine, *, forced: bool = False
) -> MachineRow:
    """Store a new version. The caller has checked that the author may, and what it breaks."""
    await protection.prepare_for_machine(work, author, machine)
    return await machine_versions.store(work, author, machine, forced=forced)


async def accept_impact(
    work: Work, keeper: MemberRow, impact: Impact, force: bool, mapping: Mapping[str, str]
) -> None:
    """Refuse the change that has just been stored, or deal with everything that it breaks."""
    if impact and not force:
        raise Conflict(
            f"the change would break {impact.describe()}. Mend those first, or force it",
            code="breaking_change",
            **impact.to_json(),
        )
    migrations = []
    for name, state in impact.stranded:
        machine = await work.node.catalog.machine(work.tx, name)
        target = _mapped(mapping, name, state)
        if target is None:
            raise Conflict(
                f'say where the {name}s in "{state}" go, with a mapping such as'
                f" {state}={machine.rules.initial}",
                code="mapping_required",
                **impact.to_json(),
            )
        if target not in machine.rules.states:
            raise Invalid(f'the new machine "{name}" has no state "{target}"', code="unknown_state")
        await _require_rules_kept(work, machine.rules, state, target, mapping)
        migrations.append((machine, state, target))

    for run, why in impact.runs:
        await cancel(work, run.id, "machine_changed", f"a machine changed under it: {why.message}")
    for stale, why in impact.workflows:
        reason = f"{keeper.name} changed a machine, and now {why.message}"
        row = await WORKFLOWS.require(work.tx, stale.id)
        # An edit enables a workflow that has a `disabled_reason` again, so one that a person
        # disabled must not get a reason.
        shown = reason if row.enabled or row.disabled_reason else None
        await workflows.change(work, row, enabled=False, broken=True, disabled_reason=shown)
        audit.record(work.tx, keeper.id, "workflow.disabled", row.id, reason=reason)
        await notifications.send_to_owner(work, row, f"has been switched off: {reason}")
    for machine, state, target in migrations:
        while entities := await entities_in(work.tx, machine.name, state, 1000):
            for entity in entities:
                await guard.migrate(work, machine, entity, target, guard.Actor.of(keeper))


def _mapped(mapping: Mapping[str, str], machine: str, state: str) -> str | None:
    return mapping.get(f"{machine}.{state}", mapping.get(state))


async def _require_rules_kept(
    work: Work, machine: Machine, state: str, target: str, mapping: Mapping[str, str]
) -> None:
    """A mapping must not carry an entity past a state that a rule makes it go through."""
    name = machine.name
    removed = {old.removeprefix(f"{name}.") for old in mapping} - set(machine.states)
    for rule in machine.definition.rules:
        if rule.reach not in last_edges(machine.edges_from, target, stop_at=rule.only_after):
            continue
        former_names = [old for old in removed if _mapped(mapping, name, old) == rule.only_after]
        if entity := await entity_never_in(work.tx, name, state, [rule.only_after, *former_names]):
            raise Conflict(
                f'mapping "{state}" to "{target}" would let the {name} "{entity.id}" reach'
                f' "{rule.reach}" without having been "{rule.only_after}", which a rule forbids.'
                f' Map it to an earlier state, or map the old name of "{rule.only_after}" too',
                code="rule_broken",
            )
