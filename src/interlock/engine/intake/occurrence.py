"""What a trigger hands to admission, and the values that a run starts with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from interlock.core.inputs import inputs_from
from interlock.definition.workflow import Workflow
from interlock.store.causes import Cause
from interlock.store.workflows import WorkflowRow

_BUZZ_FIELDS = ("text", "author", "channel_id", "emoji", "message_id")


@dataclass(frozen=True, slots=True)
class Occurrence:
    """An event that may start a run."""

    cause: Cause
    # The values of `trigger`, `payload` and `headers` in the workflow's expressions.
    trigger: Mapping[str, Any] = field(default_factory=dict)
    payload: Any = None
    headers: Mapping[str, str] | None = None
    # The checked inputs of a requested run.
    inputs: Mapping[str, Any] | None = None
    requester: str | None = None
    # The workflows whose runs led to this event, oldest first.
    chain: tuple[str, ...] = ()
    # Set if the chain is too long: the reason why its workflows must not run again.
    loop_cut: str | None = None
    # Whether the same cause can arrive twice, so that admission must look for a duplicate.
    may_repeat: bool = False
    # False in a dry run, which is over before its entity can change.
    may_wait: bool = True
    parent_run: str | None = None
    parent_task: str | None = None
    # The scheduled time, if it has one.
    due_at: int | None = None


def roots_of(
    occurrence: Occurrence, row: WorkflowRow, definition: Workflow, now: int
) -> dict[str, Any]:
    # An absent field of `trigger` is looked up in the body, which only a requested run may do.
    blank = dict.fromkeys(_BUZZ_FIELDS, "")
    if (inputs := occurrence.inputs) is None:
        blank |= dict.fromkeys(definition.trigger.spec.variables, "")
        read = [name for name in definition.inputs if definition.reads_part_of("inputs", name)]
        inputs = inputs_from(definition.inputs, occurrence.payload, read)
    known = {"is_reply": False, "channel_id": row.channel, "timestamp": str(now // 1000)}
    return {
        "trigger": {**blank, **known, **occurrence.trigger},
        "payload": {} if occurrence.payload is None else occurrence.payload,
        "headers": occurrence.headers or {},
        "inputs": inputs,
        "workflow": {"id": row.id, "name": row.name},
    }
