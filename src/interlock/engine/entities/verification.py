"""Checks the entity log against its hash chain, its machines, the `entity` table and old heads.

Each page is a snapshot of its own. A log row comes with its entity as of the same snapshot, and
only the one beside the last row is compared, so appends between pages raise no false alarm.
"""

from __future__ import annotations

import asyncio
import sys
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from interlock.core.machine import Machine
from interlock.definition.jsontext import parse_json
from interlock.engine.entities import log
from interlock.engine.work import Work
from interlock.errors import Invalid
from interlock.limits import Limits
from interlock.store.driver import Record
from interlock.store.entities import (
    COMMITTED,
    CREATED,
    IN_DOUBT,
    MIGRATED,
    RELEASED,
    RESERVED,
    EntityEventRow,
    EntityRow,
    scan_entities,
    scan_heads,
    scan_log,
)
from interlock.store.table import Row
from interlock.store.transaction import Key

if TYPE_CHECKING:
    from interlock.engine.engine import Engine

R = TypeVar("R", bound=Row)

PAGE_ROWS = 200
_EVENT_COLUMNS = len(EntityEventRow.__struct_fields__)
# A row that was within the limits when it was written stays sound if they are lowered.
_ANY_DEPTH = Limits(json_nesting=sys.maxsize)
_MAY_FOLLOW = {
    None: (COMMITTED, RESERVED, MIGRATED),
    RESERVED: (COMMITTED, RELEASED, IN_DOUBT),
    IN_DOUBT: (COMMITTED, RELEASED, RESERVED),
}


@dataclass(frozen=True, slots=True)
class Problem:
    machine: str
    entity: str
    # None if it concerns the entity as a whole.
    seq: int | None
    code: str
    message: str


@dataclass
class Report:
    """True only if there is no problem. `entities` and `events` count what was read."""

    entities: int = 0
    events: int = 0
    problems: list[Problem] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **asdict(self)}


class _Head(msgspec.Struct, frozen=True):
    machine: str
    entity: str
    seq: int
    hash: str


async def verify_log(
    engine: Engine, community: str, heads: Sequence[Mapping[str, Any]] = ()
) -> Report:
    """Every problem in a community's log. Raises Invalid if `heads` are malformed.

    Without heads from an earlier `export_heads`, a tail that was cut from the log and from the
    `entity` table alike cannot be seen.
    """
    check = _LogCheck(engine.database.driver.dialect, _parse_heads(heads))
    async for _ in _pages(engine, community, check.read_page, key_columns=3):
        pass
    check.finish_entity()
    pages = _pages(engine, community, lambda w, after: scan_entities(w.tx, after, PAGE_ROWS))
    async for page in pages:
        for machine, entity, has_log in page:
            if not has_log:
                check.note_missing_log(machine, entity)
    check.note_vanished()
    return check.report


async def export_heads(engine: Engine, community: str) -> list[dict[str, Any]]:
    """The end of each entity's chain, to keep where the database's writers cannot reach."""
    pages = _pages(engine, community, lambda work, after: scan_heads(work.tx, after, PAGE_ROWS))
    names = _Head.__struct_fields__
    return [dict(zip(names, record, strict=True)) async for page in pages for record in page]


async def _pages(
    engine: Engine,
    community: str,
    read: Callable[[Work, Key | None], Awaitable[Sequence[Record]]],
    key_columns: int = 2,
) -> AsyncIterator[Sequence[Record]]:
    after: Key | None = None

    async def next_page(work: Work) -> Sequence[Record]:
        return await read(work, after)

    while page := await engine.read(community, next_page):
        yield page
        after = tuple(page[-1][:key_columns])
        # SQLite's reads never suspend, and would keep the event loop to themselves.
        await asyncio.sleep(0)


