"""When runs and steps began and ended, without the inputs and outputs that make a trace large."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from interlock.limits import NO_LIMIT
from interlock.store.runs import RUNS, RunRow
from interlock.store.transaction import Transaction

_RUNS_AT_ONCE = 200


class StepMoment(NamedTuple):
    run: str
    entry: int
    step: str
    action: str | None
    status: str
    started_at: int
    finished_at: int | None
    started_seq: int
    finished_seq: int
    error: Any


async def runs_moved(tx: Transaction, after: int) -> list[RunRow]:
    """The runs that were started or moved after a cursor."""
    started = await RUNS.where(tx, "seq > ?", after)
    moved = await RUNS.where(tx, "moved_seq > ?", after)
    return list({run.id: run for run in (*started, *moved)}.values())


async def steps_of(
    tx: Transaction, runs: Sequence[str], *, after: int = -1, limit: int = NO_LIMIT
) -> list[StepMoment]:
    """Steps that began or ended after a cursor. The limit cuts off the last runs given."""
    found: list[StepMoment] = []
    for start in range(0, len(runs), _RUNS_AT_ONCE):
        some = runs[start : start + _RUNS_AT_ONCE]
        records = await tx.fetch(
            "SELECT run, seq, step, action, status, started_at, finished_at, started_seq,"
            " finished_seq, error FROM run_step WHERE community = ?"
            f" AND run IN ({', '.join('?' * len(some))}) AND (started_seq > ? OR finished_seq > ?)"
            " ORDER BY started_seq DESC LIMIT ?",
            tx.community,
            *some,
            after,
            after,
            limit - len(found),
        )
        found += [StepMoment._make([*each[:-1], msgspec.json.decode(each[-1])]) for each in records]
    return found
