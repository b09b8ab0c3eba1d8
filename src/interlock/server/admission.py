"""Bounds what the requests in flight can hold, so that overload is refused and not queued.

One community may have half of each limit, so that it cannot shut the others out.
"""

from collections import Counter

from aiohttp import web

from interlock.errors import Overloaded
from interlock.limits import Limits

# A body this small is bounded by the number of requests alone, so large ones cannot shut it out.
SMALL_BODY_BYTES = 16 * 1024

_COMMUNITY = web.RequestKey("community", str)


class _Budget:
    def __init__(self, limit_name: str, most: int) -> None:
        self._limit_name = limit_name
        self._most = most
        self._held = web.RequestKey(limit_name, tuple[str | None, int])
        self._by_community: Counter[str | None] = Counter()
        self._total = 0

    def hold(self, request: web.Request, amount: int) -> None:
        """In place of what the request held before. One that is alone always gets through."""
        self.release(request)
        community = request.get(_COMMUNITY)
        theirs = self._by_community[community] if community else 0
        is_full = self._total and self._total + amount > self._most
        if is_full or (theirs and theirs + amount > self._most // 2):
            raise Overloaded(
                f"too much is under way, which is the limit ({self._limit_name}); try again shortly"
            )
        request[self._held] = (community, amount)
        self._by_community[community] += amount
        self._total += amount

    def release(self, request: web.Request) -> None:
        if held := request.pop(self._held, None):
            community, amount = held
            self._by_community[community] -= amount
            self._total -= amount


class Admission:
    """Each method but `leave` may raise Overloaded."""

    def __init__(self, limits: Limits) -> None:
        self._requests = _Budget("open_requests", limits.open_requests)
        self._bytes = _Budget("buffered_bytes", limits.buffered_bytes)

    def enter(self, request: web.Request) -> None:
        self._requests.hold(request, 1)

    def belongs_to(self, request: web.Request, community: str) -> None:
        request[_COMMUNITY] = community
        self._requests.hold(request, 1)

    def has_body(self, request: web.Request, size: int) -> None:
        """A request's, counted as it arrives, and then its answer's."""
        if size > SMALL_BODY_BYTES:
            self._bytes.hold(request, size)

    def leave(self, request: web.Request) -> None:
        self._requests.release(request)
        self._bytes.release(request)
