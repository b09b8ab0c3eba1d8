"""Keeps a client under a relay's rate limit."""

import asyncio
import time


class Pacer:
    """Lets `burst` through at once, then `per_second`, in the order of asking."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._gap = 1 / per_second
        self._lead = (burst - 1) * self._gap
        self._level_at = self._held_until = 0.0
        self._turns = asyncio.Lock()

    async def wait(self) -> None:
        async with self._turns:
            while (pause := self._free_at() - time.monotonic()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(pause)
            self._level_at = max(self._level_at, time.monotonic()) + self._gap

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, time.monotonic() + seconds)

    def _free_at(self) -> float:
        return max(self._level_at - self._lead, self._held_until)
