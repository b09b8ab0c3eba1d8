"""Answers `workflows why`: why events started no run, and whether any event could start one."""

from interlock.definition.diagnostics import DefinitionError
from interlock.engine import privacy
from interlock.engine.authority import access
from interlock.engine.intake import filters
from interlock.engine.intake.decisions import DECISIONS_KEPT
from interlock.engine.kernel.work import Work
from interlock.errors import Forbidden, Refusal
from interlock.limits import NO_LIMIT
from interlock.store.intake import DECISIONS, PASSED_OVER, DecisionRow
from interlock.store.members import MemberRow
from interlock.store.table import Page
from interlock.store.workflows import VERSIONS, WorkflowRow

_EVERYTHING = Page(NO_LIMIT, newest_first=True)


async def decisions_for(
    work: Work, reader: MemberRow, workflow: WorkflowRow, page: Page
) -> list[DecisionRow]:
    """A page of decisions, without the messages that the reader may not see."""
    rows = await decisions_of(work, workflow, page)
    return await privacy.decisions_for(work, reader, workflow, rows)


async def decisions_of(work: Work, workflow: WorkflowRow, page: Page) -> list[DecisionRow]:
    rows = await DECISIONS.page(work.tx, _EVERYTHING, workflow=workflow.id)
    rows += await _passed_over(work, workflow, {row.cause for row in rows})
    rows = sorted(rows, key=lambda row: row.seq)[-DECISIONS_KEPT:]
    if page.newest_first:
        return [row for row in rows[::-1] if row.seq < (page.after or NO_LIMIT)][: page.limit]
    return [row for row in rows if row.seq > (page.after or 0)][: page.limit]


async def why_cannot_run(work: Work, row: WorkflowRow) -> str | None:
    """The fault for which every event would be declined, if there is one."""
    definition = (await work.node.catalog.candidate(work.tx, row)).definition
    if isinstance(definition, Refusal):
        return definition.message
    try:
        outside = definition.calls_outside
        await access.require_authority(work, row.owner, row.channel, outside=outside)
    except Forbidden as error:
        return error.message
    return None


async def _passed_over(work: Work, workflow: WorkflowRow, recorded: set[str]) -> list[DecisionRow]:
    """Repeat the prefilter on the channel's events, each with the version in force at its time."""
    found = []
    version = await VERSIONS.get(work.tx, workflow.id, workflow.version)
    for event in await PASSED_OVER.page(work.tx, _EVERYTHING, channel=workflow.channel):
        while version and version.position > event.seq:
            version = await VERSIONS.get(work.tx, workflow.id, version.seq - 1)
        if version is None:
            break
        try:
            definition = await work.node.catalog.version(work.tx, workflow.id, version.seq)
        except DefinitionError:
            continue
        if event.cause in recorded or event.trigger_on != definition.trigger.on:
            continue
        if why := filters.why_left_out(definition, event.fields):
            row = DecisionRow(
                workflow=workflow.id,
                seq=event.seq,
                at=event.at,
                cause=event.cause,
                reason=why.code,
                message=why.message,
                is_public=True,
            )
            found.append(row)
    return found
