"""What is said of a run that is ended from outside: in its trace, and to its owner."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from interlock.core.interpreter.view import steps_of
from interlock.core.run_state import Failure
from interlock.definition.text import cut
from interlock.engine.chat import notices
from interlock.engine.kernel.stored_text import NoLongerLoads
from interlock.engine.kernel.tasks import CallTask, step_task_id
from interlock.engine.kernel.work import Work
from interlock.engine.runs import side_effects
from interlock.store.runs import STEPS, RunRow, awaited_children
from interlock.store.tasks import TASKS

# Each such run may need putting right by hand, so only a flood of them is summed up.
_TOLD_ONE_BY_ONE = 10


async def calls_under_way(work: Work, run: RunRow) -> set[int]:
    """The open entries of the trace whose call may have taken effect."""
    found = set()
    for opened in run.progress.open:
        entry = await STEPS.require(work.tx, run.id, opened.entry)
        task = await TASKS.get(work.tx, step_task_id(run.id, opened.entry))
        was_sent = task is not None and task.kind == CallTask.kind and CallTask.of(task).sent
        if was_sent or opened.maybe_happened or side_effects.called_effect(entry):
            found.add(opened.entry)
        elif entry.action == "run_workflow":
            for child in await awaited_children(work.tx, run.id):
                if child.parent_task == (task and task.id) and await calls_under_way(work, child):
                    found.add(opened.entry)
    return found


def in_doubt(failure: Failure | None) -> Failure | None:
    if failure is None or failure.maybe_happened:
        return failure
    message = f"{failure.message}; a call that was under way may have taken effect"
    return replace(failure, message=message, maybe_happened=True)


async def tell_of_denial(work: Work, run: RunRow) -> None:
    """A denial is about one item, so whoever gave it may not know that it drops those after it."""
    workflow, place = await work.node.catalog.definition(work.tx, run), run.progress.retry_from
    left = [
        f'{loop.count - loop.next} of the {loop.count} items of step "{step.id}"'
        for frame in (place.frames if place else ())
        if (loop := frame.loop) and loop.next < loop.count
        for step in [steps_of(workflow, frame)[frame.at]]
    ]
    if left:
        await tell_of_cancellation(work, run, None, left)


async def tell_of_cancellation(
    work: Work, run: RunRow, awaited_entity: str | None, items_left: Sequence[str] = ()
) -> None:
    """Only if something is left half done, or a webhook's event that was kept is lost."""
    if (made := await side_effects.of_family(work, run)) or items_left:
        news = "has a run that was cancelled half done.\nMade: " + _listed(
            f"{each}{'' if each.is_certain else ' (perhaps)'}" for each in made
        )
        with suppress(NoLongerLoads):
            workflow, left = await work.node.catalog.definition(work.tx, run), [*items_left]
            for frame in run.progress.frames[:1]:
                left += (f'step "{step.id}"' for step in steps_of(workflow, frame)[frame.at :])
            news += f"\nLeft undone: {_listed(left)}"
    elif awaited_entity and run.trigger_on == "webhook":
        news = "has lost an event, whose run was cancelled while it waited for its entity."
    else:
        return
    assert run.error is not None
    news += f"\nWhy: {cut(run.error.message, 1000)}"
    await notices.tell_owner(
        work, run.workflow, run.error.code, news, run=run.id, at_once=_TOLD_ONE_BY_ONE
    )


def _listed(items: Iterable[str]) -> str:
    return cut(", ".join(dict.fromkeys(items)), 1000) or "nothing"
