"""Sends hints with LISTEN and NOTIFY, so that other nodes need not poll. A hint may be lost.

Commits that notify queue on one lock in PostgreSQL, so hints are sent after the work has
committed, several together, in a transaction of their own.
"""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress

from interlock.async_tools import cancel_all
from interlock.errors import InterlockError
from interlock.store.postgres.connections import CONNECT_SECONDS, FAULTS, Pool, Server
from interlock.store.postgres.link import Link

GATHER_SECONDS = 0.02
CHECK_SECONDS = 2.0
_CHANNEL = "interlock"
_NOTIFY = "SELECT pg_notify($1, payload) FROM unnest($2::text[]) payload"


class Hints:
    def __init__(self, server: Server, pool: Pool, sender: str) -> None:
        self._server = server
        self._pool = pool
        self._sender = sender
        self._unsent: set[str] = set()
        self._callbacks: list[Callable[[str], None]] = []
        self._sending: asyncio.Task[None] | None = None
        self._listening: asyncio.Task[None] | None = None

    def send(self, topic: str) -> None:
        if self._server.notifies:
            self._unsent.add(topic)
            if self._sending is None or self._sending.done():
                self._sending = asyncio.create_task(self._send_all())

    def listen(self, callback: Callable[[str], None]) -> None:
        self._callbacks.append(callback)
        if self._server.notifies and self._listening is None:
            self._listening = asyncio.create_task(self._keep_listening())

    async def close(self) -> None:
        await cancel_all(self._sending, self._listening)

    async def _send_all(self) -> None:
        while self._unsent:
            await asyncio.sleep(GATHER_SECONDS)
            with suppress(InterlockError, *FAULTS):
                await self._send_unsent()

    async def _send_unsent(self) -> None:
        payloads = [f"{self._sender} {topic}" for topic in self._unsent]
        self._unsent.clear()
        async with self._pool.connection() as connection, aclosing(Link(connection)) as link:
            await link.ask(lambda db: db.execute(_NOTIFY, _CHANNEL, payloads))

    async def _keep_listening(self) -> None:
        while True:
            with suppress(InterlockError, *FAULTS):
                await self._listen_until_lost()
            await asyncio.sleep(CHECK_SECONDS)

    async def _listen_until_lost(self) -> None:
        connection = await self._server.connect()
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await connection.add_listener(_CHANNEL, self._receive)
            while True:
                await asyncio.sleep(CHECK_SECONDS)
                await connection.execute("SELECT 1", timeout=CONNECT_SECONDS)
        finally:
            connection.terminate()

    def _receive(self, _connection: object, _pid: int, _channel: str, payload: object) -> None:
        sender, _, topic = str(payload).partition(" ")
        if sender != self._sender:
            for callback in self._callbacks:
                callback(topic)
