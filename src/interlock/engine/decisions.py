"""Why a trigger started no run. The latest reasons of each workflow are kept."""

from dataclasses import dataclass

from interlock.engine.work import Work
from interlock.store.intake import DECISIONS, DecisionRow, trim_decisions
from interlock.store.runs import RunRow

DECISIONS_KEPT = 200
_TRIM_EVERY = 50


@dataclass(frozen=True, slots=True)
class Declined:
    reason: str
    message: str
    # For a duplicate, the run that the first one started.
    run: RunRow | None = None


async def record(work: Work, workflow: str, cause: str, declined: Declined) -> Declined:
    made, key = work.node.decisions_made, (work.tx.community, workflow)
    if made[key] % _TRIM_EVERY == 0:
        await trim_decisions(work.tx, workflow, DECISIONS_KEPT - _TRIM_EVERY)
    made[key] += 1
    seq, message = work.tx.next_seq(), declined.message[:2000]
    DECISIONS.put(work.tx, DecisionRow(workflow, seq, work.now, cause, declined.reason, message))
    return declined
