"""Checks the entity log against its hash chain, its machines, the `entity` table and old heads.

Each page is read from its own snapshot, and each log row is read together with its entity. Only the
entity that was read with the last row is compared, so appends between pages raise no false alarm.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import msgspec

from interlock.core.machine import Machine
from interlock.engine.entities import log
from interlock.engine.entities.replay import Head, Problem, Replay, decode_row
from interlock.engine.kernel.jobs import Jobs
from interlock.errors import Invalid
from interlock.store.driver import Damaged, Record
from interlock.store.entities import EntityEventRow, scan_entities, scan_heads, scan_log
from interlock.store.transaction import Key, Transaction

Scan = Callable[[Transaction, Key | None, int], Awaitable[Sequence[Record]]]

PAGE_ROWS = 200
_EVENT_COLUMNS = len(EntityEventRow.__struct_fields__)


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
