"""A workflow's `concurrency`. Holders are counted from the runs themselves, so none can leak.

The limit and the key are those of the present version, whichever version a run has.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from interlock.definition.diagnostics import DefinitionError
from interlock.definition.scope import Scope
from interlock.definition.template import Place, Template
from interlock.definition.workflow import Concurrency
from interlock.engine.tasks import advance_soon
from interlock.engine.work import Work, digest_of
from interlock.errors import Conflict
from interlock.limits import NO_LIMIT
from interlock.store.runs import HELD, QUEUED, RELEASED, RUNS, RunRow, runs_in_slot
from interlock.store.workflows import WORKFLOWS, WorkflowRow


def key_for(template: Template | None, scope: Scope) -> str:
    """Raises MissingValue: runs that lack a key have nothing in common."""
    return digest_of(template.render(scope, Place.NAME))[:32] if template else ""


async def concurrency_of(work: Work, row: WorkflowRow) -> Concurrency | None:
    try:
        return (await work.node.catalog.definition(work.tx, row)).concurrency
    except DefinitionError:
        # Its limit is unknown, and one at a time is within any.
        return Concurrency()


async def holders(work: Work, workflow: str, key: str) -> list[RunRow]:
    return await runs_in_slot(work.tx, workflow, key, HELD, NO_LIMIT)


async def free(work: Work, workflow: str, key: str) -> int:
    """Negative if the limit has been lowered below the number of holders."""
    concurrency = await concurrency_of(work, await WORKFLOWS.require(work.tx, workflow))
    if concurrency is None:
        return NO_LIMIT
    return concurrency.limit - len(await holders(work, workflow, key))


async def reenter(work: Work, run: RunRow, roots: Mapping[str, Any]) -> RunRow:
    """A failed run as it is with a slot, for a retry. Raises Conflict (`busy`) if none is free."""
    concurrency = await concurrency_of(work, await WORKFLOWS.require(work.tx, run.workflow))
    if concurrency is None:
        return replace(run, slot_key=None, slot=None)
    key = key_for(concurrency.key, Scope(roots))
    if await free(work, run.workflow, key) <= 0:
        raise Conflict("the workflow is at its concurrency limit; try later", code="busy")
    return replace(run, slot_key=key, slot=HELD)


async def release(work: Work, run: RunRow) -> bool:
    """Start the runs that were queued behind one which has just ended.

    False if its slot went to a lowered limit instead.
    """
    if run.slot != HELD or run.slot_key is None:
        return True
    return await fill(work, run.workflow, run.slot_key) > 0


async def fill(work: Work, workflow: str, key: str) -> int:
    """Give the free slots to the oldest queued runs, unless the workflow is off. Counts them."""
    row, room = await WORKFLOWS.require(work.tx, workflow), await free(work, workflow, key)
    if row.enabled and not row.deleted:
        slot_key, slot = ("", RELEASED) if room == NO_LIMIT else (key, HELD)
        for queued in await runs_in_slot(work.tx, workflow, key, QUEUED, max(room, 0)):
            RUNS.put(work.tx, replace(queued, slot_key=slot_key, slot=slot))
            advance_soon(work, queued.id)
    return room


async def leave_queue(work: Work, run: RunRow) -> bool:
    """For a run that is about to begin. False if its workflow is off, so that it queues again."""
    if run.slot is None:
        return True
    if not (await WORKFLOWS.require(work.tx, run.workflow)).enabled:
        RUNS.put(work.tx, replace(run, slot=QUEUED))
        return False
    if run.slot == RELEASED:
        RUNS.put(work.tx, replace(run, slot_key=None, slot=None))
    return True


async def is_draining(work: Work, row: WorkflowRow) -> bool:
    """Whether a workflow without `concurrency` has runs left from the queue of an earlier version.

    Only a new version can bring more, so the answer no is remembered.
    """
    key = (work.tx.community, row.id)
    if row.version == 1 or work.node.drained_versions.get(key) == row.version:
        return False
    if await runs_in_slot(work.tx, row.id, "", RELEASED, 1):
        return True
    work.tx.after_commit.append(partial(work.node.drained_versions.put, key, row.version))
    return False
