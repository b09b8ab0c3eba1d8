"""How runs are related: what called or triggered a run, what it called, and its reruns."""

import re
from collections.abc import AsyncIterator, Mapping
from itertools import count
from typing import Any

from interlock.engine.kernel.work import Work
from interlock.store.entities import ENTITY_EVENTS, EntityEventRow
from interlock.store.runs import RUNS, RunRow, StepRow, run_caused_by

_ENTITY_CAUSE = re.compile(r"entity:([^/]+)/(.+)/(\d+)")
# A cause starts one run of a workflow, so each rerun puts its number before the first cause.
_RERUN_PREFIX = re.compile(r"^rerun:(\d+):")
_CALLING_ENTRY = re.compile(r"run:[^:]+:(\d+)")


async def requesters(work: Work, run: RunRow) -> tuple[str, ...]:
    """All who set a run off, so that none can hide behind a workflow of their own.

    They are the requesters of this run and of those that led to it, and those runs' other owners.
    """
    found = {run.requester}
    async for earlier in runs_behind(work, run.parent_run, run.cause):
        found.add(earlier.requester)
        if earlier.owner != run.owner:
            found.add(earlier.owner)
    return tuple(sorted(member for member in found if member))


async def runs_behind(work: Work, parent_run: str | None, cause: str) -> AsyncIterator[RunRow]:
    """Those that led to a run with this parent and cause, the nearest first."""
    while run := await _run_behind(work, parent_run, cause):
        yield run
        parent_run, cause = run.parent_run, run.cause


async def change_behind(work: Work, cause: str) -> EntityEventRow | None:
    """The change of an entity that a cause names, if it names one."""
    if not (changed := _ENTITY_CAUSE.fullmatch(first_cause(cause))):
        return None
    machine, entity, seq = changed.groups()
    return await ENTITY_EVENTS.get(work.tx, machine, entity, int(seq))


def triggering_seq(run: RunRow, entity: Mapping[str, Any] | None) -> int | None:
    """The change of this entity that started the run. A rerun was started by a person."""
    changed = _ENTITY_CAUSE.fullmatch(run.cause)
    if changed and entity and changed.group(1, 2) == (entity["machine"], entity["id"]):
        return int(changed[3])
    return None


async def family(work: Work, run: RunRow) -> list[RunRow]:
    """A run and those that it called, at any depth."""
    found = [run]
    for each in found:
        found += await children(work, each)
    return found


async def acts_for(work: Work, run_id: str | None, caller: str) -> bool:
    """Whether a run is `caller`, or one that it called and waits for, at any depth."""
    while run_id is not None and run_id != caller:
        run = await RUNS.get(work.tx, run_id)
        run_id = run.parent_run if run and run.parent_task else None
    return run_id is not None


async def children(work: Work, run: RunRow) -> list[RunRow]:
    called = await RUNS.where(work.tx, "parent_run = ?", run.id)
    return sorted(called, key=lambda each: each.seq)


def calling_entry(run: RunRow) -> int | None:
    """The entry of its parent's trace that called a run."""
    found = _CALLING_ENTRY.fullmatch(first_cause(run.cause))
    return int(found[1]) if found else None


def awaited(entry: StepRow) -> str | None:
    """The run in a `run_workflow` step's output. After a retry, an earlier entry called it."""
    return entry.output.get("run_id") if entry.action == "run_workflow" and entry.output else None


def first_cause(cause: str) -> str:
    return _RERUN_PREFIX.sub("", cause)


def rerun_number(run: RunRow) -> int:
    """0 for the first run of an event."""
    found = _RERUN_PREFIX.match(run.cause)
    return int(found[1]) if found else 0


def rerun_cause(run: RunRow, number: int) -> str:
    return f"rerun:{number}:{first_cause(run.cause)}" if number else first_cause(run.cause)


async def runs_of_event(work: Work, run: RunRow) -> list[RunRow]:
    """The first run of this run's event and its reruns, oldest first."""
    found = []
    for number in count():
        if each := await run_caused_by(work.tx, run.workflow, rerun_cause(run, number)):
            found.append(each)
        # An earlier one may have been removed for its age.
        elif number > rerun_number(run):
            break
    return found


async def _run_behind(work: Work, parent_run: str | None, cause: str) -> RunRow | None:
    change = await change_behind(work, cause)
    behind = change.run if change else parent_run
    return await RUNS.get(work.tx, behind) if behind else None
