"""Lets readers sleep until a community has changed. It carries no data: they read by cursor.

So a slow reader holds nothing up and costs no memory, and a missed hint only delays it.
"""

import asyncio
from contextlib import suppress

# Changes made by other processes are noticed within this long.
POLL_SECONDS = 0.5


class Feed:
    def __init__(self) -> None:
        self._next_change: dict[str, asyncio.Event] = {}

    def changed(self, community: str) -> None:
        if waited_for := self._next_change.pop(community, None):
            waited_for.set()

    def mark(self, community: str) -> asyncio.Event:
        """Take this before reading and wait on it after, so that no change falls between."""
        return self._next_change.setdefault(community, asyncio.Event())

    @staticmethod
    async def wait(mark: asyncio.Event) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_SECONDS):
                await mark.wait()
