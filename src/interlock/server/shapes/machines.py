"""Machines, their entities and the proof that their logs are whole."""

from typing import Any, Literal

from msgspec import Struct, field

from interlock.server.shapes.common import Diagnostic, Time, Version


class Move(Struct):
    event: str
    source: str = field(name="from")
    to: str


class GuardedMove(Move):
    actors: list[str]


class Machine(Struct):
    name: str
    version: int
    initial: str
    final: list[str]
    states: list[str]
    transitions: list[GuardedMove]
    counts: dict[str, int]
    source: str


class BrokenWorkflow(Struct):
    id: str
    name: str
    code: str
    message: str


class BrokenRun(Struct):
    id: str
    workflow: str
    code: str
    message: str


class StrandedEntities(Struct):
    machine: str
    state: str
    count: int
    ids: list[str]


class Impact(Struct):
    workflows: list[BrokenWorkflow]
    runs: list[BrokenRun]
    entities: list[StrandedEntities]


class SavedMachine(Machine):
    impact: Impact
    diagnostics: list[Diagnostic]


class MachineVersion(Version):
    forced: bool


class Coverage(Struct):
    uncovered: list[Move]


class EntityEvent(Struct):
    seq: int
    kind: str
    event: str | None
    source: str | None = field(name="from")
    to: str | None
    actor: str | None
    run: str | None
    data: Any
    machine_version: int
    at: Time


class EntitySummary(Struct):
    id: str
    machine: str
    state: str
    seq: int
    hold: Literal["reserved", "in_doubt"] | None
    in_doubt: bool
    updated_at: Time


class Entity(EntitySummary):
    events: list[EntityEvent]


class Head(Struct):
    machine: str
    entity: str
    seq: int
    hash: str


class LogProblem(Struct):
    machine: str
    entity: str
    seq: int | None
    code: str
    message: str


class Verification(Struct):
    ok: bool
    entities: int
    events: int
    problems: list[LogProblem]
