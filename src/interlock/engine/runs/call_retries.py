"""Whether a call is still wanted when its next attempt comes due."""

from typing import Any

from msgspec.structs import replace

from interlock.core.interpreter.messages import Failed, Skipped
from interlock.core.interpreter.outcomes import EARLIER_ATTEMPT
from interlock.core.interpreter.view import groups_asking_entity, scope_of
from interlock.core.run_state import OpenStep
from interlock.definition.scope import Scope
from interlock.definition.workflow import Step, reads_any
from interlock.engine.chat import notices
from interlock.engine.kernel.tasks import reschedule
from interlock.engine.runs.driver import Driver
from interlock.store.entities import ENTITIES, EntityRow
from interlock.store.tasks import TaskRow

# How long an attempt is put off, each time that it finds its entity held.
HOLD_MS = 10_000


async def may_retry(driver: Driver, task: TaskRow, opened: OpenStep) -> bool:
    """Ask each `if` again. If not, the step has been ended or put off."""
    work, step, before = driver.work, driver.workflow.all_steps[opened.step], opened.entity
    # Of what they read, only the entity can have changed.
    groups = (
        [] if step.entity else groups_asking_entity(driver.workflow, driver.state.progress.frames)
    )
    if before is None or not (groups or reads_any(step.condition_reads, "entity")):
        return True
    entity = await ENTITIES.require(work.tx, before["machine"], before["id"])
    if entity.hold:
        reschedule(work, task, work.now + HOLD_MS)
        return False
    if (ended := _ending(driver, opened, entity, groups)) is None:
        return True
    if isinstance(ended, Skipped) and opened.maybe_happened:
        news = f'gave up step "{step.id}" of run {task.run} when its `if` became false'
        await notices.tell_owner(work, driver.run.workflow, "retry_skipped", news + EARLIER_ATTEMPT)
    await driver.report(task, ended)
    return False


def _ending(
    driver: Driver, opened: OpenStep, now: EntityRow, groups: list[tuple[Step, int]]
) -> Skipped | Failed | None:
    step, before = driver.workflow.all_steps[opened.step], opened.entity or {}
    after = {**before, "state": now.state, "seq": now.last_seq}

    def scope(entity: dict[str, Any], loops: int | None = None) -> Scope:
        seen = replace(opened, entity=entity, items=opened.items[:loops])
        return scope_of(driver.workflow, driver.state, seen)

    if after == before:
        return None
    if step.condition and not step.condition.test(scope(after)):
        return Skipped(step.condition.explain(scope(after)))
    for group, loops in groups:
        assert group.condition is not None
        test = group.condition.test
        # It fails, since the rest of the group would go on if it were skipped.
        if test(scope(before, loops)) and not test(scope(after, loops)):
            why = f'it is not tried again: the `if` of "{group.id}" no longer holds'
            return Failed("entity_changed", why)
    return None
