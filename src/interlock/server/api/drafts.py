"""What an editor asks about a text that is not saved. Nothing here changes anything."""

import asyncio

from msgspec import field

from interlock.core.machine import Machine
from interlock.core.machine_checks import check_machine
from interlock.definition.diagnostics import errors_in
from interlock.definition.parse.machine import parse_machine
from interlock.engine.authority import access
from interlock.engine.commands import workflows
from interlock.engine.commands.machine_impact import impact_of
from interlock.engine.dry_run import Assumptions, DryRunRequest, Sample, try_draft
from interlock.engine.kernel.work import Work
from interlock.engine.runs.decisions import Declined
from interlock.errors import Overloaded
from interlock.server import shapes
from interlock.server.requests.answers import Answer
from interlock.server.requests.bodies import Body
from interlock.server.requests.call import Call
from interlock.server.requests.routing import Routes
from interlock.server.views import outlines, runs
from interlock.server.views.common import Json
from interlock.server.views.workflows import diagnostics
from interlock.store.members import MemberRow

routes = Routes("drafts")


class WorkflowDraft(Body, frozen=True):
    source: str
    # The workflow that it would replace.
    workflow: str | None = None


class DryRun(Body, frozen=True):
    source: str
    sample: Sample = field(default_factory=Sample)
    assume: Assumptions = field(default_factory=Assumptions)
    # The workflow that it is an edit of.
    workflow: str | None = None


class MachineDraft(Body, frozen=True):
    source: str


@routes.call(
    "POST /channels/{id}/drafts/check",
    "Check a workflow without saving it",
    body=WorkflowDraft,
    answer=shapes.CheckedWorkflow,
)
async def check_workflow(call: Call[WorkflowDraft]) -> Json:
    await call.authenticate()
    draft, replaced = await call.engine.node.catalog.draft(call.body.source), call.body.workflow

    async def check(work: Work, actor: MemberRow) -> Json:
        channel = await access.readable_channel(work, actor, call["id"])
        before = await access.readable_workflow(work, actor, replaced) if replaced else None
        found = await workflows.diagnose(work, actor.id, channel.id, before, draft)
        outline = draft.parsed.partial and outlines.workflow(draft.parsed.partial)
        return {"diagnostics": diagnostics(found), "outline": outline}

    return await call.read(check)


@routes.call(
    "POST /channels/{id}/drafts/dry-run",
    "Run a workflow, and undo it all",
    body=DryRun,
    answer=shapes.Rehearsed,
)
async def dry_run(call: Call[DryRun]) -> Answer:
    caller, body = await call.authenticate(), call.body
    try:
        call.service.dry_runs.spend(call.claim.community, caller.id)
    except Overloaded as error:
        error.message += " (limit dry_runs_per_minute)"
        raise
    draft = await call.engine.node.catalog.draft(body.source)
    request = DryRunRequest(draft, body.sample, body.assume, body.workflow)

    async def run(work: Work, actor: MemberRow) -> Json:
        channel = await access.readable_channel(work, actor, call["id"])
        result = await try_draft(work, actor, channel, request)
        if isinstance(result, Declined):
            declined = {"reason": result.reason, "message": result.message}
            return {"run": None, "declined": declined}
        return {"run": await runs.run(work, actor, result), "declined": None}

    return await call.write(run, dry_run=True)


@routes.call(
    "POST /drafts/machine",
    "Check a machine, and what it would break",
    body=MachineDraft,
    answer=shapes.CheckedMachine,
)
async def check_machine_draft(call: Call[MachineDraft]) -> Json:
    access.require_keeper(await call.authenticate(), "change a machine")
    source, limits = call.body.source, call.engine.node.limits
    parsed = await asyncio.to_thread(parse_machine, source, "machine.yaml", limits=limits)
    found, definition = list(parsed.diagnostics), parsed.partial
    if definition is None:
        return {"diagnostics": diagnostics(found), "outline": None, "impact": None}
    found += await asyncio.to_thread(check_machine, definition)
    machine = Machine(definition, source)

    async def impact(work: Work, actor: MemberRow) -> Json:
        before = await work.node.catalog.loadable_machines(work.tx)
        return (await impact_of(work, before, [machine])).to_json()

    return {
        "diagnostics": diagnostics(found),
        "outline": outlines.machine(machine),
        "impact": None if errors_in(found) else await call.read(impact),
    }
