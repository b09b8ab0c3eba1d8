"""The outside service. It logs every call, is slow, and fails some calls' first attempts."""

import asyncio
import random
import time
from collections import defaultdict

from aiohttp import web

from chaos.record import Call

# So that a node which wakes after losing its lease finds its heir's call still under way.
REPEAT_SECONDS = 3.0


class Service:
    url: str

    def __init__(self, seed: int) -> None:
        self.calls: list[Call] = []
        # While this is clear, no call is answered.
        self.answering = asyncio.Event()
        self.answering.set()
        self._seed = seed
        self._held: set[tuple[str, str]] = set()
        self._attempts: defaultdict[tuple[str, str], int] = defaultdict(int)

    async def __aenter__(self) -> "Service":
        app = web.Application()
        app.router.add_post("/{step}", self._answer)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    async def _answer(self, request: web.Request) -> web.Response:
        step, ref = request.match_info["step"], request.query["ref"]
        chance = random.Random(f"{self._seed} {ref} {step}")
        failures = chance.choices([0, 1, 2], [17, 2, 1])[0]
        earlier = self._attempts[ref, step]
        self._attempts[ref, step] += 1
        number, succeeds = len(self.calls), earlier >= failures
        key, now = request.headers.get("Idempotency-Key", ""), time.time_ns() // 1_000_000
        self.calls.append(Call(number, ref, step, key, now, succeeds))
        is_repeat = earlier > failures or (ref, step) in self._held
        await asyncio.sleep(REPEAT_SECONDS if is_repeat else chance.uniform(0, 0.2))
        if not self.answering.is_set():
            self._held.add((ref, step))
        await self.answering.wait()
        if not succeeds and chance.random() < 0.5 and request.transport:
            request.transport.abort()
        return web.Response(status=200 if succeeds else 503, text=str(number))
