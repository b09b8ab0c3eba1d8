"""Workflows, their decisions and the projects that hold them."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from interlock.server.shapes.common import Diagnostic, Key, Once, Time
from interlock.server.shapes.machines import Impact
from interlock.server.shapes.runs import RecentRun


class WorkflowInput(Struct):
    type: Literal["string", "integer", "number", "boolean", "list", "object"]
    required: bool
    default: Any
    choices: list[Any]
    description: str | None


class WorkflowSummary(Struct):
    id: str
    name: str
    version: int
    enabled: bool
    channel: str
    owner: Key
    trigger: str
    failing: bool
    disabled_reason: str | None
    cannot_run: str | None
    next_run_at: Time | None
    webhook_url: str | None
    verify: str | None
    file: str | None
    differs_from_file: bool
    inputs: dict[str, WorkflowInput]
    diagnostics: list[Diagnostic]
    created_at: Time
    updated_at: Time


class Workflow(WorkflowSummary):
    source: str


class SavedWorkflow(Workflow):
    webhook_secret: Once | UnsetType = UNSET


class SwitchedWorkflow(Workflow):
    cancelled_runs: int


class WorkflowOverview(WorkflowSummary):
    recent_runs: list[RecentRun]


class Decision(Struct):
    cause: str
    reason: str
    message: str
    at: Time


class Change(Struct):
    kind: Literal["machine", "channel", "workflow"]
    name: str
    action: Literal["created", "updated", "unchanged", "deleted"]
    file: str | None
    id: str | None
    diff: str
    webhook_secret: Once | None
    note: str | None
    new_webhook: bool


class Applied(Struct):
    changes: list[Change]
    diagnostics: list[Diagnostic]
    impact: Impact
