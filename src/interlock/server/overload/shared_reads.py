"""Lets the requests that ask the same question at the same moment share one read."""

import asyncio
from collections.abc import Hashable
from typing import Any, TypeVar

from interlock.engine.engine import Engine
from interlock.engine.kernel.jobs import Job
from interlock.store.database import SYSTEM

T = TypeVar("T")


class SharedReads:
    """A request never joins a read that has begun, so unlike a cache this gives no stale data."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._pending: dict[Hashable, asyncio.Task[Any]] = {}

    async def ask(self, question: Hashable, job: Job[T]) -> T:
        if question not in self._pending:
            self._pending[question] = asyncio.create_task(self._read(question, job))
        answer: T = await asyncio.shield(self._pending[question])
        return answer

    async def _read(self, question: Hashable, job: Job[T]) -> T:
        del self._pending[question]
        return await self._engine.read(SYSTEM, job)
