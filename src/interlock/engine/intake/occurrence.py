"""What a trigger hands to intake, and the values that a run gets from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from interlock.core.inputs import inputs_from
from interlock.definition.workflow import Workflow
from interlock.store.workflows import WorkflowRow

# A member or another workflow asked for the run, whatever the workflow's trigger is.
BY_HAND = ("manual", "run_workflow")
_BUZZ_FIELDS = ("text", "author", "channel_id", "emoji", "message_id")


@dataclass(frozen=True, slots=True)
class Occurrence:
    on: str
    # Names what happened. One cause starts one run of a workflow, ever.
    cause: str
    trigger: Mapping[str, Any] = field(default_factory=dict)
    payload: Any = None
    headers: Mapping[str, str] | None = None
    # Checked inputs, if somebody asked for this run.
    inputs: Mapping[str, Any] | None = None
    requester: str | None = None
    chain: tuple[str, ...] = ()
    # Why the workflows that are in the chain must not answer again, if it has gone on too long.
    loop_cut: str | None = None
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
    # A field that is absent would be looked up in the body. Only in a run by hand may it be.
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
