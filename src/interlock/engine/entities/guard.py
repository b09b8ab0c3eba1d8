"""The one guard that every writer of an entity passes: step, REST, command line and library."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from interlock.core.approvals import ApprovalPolicy
from interlock.core.authority import Audience, Person
from interlock.core.machine import IllegalTransition
from interlock.definition.jsontext import compact_json, parse_json
from interlock.definition.machine import Edge
from interlock.engine.approvals import votes
from interlock.engine.chat import loops
from interlock.engine.entities import lineage, log, waitlists
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.tasks import TaskKind, put_task
from interlock.engine.kernel.topics import entity_topic
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge
from interlock.store.approvals import APPROVALS, ApprovalRow, Binding, approvals_of
from interlock.store.entities import (
    COMMITTED,
    CREATED,
    ENTITIES,
    IN_DOUBT,
    MIGRATED,
    EntityEventRow,
    EntityRow,
    last_change_by_others,
)
from interlock.store.members import MemberRow
from interlock.store.runs import RunRow
from interlock.store.tasks import TaskRow, has_listeners
from interlock.store.workflows import workflows_watching

ID_LENGTH = 200
DATA_BYTES = 64 * 1024


class Busy(Conflict):
    """Another transition of this entity is under way, or its outcome is in doubt."""

    code = "busy"


@dataclass(frozen=True, slots=True)
class Actor:
    """`id` goes in the log. `person` is what a transition's `actors` are held against."""

    id: str | None
    person: Person | None = None
    run: RunRow | None = None

    @classmethod
    def of(cls, member: MemberRow, run: RunRow | None = None) -> "Actor":
        return cls(member.id, member.person, run)

    @property
    def origin(self) -> dict[str, Any]:
        """What the runs that this actor's change sets off inherit."""
        if self.run is not None:
            return {"chain": loops.chain_through(self.run), "requester": self.run.requester}
        is_member = self.person is not None and self.person.id == self.id
        return {"chain": (), "requester": self.id if is_member else None}


@dataclass(frozen=True, slots=True)
class Permit:
    """A transition that the guard has allowed, good until the end of this job."""

    machine: StoredMachine
    entity: EntityRow
    edge: Edge
    actor: Actor
    data: dict[str, Any]
    approval: ApprovalRow | None

    def as_event(self, kind: str) -> EntityEventRow:
        edge = self.edge
        move = (kind, edge.event, edge.source, edge.target)
        return _event(self.machine, self.entity.id, move, self.actor, self.data)

    def spend_approval(self, work: Work) -> None:
        if self.approval is not None:
            APPROVALS.put(work.tx, replace(self.approval, used=True))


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
    move = (CREATED, CREATED, None, machine.rules.initial)
    created = _event(machine, entity_id, move, actor, checked_data(work, data))
    entity = log.append(work, None, created)
    await announce(work, entity, actor.origin)
    return entity


async def judge(
    work: Work,
    machine: StoredMachine,
    entity_id: str,
    actor: Actor,
    *,
    event: str | None = None,
    to: str | None = None,
    data: Mapping[str, Any] | None = None,
    expected_seq: int | None = None,
) -> Permit:
    """Allow a transition or raise why not. It writes nothing: `commit` or `reserve` follows."""
    entity = await find_entity(work, machine.name, entity_id)
    subject = f'the {machine.name} "{entity_id}"'
    check_seq(entity, expected_seq)
    if entity.hold == IN_DOUBT:
        raise Busy(f"{subject} is in_doubt, and is held until a keeper resolves it", hold=IN_DOUBT)
    if entity.hold is not None:
        raise Busy(f"another transition of {subject} is under way; try again", hold=entity.hold)
    try:
        edge = machine.rules.edge(entity.state, event=event, to=to)
    except IllegalTransition:
        if actor.run:
            meant = (e for e in machine.rules.edges if event in (None, e.event))
            for name in dict.fromkeys(e.event for e in meant if to in (None, e.target)):
                await _fresh_approvals(work, entity, name, actor.run)
        raise
    return await allow(work, machine, entity, edge, actor, data)


def check_seq(entity: EntityRow, expected_seq: int | None) -> None:
    if expected_seq is not None and expected_seq != entity.last_seq:
        raise Conflict(
            f'the {entity.machine} "{entity.id}" is at seq {entity.last_seq}, not {expected_seq};'
            " read it again",
            state=entity.state,
            seq=entity.last_seq,
        )


