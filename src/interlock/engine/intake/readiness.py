"""Whether the state of a run's entity lets the run start: now, later or never."""

from enum import Enum, auto
from typing import Any

from msgspec import Struct

from interlock.core.machine.analysis import first_transition, start_states
from interlock.definition.scope import Scope
from interlock.definition.workflow import Workflow
from interlock.engine.entities import waitlists
from interlock.engine.intake import filters
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Refusal
from interlock.store.causes import Cause
from interlock.store.entities import ENTITIES, last_arrival_in
from interlock.store.runs import RUNS
from interlock.store.tasks import ListenerRow
from interlock.store.workflows import WORKFLOWS


class Timing(Enum):
    ON_TIME = auto()
    # The entity does not exist, or has never been in a wanted state and can reach one.
    EARLY = auto()
    # It has left a wanted state, and can return to one.
    LATE = auto()
    LATE_FOR_GOOD = auto()


class Readiness(Struct, frozen=True):
    timing: Timing
    machine: str
    id: str
    # None if there is no such entity, and the run would not create it.
    state: str | None
    seq: int = 0
    wanted: tuple[str, ...] = ()
    # The run is to create the entity.
    is_new: bool = False
    # A transition is under way or in doubt, and its outcome may change what the run does.
    is_held: bool = False
    # The step whose transition cannot be legal, since the entity has moved on from the trigger.
    illegal_step: str | None = None

    @property
    def root(self) -> dict[str, Any]:
        """`entity`, as expressions read it."""
        return {"machine": self.machine, "id": self.id, "state": self.state, "seq": self.seq}

    def describe(self) -> str:
        if self.state is None:
            return f'there is no {self.machine} "{self.id}"'
        wanted = " or ".join(f'"{state}"' for state in self.wanted)
        return (
            f'{self.machine} "{self.id}" is "{self.state}", and the workflow starts only when it'
            f" is {wanted}"
        )


class NotReady(Conflict):
    def __init__(self, readiness: Readiness, more: str = "") -> None:
        code = "unknown_entity" if readiness.state is None else "precondition_failed"
        super().__init__(readiness.describe() + more, code=code)
        self.readiness = readiness


class MovedOn(Conflict):
    """The entity has left the state that triggered the run. Unlike `NotReady`, this fails it."""

    def __init__(self, entity: Readiness) -> None:
        super().__init__(
            f'{entity.machine} "{entity.id}" has moved on to "{entity.state}" since the change that'
            f' started the run, so the transition of step "{entity.illegal_step}" would be refused',
            code="precondition_failed",
        )


async def read(
    work: Work, definition: Workflow, cause: Cause, entity_id: str, awaited: tuple[str, ...] = ()
) -> Readiness:
    """A run on a waitlist gives the states that pass its filter as `awaited`."""
    declared = definition.entity
    assert declared is not None
    rules = (await work.node.catalog.machine(work.tx, declared.machine)).rules
    # The verifier assumed the states that the trigger implies, so a requested run must be in one.
    is_requested = cause.is_requested or cause.rerun > 0
    states = start_states(definition, rules) if is_requested else declared.states or None
    states = awaited or states
    name, wanted = rules.name, states or ()
    entity = await ENTITIES.get(work.tx, name, entity_id)
    if entity is None:
        if not declared.create:
            return Readiness(Timing.EARLY, name, entity_id, None, wanted=wanted)
        fits = states is None or rules.initial in states
        timing = Timing.ON_TIME if fits else Timing.EARLY
        return Readiness(timing, name, entity_id, rules.initial, 1, wanted, is_new=fits)
    if states is None or entity.state in states:
        timing = Timing.ON_TIME
    elif rules.reachable_from(entity.state).isdisjoint(states):
        timing = Timing.LATE_FOR_GOOD
    elif await last_arrival_in(work.tx, name, entity_id, states):
        timing = Timing.LATE
    else:
        timing = Timing.EARLY
    depends_on_state, illegal_step = states is not None or _reads_state(definition, cause), None
    first = first_transition(definition) if cause.on == "entity_changed" else None
    if first and (assumed := start_states(definition, rules)) is not None:
        depends_on_state = True
        if entity.state not in assumed and not first.can_be_legal(rules, entity.state):
            illegal_step = first.step
    return Readiness(
        timing,
        name,
        entity_id,
        entity.state,
        entity.last_seq,
        wanted,
        is_held=entity.hold is not None and depends_on_state,
        illegal_step=illegal_step,
    )


def _reads_state(definition: Workflow, cause: Cause) -> bool:
    """A step's `if` can drop an event as a filter does. A requested run can be requested again."""
    steps = () if cause.is_requested else definition.all_steps.values()
    return filters.reads_entity(definition, cause) or any(
        step.entity is None and ("entity", "state") in step.condition_reads for step in steps
    )


def seconds_to_wait(definition: Workflow, on: str) -> int:
    """How long an early run waits. Only a webhook's run does, since its event is not sent again."""
    return definition.entity.wait if definition.entity and on == "webhook" else 0


def check(found: Readiness, definition: Workflow, cause: Cause, scope: Scope) -> None:
    """Raise unless the entity's state and the filter let the run start."""
    if found.state is not None:
        filters.check_entity(definition, cause, scope)
    if found.timing is not Timing.ON_TIME:
        raise NotReady(found)
    if found.illegal_step:
        raise MovedOn(found)


async def next_on_waitlist(work: Work, machine: str, entity_id: str) -> ListenerRow | None:
    """The listener of the oldest run that waits for this entity and can be decided now."""
    for listener in await waitlists.heads(work, machine, entity_id):
        if await _can_be_decided(work, listener):
            return listener
    return None


async def _can_be_decided(work: Work, listener: ListenerRow) -> bool:
    run, place = await RUNS.require(work.tx, listener.run), waitlists.Place.of(listener)
    try:
        definition = await work.node.catalog.definition(work.tx, run)
        found = await read(work, definition, run.origin, place.entity, place.states)
    except Refusal:
        # Admission gets the same error, and ends the run.
        return True
    if found.is_held:
        return False
    if found.timing is Timing.EARLY:
        return work.now >= run.created_at + seconds_to_wait(definition, run.trigger_on) * 1000
    return (await WORKFLOWS.require(work.tx, run.workflow)).enabled
