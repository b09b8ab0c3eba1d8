"""Wakes a worker when a task is added, so that the task need not wait for the next poll."""

import asyncio

from interlock.store.driver import Driver
from interlock.store.tasks import NEVER

_NEW_TASK = "task"


class Wakeup:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self.event = asyncio.Event()
        # The worker sets these: when it will wake by itself, and whether it can take more tasks.
        self.wakes_at = NEVER
        self.has_room = False

    def task_added(self, due_at: int) -> None:
        if due_at < self.wakes_at:
            self.event.set()
        # A node that has room handles the task itself, and other nodes would only contend for it.
        if not self.has_room:
            self._driver.hint(_NEW_TASK)

    def listen_to_other_nodes(self) -> None:
        self._driver.on_hint(self._on_hint)

    def _on_hint(self, topic: str) -> None:
        if topic == _NEW_TASK:
            self.event.set()
