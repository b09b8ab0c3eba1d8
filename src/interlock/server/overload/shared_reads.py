"""Lets the requests that ask the same question at the same moment share one read."""

import asyncio
from collections.abc import Hashable
from typing import Any, TypeVar

from interlock.engine.engine import Engine
from interlock.engine.kernel.jobs import Job
from interlock.store.database import SYSTEM

T = TypeVar("T")


class SharedReads:
    """This is no cache. Nobody joins a read that has begun, so no answer predates its question."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._not_begun: dict[Hashable, asyncio.Task[Any]] = {}

    async def ask(self, question: Hashable, job: Job[T]) -> T:
        if question not in self._not_begun:
            self._not_begun[question] = asyncio.create_task(self._read(question, job))
        answer: T = await asyncio.shield(self._not_begun[question])
        return answer

    async def _read(self, question: Hashable, job: Job[T]) -> T:
        del self._not_begun[question]
        return await self._engine.read(SYSTEM, job)
