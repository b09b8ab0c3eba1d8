"""The one guard that every writer of an entity passes: steps, REST, command line and library.

`check` allows a transition or raises, and writes nothing. Its `Permit` is then either committed
at once, or reserved while something is done outside the database (see `reservations.py`).
"""

import unicodedata
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from interlock.core.authority import Audience, Person
from interlock.core.machine import IllegalTransition
from interlock.definition.machine import Edge
from interlock.engine.entities import approvals, log, waitlists
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.tasks import TaskData, add_task
from interlock.engine.kernel.topics import entity_topic
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge
from interlock.formats.jsontext import compact_json, parse_json
from interlock.store.approvals import ApprovalRow
from interlock.store.entities import (
    COMMITTED,
    CREATED,
    ENTITIES,
    IN_DOUBT,
    MIGRATED,
    EntityEventRow,
    EntityRow,
)
from interlock.store.members import MemberRow
from interlock.store.runs import RunRow
from interlock.store.tasks import has_listeners
from interlock.store.workflows import workflows_watching

ID_LENGTH = 200
DATA_BYTES = 64 * 1024


class Busy(Conflict):
    """Another transition of this entity is under way, or its outcome is in doubt."""

    code = "busy"


class ChangeTask(TaskData, frozen=True):
    """The base of the tasks about one change of an entity."""

    machine: str
    entity: str
    # The runs that the change triggers inherit these two.
    chain: tuple[str, ...]
    requester: str | None


class AnnounceTask(ChangeTask, frozen=True):
    """Gives a change to the workflows and steps that wait for it."""

    kind = "announce"
    seq: int


class Actor(Struct, frozen=True):
    """Who makes a change. `id` goes in the log, and `person` is matched against `actors`."""

    id: str | None
    person: Person | None = None
    run: RunRow | None = None

    @classmethod
    def of(cls, member: MemberRow, run: RunRow | None = None) -> "Actor":
        return cls(member.id, member.person, run)

    @property
    def chain(self) -> tuple[str, ...]:
        return self.run.chain_through if self.run else ()

    @property
    def requester(self) -> str | None:
        if self.run:
            return self.run.requester
        is_member = self.person is not None and self.person.id == self.id
        return self.id if is_member else None


class Move(Struct, frozen=True):
    """A transition that someone asks for, by its `event`, its target `to`, or both."""

    entity_id: str
    actor: Actor
    event: str | None = None
    to: str | None = None
    data: Mapping[str, Any] | None = None
    expected_seq: int | None = None


class Permit(Struct, frozen=True):
    """A transition that the guard has allowed. It is valid until the end of this job."""

    machine: StoredMachine
    entity: EntityRow
    edge: Edge
    actor: Actor
    data: dict[str, Any]
    approval: ApprovalRow | None

    def as_event(self, kind: str) -> EntityEventRow:
        edge = self.edge
        what = (kind, edge.event, edge.source, edge.target)
        return _event(self.machine, self.entity.id, what, self.actor, self.data)

    def use(self, work: Work, kind: str) -> EntityRow:
        """Spend the approval, and log the transition as committed or as reserved."""
        if self.approval is not None:
            approvals.spend(work, self.approval)
        return log.append(work, self.entity, self.as_event(kind))


def check_entity_id(entity_id: str) -> None:
    if not 0 < len(entity_id) <= ID_LENGTH or entity_id != entity_id.strip():
        raise Invalid(
            f"an entity's id has 1 to {ID_LENGTH} characters, and no space at either end",
            code="invalid_entity_id",
        )
    is_dots = entity_id in (".", "..")
    if is_dots or any(unicodedata.category(each) in ("Cc", "Cs") for each in entity_id):
        raise Invalid(f"{entity_id!r} cannot be an entity's id", code="invalid_entity_id")


async def find_entity(work: Work, machine: str, entity_id: str) -> EntityRow:
    check_entity_id(entity_id)
    entity = await ENTITIES.get(work.tx, machine, entity_id)
    if entity is None:
        raise NotFound(f'there is no {machine} "{entity_id}"', code="unknown_entity")
    return entity


async def create(
    work: Work,
    machine: StoredMachine,
    entity_id: str,
    actor: Actor,
    data: Mapping[str, Any] | None = None,
) -> EntityRow:
    check_entity_id(entity_id)
    if await ENTITIES.get(work.tx, machine.name, entity_id) is not None:
        raise Conflict(f'the {machine.name} "{entity_id}" exists already', code="entity_exists")
    what = (CREATED, CREATED, None, machine.rules.initial)
    created = _event(machine, entity_id, what, actor, checked_data(work, data))
    return await announce(work, log.append(work, None, created), actor)


