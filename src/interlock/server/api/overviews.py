"""The console's summaries of workflows: their outlines and their latest runs."""

from functools import partial

from interlock.engine import privacy
from interlock.engine.authority import access
from interlock.engine.kernel.work import Work
from interlock.errors import NotFound
from interlock.server import paging, shapes
from interlock.server.requests.bodies import Body
from interlock.server.requests.call import Call
from interlock.server.requests.routing import Routes
from interlock.store.members import MemberRow
from interlock.store.runs import RUNS
from interlock.store.table import Page
from interlock.store.workflows import WorkflowRow, page_workflows

RECENT_RUNS = 12

routes = Routes("workflows")


@routes.job("GET /overview", "List workflows with their latest runs", query=["channel"])
async def overview(
    call: Call[Body], work: Work, actor: MemberRow
) -> paging.Page[shapes.WorkflowOverview]:
    fetch = partial(page_workflows, work.tx, reader=actor, channel=call.query.id("channel"))
    found = await paging.find(call.query.page(), fetch)
    return await found.expanded(partial(_with_recent_runs, work, actor))


@routes.job("GET /workflows/{id}/outline", "A workflow's steps, for drawing", query=["version"])
async def outline(call: Call[Body], work: Work, actor: MemberRow) -> shapes.WorkflowOutline:
    row = await access.readable_workflow(work, actor, call["id"])
    version = call.query.number("version", 1) or row.version
    if version > row.version:
        raise NotFound(f"the workflow has no version {version}", code="unknown_version")
    return shapes.WorkflowOutline.from_definition(
        await work.node.catalog.version(work.tx, row.id, version)
    )


async def _with_recent_runs(
    work: Work, reader: MemberRow, row: WorkflowRow
) -> shapes.WorkflowOverview:
    latest = await RUNS.page(work.tx, Page(RECENT_RUNS, newest_first=True), workflow=row.id)
    recent = [
        shapes.RecentRun.of(run, error=await privacy.error_of(work, run, reader)) for run in latest
    ]
    return await shapes.WorkflowOverview.read(work, row, recent_runs=recent)
