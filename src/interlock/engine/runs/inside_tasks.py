"""What happens when one of a run's inside tasks comes due."""

from interlock.core.interpreter.messages import Proceed
from interlock.engine.runs.driver import Driver
from interlock.engine.runs.finalizer import abort, cancel
from interlock.engine.stored_text import NoLongerLoads
from interlock.engine.work import Work
from interlock.store.entities import ENTITIES
from interlock.store.runs import RUNS
from interlock.store.tasks import TASKS, TaskRow


async def advance_run(work: Work, task: TaskRow) -> None:
    driver = await _take(work, task)
    if driver.run.progress.entries == 0 and (why := await _stale_precondition(driver)):
        await cancel(work, driver.run.id, "precondition_failed", why)
    else:
        await driver.feed(Proceed())


async def perform_step(work: Work, task: TaskRow) -> None:
    await (await _take(work, task)).perform(task.data["entry"])


async def resume_step(work: Work, task: TaskRow) -> None:
    await (await _take(work, task)).resume(task)


async def give_up_on_run(work: Work, task: TaskRow, why: str) -> None:
    assert task.run is not None
    await abort(work, task.run, "internal_error", why)


async def fail_if_unloadable(work: Work, task: TaskRow) -> bool:
    """End the task's run, and say so, if this server cannot compile its definition."""
    if task.run is None:
        return False
    try:
        await work.node.catalog.definition(work.tx, await RUNS.require(work.tx, task.run))
    except NoLongerLoads as error:
        await abort(work, task.run, error.code, error.message)
        return True
    return False


async def _take(work: Work, task: TaskRow) -> Driver:
    assert task.run is not None
    TASKS.delete(work.tx, task.id)
    return await Driver.load(work, task.run)


async def _stale_precondition(driver: Driver) -> str | None:
    """A run that had to queue may find that its entity has moved on meanwhile."""
    declared, own = driver.workflow.entity, driver.state.roots.get("entity")
    if declared is None or own is None or not declared.states:
        return None
    entity = await ENTITIES.require(driver.work.tx, own["machine"], own["id"])
    if entity.state in declared.states:
        return None
    return f'{entity.machine} "{entity.id}" became "{entity.state}" while the run was queued'
