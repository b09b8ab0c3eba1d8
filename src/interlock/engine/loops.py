"""Cuts loops that go through an outside agent which answers every mention.

A run carries its chain: the workflows whose runs led to it. What a member says soon after a run
mentioned them, or in reply to a run's message, continues that run's chain.
"""

from collections.abc import Iterable

from interlock.engine.work import Work
from interlock.store.events import EVENTS, EventRow
from interlock.store.intake import SUMMONS, SummonsRow
from interlock.store.runs import RUNS, RunRow

ANSWER_WINDOW_MS = 15 * 60 * 1000


def chain_through(run: RunRow) -> tuple[str, ...]:
    return (*run.chain, run.workflow)


def note_mentions(work: Work, run: RunRow, members: Iterable[str]) -> None:
    for member in members:
        SUMMONS.put(work.tx, SummonsRow(member, chain_through(run), work.now))


async def chain_behind(work: Work, event: EventRow) -> tuple[str, ...]:
    chains: list[tuple[str, ...]] = [()]
    summons = await SUMMONS.get(work.tx, event.author)
    if summons and work.now - summons.at <= ANSWER_WINDOW_MS:
        chains.append(summons.chain)
    parent = await EVENTS.get(work.tx, event.parent) if event.parent else None
    if parent and parent.run and (run := await RUNS.get(work.tx, parent.run)):
        chains.append(chain_through(run))
    return max(chains, key=len)
