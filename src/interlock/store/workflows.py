"""Workflows and their versions."""

from interlock.store.channels import readable_by
from interlock.store.members import MemberRow
from interlock.store.table import Page, Row, Table
from interlock.store.transaction import Transaction


class WorkflowRow(Row, frozen=True, kw_only=True):
    id: str
    seq: int
    channel: str
    owner: str
    name: str
    version: int
    digest: str
    trigger_on: str
    enabled: bool
    created_at: int
    updated_at: int
    watched_machine: str | None = None
    # Set when Interlock switched it off, rather than a person.
    disabled_reason: str | None = None
    # A channel admin may undo another admin's switching off, and never the owner's.
    off_by_admin: bool = False
    # "project/file", if `apply` made it.
    origin: str | None = None
    hook_digest: str | None = None
    previous_hook_digest: str | None = None
    previous_hook_until: int | None = None
    failing: bool = False
    owner_told_at: int | None = None
    # The row is kept for its runs, and so that a stale update cannot bring the workflow back.
    deleted: bool = False
    # A forced change of a machine has made this version illegal.
    broken: bool = False
    # With `origin`: the member who applied it, and the version that came from its file.
    applied_by: str | None = None
    applied_version: int | None = None


class VersionRow(Row, frozen=True, kw_only=True):
    workflow: str
    seq: int
    digest: str
    source: str
    author: str
    created_at: int
    position: int


WORKFLOWS = Table("workflow", WorkflowRow, "id")
VERSIONS = Table("workflow_version", VersionRow, "workflow", "seq", append_only=True)


async def workflows_in(tx: Transaction, channel: str) -> list[WorkflowRow]:
    return await WORKFLOWS.where(tx, "channel = ? AND NOT deleted ORDER BY seq", channel)


async def workflows_watching(tx: Transaction, machine: str) -> list[WorkflowRow]:
    found = await WORKFLOWS.where(tx, "watched_machine = ? AND NOT deleted", machine)
    return sorted(found, key=lambda workflow: workflow.seq)


async def has_workflows(tx: Transaction) -> bool:
    """Deleted workflows count too."""
    return await WORKFLOWS.first(tx, "TRUE") is not None


async def all_workflows(tx: Transaction) -> list[WorkflowRow]:
    return await WORKFLOWS.where(tx, "NOT deleted ORDER BY seq")


async def workflows_applied_by(tx: Transaction, member: str) -> list[WorkflowRow]:
    """Includes deleted workflows, unless the project itself deleted them."""
    return await WORKFLOWS.where(tx, "applied_by = ? ORDER BY seq", member)


async def workflows_of_project(
    tx: Transaction, project: str, *, deleted: bool = False
) -> list[WorkflowRow]:
    """The workflows of every member's project of this name."""
    clause = "substr(origin, 1, CAST(? AS INTEGER)) = ? AND deleted = ? ORDER BY seq"
    return await WORKFLOWS.where(tx, clause, len(project) + 1, f"{project}/", deleted)


async def version_with_digest(tx: Transaction, workflow: str, digest: str) -> int | None:
    clause = "workflow = ? AND digest = ? ORDER BY seq DESC"
    found = await VERSIONS.first(tx, clause, workflow, digest)
    return found.seq if found else None


async def page_workflows(
    tx: Transaction, page: Page, reader: MemberRow, channel: str | None = None
) -> list[WorkflowRow]:
    readable = readable_by(tx, reader, "channel")
    return await WORKFLOWS.page(tx, page, *readable, channel=channel, deleted=False)


async def workflows_called(tx: Transaction, channel: str, reference: str) -> list[WorkflowRow]:
    """The channel's workflows with this id or name."""
    clause = "channel = ? AND (id = ? OR name = ?) AND NOT deleted ORDER BY seq"
    return await WORKFLOWS.where(tx, clause, channel, reference, reference)
