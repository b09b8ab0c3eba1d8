"""A step that asks for an approval and waits for the answer, with reminders meanwhile."""

from typing import Any, Self

from msgspec import Struct, convert

from interlock.actions.base import Waiting
from interlock.core.approvals import ApprovalPolicy
from interlock.core.authority import Audience
from interlock.core.interpreter.messages import NotApproved, Outcome, Succeeded
from interlock.definition.machine import Requires
from interlock.engine.approvals import asking
from interlock.engine.chat import notifications
from interlock.engine.entities import lineage
from interlock.engine.kernel.tasks import WaitTask
from interlock.engine.runs.driver import InsideStep
from interlock.engine.steps import approvers
from interlock.engine.steps.mentions import mentions_in
from interlock.store.approvals import APPROVALS, ApprovalRow, Binding
from interlock.store.channels import CHANNELS
from interlock.store.tasks import TaskRow

# However short `remind` is, a request is repeated at most this often.
MOST_REMINDERS = 50


class Request(Struct, frozen=True):
    """What is stored with the step's wait."""

    approval: str
    reminders: int

    @classmethod
    def of(cls, wait: TaskRow) -> Self:
        return convert(WaitTask.of(wait).own, cls)


async def perform(inside: InsideStep) -> Outcome | Waiting:
    if inside.wait:
        return await _resume(inside, Request.of(inside.wait))
    work, args, entity = inside.work, inside.args, inside.open.entity
    binding, requires = None, None
    if args["for"] is not None and entity is not None:
        binding = Binding(entity["machine"], entity["id"], args["for"])
        requires = await _requirement(inside, binding, entity["state"])
    requesters = await lineage.requesters(work, inside.run)
    if requires:
        quorum = max(requires.quorum, args["quorum"])
        asked = [each.source for each in inside.step.args["from"] or ()]
        policy = ApprovalPolicy(Audience.required_by(requires, asked), quorum, requesters)
    else:
        policy = await approvers.of_step(inside, requesters)
    shortfall = await approvers.shortfall(work, policy, inside.run.channel)
    channel = await CHANNELS.require(work.tx, inside.run.channel)
    _, written = await mentions_in(inside, "message", channel)
    approval = await asking.request(
        work,
        inside.run,
        inside.step.id,
        inside.task_id,
        args["message"],
        written,
        policy,
        args["timeout"],
        binding,
        shortfall,
    )
    if shortfall:
        news = f'is short of approvers at step "{inside.step.id}"'
        await notifications.notify_about_run(work, inside.run, "few_approvers", news, shortfall)
    return _waiting(inside, approval, 0, shortfall)


async def _resume(inside: InsideStep, request: Request) -> Outcome | Waiting:
    work = inside.work
    approval = await APPROVALS.require(work.tx, request.approval)
    status = approval.status_at(work.now)
    if status == "pending":
        await asking.remind(work, inside.run, approval)
        return _waiting(inside, approval, request.reminders + 1)
    if status == "approved":
        return Succeeded(_output(approval, status))
    if status == "denied":
        denial = approval.answers[-1]
        why = f"{denial.name} denied it" + (f": {denial.note}" if denial.note else "")
        return NotApproved(_output(approval, status), why, expired=False)
    approval = await asking.close(work, approval, status, None)
    why = "the request was not approved in time"
    return NotApproved(_output(approval, status), why, expired=True)


def _waiting(
    inside: InsideStep, approval: ApprovalRow, reminders: int, note: str | None = None
) -> Waiting:
    until, every = approval.expires_at, inside.args["remind"]
    if every and reminders < MOST_REMINDERS:
        until = min(until, inside.work.now + every * 1000)
    # These outputs are shown during the wait, so that a reader of the run can find the request.
    known = {"approval_id": approval.id, "event_id": approval.event}
    return Waiting(until, note, Request(approval.id, reminders), "waiting_approval", known)


def _output(approval: ApprovalRow, status: str) -> dict[str, Any]:
    last = approval.answers[-1] if status != "expired" else None
    notes = [answer.note for answer in approval.answers if answer.note]
    return {
        "approved": status == "approved",
        "timed_out": status == "expired",
        "approver": last.member if last else "",
        "approver_name": last.name if last else "",
        "approvers": [answer.name for answer in approval.answers if answer.approved],
        "note": last.note if last and status == "denied" else "; ".join(notes),
        "event_id": approval.event,
        "approval_id": approval.id,
    }


async def _requirement(inside: InsideStep, binding: Binding, state: str) -> Requires | None:
    """The approval that the machine requires on the edge which the entity is likeliest to take."""
    machine = await inside.work.node.catalog.machine(inside.work.tx, binding.machine)
    edges = [edge for edge in machine.rules.edges if edge.event == binding.event and edge.requires]
    ahead = machine.rules.reachable_from(state)
    edges.sort(key=lambda edge: (edge.source != state, edge.source not in ahead))
    return edges[0].requires if edges else None