def _parse_heads(heads: Sequence[Mapping[str, Any]]) -> dict[Key, list[_Head]]:
    try:
        parsed = msgspec.convert(heads, list[_Head])
    except msgspec.ValidationError as error:
        message = f"heads are a list of {{machine, entity, seq, hash}}: {error}"
        raise Invalid(message, code="invalid_heads") from None
    by_entity: dict[Key, list[_Head]] = defaultdict(list)
    for head in parsed:
        by_entity[head.machine, head.entity].append(head)
    return by_entity


class _LogCheck:
    def __init__(self, dialect: str, heads: dict[Key, list[_Head]]) -> None:
        self.report = Report()
        self._dialect = dialect
        # Those of entities that have not been met yet.
        self._heads = heads
        self._chain: _Chain | None = None
        self._machines: dict[tuple[str, int], Machine | None] = {}

    async def read_page(self, work: Work, after: Key | None) -> Sequence[Record]:
        page = await scan_log(work.tx, self._dialect, after, PAGE_ROWS)
        for record in page:
            self.report.events += 1
            chain = self._chain_of(tuple(record[:2]))
            chain.listed = record[_EVENT_COLUMNS:]
            try:
                event = _decode(EntityEventRow, record[:_EVENT_COLUMNS])
            except ValueError as error:
                chain.skip_unreadable(record[2], error)
            else:
                chain.add(work, event, await self._machine(work, event))
        return page

    def finish_entity(self) -> None:
        if self._chain is not None:
            self._chain.finish()

    def note_missing_log(self, machine: Any, entity: Any) -> None:
        self.report.entities += 1
        message = "the entity table lists it, but its log has no rows"
        self.report.problems.append(
            Problem(str(machine), str(entity), None, "log_missing", message)
        )
        self._heads.pop((machine, entity), None)

    def note_vanished(self) -> None:
        for (machine, entity), heads in self._heads.items():
            seq = max(head.seq for head in heads)
            message = f"it had {seq} row(s) when the heads were exported, and now it is gone"
            self.report.problems.append(Problem(machine, entity, seq, "entity_vanished", message))

    def _chain_of(self, key: Key) -> _Chain:
        if self._chain is None or self._chain.key != key:
            self.finish_entity()
            self.report.entities += 1
            self._chain = _Chain(key, self._heads.pop(key, []), self.report.problems)
        return self._chain

    async def _machine(self, work: Work, event: EntityEventRow) -> Machine | None:
        key = (event.machine, event.machine_version)
        if key not in self._machines:
            try:
                self._machines[key] = await work.node.catalog.machine_version(work.tx, *key)
            except Invalid:
                self._machines[key] = None
        return self._machines[key]


