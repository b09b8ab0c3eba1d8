"""What led to a run: the runs that called it, or whose transitions triggered it."""

import re
from collections.abc import AsyncIterator

from interlock.engine.work import Work
from interlock.store.entities import ENTITY_EVENTS
from interlock.store.runs import RUNS, RunRow

_ENTITY_CAUSE = re.compile(r"entity:([^/]+)/(.+)/(\d+)")


async def instigators(work: Work, run: RunRow) -> tuple[str, ...]:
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


async def _run_behind(work: Work, parent_run: str | None, cause: str) -> RunRow | None:
    behind = parent_run
    if changed := _ENTITY_CAUSE.fullmatch(cause):
        machine, entity, seq = changed.groups()
        change = await ENTITY_EVENTS.get(work.tx, machine, entity, int(seq))
        behind = change.run if change else None
    return await RUNS.get(work.tx, behind) if behind else None