async def allow(
    work: Work,
    machine: StoredMachine,
    entity: EntityRow,
    edge: Edge,
    actor: Actor,
    data: Mapping[str, Any] | None,
) -> Permit:
    """The part of `judge` that is about who asks: the edge's actors and its approval."""
    if edge.actors and not (actor.person and Audience.of(edge.actors).names(actor.person)):
        who = "the workflow's owner" if actor.run else "the caller"
        raise Forbidden(
            f'"{edge.event}" is for the role {" or ".join(edge.actors)}, which {who} does not hold',
            code="actor_not_allowed",
        )
    approval = await _approval_for(work, entity, edge, actor.run) if actor.run else None
    if edge.requires and approval is None:
        raise Conflict(
            f'"{edge.event}" needs {edge.requires.quorum} approval(s) from'
            f" {', '.join(edge.requires.approvers)}, asked for by a workflow step with"
            f" `for: {edge.event}`",
            code="approval_required",
        )
    return Permit(machine, entity, edge, actor, checked_data(work, data), approval)


async def commit(work: Work, permit: Permit) -> EntityRow:
    """Make a transition that has nothing to do outside the database."""
    permit.spend_approval(work)
    entity = log.append(work, permit.entity, permit.as_event(COMMITTED))
    await announce(work, entity, permit.actor.origin)
    return entity


async def migrate(
    work: Work, machine: StoredMachine, entity: EntityRow, state: str, keeper: Actor
) -> None:
    """Move an entity out of a state that a keeper has removed."""
    move = (MIGRATED, MIGRATED, entity.state, state)
    moved = log.append(work, entity, _event(machine, entity.id, move, keeper, {}))
    await announce(work, moved, keeper.origin)


async def announce(work: Work, entity: EntityRow, origin: Mapping[str, Any]) -> None:
    await waitlists.wake(work, entity.machine, entity.id)
    tx = work.tx
    topic = entity_topic(entity.machine, entity.id)
    if await workflows_watching(tx, entity.machine) or await has_listeners(tx, topic):
        data = {"machine": entity.machine, "entity": entity.id, "seq": entity.last_seq}
        data |= {"chain": origin["chain"], "requester": origin["requester"]}
        # Tasks that are due together are taken in the order of their ids.
        task_id = f"announce:{tx.next_seq():019}"
        put_task(work, TaskRow(task_id, TaskKind.ANNOUNCE, work.now, data=data))


async def _approval_for(
    work: Work, entity: EntityRow, edge: Edge, run: RunRow
) -> ApprovalRow | None:
    """One of the run's that is good for this transition."""
    for approval in await _fresh_approvals(work, entity, edge.event, run):
        if await _has_quorum(work, approval, edge, run):
            return approval
    return None


async def _fresh_approvals(
    work: Work, entity: EntityRow, event: str, run: RunRow
) -> list[ApprovalRow]:
    """The run's unused approvals for this event. Raises if its latest is stale."""
    binding = Binding(entity.machine, entity.id, event)
    asked = await approvals_of(work.tx, run.id)
    given = [each for each in asked if each.binding == binding and each.status == "approved"]
    if not given:
        return []
    change = await last_change_by_others(work.tx, entity.machine, entity.id, run.id)
    # Both numbers come from the community's counter.
    if change and change.position > given[-1].seq and not given[-1].used:
        raise Conflict(
            f'the approval for "{event}" is stale: since it was asked for, "{change.event}"'
            f' has taken the {entity.machine} "{entity.id}" from "{change.from_state}" to'
            f' "{change.to_state}"; ask again',
            code="approval_stale",
        )
    since = change.position if change else -1
    return [each for each in given if each.seq > since and not each.used]


async def _has_quorum(work: Work, approval: ApprovalRow, edge: Edge, run: RunRow) -> bool:
    """Judged by the machine as it is now, whatever it asked for when the request was made."""
    if edge.requires is None:
        return True
    policy = ApprovalPolicy(Audience.required_by(edge.requires), edge.requires.quorum)
    barred = await lineage.requesters(work, run)
    answers = await votes.valid_answers(work, approval, policy)
    return sum(answer.member not in barred for answer in answers) >= policy.quorum


def _event(
    machine: StoredMachine,
    entity_id: str,
    move: tuple[str, str, str | None, str],
    actor: Actor,
    data: dict[str, Any],
) -> EntityEventRow:
    run = actor.run.id if actor.run else None
    return EntityEventRow(
        machine.name, entity_id, 0, *move, actor.id, run, data, machine.version, 0, 0
    )


def checked_data(work: Work, data: Mapping[str, Any] | None) -> dict[str, Any]:
    """The data as it will read back, since the hash must come out the same then."""
    if not data:
        return {}
    text = compact_json(dict(data))
    if len(text.encode()) > DATA_BYTES:
        raise TooLarge(f"an event's data has at most {DATA_BYTES} bytes as JSON")
    checked: dict[str, Any] = parse_json(text, work.limits)
    return checked