class _Chain:
    """One entity's log, replayed. What a gap hides is not blamed on the rows after it."""

    def __init__(self, key: Key, heads: list[_Head], problems: list[Problem]) -> None:
        self.key = key
        # Its columns in the `entity` table, as of the latest row.
        self.listed: Record = ()
        self._heads = heads
        self._problems = problems
        self._seq = 0
        self._previous: EntityEventRow | None = None
        self._replayed: EntityRow | None = None
        self._is_whole = True

    def add(self, work: Work, event: EntityEventRow, machine: Machine | None) -> None:
        self._advance_to(event.seq)
        previous = self._previous
        if event.seq <= 1 or (previous and previous.seq == event.seq - 1):
            previous_hash = previous.hash if previous and event.seq > 1 else ""
            if event.hash != log.chain_hash(work, previous_hash, event):
                why = "its hash does not match: it was edited or inserted, or the row before it was"
                self._note(event.seq, "hash_mismatch", why)
        if machine is None:
            why = f"version {event.machine_version} of its machine is missing or unreadable"
            self._note(event.seq, "unknown_machine_version", why)
        elif self._is_whole and (fault := self._fault(event, machine)):
            self._note(event.seq, "illegal_row", fault)
        if any(head.seq == event.seq and head.hash != event.hash for head in self._heads):
            self._note(event.seq, "head_mismatch", "it is not the row that was exported as a head")
        self._previous, self._replayed = event, log.after(self._replayed, event)

    def skip_unreadable(self, seq: Any, error: ValueError) -> None:
        if isinstance(seq, int):
            self._advance_to(seq)
        self._is_whole = False
        number = seq if isinstance(seq, int) else None
        self._note(number, "unreadable_row", f"the row cannot be read: {error}")

    def finish(self) -> None:
        exported = max((head.seq for head in self._heads), default=0)
        if exported > self._seq:
            why = f"the log ends at row {self._seq}, and had {exported} when heads were exported"
            self._note(exported, "tail_cut", why)
        if self.listed[0] is None:
            self._note(None, "entity_missing", "it has a log, but the entity table lacks it")
            return
        try:
            self._compare(_decode(EntityRow, self.listed))
        except ValueError as error:
            self._note(None, "unreadable_row", f"its row in the entity table is damaged: {error}")

    def _compare(self, listed: EntityRow) -> None:
        expected: dict[str, Any] = {"last_seq": self._seq}
        if self._is_whole and self._replayed is not None:
            expected = msgspec.structs.asdict(self._replayed)
        differences = [
            f"{name} is {getattr(listed, name)!r}, where the log gives {value!r}"
            for name, value in expected.items()
            if getattr(listed, name) != value
        ]
        if differences:
            self._note(self._seq, "entity_mismatch", f"in the entity table, {differences[0]}")

    def _advance_to(self, seq: int) -> None:
        first = self._seq + 1
        if seq > first:
            rows = f"row {first} is" if seq == first + 1 else f"rows {first} to {seq - 1} are"
            self._note(first, "row_missing", f"{rows} missing from the log")
            self._is_whole = False
        self._seq = max(seq, 0)

    def _fault(self, event: EntityEventRow, machine: Machine) -> str | None:
        """Why the guard could not have written this row here, if it could not."""
        entity, previous = self._replayed, self._previous
        if entity is None or previous is None:
            is_sound = (event.kind, *_move(event)) == (CREATED, CREATED, None, machine.initial)
            return None if is_sound else f'a log begins with creation in "{machine.initial}"'
        if event.kind not in _MAY_FOLLOW[entity.hold]:
            return f'a row of kind "{event.kind}" cannot follow one of kind "{previous.kind}"'
        if entity.hold is not None:
            is_same = _move(event) == _move(previous)
            return None if is_same else f"it is not the move that row {entity.reservation} reserved"
        if event.from_state != entity.state:
            return f'it leaves "{event.from_state}", but the entity was in "{entity.state}"'
        if event.kind == MIGRATED:
            is_legal = entity.state not in machine.states and event.to_state in machine.states
        else:
            edges = machine.edges_matching(entity.state, event=event.event, to=event.to_state)
            is_legal = bool(edges)
        if is_legal:
            return None
        return (
            f'version {event.machine_version} of the machine has no "{event.event}" from'
            f' "{entity.state}" to "{event.to_state}"'
        )

    def _note(self, seq: int | None, code: str, message: str) -> None:
        machine, entity = map(str, self.key)
        self._problems.append(Problem(machine, entity, seq, code, message))


def _move(event: EntityEventRow) -> tuple[str, str | None, str]:
    return event.event, event.from_state, event.to_state


def _decode(row: type[R], record: Record) -> R:
    """Raises ValueError for a value of the wrong type, which SQLite's columns can hold."""
    values = (value.decode() if isinstance(value, bytes) else value for value in record)
    columns = dict(zip(row.__struct_fields__, values, strict=True))
    try:
        if isinstance(columns.get("data"), str):
            columns["data"] = parse_json(columns["data"], _ANY_DEPTH)
        return msgspec.convert(columns, row)
    except (Invalid, msgspec.ValidationError) as error:
        raise ValueError(str(error)) from None
