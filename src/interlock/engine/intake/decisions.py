"""The record of why an event started no run. The latest decisions of each workflow are kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from interlock.definition.text import cut
from interlock.engine.kernel.work import NodeCache, Work
from interlock.errors import InterlockError
from interlock.store.causes import Cause
from interlock.store.intake import DECISIONS, PASSED_OVER, DecisionRow, PassedOverRow, trim
from interlock.store.runs import RunRow
from interlock.store.table import Table

DECISIONS_KEPT = 200
_TRIM_EVERY = 50
# Counts rows by community and workflow. It is bounded, since each dry run has a new workflow id,
# and a forgotten count only makes the next trim come sooner.
_RECORDED = NodeCache[tuple[str, ...], int](16384)


@dataclass(frozen=True, slots=True)
class Declined:
    reason: str
    message: str
    # For a duplicate, the run that the first copy started.
    run: RunRow | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Refused(Declined):
    """The sender is to be answered with `error`, once the record has been committed."""

    error: InterlockError


D = TypeVar("D", bound=Declined)


async def record(work: Work, workflow: str, cause: Cause, declined: D) -> D:
    await _make_room(work, DECISIONS, workflow=workflow)
    row = DecisionRow(
        workflow=workflow,
        seq=work.tx.next_seq(),
        at=work.now,
        cause=cause.label,
        reason=declined.reason,
        message=cut(declined.message, 2000),
        is_public=cause.is_public,
    )
    DECISIONS.put(work.tx, row)
    return declined


async def record_passed_over(
    work: Work, channel: str, cause: Cause, fields: Mapping[str, Any]
) -> None:
    """Store one row for all the workflows that the prefilter has left out."""
    await _make_room(work, PASSED_OVER, channel=channel, trigger_on=cause.on)
    row = PassedOverRow(
        channel=channel,
        trigger_on=cause.on,
        seq=work.tx.next_seq(),
        at=work.now,
        cause=cause.label,
        fields=dict(fields),
    )
    PASSED_OVER.put(work.tx, row)


async def _make_room(work: Work, table: Table[Any], **among: str) -> None:
    counts, key = _RECORDED.of(work), (work.tx.community, *among.values())
    if counts.put(key, (counts.get(key) or 0) + 1) % _TRIM_EVERY == 1:
        await trim(work.tx, table, DECISIONS_KEPT - _TRIM_EVERY, **among)
