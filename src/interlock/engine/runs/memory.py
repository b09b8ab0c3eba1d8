"""Loading and saving the values that a run remembers."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from interlock.core.run_state import Memory, RunState
from interlock.engine.kernel.work import Work
from interlock.store.runs import VALUES, RunRow, ValueRow, values_of

START = ("start", "roots")


async def load_state(work: Work, run: RunRow) -> RunState:
    memory = at_hand(work, run)
    if memory is None:
        sections: dict[str, dict[str, Any]] = {}
        for row in await values_of(work.tx, run.id):
            section, _, name = row.name.partition(":")
            sections.setdefault(section, {})[name] = row.value
        memory = sections
    return RunState(run.progress, memory)


def save_values(work: Work, run: str, memory: Memory, changed: Iterable[tuple[str, str]]) -> None:
    for section, name in changed:
        if name in memory.get(section, {}):
            VALUES.put(work.tx, ValueRow(run, f"{section}:{name}", memory[section][name]))
        else:
            VALUES.delete(work.tx, run, f"{section}:{name}")


def keep_at_hand(work: Work, run: RunRow, memory: Memory) -> None:
    """Spares a long loop from reading all its values back for every item."""
    key = (work.tx.community, run.id, run.revision)
    work.tx.after_commit.append(partial(work.node.memories.put, key, memory))


def at_hand(work: Work, run: RunRow) -> Memory | None:
    return work.node.memories.get((work.tx.community, run.id, run.revision))


def put_away(work: Work, run: RunRow) -> None:
    work.node.memories.take((work.tx.community, run.id, run.revision))
