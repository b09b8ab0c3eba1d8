"""Workflows, their versions and their decisions."""

from collections.abc import Iterable
from dataclasses import asdict

from interlock.definition.diagnostics import Diagnostic
from interlock.definition.workflow import Workflow
from interlock.engine.commands.apply import Applied
from interlock.engine.commands.workflows import Saved
from interlock.engine.intake.declining import why_cannot_run
from interlock.engine.kernel.work import Work
from interlock.engine.triggers import schedule
from interlock.server.views.common import Json, iso
from interlock.store.intake import DecisionRow
from interlock.store.workflows import VERSIONS, VersionRow, WorkflowRow


async def summary(work: Work, row: WorkflowRow) -> Json:
    definition = (await work.node.catalog.candidate(work.tx, row)).definition
    inputs = definition.inputs if isinstance(definition, Workflow) else {}
    verify = definition.trigger.verify if isinstance(definition, Workflow) else None
    is_timed = row.enabled and row.trigger_on == "schedule"
    hook_url = f"{work.node.public_url}/c/{work.tx.community}/hooks/{row.id}"
    return {
        "id": row.id,
        "name": row.name,
        "version": row.version,
        "enabled": row.enabled,
        "channel": row.channel,
        "owner": row.owner,
        "trigger": row.trigger_on,
        "failing": row.failing,
        "disabled_reason": row.disabled_reason,
        "cannot_run": await why_cannot_run(work, row),
        "next_run_at": iso(await schedule.next_firing(work, row.id)) if is_timed else None,
        "webhook_url": hook_url if row.trigger_on == "webhook" else None,
        "verify": verify.scheme if verify else None,
        "file": row.origin,
        "differs_from_file": row.applied_version not in (None, row.version),
        "inputs": {name: asdict(declared) for name, declared in inputs.items()},
        "diagnostics": [],
        "created_at": iso(row.created_at),
        "updated_at": iso(row.updated_at),
    }


async def workflow(work: Work, row: WorkflowRow) -> Json:
    stored = await VERSIONS.require(work.tx, row.id, row.version)
    return await summary(work, row) | {"source": stored.source}


async def saved(work: Work, result: Saved) -> Json:
    view = await workflow(work, result.row) | {"diagnostics": diagnostics(result.diagnostics)}
    return view | ({"webhook_secret": result.webhook_secret} if result.webhook_secret else {})


def diagnostics(found: Iterable[Diagnostic]) -> list[Json]:
    return [diagnostic.to_json() for diagnostic in found]


def version(row: VersionRow) -> Json:
    return {
        "version": row.seq,
        "author": row.author,
        "created_at": iso(row.created_at),
        "source": row.source,
    }


def decision(row: DecisionRow) -> Json:
    return {"cause": row.cause, "reason": row.reason, "message": row.message, "at": iso(row.at)}


def applied(result: Applied) -> Json:
    return {
        "changes": [asdict(change) for change in result.changes],
        "diagnostics": diagnostics(result.diagnostics),
        "impact": result.impact.to_json(),
    }
