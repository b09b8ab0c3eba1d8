"""What a change of machines would break: workflows, unfinished runs and entities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from interlock.core.machine import Machine
from interlock.core.machine_checks import span_of
from interlock.core.verifier.entities import edges_taken
from interlock.definition.diagnostics import Diagnostic, errors_in
from interlock.definition.workflow import Step, Workflow, walk
from interlock.engine.commands import proofs
from interlock.engine.entities import guard
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.work import Work
from interlock.store.entities import ENTITY_EVENTS, count_by_state, entities_in, held_entities
from interlock.store.runs import RunRow, unfinished_runs, versions_in_use
from interlock.store.workflows import WORKFLOWS, WorkflowRow, all_workflows

Machines = Mapping[str, Machine]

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


async def impact_of(work: Work, before: Machines, changed: Sequence[Machine]) -> Impact:
    """What the machines `before` allow, and these in their place would not."""
    after, impact = {**before, **{machine.name: machine for machine in changed}}, Impact()

    async def new_errors(subject: proofs.Bound, owner: str) -> list[Diagnostic]:
        if not (proofs.touches_entities(subject.definition) or subject.definition.calls_outside):
            return []
        found = errors_in(await proofs.prove(work, subject, owner, after))
        return found and proofs.new_errors(await proofs.prove(work, subject, owner, before), found)

    for row in await all_workflows(work.tx):
        subject = await proofs.stored(work, row)
        if subject and (errors := await new_errors(subject, row.owner)):
            impact.workflows.append((row, errors[0]))
    for workflow, version in await versions_in_use(work.tx):
        try:
            pinned = await work.node.catalog.version(work.tx, workflow, version)
        except NoLongerLoads:
            continue  # Its runs will take no further step.
        owner = (await WORKFLOWS.require(work.tx, workflow)).owner
        if errors := await new_errors(await proofs.bound(work, workflow, version, pinned), owner):
            for run in await unfinished_runs(work.tx, workflow, version):
                if not _is_past(run, pinned, errors, before, after):
                    impact.runs.append((run, errors[0]))
    for machine in changed:
        await _check_reservations(work, machine)
        for state, count in (await count_by_state(work.tx, machine.name)).items():
            if state not in machine.states:
                some = await entities_in(work.tx, machine.name, state, _LISTED)
                impact.stranded[machine.name, state] = (count, [entity.id for entity in some])
    return impact


def _is_past(
    run: RunRow, workflow: Workflow, errors: list[Diagnostic], before: Machines, after: Machines
) -> bool:
    """Whether the run has left every error behind, and can take the rest as it could before."""
    if not (run.progress.entries and run.progress.frames):
        return False
    outermost = run.progress.frames[0]
    if outermost.block == "steps":
        ahead = (*workflow.steps[outermost.at :], *workflow.on_failure)
    else:
        ahead = workflow.on_failure[outermost.at :]
    # Each error belongs to the last part of the file that begins at or before it.
    parts = [(span, key == "cancel_on") for key, span in workflow.spans.items()]
    parts += [(span_of(s.spans), s in ahead) for s in (*workflow.steps, *workflow.on_failure)]
    for error in errors:
        if max((part for part in parts if part[0] <= error.span), default=(None, True))[1]:
            return False
    # No path goes on from an illegal step, so the verifier has not judged those that follow one.
    return all(_is_unaffected(step, workflow, before, after) for step in walk(ahead))


def _is_unaffected(step: Step, workflow: Workflow, before: Machines, after: Machines) -> bool:
    entity = workflow.entity_of(step)
    if step.action != "transition" or entity is None or entity.machine not in before:
        return step.action != "run_workflow"

    def moves(machines: Machines) -> set[object]:
        edges = edges_taken(machines[entity.machine], step.args["event"], step.args["to"])
        return {(edge.source, edge.target, edge.requires, edge.actors) for edge in edges}

    return moves(before) <= moves(after)


async def _check_reservations(work: Work, machine: Machine) -> None:
    """An effect under way may have happened, so not even force can take its states away."""
    for entity in await held_entities(work.tx, machine.name):
        reserved = await ENTITY_EVENTS.require(work.tx, machine.name, entity.id, entity.reservation)
        if not {entity.state, reserved.to_state} <= set(machine.states):
            raise guard.Busy(
                f'the {machine.name} "{entity.id}" is on its way from "{entity.state}" to'
                f' "{reserved.to_state}"; let that finish, or resolve it, before removing a state'
            )
