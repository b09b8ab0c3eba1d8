"""Workflows and machines as they are drawn, and drafts of them."""

from msgspec import Struct, field

from interlock.server.shapes.common import Diagnostic
from interlock.server.shapes.machines import Impact, Move
from interlock.server.shapes.workflows import WorkflowInput


class TriggerOutline(Struct):
    on: str
    detail: str | None
    filter: str | None
    line: int


class StepOutline(Struct, kw_only=True):
    id: str
    name: str | None
    action: str | None
    detail: str | None
    condition: str | None = field(name="if")
    for_each: str | None
    continue_on_error: bool
    line: int
    blocks: dict[str, list["StepOutline"]]


class WorkflowOutline(Struct):
    name: str
    description: str | None
    trigger: TriggerOutline
    machine: str | None
    inputs: dict[str, WorkflowInput]
    steps: list[StepOutline]
    on_failure: list[StepOutline]


class MachineOutline(Struct):
    name: str
    initial: str
    final: list[str]
    states: list[str]
    transitions: list[Move]


class CheckedWorkflow(Struct):
    diagnostics: list[Diagnostic]
    outline: WorkflowOutline | None


class CheckedMachine(Struct):
    diagnostics: list[Diagnostic]
    outline: MachineOutline | None
    impact: Impact | None
