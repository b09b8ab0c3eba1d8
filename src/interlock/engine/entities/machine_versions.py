"""Stores a new version of a machine, and finds the entities that it would strand.

The server and the library both use this. `commands/machine_impact.py` adds workflows and runs.
"""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from interlock.core.machine import Machine
from interlock.definition.diagnostics import Diagnostic
from interlock.engine.entities import guard
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.tasks import TaskData, add_task
from interlock.engine.kernel.topics import entity_topic, waitlist_topic
from interlock.engine.kernel.work import Work
from interlock.store import audit
from interlock.store.entities import ENTITY_EVENTS, count_by_state, entities_in, held_entities
from interlock.store.machines import MACHINE_VERSIONS, MACHINES, MachineRow, MachineVersionRow
from interlock.store.runs import RunRow
from interlock.store.workflows import WorkflowRow

_LISTED = 100


class ReviewTask(TaskData, frozen=True):
    """Checks again the runs that wait on topics that begin with `prefix`, after a change."""

    kind = "review"
    machine: str
    prefix: str
    # The last topic that has been reviewed.
    after: str


class Impact(Struct):
    """What a change of machines would break."""

    workflows: list[tuple[WorkflowRow, Diagnostic]] = []
    runs: list[tuple[RunRow, Diagnostic]] = []
    # By machine and removed state: how many entities are in it, and the first of their ids.
    stranded: dict[tuple[str, str], tuple[int, list[str]]] = {}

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


async def store(
    work: Work, author: str | None, machine: Machine, *, forced: bool = False
) -> MachineRow:
    """The caller has checked that the author may store it, and what it would break."""
    tx, name = work.tx, machine.name
    before = await MACHINES.get(tx, name)
    row = MachineRow(
        name=name,
        seq=before.seq if before else tx.next_seq(),
        version=before.version + 1 if before else 1,
        digest=digest_of(machine.source),
        updated_at=tx.now,
        may_have_effects=any(edge.effect for edge in machine.edges),
    )
    version = MachineVersionRow(
        machine=name,
        seq=row.version,
        source=machine.source,
        author=author,
        forced=forced,
        created_at=tx.now,
    )
    MACHINE_VERSIONS.put(tx, version)
    if before:
        review_waits(work, name)
    audit.record(tx, author, "machine.saved", name, version=row.version, forced=forced)
    return MACHINES.put(tx, row)


def review_waits(work: Work, machine: str) -> None:
    """Add the tasks that find the runs which wait for a state that can no longer be reached."""
    for prefix in (entity_topic(machine, ""), waitlist_topic(machine, "")):
        add_task(work, f"review:{prefix}", work.now, ReviewTask(machine, prefix, after=prefix))


async def impact_on_entities(work: Work, changed: Iterable[Machine]) -> Impact:
    """Raises Busy if a change removes a state that a reservation leaves or aims at."""
    impact = Impact()
    for machine in changed:
        await _check_reservations(work, machine)
        for state, count in (await count_by_state(work.tx, machine.name)).items():
            if state not in machine.states:
                some = await entities_in(work.tx, machine.name, state, _LISTED)
                impact.stranded[machine.name, state] = (count, [entity.id for entity in some])
    return impact


async def _check_reservations(work: Work, machine: Machine) -> None:
    """A reserved transition may have happened, so even a forced change must keep its states."""
    for entity in await held_entities(work.tx, machine.name):
        reserved = await ENTITY_EVENTS.require(work.tx, machine.name, entity.id, entity.reservation)
        if not {entity.state, reserved.to_state} <= set(machine.states):
            raise guard.Busy(
                f'the {machine.name} "{entity.id}" is on its way from "{entity.state}" to'
                f' "{reserved.to_state}"; let that finish, or resolve it, before removing a state'
            )
