"""Removes old runs and decisions. Messages, entity events and the audit log are never removed.

`sweep` is one pass; `keep_sweeping` repeats it. Every node may run it: each batch is a job.
"""

import asyncio
import logging

from interlock.engine.chat.loops import ANSWER_WINDOW_MS
from interlock.engine.kernel.jobs import Jobs
from interlock.errors import Unavailable
from interlock.store import retention
from interlock.store.communities import all_communities
from interlock.store.database import SYSTEM
from interlock.store.transaction import Transaction

DEFAULT_SECONDS = 30 * 24 * 3600
SWEEP_SECONDS = 600

log = logging.getLogger(__name__)


class Retention:
    def __init__(self, jobs: Jobs, seconds: int | None = DEFAULT_SECONDS) -> None:
        """With no `seconds`, runs and decisions are kept for ever."""
        self._database = jobs.database
        self._host_of = jobs.node.host_of
        self._seconds = seconds

    async def sweep(self) -> None:
        """Remove all that is due, one batch for each community at a time."""
        left = [SYSTEM, *(each.id for each in await self._database.read(SYSTEM, all_communities))]
        while left:
            left = [each for each in left if await self._database.write(each, self._remove_some)]

    async def _remove_some(self, tx: Transaction) -> bool:
        if await retention.remove_expired(tx, tx.now - ANSWER_WINDOW_MS):
            return True
        if self._seconds is None:
            return False
        before = max(tx.now - self._seconds * 1000, 0)
        more_decisions = await retention.remove_decisions(tx, before)
        more_events = await self._host_of(tx.community).remove_history(tx, before)
        return await retention.remove_runs(tx, before) or more_decisions or more_events

    async def keep_sweeping(self) -> None:
        while True:
            try:
                await self.sweep()
            except Unavailable as error:
                log.warning("removing old runs is put off: %s", error)
            except Exception:
                log.exception("removing old runs failed")
            await asyncio.sleep(min(SWEEP_SECONDS, self._seconds or SWEEP_SECONDS))
