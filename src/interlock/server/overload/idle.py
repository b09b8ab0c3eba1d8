"""Bounds the connections that have no request under way, since each takes an open file.

Connections that send nothing, or half a request, would leave no files for members or the database.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from aiohttp import web

from interlock.server.process.listening import open_files_allowed

MOST_IDLE = 10_000
SWEEP_SECONDS = 0.5


class IdleConnections:
    def __init__(self) -> None:
        self._most = min(MOST_IDLE, open_files_allowed() // 2)
        self._busy: set[object] = set()
        # The connections that were idle at the last sweep, longest idle first.
        self._idle: dict[web.RequestHandler, None] = {}

    @contextmanager
    def serving(self, request: web.Request) -> Iterator[None]:
        self._idle.pop(request.protocol, None)
        self._busy.add(request.protocol)
        try:
            yield
        finally:
            self._busy.discard(request.protocol)

    async def keep_sweeping(self, server: web.Server) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            self.sweep(server)

    def sweep(self, server: web.Server) -> None:
        """Close the connections beyond the limit, if they were idle at the last sweep too."""
        connections = server.connections
        if len(connections) <= self._most:
            self._idle.clear()
            return
        idle = {each: None for each in connections if each.transport and each not in self._busy}
        earlier = {each: None for each in self._idle if each in idle}
        for each in islice(earlier, max(len(idle) - self._most, 0)):
            each.force_close()
        self._idle = earlier | idle
