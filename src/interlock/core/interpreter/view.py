"""What a step sees: its place in the workflow, and the names it can read."""

from collections.abc import Mapping, Sequence
from typing import Any

from interlock.core.interpreter.state import Ending, Frame, Memory, OpenStep, RunState
from interlock.definition.scope import Scope
from interlock.definition.workflow import Step, Workflow

FAILURE_BLOCK = "on_failure"


def steps_of(workflow: Workflow, frame: Frame) -> tuple[Step, ...]:
    if frame.owner is not None:
        return workflow.all_steps[frame.owner].blocks[frame.block]
    return workflow.on_failure if frame.block == FAILURE_BLOCK else workflow.steps


def is_handling_failure(frames: Sequence[Frame]) -> bool:
    return bool(frames) and frames[0].block == FAILURE_BLOCK


def item_indexes(frames: Sequence[Frame]) -> tuple[int, ...]:
    return tuple(frame.loop.current for frame in frames if frame.loop)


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
    if entity is not None:
        roots["entity"] = entity
    if items:
        innermost = [frame for frame in frames if frame.loop][len(items) - 1]
        looping = steps_of(workflow, innermost)[innermost.at]
        roots["item"], roots["index"] = memory["items"][looping.id][items[-1]], items[-1]
    if ending and ending.failure and is_handling_failure(frames):
        roots["error"] = ending.failure.to_json()
    return Scope(roots)


def scope_of(workflow: Workflow, state: RunState, step: OpenStep | None = None) -> Scope:
    """The names that an open step can read, or those of the run as a whole."""
    progress = state.progress
    items, entity = (step.items, step.entity) if step else ((), None)
    return build_scope(workflow, state.memory, progress.frames, progress.ending, items, entity)
