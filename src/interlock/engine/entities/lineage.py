"""How runs are related: which run called or triggered another, and who requested them."""

from collections.abc import AsyncIterator, Mapping
from typing import Any, NamedTuple

from interlock.engine.kernel.work import Work
from interlock.store.causes import CallingStep, EntityChange, Source
from interlock.store.entities import ENTITY_EVENTS
from interlock.store.runs import RUNS, RunRow, StepRow, children_of, trace_of


class Traced(NamedTuple):
    """A run with its trace, or with a part of its trace."""

    run: RunRow
    trace: list[StepRow]


async def requesters(work: Work, run: RunRow) -> tuple[str, ...]:
    """The members who cannot approve a run, because they caused it directly or through workflows.

    They are the requesters of this run and of the runs that led to it, and the owners of those
    runs other than this run's owner.
    """
    found = {run.requester}
    async for earlier in ancestors(work, run.source, run.parent_run):
        found.add(earlier.requester)
        if earlier.owner != run.owner:
            found.add(earlier.owner)
    return tuple(sorted(member for member in found if member))


async def ancestors(
    work: Work, source: Source | None, parent_run: str | None
) -> AsyncIterator[RunRow]:
    """The runs that led to a run with this source and parent, the nearest first."""
    while (earlier := await predecessor(work, source, parent_run)) and (
        run := await RUNS.get(work.tx, earlier)
    ):
        yield run
        source, parent_run = run.source, run.parent_run


async def predecessor(work: Work, source: Source | None, parent_run: str | None) -> str | None:
    """The id of the run that made the triggering change, or else of the calling run."""
    if not isinstance(source, EntityChange):
        return parent_run
    change = await ENTITY_EVENTS.get(work.tx, source.machine, source.entity, source.seq)
    return change.run if change else None


def triggering_seq(run: RunRow, entity: Mapping[str, Any] | None) -> int | None:
    """The change of this entity that started the run. A rerun was started by a member instead."""
    change = run.source
    if run.rerun or entity is None or not isinstance(change, EntityChange):
        return None
    is_same = (change.machine, change.entity) == (entity["machine"], entity["id"])
    return change.seq if is_same else None


def calling_entry(run: RunRow) -> int | None:
    """The entry of its parent's trace that called a run."""
    return run.source.entry if isinstance(run.source, CallingStep) else None


async def family(work: Work, run: RunRow) -> list[Traced]:
    """A run and the runs that it called, at any depth."""
    found = [run]
    for each in found:
        found += await children_of(work.tx, each.id)
    return [Traced(each, await trace_of(work.tx, each.id)) for each in found]


async def acts_for(work: Work, run_id: str | None, caller: str) -> bool:
    """Whether a run is `caller`, or a run that `caller` has called and waits for, at any depth."""
    while run_id is not None and run_id != caller:
        run = await RUNS.get(work.tx, run_id)
        run_id = run.parent_run if run and run.parent_task else None
    return run_id is not None
