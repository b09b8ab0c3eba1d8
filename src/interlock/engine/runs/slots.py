"""A workflow's `concurrency`. Holders are counted from the runs themselves, so none can leak."""

from msgspec.structs import replace

from interlock.definition.diagnostics import DefinitionError
from interlock.engine.tasks import advance_soon
from interlock.engine.work import Work
from interlock.limits import NO_LIMIT
from interlock.store.runs import HELD, QUEUED, RUNS, RunRow, queued_keys, runs_in_slot
from interlock.store.workflows import WORKFLOWS


async def holders(work: Work, workflow: str, key: str) -> list[RunRow]:
    return await runs_in_slot(work.tx, workflow, key, HELD, NO_LIMIT)


async def free(work: Work, workflow: str, key: str) -> int:
    """Negative if the limit has been lowered below the number of holders."""
    return await _limit(work, workflow) - len(await holders(work, workflow, key))


async def release(work: Work, run: RunRow) -> bool:
    """Start the runs that were queued behind one which has just ended.

    False if its slot went to a lowered limit instead.
    """
    if run.slot != HELD or run.slot_key is None:
        return True
    return await _fill(work, run.workflow, run.slot_key) > 0


async def follow_limit(work: Work, workflow: str) -> None:
    """Give the room that a raised limit has made to the runs that are queued, not to newcomers."""
    for key in await queued_keys(work.tx, workflow):
        await _fill(work, workflow, key)


async def _fill(work: Work, workflow: str, key: str) -> int:
    """Returns how many slots were free."""
    room = await free(work, workflow, key)
    for queued in await runs_in_slot(work.tx, workflow, key, QUEUED, max(room, 0)):
        RUNS.put(work.tx, replace(queued, slot=HELD))
        advance_soon(work, queued.id)
    return room


async def _limit(work: Work, workflow: str) -> int:
    """The present limit. If there is none any more, what is queued drains one at a time."""
    row = await WORKFLOWS.require(work.tx, workflow)
    try:
        concurrency = (await work.node.catalog.definition(work.tx, row)).concurrency
    except DefinitionError:
        concurrency = None
    return concurrency.limit if concurrency else 1
