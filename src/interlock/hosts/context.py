"""What every part of a link is given: the adapter, the engine and the operator's terminal."""

from collections.abc import Callable
from typing import TypeVar

from interlock.engine.engine import Engine
from interlock.engine.kernel.jobs import Job
from interlock.hosts.adapter import Adapter
from interlock.hosts.ids import Ids
from interlock.hosts.loop_guard import LoopGuard

T = TypeVar("T")
Print = Callable[[str], None]


class Context:
    # Set by `Link.start`. The engine needs its host in order to open, so the link comes first.
    engine: Engine

    def __init__(self, adapter: Adapter, inform: Print, warn: Print) -> None:
        self.adapter = adapter
        self.inform = inform
        self.warn = warn
        self.ids = Ids(adapter)
        self.loop_guard = LoopGuard()
        self._problems: dict[str, str] = {}

    async def read(self, job: Job[T]) -> T:
        return await self.engine.read(self.engine.first_community.id, job)

    async def write(self, job: Job[T]) -> T:
        return await self.engine.write(self.engine.first_community.id, job)

    def report_problem(self, topic: str, text: str) -> None:
        """Warn of a lasting problem, unless the last warning on this topic said the same."""
        if self._problems.get(topic) != text:
            self._problems[topic] = text
            self.warn(text)

    def report_solved(self, topic: str, text: str) -> None:
        if self._problems.pop(topic, None):
            self.inform(text)
