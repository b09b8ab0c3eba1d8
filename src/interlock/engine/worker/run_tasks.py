"""What happens when one of a run's inside tasks comes due."""

from interlock.core.interpreter.messages import Proceed
from interlock.engine.intake import waiting_runs
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.work import Work
from interlock.engine.runs.driver import Driver
from interlock.engine.runs.finalizer import abort
from interlock.engine.waiting import cancel_on
from interlock.store.runs import RUNS
from interlock.store.tasks import TASKS, TaskRow


async def advance_run(work: Work, task: TaskRow) -> None:
    driver = await _take(work, task)
    if driver and (driver.run.progress.entries or await waiting_runs.may_begin(driver)):
        await driver.feed(Proceed())


async def resume_step(work: Work, task: TaskRow) -> None:
    if driver := await _take(work, task):
        await driver.resume(task)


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


async def is_cancelled(work: Work, task: TaskRow) -> bool:
    """Whether the task's run ends here, for a change that meets its `cancel_on`."""
    assert task.run is not None
    run = await RUNS.require(work.tx, task.run)
    return await cancel_on.catch_up(work, run, await work.node.catalog.definition(work.tx, run))


async def _take(work: Work, task: TaskRow) -> Driver | None:
    assert task.run is not None
    TASKS.delete(work.tx, task.id)
    return None if await is_cancelled(work, task) else await Driver.load(work, task.run)
