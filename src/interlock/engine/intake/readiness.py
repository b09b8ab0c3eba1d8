"""Whether a run's entity lets it start: now, later or never."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from interlock.core.first_transition import first_transition
from interlock.core.verifier import start_states
from interlock.definition.scope import Scope
from interlock.definition.workflow import Workflow
from interlock.engine.entities import lineage, waitlists
from interlock.engine.intake import filters
from interlock.engine.intake.occurrence import BY_HAND
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Refusal
from interlock.store.entities import ENTITIES
from interlock.store.intake import last_arrival_in
from interlock.store.runs import RUNS, RunRow
from interlock.store.workflows import WORKFLOWS


class Timing(Enum):
    ON_TIME = auto()
    # The entity does not exist, or has never been in a wanted state and can reach one.
    EARLY = auto()
    # It has left a wanted state, and can come round to one again.
    LATE = auto()
    LATE_FOR_GOOD = auto()


@dataclass(frozen=True, slots=True)
class Readiness:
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
    """Fails the run, where `NotReady` declines it: no `state` says that this is to be expected."""

    def __init__(self, entity: Readiness) -> None:
        super().__init__(
            f'{entity.machine} "{entity.id}" has moved on to "{entity.state}" since the change that'
            f' started the run, so the transition of step "{entity.illegal_step}" would be refused',
            code="precondition_failed",
        )


async def look(
    work: Work,
    definition: Workflow,
    on: str,
    cause: str,
    entity_id: str,
    awaited: tuple[str, ...] = (),
) -> Readiness:
    """A run that waits for the states that pass its filter gives those as `awaited`."""
    declared = definition.entity
    assert declared is not None
    rules = (await work.node.catalog.machine(work.tx, declared.machine)).rules
    # The verifier took the trigger's word for the state, so a run that is asked for must keep it.
    is_asked_for = on in BY_HAND or lineage.first_cause(cause) != cause
    states = start_states(definition, rules) if is_asked_for else declared.states or None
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
    rests_on_state, illegal_step = states is not None or _asks_state(definition, on), None
    first = first_transition(definition) if on == "entity_changed" else None
    if first and (assumed := start_states(definition, rules)) is not None:
        rests_on_state = True
        if entity.state not in assumed and not first.can_be_legal(rules, entity.state):
            illegal_step = first.step
    return Readiness(
        timing,
        name,
        entity_id,
        entity.state,
        entity.last_seq,
        wanted,
        is_held=entity.hold is not None and rests_on_state,
        illegal_step=illegal_step,
    )


def _asks_state(definition: Workflow, on: str) -> bool:
    """A step's `if` can drop an event as a filter does. Whoever asks for a run can ask again."""
    steps = () if on in BY_HAND else definition.all_steps.values()
    return filters.reads_entity(definition, on) or any(
        step.entity is None and ("entity", "state") in step.condition_reads for step in steps
    )


def seconds_to_wait(definition: Workflow, on: str) -> int:
    """For a run that is early. Only a webhook's does wait: nobody would send its event again."""
    return definition.entity.wait if definition.entity and on == "webhook" else 0


def check(found: Readiness, definition: Workflow, on: str, roots: dict[str, Any]) -> None:
    """Put the entity among `roots`, and raise unless it and the filter let the run start."""
    roots["entity"] = found.root
    if found.state is not None:
        filters.check_entity(definition, on, Scope(roots))
    if found.timing is not Timing.ON_TIME:
        raise NotReady(found)
    if found.illegal_step:
        raise MovedOn(found)


async def next_in_line(work: Work, machine: str, entity_id: str) -> RunRow | None:
    """The oldest of the runs that wait for this entity and can be judged now."""
    for run_id in await waitlists.heads(work, machine, entity_id):
        run = await RUNS.require(work.tx, run_id)
        if await _can_be_judged(work, run, entity_id):
            return run
    return None


async def _can_be_judged(work: Work, run: RunRow, entity_id: str) -> bool:
    try:
        definition = await work.node.catalog.definition(work.tx, run)
        awaited = await waitlists.awaited_states(work, run)
        found = await look(work, definition, run.trigger_on, run.cause, entity_id, awaited)
    except Refusal:
        # Its admission meets the same error, and ends it.
        return True
    if found.is_held:
        return False
    if found.timing is Timing.EARLY:
        return work.now >= run.created_at + seconds_to_wait(definition, run.trigger_on) * 1000
    return (await WORKFLOWS.require(work.tx, run.workflow)).enabled
