"""Bounds what the requests in flight can hold, so that overload is refused and not queued."""

from collections import Counter

from aiohttp import web

from interlock.errors import Overloaded

# A body this small is bounded by the number of requests alone, so large ones cannot shut it out.
SMALL_BODY_BYTES = 16 * 1024

# Which community a request is for, once that is known.
COMMUNITY = web.RequestKey("community", str)
_HELD = web.RequestKey("held", tuple[str, int])


class BodyBudget:
    """Bytes count as they arrive, so a slow sender holds only what it has sent."""

    def __init__(self) -> None:
        self._by_community: Counter[str] = Counter()
        self._total = 0

    def hold(self, request: web.Request, size: int, most: int) -> None:
        """Count a body at its present size. One community may hold half of `most`."""
        if size <= SMALL_BODY_BYTES:
            return
        self.release(request)
        community = request.get(COMMUNITY, "")
        theirs = self._by_community[community]
        # Whatever the limits, a body that is alone gets through.
        if (self._total and self._total + size > most) or (theirs and theirs + size > most // 2):
            raise Overloaded(
                "too many large requests are under way (buffered_bytes); try again shortly"
            )
        request[_HELD] = (community, size)
        self._by_community[community] += size
        self._total += size

    def release(self, request: web.Request) -> None:
        if held := request.pop(_HELD, None):
            community, size = held
            self._by_community[community] -= size
            self._total -= size
