"""Checks the entity log against its hash chain, its machines, the `entity` table and old heads.

Each page is read from its own snapshot, and each log row is read together with its entity. Only the
entity that was read with the last row is compared, so appends between pages raise no false alarm.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeVar

import msgspec

from interlock.core.machine import Machine
from interlock.engine.entities import log
from interlock.engine.kernel.jobs import Jobs
from interlock.errors import Invalid
from interlock.store.driver import Damaged, Record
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
from interlock.store.transaction import Key, Transaction

R = TypeVar("R", bound=Row)
Scan = Callable[[Transaction, Key | None, int], Awaitable[Sequence[Record]]]

PAGE_ROWS = 200
_EVENT_COLUMNS = len(EntityEventRow.__struct_fields__)

# Floats keep the spelling that they were stored and hashed in, however they are written today.
_decode_data = msgspec.json.Decoder(float_hook=msgspec.Raw).decode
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


class Head(msgspec.Struct, frozen=True):
    machine: str
    entity: str
    seq: int
    hash: str


@dataclass
class Report:
    """A report is truthy only if it has no problem. `entities` and `events` count what was read."""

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


async def verify_log(jobs: Jobs, community: str, heads: Sequence[Mapping[str, Any]] = ()) -> Report:
    """Every problem in a community's log. Raises Invalid if `heads` are malformed.

    Without heads from an earlier `export_heads`, a tail that was cut from the log and from the
    `entity` table alike cannot be seen.
    """
    # The heads of the entities that have not been read yet.
    report, unread = Report(), _parse_heads(heads)
    hash_of = partial(log.chain_hash, jobs.node.chain_key, community)
    machines: dict[tuple[str, int], Machine | None] = {}
    replay: Replay | None = None
    async for record in _records(jobs, community, scan_log, key_columns=3):
        key = tuple(record[:2])
        if replay is None or replay.key != key:
            if replay:
                replay.finish()
            replay = Replay(key, unread.pop(key, []), hash_of, report.problems)
            report.entities += 1
        report.events += 1
        replay.listed = record[_EVENT_COLUMNS:]
        try:
            event = decode_row(EntityEventRow, record[:_EVENT_COLUMNS])
        except ValueError as error:
            replay.skip_unreadable(record[2], error)
            continue
        if (version := (event.machine, event.machine_version)) not in machines:
            machines[version] = await _machine_if_readable(jobs, community, *version)
        replay.add(event, machines[version])
    if replay:
        replay.finish()

    async for machine, entity, has_log in _records(jobs, community, scan_entities):
        if not has_log:
            report.entities += 1
            unread.pop((machine, entity), None)
            why = "the entity table lists it, but its log has no rows"
            report.problems.append(Problem(str(machine), str(entity), None, "log_missing", why))
    for (machine, entity), exported in unread.items():
        seq = max(head.seq for head in exported)
        why = f"it had {seq} row(s) when the heads were exported, and now it is gone"
        report.problems.append(Problem(machine, entity, seq, "entity_vanished", why))
    return report


async def export_heads(jobs: Jobs, community: str) -> list[dict[str, Any]]:
    """The end of each entity's chain, to keep where the database's writers cannot reach."""
    records = _records(jobs, community, scan_heads)
    return [dict(zip(Head.__struct_fields__, record, strict=True)) async for record in records]


async def _records(
    jobs: Jobs, community: str, scan: Scan, key_columns: int = 2
) -> AsyncIterator[Record]:
    """Records are yielded outside the read job, because that job may be run again."""
    after: Key | None = None

    async def next_page(tx: Transaction) -> Sequence[Record]:
        return await scan(tx, after, PAGE_ROWS)

    while page := await jobs.database.read(community, next_page):
        for record in page:
            yield record
        after = tuple(page[-1][:key_columns])
        # SQLite's quick reads never suspend, and would starve the event loop.
        await asyncio.sleep(0)


def _parse_heads(heads: Sequence[Mapping[str, Any]]) -> dict[Key, list[Head]]:
    try:
        parsed = msgspec.convert(heads, list[Head])
    except msgspec.ValidationError as error:
        message = f"heads are a list of {{machine, entity, seq, hash}}: {error}"
        raise Invalid(message, code="invalid_heads") from None
    by_entity: dict[Key, list[Head]] = defaultdict(list)
    for head in parsed:
        by_entity[head.machine, head.entity].append(head)
    return by_entity


async def _machine_if_readable(
    jobs: Jobs, community: str, name: str, version: int
) -> Machine | None:
    try:
        return await jobs.read(
            community, lambda work: work.node.catalog.machine_version(work.tx, name, version)
        )
    except (Invalid, Damaged, msgspec.ValidationError):
        return None


@dataclass
class Replay:
    """Replays one entity's log, row by row. It trusts nothing that it is given, and does no I/O.

    After a gap the state is unknown, so moves are not checked.
    """

    key: Key
    heads: list[Head]
    # Computes the hash of a row, from the hash of the previous row and the row itself.
    hash_of: Callable[[str, EntityEventRow], str]
    problems: list[Problem]
    # The entity's columns in the `entity` table, read together with the latest row.
    listed: Record = ()
    _seq: int = 0
    _previous: EntityEventRow | None = None
    _replayed: EntityRow | None = None
    _has_no_gap: bool = True

    def add(self, event: EntityEventRow, machine: Machine | None) -> None:
        self._advance_to(event.seq)
        previous = self._previous
        if event.seq <= 1 or (previous and previous.seq == event.seq - 1):
            previous_hash = previous.hash if previous and event.seq > 1 else ""
            if event.hash != self.hash_of(previous_hash, event):
                why = "its hash does not match: it was edited or inserted, or the row before it was"
                self._note(event.seq, "hash_mismatch", why)
        if machine is None:
            why = f"version {event.machine_version} of its machine is missing or unreadable"
            self._note(event.seq, "unknown_machine_version", why)
        elif self._has_no_gap and (fault := self._fault(event, machine)):
            self._note(event.seq, "illegal_row", fault)
        if any(head.seq == event.seq and head.hash != event.hash for head in self.heads):
            self._note(event.seq, "head_mismatch", "it is not the row that was exported as a head")
        self._previous, self._replayed = event, log.after(self._replayed, event)

    def skip_unreadable(self, seq: Any, error: ValueError) -> None:
        if isinstance(seq, int):
            self._advance_to(seq)
        self._has_no_gap = False
        number = seq if isinstance(seq, int) else None
        self._note(number, "unreadable_row", f"the row cannot be read: {error}")

    def finish(self) -> None:
        exported = max((head.seq for head in self.heads), default=0)
        if exported > self._seq:
            why = f"the log ends at row {self._seq}, and had {exported} when heads were exported"
            self._note(exported, "tail_cut", why)
        if self.listed[0] is None:
            self._note(None, "entity_missing", "it has a log, but the entity table lacks it")
            return
        try:
            self._compare(decode_row(EntityRow, self.listed))
        except ValueError as error:
            self._note(None, "unreadable_row", f"its row in the entity table is damaged: {error}")

    def _compare(self, listed: EntityRow) -> None:
        expected: dict[str, Any] = {"last_seq": self._seq}
        if self._has_no_gap and self._replayed is not None:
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
            self._has_no_gap = False
        self._seq = max(seq, 0)

    def _fault(self, event: EntityEventRow, machine: Machine) -> str | None:
        """Return why the guard could not have written this row here, or None if it could."""
        entity, previous = self._replayed, self._previous
        if entity is None or previous is None:
            is_valid = (event.kind, *_move(event)) == (CREATED, CREATED, None, machine.initial)
            return None if is_valid else f'a log begins with creation in "{machine.initial}"'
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
        self.problems.append(Problem(machine, entity, seq, code, message))


def _move(event: EntityEventRow) -> tuple[str, str | None, str]:
    return event.event, event.from_state, event.to_state


def decode_row(row: type[R], record: Record) -> R:
    """Raises ValueError for a value of the wrong type, which SQLite's columns can hold."""
    columns = dict(zip(row.__struct_fields__, record, strict=True))
    try:
        if isinstance(columns.get("data"), str):
            columns["data"] = _decode_data(columns["data"])
        # Unlike `Row.from_record`, this names the column in its error.
        return msgspec.convert(SimpleNamespace(**columns), row, from_attributes=True)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from None
