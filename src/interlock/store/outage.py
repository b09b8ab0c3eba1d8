"""Detects that the database refuses writes, logs that once, and detects when it is over.

Writes are still tried meanwhile, so the first one after a repair succeeds. A small write may fit
on a disk that is all but full, so only a trial write of some size ends an outage.
"""

import asyncio
import logging
import math
import os
import time

from interlock.async_tools import cancel_all
from interlock.errors import InterlockError
from interlock.store.driver import Driver, write_fault

TRIAL_SECONDS = 0.5
TRIAL_BYTES = 256 * 1024
# An outage that returns this soon was not over, and the next trial is twice as large.
RELAPSE_SECONDS = 10
LARGEST_TRIAL_BYTES = 16 * 1024 * 1024
# Anyone can cause a `check`, through /readyz, so checks are at least this far apart.
CHECK_SECONDS = 1.0

log = logging.getLogger(__name__)


class Outage:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        # Why writes are refused, or None while they succeed.
        self.cause: str | None = None
        self._trial_bytes = TRIAL_BYTES
        self._ended_at = self._checked_at = -math.inf
        self._trials: asyncio.Task[None] | None = None
        self._check: asyncio.Task[bool] | None = None

    def note(self, error: Exception) -> None:
        """Called for each write that failed."""
        cause = write_fault(error)
        if cause is None or self.cause is not None:
            return
        self.cause = cause
        log.error("nothing can be saved: %s; work goes on by itself once that is repaired", cause)
        is_relapse = time.monotonic() - self._ended_at < RELAPSE_SECONDS
        doubled = min(2 * self._trial_bytes, LARGEST_TRIAL_BYTES)
        self._trial_bytes = doubled if is_relapse else TRIAL_BYTES
        self._trials = asyncio.create_task(self._keep_trying())

    async def check(self, seconds: float) -> None:
        """Try a write, so that an idle node detects an outage too. Waits at most `seconds`."""
        if self.cause is not None:
            return
        is_idle = self._check is None or self._check.done()
        if is_idle and time.monotonic() - self._checked_at >= CHECK_SECONDS:
            self._checked_at = time.monotonic()
            self._check = asyncio.create_task(self._try_write(0))
        if self._check is not None:
            await asyncio.wait([self._check], timeout=seconds)

    async def until_over(self) -> None:
        if self.cause is not None and self._trials is not None:
            await asyncio.wait([self._trials])

    async def close(self) -> None:
        await cancel_all(self._trials, self._check)

    async def _keep_trying(self) -> None:
        while True:
            await asyncio.sleep(TRIAL_SECONDS)
            if await self._try_write(self._trial_bytes):
                break
        self.cause, self._ended_at = None, time.monotonic()
        log.warning("the database takes writes again")

    async def _try_write(self, size: int) -> bool:
        """Commit a row and its deletion, which needs disk space and leaves nothing behind."""
        # Random, so that no other node waits for this row, and PostgreSQL cannot compress it.
        name, value = f"trial {os.urandom(8).hex()}", os.urandom(size // 2).hex()
        try:
            async with self._driver.writing() as session:
                await session.fetch("INSERT INTO setting VALUES (?, ?)", (name, value))
                await session.fetch("DELETE FROM setting WHERE name = ?", (name,))
        except Exception as error:
            if not isinstance(error, InterlockError):
                log.debug("a trial write failed", exc_info=error)
            self.note(error)
            return False
        return True
