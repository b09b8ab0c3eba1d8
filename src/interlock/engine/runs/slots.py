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
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.tasks import TaskData, add_task, advance_soon
from interlock.engine.kernel.work import NodeCache, Work
from interlock.errors import Conflict
from interlock.limits import NO_LIMIT
from interlock.store.runs import HELD, QUEUED, RUNS, RunRow, runs_in_slot
from interlock.store.tasks import TASKS, TaskRow
from interlock.store.workflows import WORKFLOWS, WorkflowRow

# By community and workflow: the version under which its old queue was last found empty.
_DRAINED = NodeCache[tuple[str, str], int](16384)


class DrainTask(TaskData, frozen=True):
    """Marks a workflow whose queued runs have been released and have not all begun."""

    kind = "drain"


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
        for queued in await runs_in_slot(work.tx, workflow, key, QUEUED, max(room, 0)):
            RUNS.put(work.tx, replace(queued, slot=HELD))
            advance_soon(work, queued.id)
    return room


async def queue_again_if_off(work: Work, run: RunRow) -> bool:
    """For a run that was given a slot in an earlier job, and is about to begin."""
    if run.slot is None or (await WORKFLOWS.require(work.tx, run.workflow)).enabled:
        return False
    RUNS.put(work.tx, replace(run, slot=QUEUED))
    return True


def begin_drain(work: Work, workflow: str) -> None:
    """Tasks that are due together are taken in the order of their ids: this follows any run's."""
    add_task(work, f"drain:{workflow}", work.now, DrainTask())


async def end_drain(work: Work, task: TaskRow) -> None:
    TASKS.delete(work.tx, task.id)


async def is_draining(work: Work, row: WorkflowRow, *, has_limit: bool) -> bool:
    """Whether runs that a change of the workflow has let go are still to begin.

    With no limit, only a new version can bring a queue, so the answer no is remembered.
    """
    key = (work.tx.community, row.id)
    if not has_limit and row.version in (1, _DRAINED.of(work).get(key)):
        return False
    if await TASKS.get(work.tx, f"drain:{row.id}"):
        return True
    work.tx.after_commit.append(partial(_DRAINED.of(work).put, key, row.version))
    return False
