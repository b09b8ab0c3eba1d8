"""Finds a called run that is queued for a slot which can never come free.

A run waits for the run that it has called, and a queued run for any one holder of its slot.
"""

from interlock.engine.kernel.work import Work
from interlock.engine.runs import slots
from interlock.limits import NO_LIMIT
from interlock.store.runs import QUEUED, RunRow, awaited_children, runs_in_slot

CODE = "concurrency_deadlock"
REASON = "it is at its concurrency limit, and each run that holds a slot waits for it"


async def is_stuck(work: Work, run: RunRow) -> bool:
    is_awaited_in_queue = run.slot == QUEUED and run.parent_task is not None
    return is_awaited_in_queue and not await _waits_for_one_that_can_move(work, run)


async def first_stuck(work: Work, workflow: str, key: str) -> RunRow | None:
    for run in await runs_in_slot(work.tx, workflow, key, QUEUED, NO_LIMIT):
        if await is_stuck(work, run):
            return run
    return None


async def _waits_for_one_that_can_move(work: Work, queued: RunRow) -> bool:
    to_visit, slots_seen = [queued], set[tuple[str, str]]()
    while to_visit:
        run = to_visit.pop()
        if run.slot != QUEUED:
            children = await awaited_children(work.tx, run.id)
            if not children:
                return True
            to_visit += children
        elif _slot_of(run) not in slots_seen:
            # With a slot free, it waits only for its workflow to be switched on.
            if await slots.free(work, *_slot_of(run)) > 0:
                return True
            slots_seen.add(_slot_of(run))
            to_visit += await slots.holders(work, *_slot_of(run))
    return False


def _slot_of(run: RunRow) -> tuple[str, str]:
    return run.workflow, run.slot_key or ""
