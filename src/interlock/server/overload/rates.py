"""Limits how often one member or key may do something on this node."""

import math
import time

from interlock.errors import Overloaded


class Rate:
    """A key's window opens with its first use."""

    def __init__(self, most: int, seconds: int) -> None:
        self._most = most
        self._seconds = seconds
        # By community and key, oldest first: when the window ends, and how much of it is used.
        self._windows: dict[tuple[str, str], tuple[float, int]] = {}

    def spend(self, community: str, key: str) -> None:
        """Raises Overloaded, with `retry_after` in seconds, once the window is used up."""
        now = time.monotonic()
        while self._windows and self._windows[oldest := next(iter(self._windows))][0] <= now:
            del self._windows[oldest]
        ends, used = self._windows.get((community, key), (now + self._seconds, 0))
        if used >= self._most:
            wait = math.ceil(ends - now)
            raise Overloaded(f"quota exceeded; retry in {wait}s", retry_after=wait)
        self._windows[community, key] = (ends, used + 1)
