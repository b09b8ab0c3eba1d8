"""The shapes of the API's answers, which routes declare and the OpenAPI document is made from.

The views build plain dictionaries, and a test holds those to these. A field that has a default is
sometimes absent.
"""

from datetime import datetime
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType, field

from interlock.core.approvals import Status as ApprovalStatus
from interlock.core.interpreter.state import Failure

T = TypeVar("T")
Time = Annotated[datetime, Meta(tz=True)]
Key = Annotated[str, Meta(description="A member's id, which is a public key in hex")]
Once = Annotated[str, Meta(description="Shown only this once")]
RunStatus = Literal[
    "pending", "running", "waiting", "waiting_approval", "completed", "failed", "cancelled"
]


class Page(Struct, Generic[T]):
    """Pass `next` as `after` for the following page. It is null on the last."""

    items: list[T]
    next: str | None


class Health(Struct):
    status: Literal["ok"]


class Member(Struct):
    id: Key
    name: str
    roles: list[str]


class AddedMember(Member):
    token: Once | None


class IssuedToken(Struct):
    id: Key
    token: Once


class CommunityName(Struct):
    id: str
    name: str


class Me(Member):
    community: CommunityName
    runs_channels: Annotated[list[str], Meta(description="Those they own or are an admin of")]


class Community(CommunityName):
    host: str | None
    created_at: Time


class FoundedCommunity(Community):
    token: Once
    admin: Member


class Channel(Struct):
    id: str
    name: str
    topic: str | None
    archived: bool
    private: bool
    created_at: Time


class ChannelMember(Struct):
    id: Key
    name: str
    role: str


class _Posted(Struct):
    id: str
    channel: str | None
    author: Key
    author_name: str
    workflow: str | None
    run: str | None
    created_at: Time


class Reaction(_Posted):
    message_id: str
    emoji: str


class ReactionSummary(Struct):
    emoji: str
    author: Key


class Message(_Posted):
    kind: Literal["message", "diff"]
    text: str
    mentions: list[Key]
    reply_to: str | None
    reactions: list[ReactionSummary]
    repo: str | UnsetType | None = UNSET
    commit: str | UnsetType | None = UNSET


class FailingPath(Struct):
    machine: str
    states: list[str]
    step: str
    event: str | None
    to: str | None


class Diagnostic(Struct):
    """A problem in a file. One that is about the request itself has no place."""

    file: str | None
    line: int | None
    column: int | None
    level: Literal["error", "warning"]
    code: str
    message: str
    length: int | UnsetType = UNSET
    hint: str | UnsetType | None = UNSET
    notes: list[str] | UnsetType = UNSET
    path: FailingPath | UnsetType = UNSET


class Problem(Struct):
    """RFC 9457. Some codes bring further fields."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    diagnostics: list[Diagnostic] | UnsetType = UNSET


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
    next_run_at: Time | None
    webhook_url: str | None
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


class Version(Struct):
    version: int
    author: Key
    created_at: Time
    source: str


class Decision(Struct):
    cause: str
    reason: str
    message: str
    at: Time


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
    """`steps` is left out of a list that is asked for with `steps=false`."""

    id: str
    status: RunStatus
    error: Failure | None
    workflow: str
    workflow_name: str
    version: int
    channel: str
    trigger: str
    cause: str
    owner: Key
    requester: Key | None
    parent_run: str | None
    created_at: Time
    finished_at: Time | None
    steps: list[Step] | UnsetType = UNSET


class ExportedRun(Struct):
    name: str
    scenario: str


class HookReceipt(Struct):
    run_id: str | None
    workflow_id: str
    status: str
    reason: str | UnsetType = UNSET


class ApprovalAnswer(Struct):
    member: Key
    name: str
    approved: bool
    note: str
    at: Time
    via: str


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


class SecretScope(Struct):
    name: str
    machine: str | None
    hosts: list[str]
    channels: list[str]
    setter: Key
    updated_at: Time


class Move(Struct):
    event: str
    source: str = field(name="from")
    to: str


class GuardedMove(Move):
    actors: list[str]


class Machine(Struct):
    name: str
    version: int
    initial: str
    final: list[str]
    states: list[str]
    transitions: list[GuardedMove]
    counts: dict[str, int]
    source: str


class BrokenWorkflow(Struct):
    id: str
    name: str
    code: str
    message: str


class BrokenRun(Struct):
    id: str
    workflow: str
    code: str
    message: str


class StrandedEntities(Struct):
    machine: str
    state: str
    count: int
    ids: list[str]


class Impact(Struct):
    workflows: list[BrokenWorkflow]
    runs: list[BrokenRun]
    entities: list[StrandedEntities]


class SavedMachine(Machine):
    impact: Impact
    diagnostics: list[Diagnostic]


class MachineVersion(Version):
    forced: bool


class Coverage(Struct):
    uncovered: list[Move]


class Change(Struct):
    kind: Literal["machine", "channel", "workflow"]
    name: str
    action: Literal["created", "updated", "unchanged", "deleted"]
    file: str | None
    id: str | None
    diff: str
    webhook_secret: Once | None


class Applied(Struct):
    changes: list[Change]
    diagnostics: list[Diagnostic]
    impact: Impact


class EntityEvent(Struct):
    seq: int
    kind: str
    event: str | None
    source: str | None = field(name="from")
    to: str | None
    actor: str | None
    run: str | None
    data: Any
    machine_version: int
    at: Time


class EntitySummary(Struct):
    id: str
    machine: str
    state: str
    seq: int
    hold: Literal["reserved", "in_doubt"] | None
    in_doubt: bool
    updated_at: Time


class Entity(EntitySummary):
    events: list[EntityEvent]


class AuditEntry(Struct):
    seq: int
    at: Time
    actor: str | None
    action: str
    subject: str
    detail: Any


class Head(Struct):
    machine: str
    entity: str
    seq: int
    hash: str


class LogProblem(Struct):
    machine: str
    entity: str
    seq: int | None
    code: str
    message: str


class Verification(Struct):
    ok: bool
    entities: int
    events: int
    problems: list[LogProblem]


class SlackChallenge(Struct):
    challenge: Any


class RecentRun(Struct):
    id: str
    status: RunStatus
    error: Failure | None
    created_at: Time


class WorkflowOverview(WorkflowSummary):
    recent_runs: list[RecentRun]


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


class Declined(Struct):
    reason: str
    message: str


class Rehearsed(Struct):
    run: Run | None
    declined: Declined | None


class SignInLink(Struct):
    url: Once
    expires_at: Time


class Session(Struct):
    signed_in: bool
    continue_at: str | UnsetType | None = UNSET
