"""The period in which a `wait_for` may take events that came before the step began.

It leaves out the times when the run was queued or had failed, since those events were meant for
the run that held the slot.
"""

from dataclasses import dataclass

from interlock.definition.workflow import Workflow
from interlock.engine.kernel.work import Work
from interlock.store.runs import STEPS, VALUES, RunRow, ValueRow

# Pairs of positions, between which a failed run had given up its concurrency slot.
_GAPS = "look_back:gaps"


@dataclass(frozen=True, slots=True)
class Period:
    start: int
    gaps: list[list[int]]

    def has(self, position: int) -> bool:
        return position > self.start and not any(a < position < b for a, b in self.gaps)


async def period_of(work: Work, run: RunRow, workflow: Workflow) -> Period:
    # Any other run starts with its event, however long a busy worker takes to get to it.
    may_have_queued = run.slot_key is not None or workflow.entity is not None
    start = (await STEPS.require(work.tx, run.id, 1)).started_seq if may_have_queued else 0
    return Period(max(start, run.seq), await gaps_of(work, run))


async def gaps_of(work: Work, run: RunRow) -> list[list[int]]:
    row = await VALUES.get(work.tx, run.id, _GAPS)
    return row.value if row else []


def save_gaps(work: Work, run: RunRow, gaps: list[list[int]]) -> None:
    if gaps:
        VALUES.put(work.tx, ValueRow(run=run.id, name=_GAPS, value=gaps))
