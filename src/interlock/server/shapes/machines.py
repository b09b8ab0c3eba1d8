"""Machines, their entities and the verification of the entity log."""

from typing import Any, Literal, Self

from msgspec import convert, field

from interlock.engine.entities import machine_versions
from interlock.engine.kernel.work import Work
from interlock.server.shapes.common import Diagnostic, Key, Shape, Time
from interlock.store.entities import IN_DOUBT, EntityRow, count_by_state, page_log
from interlock.store.table import Page

_EVENTS_SHOWN = 100


class Move(Shape):
    event: str
    source: str = field(name="from")
    target: str = field(name="to")


class GuardedMove(Move):
    actors: list[str]


class Machine(Shape):
    name: str
    version: int
    initial: str
    final: list[str]
    states: list[str]
    transitions: list[GuardedMove]
    counts: dict[str, int]
    source: str

    @classmethod
    async def read(cls, work: Work, name: str, **fields: Any) -> Self:
        stored = await work.node.catalog.machine(work.tx, name)
        return cls.of(
            stored.rules,
            version=stored.version,
            transitions=[GuardedMove.of(edge) for edge in stored.rules.edges],
            counts=dict.fromkeys(stored.rules.states, 0) | await count_by_state(work.tx, name),
            **fields,
        )


class BrokenWorkflow(Shape):
    id: str
    name: str
    code: str
    message: str


class BrokenRun(Shape):
    id: str
    workflow: str
    code: str
    message: str


class StrandedEntities(Shape):
    machine: str
    state: str
    count: int
    ids: list[str]


class Impact(Shape):
    workflows: list[BrokenWorkflow]
    runs: list[BrokenRun]
    entities: list[StrandedEntities]

    @classmethod
    def from_impact(cls, impact: machine_versions.Impact) -> Self:
        return convert(impact.to_json(), cls)


class SavedMachine(Machine):
    impact: Impact
    diagnostics: list[Diagnostic]


class MachineVersion(Shape):
    seq: int = field(name="version")
    author: Key
    forced: bool
    created_at: Time
    source: str


class Coverage(Shape):
    uncovered: list[Move]


class EntityEvent(Shape):
    seq: int
    kind: str
    event: str | None
    from_state: str | None = field(name="from")
    to_state: str | None = field(name="to")
    actor: str | None
    run: str | None
    data: Any
    machine_version: int
    at: Time


class EntitySummary(Shape):
    id: str
    machine: str
    state: str
    seq: int
    hold: Literal["reserved", "in_doubt"] | None
    in_doubt: bool
    updated_at: Time

    @classmethod
    def from_row(cls, row: EntityRow, **fields: Any) -> Self:
        return cls.of(row, seq=row.last_seq, in_doubt=row.hold == IN_DOUBT, **fields)


class Entity(EntitySummary):
    events: list[EntityEvent]

    @classmethod
    async def read(cls, work: Work, row: EntityRow) -> Self:
        latest = Page(_EVENTS_SHOWN, after=row.last_seq + 1, newest_first=True)
        changes = await page_log(work.tx, latest, row.machine, row.id, changes_only=True)
        return cls.from_row(row, events=[EntityEvent.of(each) for each in reversed(changes)])


class LogProblem(Shape):
    machine: str
    entity: str
    seq: int | None
    code: str
    message: str


class Verification(Shape):
    ok: bool
    entities: int
    events: int
    problems: list[LogProblem]
