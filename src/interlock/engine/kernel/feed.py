"""Lets readers sleep until a community has changed.

The feed carries no data, because readers read by cursor. A slow reader therefore blocks nothing
and costs no memory, and a missed hint only delays it.
"""

import asyncio

from interlock.async_tools import wait_at_most
from interlock.store.driver import Driver

# Changes made by other processes are noticed within this long, even if no hint comes.
POLL_SECONDS = 0.5


class Feed:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._next_change: dict[str, asyncio.Event] = {}
        self._listens = False

    def changed(self, community: str) -> None:
        self._wake(community)
        self._driver.hint(community)

    def mark(self, community: str) -> asyncio.Event:
        """Call this before reading and wait on it afterwards, so that no change is missed."""
        if not self._listens:
            self._listens = True
            self._driver.on_hint(self._wake)
        return self._next_change.setdefault(community, asyncio.Event())

    @staticmethod
    async def wait(mark: asyncio.Event) -> None:
        await wait_at_most(POLL_SECONDS, mark)

    def _wake(self, community: str) -> None:
        if waited_for := self._next_change.pop(community, None):
            waited_for.set()
