"""Runs: starting, reading, cancelling, retrying and rerunning."""

from functools import partial
from typing import Any

from interlock.engine.authority import access
from interlock.engine.commands import reruns, run_control
from interlock.engine.kernel.work import Work
from interlock.engine.runs import privacy
from interlock.engine.runs.decisions import Declined
from interlock.engine.triggers import manual
from interlock.errors import Conflict, NotFound, TooLarge
from interlock.limits import MIB
from interlock.server import paging, shapes
from interlock.server.requests.answers import Answer, refusal
from interlock.server.requests.bodies import Body
from interlock.server.requests.call import Call
from interlock.server.requests.query import PAGING
from interlock.server.requests.routing import Routes
from interlock.server.views import runs as views
from interlock.server.views.common import Json
from interlock.store.members import MemberRow
from interlock.store.runs import STATUSES, RunRow, page_runs, traced_size

# An export is made whole, in memory.
EXPORTED_BYTES = 16 * MIB
_FILTERS = ("status", "steps", *PAGING)

routes = Routes("runs")


class NewRun(Body, frozen=True):
    inputs: dict[str, Any] | None = None


class Retry(Body, frozen=True):
    latest: bool = False


class Rerun(Body, frozen=True):
    force: bool = False


@routes.job(
    "POST /workflows/{id}/runs", "Start a run by hand", body=NewRun, status=201, answer=shapes.Run
)
async def start(call: Call[NewRun], work: Work, actor: MemberRow) -> Json | Answer:
    started = await manual.start_run(work, actor, call["id"], call.body.inputs or {})
    return await _started(work, actor, started)


@routes.job(
    "GET /workflows/{id}/runs",
    "List a workflow's runs",
    query=_FILTERS,
    answer=shapes.Page[shapes.Run],
)
async def list_of_workflow(call: Call[Body], work: Work, actor: MemberRow) -> Json:
    row = await access.readable_workflow(work, actor, call["id"])
    return await _listing(call, work, actor, row.id)


@routes.job(
    "GET /runs",
    "List runs, those of deleted workflows too",
    query=["workflow", *_FILTERS],
    answer=shapes.Page[shapes.Run],
)
async def list_all(call: Call[Body], work: Work, actor: MemberRow) -> Json:
    return await _listing(call, work, actor, call.query.id("workflow"))


@routes.job("GET /runs/{id}", "Read a run and its trace", query=["after"], answer=shapes.Run)
async def get(call: Call[Body], work: Work, actor: MemberRow) -> Json:
    row = await access.readable_run(work, actor, call["id"])
    return await views.run(work, actor, row, after=call.query.number("after"))


@routes.job(
    "GET /runs/{id}/export", "A run as a scenario for `interlock test`", answer=shapes.ExportedRun
)
async def export(call: Call[Body], work: Work, actor: MemberRow) -> Json:
    from interlock.scenarios.export import export_run

    row = await privacy.replayable_run(work, actor, call["id"])
    if await traced_size(work.tx, row, EXPORTED_BYTES) > EXPORTED_BYTES:
        raise TooLarge(
            f"the traces of this run and those it called hold over {EXPORTED_BYTES} bytes, which is"
            " the limit for an export"
        )
    name, scenario = await export_run(work, row)
    return {"name": name, "scenario": scenario}


@routes.job("POST /runs/{id}/cancel", "Cancel a run", answer=shapes.Run)
async def cancel(call: Call[Body], work: Work, actor: MemberRow) -> Json:
    return await views.run(work, actor, await run_control.cancel_run(work, actor, call["id"]))


@routes.job(
    "POST /runs/{id}/retry",
    "Take a failed run up at the step that failed",
    body=Retry,
    query=["latest"],
    answer=shapes.Run,
)
async def retry(call: Call[Retry], work: Work, actor: MemberRow) -> Json:
    latest = call.query.flag("latest") or call.body.latest
    retried = await run_control.retry_run(work, actor, call["id"], latest=latest)
    return await views.run(work, actor, retried)


@routes.job(
    "POST /runs/{id}/rerun",
    "Start the current version on a run's event",
    body=Rerun,
    query=["force"],
    status=201,
    answer=shapes.Run,
)
async def rerun(call: Call[Rerun], work: Work, actor: MemberRow) -> Json | Answer:
    force = call.query.flag("force") or call.body.force
    return await _started(work, actor, await reruns.rerun(work, actor, call["id"], force=force))


async def _started(work: Work, actor: MemberRow, started: RunRow | Declined) -> Json | Answer:
    if isinstance(started, Declined):
        kind = NotFound if started.reason == "unknown_entity" else Conflict
        return refusal(kind(started.message, code=started.reason))
    return await views.run(work, actor, started)


async def _listing(call: Call[Body], work: Work, actor: MemberRow, workflow: str | None) -> Json:
    status, steps = call.query.choice("status", STATUSES), call.query.flag("steps", default=True)
    fetch = partial(page_runs, work.tx, reader=actor, workflow=workflow, status=status)
    found = await paging.find(call.query.page(), fetch)
    return await found.expanded(partial(views.run if steps else views.summary, work, actor))
