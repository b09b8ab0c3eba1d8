"""Slow results that a job needs, fetched outside its transaction so that no writer waits.

A job asks for a result by a key that holds everything the result depends on. If it is not known
yet, the job ends with RunAgain and is undone. The result is fetched and the job is run again, and
if what the result depends on has changed meanwhile, it asks under another key. So no job commits
on a missing or stale result. Proofs and a host's member lists are fetched this way.
"""

from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

from interlock.store.database import RunAgain

T = TypeVar("T")

# If what a proof depends on keeps changing, it is made in the transaction after all.
ROUNDS = 5


class Deferred:
    def __init__(self, *, may_defer: bool = True) -> None:
        self._results: dict[Hashable, Any] = {}
        self._missing: dict[Hashable, Callable[[], Awaitable[Any]]] = {}
        self._rounds_left = ROUNDS if may_defer else 0

    def ask(self, key: Hashable, fetch: Callable[[], Awaitable[T]]) -> T | None:
        """None if it is not known yet. The job may go on, to ask for more in the same round."""
        if key not in self._results:
            self._missing[key] = fetch
        result: T | None = self._results.get(key)
        return result

    @property
    def has_rounds_left(self) -> bool:
        return self._rounds_left > 0

    def require(self) -> None:
        """Raise RunAgain if a result is missing. Before the first write, that undoes no batch."""
        if self._missing:
            raise RunAgain

    async def fetch_missing(self) -> None:
        self._rounds_left -= 1
        while self._missing:
            key, fetch = self._missing.popitem()
            self._results[key] = await fetch()
