"""What every part of a link is given: the adapter, the engine and the operator's terminal."""

from typing import TypeVar

from interlock.engine.engine import Engine
from interlock.engine.kernel.jobs import Job
from interlock.hosts.adapter import Adapter
from interlock.hosts.ids import Ids
from interlock.hosts.loop_guard import LoopGuard
from interlock.hosts.notices import Notices

T = TypeVar("T")


class Context:
    # Set by `Link.start`. The engine needs its host in order to open, so the link comes first.
    engine: Engine

    def __init__(self, adapter: Adapter, notices: Notices) -> None:
        self.adapter = adapter
        self.notices = notices
        self.ids = Ids(adapter)
        self.loop_guard = LoopGuard()

    async def read(self, job: Job[T]) -> T:
        return await self.engine.read(self.engine.first_community.id, job)

    async def write(self, job: Job[T]) -> T:
        return await self.engine.write(self.engine.first_community.id, job)
