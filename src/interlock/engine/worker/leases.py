"""The jobs that take up a task, each one transaction.

An inside task is done within its job, so it needs no lease. An outside task is claimed, attempted
and recorded. Each claim gets a new fence, and a result is accepted only with the latest.
"""

from msgspec.structs import replace

from interlock.engine.kernel.tasks import LEASE_MS, put_task
from interlock.engine.kernel.work import Work
from interlock.engine.runs.calls import fail_lost_call
from interlock.engine.worker.run_tasks import fail_if_unloadable
from interlock.engine.worker.task_kinds import GIVE_UP, INSIDE, ON_SHUTDOWN, OUTSIDE, Attempt
from interlock.store.tasks import TASKS, TaskRow, held_tasks

MAX_FAILED_ATTEMPTS = 5
# Higher, since a call that merely died with its process looks just like the one that killed it.
MOST_CUT_SHORT = 10
# A call that kills its process cuts its neighbours short too. From this many failures on, a node
# makes such calls one at a time, so that only the culprit reaches the cap.
SUSPECT_ATTEMPTS = 3


async def do_inside(task_id: str, work: Work) -> None:
    task = await _if_due(work, task_id, outside=False)
    if task and not await fail_if_unloadable(work, task):
        await INSIDE[task.kind](work, task)


async def _if_due(work: Work, task_id: str, *, outside: bool) -> TaskRow | None:
    task = await TASKS.get(work.tx, task_id)
    return task if task and task.due_at <= work.now and task.outside == outside else None


async def _if_still_ours(work: Work, task_id: str, fence: int) -> TaskRow | None:
    task = await TASKS.get(work.tx, task_id)
    return task if task and task.fence == fence else None


async def claim(task_id: str, work: Work) -> tuple[int, Attempt] | None:
    task = await _if_due(work, task_id, outside=True)
    if task is None or await fail_if_unloadable(work, task):
        return None
    # Counted before the attempt, since one that kills its process cannot be counted after. A
    # process that claims it again has survived it, and lost its lease to an outage or a pause.
    claimants = task.claimants if task.failed_attempts else ()
    if work.node.id not in claimants:
        if task.failed_attempts >= MOST_CUT_SHORT:
            count = task.failed_attempts
            why = f"{count} attempts in a row were cut short before they could be recorded"
            await (fail_lost_call if task.run else GIVE_UP[task.kind])(work, task, why)
            return None
        claimants = (*claimants, work.node.id)
        task = replace(task, failed_attempts=task.failed_attempts + 1, claimants=claimants)
    lease = {"due_at": work.now + LEASE_MS, "holder": work.node.id, "fence": work.tx.next_seq()}
    task = TASKS.put(work.tx, replace(task, **lease))
    attempt = await OUTSIDE[task.kind](work, task)
    return None if attempt is None else (task.fence, attempt)


async def record(task_id: str, fence: int, attempt: Attempt, work: Work) -> None:
    if task := await _if_still_ours(work, task_id, fence):
        await attempt.record(work, task)


async def renew(task_id: str, fence: int, work: Work) -> None:
    if task := await _if_still_ours(work, task_id, fence):
        TASKS.put(work.tx, replace(task, due_at=work.now + LEASE_MS))


async def hand_back(work: Work) -> None:
    """Free what this node holds for another to take at once. That is not a failed attempt."""
    for task in await held_tasks(work.tx):
        if task.holder == work.node.id:
            free = replace(
                task,
                due_at=work.now,
                holder=None,
                fence=0,
                failed_attempts=task.failed_attempts - 1,
            )
            put_task(work, free)
            if note := ON_SHUTDOWN.get(task.kind):
                await note(work, free)


async def end_all_leases(work: Work) -> None:
    for task in await held_tasks(work.tx):
        TASKS.put(work.tx, replace(task, due_at=work.now, holder=None, fence=0))


async def record_failure(task_id: str, why: str, work: Work) -> None:
    task = await TASKS.get(work.tx, task_id)
    if task is None or task.holder not in (None, work.node.id):
        return
    if task.failed_attempts + 1 >= MAX_FAILED_ATTEMPTS and task.kind in GIVE_UP:
        await GIVE_UP[task.kind](work, task, why)
        return
    due_at = work.now + 1000 * 2 ** min(task.failed_attempts, 10)
    put_task(
        work,
        replace(
            task, due_at=due_at, holder=None, fence=0, failed_attempts=task.failed_attempts + 1
        ),
    )
