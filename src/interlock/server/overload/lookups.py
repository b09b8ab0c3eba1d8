"""Saves the reads with which every request would find its community and its budget."""

import asyncio
import time
from collections.abc import Hashable
from typing import Any, Generic, TypeVar

from interlock.engine.engine import Engine
from interlock.engine.kernel.cache import Cache
from interlock.engine.kernel.jobs import Job
from interlock.store.database import SYSTEM

_RECENT_SECONDS = 60
_RECENT_VALUES = 10_000

T = TypeVar("T")


class Recent(Generic[T]):
    """Caches checks of credentials. A result picks a request's budget, and never authenticates."""

    def __init__(self) -> None:
        self._values: Cache[Hashable, tuple[float, T]] = Cache(_RECENT_VALUES)

    def get(self, key: Hashable) -> T | None:
        found = self._values.get(key)
        return found[1] if found and time.monotonic() < found[0] else None

    def put(self, key: Hashable, value: T) -> None:
        self._values.put(key, (time.monotonic() + _RECENT_SECONDS, value))


class SharedReads:
    """Requests with the same question share a read that has not begun, so no answer is stale."""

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
