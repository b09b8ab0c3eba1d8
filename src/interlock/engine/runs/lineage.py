"""What led to a run: the runs that called it, or whose transitions triggered it."""

import re

from interlock.engine.work import Work
from interlock.store.entities import ENTITY_EVENTS
from interlock.store.runs import RUNS, RunRow

_ENTITY_CAUSE = re.compile(r"entity:([^/]+)/(.+)/(\d+)")


async def instigators(work: Work, run: RunRow) -> tuple[str, ...]:
    """All who set a run off, so that none can hide behind a workflow of their own.

    They are the requesters of this run and of those that led to it, and those runs' other owners.
    """
    found = {run.requester}
    earlier = await _run_behind(work, run)
    while earlier is not None:
        found.add(earlier.requester)
        if earlier.owner != run.owner:
            found.add(earlier.owner)
        earlier = await _run_behind(work, earlier)
    return tuple(sorted(member for member in found if member))


async def waiting_line(work: Work, run: RunRow) -> list[RunRow]:
    """This run, and the callers that cannot end before it does."""
    line = [run]
    while line[-1].parent_task and (caller := await _run_behind(work, line[-1])):
        line.append(caller)
    return line


async def _run_behind(work: Work, run: RunRow) -> RunRow | None:
    behind = run.parent_run
    if cause := _ENTITY_CAUSE.fullmatch(run.cause):
        machine, entity, seq = cause.groups()
        change = await ENTITY_EVENTS.get(work.tx, machine, entity, int(seq))
        behind = change.run if change else None
    return await RUNS.get(work.tx, behind) if behind else None
