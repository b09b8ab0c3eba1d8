"""Approvals and the hashes of their tokens."""

from msgspec import Struct

from interlock.core.approvals import Answer, ApprovalPolicy
from interlock.store.table import Row, Table
from interlock.store.transaction import Transaction


class Binding(Struct, frozen=True):
    """The one transition that an approval is for."""

    machine: str
    entity: str
    event: str


class ApprovalRow(Row, frozen=True, kw_only=True):
    id: str
    seq: int
    run: str
    task: str
    step: str
    workflow: str
    channel: str
    message: str
    # The id of the message that posted the request.
    event: str
    policy: ApprovalPolicy
    status: str
    created_at: int
    expires_at: int
    binding: Binding | None = None
    answers: tuple[Answer, ...] = ()
    # Whether the transition that it is for has been made with it.
    used: bool = False

    def status_at(self, now: int) -> str:
        """A request is expired from `expires_at` on, even if its task has not been handled yet."""
        return "expired" if self.status == "pending" and now >= self.expires_at else self.status


class ApprovalToken(Row, frozen=True, kw_only=True):
    digest: str
    approval: str
    member: str


APPROVALS = Table("approval", ApprovalRow, "id", group="run")
APPROVAL_TOKENS = Table("approval_token", ApprovalToken, "digest")


async def approvals_of(tx: Transaction, run: str) -> list[ApprovalRow]:
    return sorted(await APPROVALS.group(tx, run), key=lambda approval: approval.seq)
