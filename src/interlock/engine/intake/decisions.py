"""Why a trigger started no run. The latest reasons of each workflow are kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from interlock.definition.text import cut
from interlock.engine import privacy
from interlock.engine.intake import prefilter
from interlock.engine.kernel.work import NodeCache, Work
from interlock.errors import InterlockError
from interlock.limits import NO_LIMIT
from interlock.store.intake import (
    DECISIONS,
    PASSED_OVER,
    DecisionRow,
    PassedOverRow,
    trim_decisions,
    trim_passed_over,
)
from interlock.store.members import MemberRow
from interlock.store.runs import RunRow
from interlock.store.table import Page
from interlock.store.workflows import WorkflowRow

DECISIONS_KEPT = 200
_TRIM_EVERY = 50
# By community and workflow. It is bounded, since each dry run has a new workflow id, and a
# forgotten count only makes the next trim come sooner.
_MADE = NodeCache[tuple[str, str], int](16384)
_EVERYTHING = Page(NO_LIMIT, newest_first=True)


@dataclass(frozen=True, slots=True)
class Declined:
    reason: str
    message: str
    # For a duplicate, the run that the first one started.
    run: RunRow | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Refused(Declined):
    """The sender is to be answered with `error`, once the record has been committed."""

    error: InterlockError


D = TypeVar("D", bound=Declined)


async def record(work: Work, workflow: str, cause: str, declined: D) -> D:
    if _is_time_to_trim(work, workflow):
        await trim_decisions(work.tx, workflow, DECISIONS_KEPT - _TRIM_EVERY)
    seq, message = work.tx.next_seq(), cut(declined.message, 2000)
    DECISIONS.put(work.tx, DecisionRow(workflow, seq, work.now, cause, declined.reason, message))
    return declined


async def record_passed_over(
    work: Work, channel: str, on: str, cause: str, fields: Mapping[str, Any]
) -> None:
    """One row for all the workflows that `prefilter.select_candidates` has left out."""
    if _is_time_to_trim(work, f"{channel}/{on}"):
        await trim_passed_over(work.tx, channel, on, DECISIONS_KEPT - _TRIM_EVERY)
    row = PassedOverRow(channel, on, work.tx.next_seq(), work.now, cause, dict(fields))
    PASSED_OVER.put(work.tx, row)


async def page_of(work: Work, workflow: WorkflowRow, page: Page) -> list[DecisionRow]:
    events = await PASSED_OVER.page(work.tx, _EVERYTHING, channel=workflow.channel)
    rows = await DECISIONS.page(work.tx, _EVERYTHING, workflow=workflow.id)
    judged = {row.cause for row in rows}
    rows += await prefilter.reasons_for(
        work, workflow, [e for e in events if e.cause not in judged]
    )
    rows = sorted(rows, key=lambda row: row.seq)[-DECISIONS_KEPT:]
    if page.newest_first:
        return [row for row in rows[::-1] if row.seq < (page.after or NO_LIMIT)][: page.limit]
    return [row for row in rows if row.seq > (page.after or 0)][: page.limit]


async def page_for(
    work: Work, reader: MemberRow, workflow: WorkflowRow, page: Page
) -> list[DecisionRow]:
    return await privacy.decisions_for(work, reader, workflow, await page_of(work, workflow, page))


def _is_time_to_trim(work: Work, stream: str) -> bool:
    made, key = _MADE.of(work), (work.tx.community, stream)
    return made.put(key, (made.get(key) or 0) + 1) % _TRIM_EVERY == 1