async def check(work: Work, machine: StoredMachine, move: Move) -> Permit:
    """Allow a transition, or raise the reason why not."""
    entity = await find_entity(work, machine.name, move.entity_id)
    subject = f'the {machine.name} "{entity.id}"'
    check_seq(entity, move.expected_seq)
    if entity.hold == IN_DOUBT:
        raise Busy(f"{subject} is in_doubt, and is held until a keeper resolves it", hold=IN_DOUBT)
    if entity.hold is not None:
        raise Busy(f"another transition of {subject} is under way; try again", hold=entity.hold)
    try:
        edge = machine.rules.edge(entity.state, event=move.event, to=move.to)
    except IllegalTransition:
        # If the entity moved while the run waited for an approval, `unused` raises that instead.
        if run := move.actor.run:
            meant = (e for e in machine.rules.edges if move.event in (None, e.event))
            for event in dict.fromkeys(e.event for e in meant if move.to in (None, e.target)):
                await approvals.unused(work, entity, event, run)
        raise
    return await check_edge(work, machine, entity, edge, move)


def check_seq(entity: EntityRow, expected_seq: int | None) -> None:
    if expected_seq is not None and expected_seq != entity.last_seq:
        raise Conflict(
            f'the {entity.machine} "{entity.id}" is at seq {entity.last_seq}, not {expected_seq};'
            " read it again",
            state=entity.state,
            seq=entity.last_seq,
        )


async def check_edge(
    work: Work, machine: StoredMachine, entity: EntityRow, edge: Edge, move: Move
) -> Permit:
    """The second half of `check`: the conditions that the machine sets on one legal edge."""
    actor = move.actor
    if edge.actors and not (actor.person and Audience.of(edge.actors).names(actor.person)):
        who = "the workflow's owner" if actor.run else "the caller"
        raise Forbidden(
            f'"{edge.event}" is for the role {" or ".join(edge.actors)}, which {who} does not hold',
            code="actor_not_allowed",
        )
    approval = await approvals.find(work, entity, edge, actor.run) if actor.run else None
    if edge.requires and approval is None:
        raise Conflict(
            f'"{edge.event}" needs {edge.requires.quorum} approval(s) from'
            f" {', '.join(edge.requires.approvers)}, asked for by a workflow step with"
            f" `for: {edge.event}`",
            code="approval_required",
        )
    return Permit(machine, entity, edge, actor, checked_data(work, move.data), approval)


async def commit(work: Work, permit: Permit) -> EntityRow:
    """Make a transition that has nothing to do outside the database."""
    return await announce(work, permit.use(work, COMMITTED), permit.actor)


async def migrate(
    work: Work, machine: StoredMachine, entity: EntityRow, state: str, keeper: Actor
) -> None:
    """Move an entity out of a state that a keeper has removed."""
    what = (MIGRATED, MIGRATED, entity.state, state)
    moved = log.append(work, entity, _event(machine, entity.id, what, keeper, {}))
    await announce(work, moved, keeper)


async def announce(work: Work, entity: EntityRow, by: Actor | ChangeTask) -> EntityRow:
    """Add the tasks that pass on the entity's latest change, if anything waits for it."""
    await waitlists.wake(work, entity.machine, entity.id)
    tx = work.tx
    topic = entity_topic(entity.machine, entity.id)
    if await workflows_watching(tx, entity.machine) or await has_listeners(tx, topic):
        data = AnnounceTask(entity.machine, entity.id, by.chain, by.requester, entity.last_seq)
        # The number in the id makes the worker announce changes in the order they were made.
        add_task(work, f"announce:{tx.next_seq():019}", work.now, data)
    return entity


def checked_data(work: Work, data: Mapping[str, Any] | None) -> dict[str, Any]:
    """Return the data as it will be read back, since it must have the same hash then."""
    if not data:
        return {}
    text = compact_json(dict(data))
    if len(text.encode()) > DATA_BYTES:
        raise TooLarge(f"an event's data has at most {DATA_BYTES} bytes as JSON")
    checked: dict[str, Any] = parse_json(text, work.limits)
    return checked


def _event(
    machine: StoredMachine,
    entity_id: str,
    what: tuple[str, str, str | None, str],
    actor: Actor,
    data: dict[str, Any],
) -> EntityEventRow:
    kind, event, from_state, to_state = what
    return EntityEventRow(
        machine=machine.name,
        entity=entity_id,
        kind=kind,
        event=event,
        from_state=from_state,
        to_state=to_state,
        actor=actor.id,
        run=actor.run.id if actor.run else None,
        data=data,
        machine_version=machine.version,
    )
