"""Caches the result of checking a credential for a minute, which saves each request a read."""

import time
from collections.abc import Hashable
from typing import Generic, TypeVar

from interlock.engine.kernel.cache import Cache

SECONDS = 60
_SIZE = 10_000

V = TypeVar("V")


class Recent(Generic[V]):
    """A cached value only picks a request's budget. It never authenticates the request."""

    def __init__(self) -> None:
        self._values: Cache[Hashable, tuple[float, V]] = Cache(_SIZE)

    def get(self, key: Hashable) -> V | None:
        found = self._values.get(key)
        return found[1] if found and time.monotonic() < found[0] else None

    def put(self, key: Hashable, value: V) -> V:
        self._values.put(key, (time.monotonic() + SECONDS, value))
        return value
