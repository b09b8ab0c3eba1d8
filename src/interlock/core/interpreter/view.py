"""What a step sees: its place in the workflow, and the names it can read."""

from collections.abc import Mapping, Sequence
from typing import Any

from interlock.core.run_state import Ending, Frame, Memory, OpenStep, RunState
from interlock.definition.scope import Scope
from interlock.definition.workflow import Step, Workflow, reads_any, walk

FAILURE_BLOCK = "on_failure"


def steps_of(workflow: Workflow, frame: Frame) -> tuple[Step, ...]:
    if frame.owner is not None:
        return workflow.all_steps[frame.owner].blocks[frame.block]
    return workflow.on_failure if frame.block == FAILURE_BLOCK else workflow.steps


def is_handling_failure(frames: Sequence[Frame]) -> bool:
    return bool(frames) and frames[0].block == FAILURE_BLOCK


def says_ok(step: Step) -> bool:
    return step.spec is not None and "ok" in (step.spec.outputs or ())


def unfinished_steps(outer: Step, last: Step) -> list[Step]:
    """The steps of `outer` that do not finish if it is broken off at `last`.

    They are `last`, the steps after it and the groups that contain it.
    """
    steps = list(walk([outer]))
    at = steps.index(last)
    return [each for each in steps[:at] if last in walk(each.steps)] + steps[at:]


def item_indexes(frames: Sequence[Frame]) -> tuple[int, ...]:
    return tuple(frame.loop.current for frame in frames if frame.loop)


def looping_step(workflow: Workflow, frames: Sequence[Frame], items: tuple[int, ...]) -> Step:
    """The step whose loop the last of `items` counts."""
    frame = [frame for frame in frames if frame.loop][len(items) - 1]
    return steps_of(workflow, frame)[frame.at]


def groups_asking_entity(workflow: Workflow, frames: Sequence[Frame]) -> list[tuple[Step, int]]:
    """The groups round the present step whose `if` reads the entity, with their depth in loops."""
    found, loops = [], 0
    for frame in frames[:-1]:
        group = steps_of(workflow, frame)[frame.at]
        if group.spec is None and reads_any(group.condition_reads, "entity"):
            found.append((group, loops + group.checks_each_item))
        loops += frame.loop is not None
    return found


def build_scope(
    workflow: Workflow,
    memory: Memory,
    frames: Sequence[Frame],
    ending: Ending | None,
    items: tuple[int, ...],
    entity: Mapping[str, Any] | None = None,
) -> Scope:
    roots = {
        **memory["start"]["roots"],
        "steps": memory.get("steps", {}),
        "vars": memory.get("vars", {}),
    }
    if len(roots.get("inputs", ())) < len(workflow.inputs):
        # A run stored by 0.1.0 has no entry for an optional input that was not given.
        optional = (name for name, wanted in workflow.inputs.items() if not wanted.required)
        roots["inputs"] = {**dict.fromkeys(optional), **roots.get("inputs", {})}
    if entity is not None:
        roots["entity"] = entity
    if items:
        looping = looping_step(workflow, frames, items)
        roots["item"], roots["index"] = memory["items"][looping.id][items[-1]], items[-1]
    if ending and ending.failure and is_handling_failure(frames):
        roots["error"] = ending.failure.to_json()
        outputs = {**roots["steps"], **memory.get("failed", {})}
        roots["steps"] = {step: output for step, output in outputs.items() if output}
    return Scope(roots)


def scope_of(workflow: Workflow, state: RunState, step: OpenStep | None = None) -> Scope:
    """The names that an open step can read, or those of the run as a whole."""
    progress = state.progress
    items, entity = (step.items, step.entity) if step else ((), None)
    return build_scope(workflow, state.memory, progress.frames, progress.ending, items, entity)
