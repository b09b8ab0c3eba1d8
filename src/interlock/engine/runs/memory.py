"""Loads and saves the values that the later steps of a run read."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from interlock.core.run_state import Memory, RunState
from interlock.engine.kernel.work import NodeCache, Work
from interlock.store.runs import VALUES, RunRow, ValueRow, values_of

# The values of runs that are in a loop, by community, run and revision. Without it, a long loop
# would read all its values again for every item.
_CACHE = NodeCache[tuple[str, str, int], Memory](256)


async def load_state(work: Work, run: RunRow) -> RunState:
    memory = cached(work, run)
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
            VALUES.put(
                work.tx, ValueRow(run=run, name=f"{section}:{name}", value=memory[section][name])
            )
        else:
            VALUES.delete(work.tx, run, f"{section}:{name}")


def save_roots(work: Work, run: str, roots: dict[str, Any]) -> None:
    """Save the values that a run starts with, such as `trigger` and `payload`."""
    save_values(work, run, RunState.start(roots).memory, [("start", "roots")])


def cache(work: Work, run: RunRow, memory: Memory) -> None:
    key = (work.tx.community, run.id, run.revision)
    work.tx.after_commit.append(partial(_CACHE.of(work).put, key, memory))


def cached(work: Work, run: RunRow) -> Memory | None:
    return _CACHE.of(work).get((work.tx.community, run.id, run.revision))


def uncache(work: Work, run: RunRow) -> None:
    _CACHE.of(work).take((work.tx.community, run.id, run.revision))
