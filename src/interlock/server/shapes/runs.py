"""Runs, their traces, their approvals and the webhooks that start them."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, field

from interlock.core.approvals import Status as ApprovalStatus
from interlock.core.run_state import Failure
from interlock.server.shapes.common import Key, Time

RunStatus = Literal[
    "pending", "running", "waiting", "waiting_approval", "completed", "failed", "cancelled"
]


class Step(Struct):
    id: str
    status: str
    action: str | None
    items: list[int]
    input: Any
    output: Any
    error: Failure | None
    attempts: int
    notes: list[str]
    started_at: Time
    finished_at: Time | None
    waiting_until: Time | None


class Run(Struct):
    """`steps` is left out of a list that is asked for with `steps=false`.

    A trace too large for one answer has `steps_next`: read the run with that as `after`.
    """

    id: str
    status: RunStatus
    error: Failure | None
    workflow: str
    workflow_name: str
    version: int
    latest_version: int | None
    channel: str
    trigger: str
    cause: str
    owner: Key
    requester: Key | None
    started_by: Key | None
    parent_run: str | None
    rerun_of: str | None
    waiting_for_entity: str | None
    created_at: Time
    finished_at: Time | None
    steps: list[Step] | UnsetType = UNSET
    steps_next: str | UnsetType = UNSET


class RecentRun(Struct):
    id: str
    status: RunStatus
    error: Failure | None
    created_at: Time


class ExportedRun(Struct):
    name: str
    scenario: str


class Declined(Struct):
    reason: str
    message: str


class Rehearsed(Struct):
    run: Run | None
    declined: Declined | None


class ApprovalAnswer(Struct):
    member: Key
    name: str
    approved: bool
    note: str
    at: Time
    via: str
    event_id: str | None


class ApprovedMove(Struct):
    machine: str
    entity: str
    event: str


class Approval(Struct, kw_only=True):
    id: str
    run: str
    status: ApprovalStatus
    message: str
    workflow: str
    step: str
    channel: str
    message_id: str
    approvers: list[str]
    quorum: int
    answers: list[ApprovalAnswer]
    move: ApprovedMove | None = field(name="for")
    created_at: Time
    expires_at: Time | None


class HookReceipt(Struct):
    run_id: str | None
    workflow_id: str
    status: str
    reason: str | UnsetType = UNSET


class SlackChallenge(Struct):
    challenge: Any
