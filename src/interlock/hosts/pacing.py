"""Keeps a client under a host's rate limit."""

import asyncio
import time


class Pacer:
    """A leaky bucket. It lets `burst` callers through at once and then `per_second`, in order."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._interval = 1 / per_second
        self._burst_seconds = (burst - 1) * self._interval
        self._empty_at = self._held_until = 0.0
        self._lock = asyncio.Lock()

    async def wait(self) -> None:
        async with self._lock:
            while (pause := self._free_at() - time.monotonic()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(pause)
            self._empty_at = max(self._empty_at, time.monotonic()) + self._interval

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, time.monotonic() + seconds)

    def _free_at(self) -> float:
        return max(self._empty_at - self._burst_seconds, self._held_until)
