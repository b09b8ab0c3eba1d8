"""The period in which a `wait_for` may take events that came before the step began.

It leaves out the times when the run was queued or had failed, since those events were meant for
the run that held the slot.
"""

from msgspec import Struct

from interlock.core.run_state import Memory
from interlock.engine.runs.memory import LoadedRun
from interlock.store.runs import STEPS


class Period(Struct, frozen=True):
    start: int
    # Pairs of positions, between which a failed run had given up its concurrency slot.
    gaps: list[list[int]]

    def has(self, position: int) -> bool:
        return position > self.start and not any(a < position < b for a, b in self.gaps)


async def period_of(loaded: LoadedRun) -> Period:
    tx, run = loaded.work.tx, loaded.run
    # Any other run starts with its event, however long a busy worker takes to get to it.
    may_have_queued = run.slot_key is not None or loaded.workflow.entity is not None
    start = (await STEPS.require(tx, run.id, 1)).started_seq if may_have_queued else 0
    return Period(max(start, run.seq), gaps_of(loaded))


def gaps_of(loaded: LoadedRun) -> list[list[int]]:
    return list(loaded.state.memory.get("look_back", {}).get("gaps", ()))


def with_gaps(memory: Memory, gaps: list[list[int]]) -> Memory:
    return {**memory, "look_back": {"gaps": gaps}} if gaps else memory
