"""The faults. Several may be under way at once, but never two on one node or on PostgreSQL."""

import asyncio
import random
import signal
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, NamedTuple

from chaos.node import Node
from chaos.postgres import AWAY, Postgres
from chaos.service import Service

KINDS = (
    "pause past the lease",
    "kill",
    "COMMIT lost",
    "immediate restart",
    "answer to COMMIT lost",
    "pause",
    "fast restart",
    "kill at COMMIT",
    "link down",
)
_LONGEST_WAIT_SECONDS = 20
_HOLDER = """
SELECT node FROM witness JOIN task ON (task.id, task.holder) = (witness.task, witness.holder)
WHERE is_claim AND node = ANY($1) ORDER BY n DESC LIMIT 1"""
_TAKEOVER = """
SELECT 1 FROM witness WHERE n > $1 AND is_claim AND node <> $2
    AND was_held_by IN (SELECT holder FROM witness WHERE is_claim AND node = $2)"""


class Fault(NamedTuple):
    kind: str
    # From 0 to 1: which node, and for how long.
    pick: float
    length: float


def plan(seed: int, count: int) -> list[Fault]:
    """Every kind in turn, then again in shuffled rounds."""
    chance, kinds = random.Random(seed), list(KINDS)
    while len(kinds) < count:
        kinds += chance.sample(KINDS, len(KINDS))
    return [Fault(kind, chance.random(), chance.random()) for kind in kinds[:count]]


class Faults:
    def __init__(self, postgres: Postgres, nodes: Sequence[Node], service: Service) -> None:
        # Only those that took place: one that waits for a COMMIT or a lease may wait in vain.
        self.done: Counter[str] = Counter()
        self._postgres = postgres
        self._service = service
        self._nodes = nodes
        self._turns: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def cause(self, fault: Fault) -> None:
        with suppress(TimeoutError):
            if fault.kind.endswith("restart"):
                async with self._turns[self._postgres]:
                    await self._postgres.restart(fault.kind.split()[0])
            elif fault.kind == "pause past the lease":
                await self._pause_past_the_lease()
            else:
                nodes = self._undisturbed() or self._nodes
                async with self._turns[node := nodes[int(fault.pick * len(nodes))]]:
                    await self._disturb(node, fault)
            self.done[fault.kind] += 1

    async def _disturb(self, node: Node, fault: Fault) -> None:
        if "COMMIT" in fault.kind:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                await node.link.cut_next_commit(delivered=fault.kind != "COMMIT lost")
        if fault.kind.startswith("kill"):
            await node.restart()
        elif fault.kind == "pause":
            with _paused(node):
                await asyncio.sleep(0.5 + 3 * fault.length)
        elif fault.kind == "link down":
            node.link.go_down()
            await asyncio.sleep(0.5 + 3 * fault.length)
            node.link.is_down = False

    async def _pause_past_the_lease(self) -> None:
        """Stop a node in the middle of a call, and wake it in the middle of its heir's."""
        async with self._turns[self._service], self._node_in_a_call() as node:
            with _paused(node):
                self._service.answering.set()
                mark = await self._first("SELECT max(n) FROM witness")
                await self._first(_TAKEOVER, mark, node.name)

    @asynccontextmanager
    async def _node_in_a_call(self) -> AsyncIterator[Node]:
        try:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                node = None
                while node is None or self._turns[node].locked():
                    # Replies that were on their way are recorded meanwhile.
                    self._service.answering.clear()
                    await asyncio.sleep(0.5)
                    free = {each.name: each for each in self._undisturbed()}
                    node = free.get(await self._ask(_HOLDER, list(free)))
            async with self._turns[node]:
                yield node
        finally:
            self._service.answering.set()

    def _undisturbed(self) -> list[Node]:
        return [node for node in self._nodes if not self._turns[node].locked()]

    async def _first(self, sql: str, *arguments: object) -> Any:
        async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
            while (value := await self._ask(sql, *arguments)) is None:  # noqa: ASYNC110
                await asyncio.sleep(0.25)
        return value

    async def _ask(self, sql: str, *arguments: object) -> Any:
        with suppress(*AWAY):
            async with self._postgres.connection() as connection:
                return await connection.fetchval(sql, *arguments)
        return None


@contextmanager
def _paused(node: Node) -> Iterator[None]:
    node.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        node.process.send_signal(signal.SIGCONT)
