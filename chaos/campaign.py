"""One campaign: start the cluster, run the load and the faults together, let it settle, read."""

import asyncio
import logging
import secrets
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from chaos import faults, load
from chaos.client import Client
from chaos.link import Link
from chaos.node import Node
from chaos.postgres import Postgres
from chaos.record import UNFINISHED_TASKS, WITNESS, Record, read_database
from chaos.service import Service

NODES = 3
ERRANDS_AT_ONCE = 300
# With no fault under way, a run that has not ended after this long is stuck.
SETTLE_SECONDS = 90
LAST_ERRAND_SECONDS = 600

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    seed: int = 1
    runs: int = 10_500
    faults: int = 108
    # The load and the faults are spread over this long, or longer if the nodes fall behind.
    seconds: float = 240
    # On a slow machine, what has not begun after this long is left out.
    most_seconds: float = 900
    fencing: bool = True


@dataclass(frozen=True)
class Outcome:
    record: Record
    faults: Counter[str]
    unanswered_requests: int


async def run(settings: Settings, programs: Path, folder: Path) -> Outcome:
    """The nodes' logs go in `folder`. No process outlives its return, failure or cancellation."""
    record, secret = Record(), secrets.token_hex(16)
    async with AsyncExitStack() as held:
        postgres = await held.enter_async_context(Postgres.running(programs))
        service = await held.enter_async_context(Service(settings.seed))
        launcher = "interlock" if settings.fencing else "chaos.unfenced"
        nodes = await _start_nodes(held, postgres, folder, launcher, secret)
        session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        await held.enter_async_context(session)
        client = Client(session, nodes, record.surprises, settings.seed)
        users = load.Load(client, record, secret, settings.seed)
        await users.set_up(service.url)
        trouble = faults.Faults(postgres, nodes, service)
        async with asyncio.timeout(settings.most_seconds + LAST_ERRAND_SECONDS):
            await _drive(settings, users, trouble)
        await _settle(postgres)
        await users.stop_schedule()
        for node in nodes:
            node.kill()
            record.surprises += node.mishaps()
        record.calls = service.calls
        async with postgres.connection() as connection:
            await read_database(connection, record)
    return Outcome(record, trouble.done, client.unanswered)


async def _start_nodes(
    held: AsyncExitStack, postgres: Postgres, folder: Path, launcher: str, secret: str
) -> list[Node]:
    nodes = []
    async with postgres.connection() as connection:
        for name in (f"node{number}" for number in range(1, NODES + 1)):
            role = f"CREATE ROLE {name} SUPERUSER LOGIN PASSWORD '{postgres.password}'"
            await connection.execute(role)
            link = await held.enter_async_context(Link(postgres.port))
            nodes.append(Node(name, folder, link, postgres.url(name, link.port), launcher, secret))
            held.callback(nodes[-1].kill)
        for node in nodes:
            await node.ready()
        await connection.execute(WITNESS)
    return nodes


async def _drive(settings: Settings, users: load.Load, trouble: faults.Faults) -> None:
    """Faults are placed among the errands, so each meets load however slow the machine is."""
    errands = list(load.plan(settings.seed, settings.runs))
    planned = faults.plan(settings.seed, settings.faults)
    room, due = asyncio.Semaphore(ERRANDS_AT_ONCE), time.monotonic()
    begun, last_start = 0, due + settings.most_seconds
    async with asyncio.TaskGroup() as group:
        for index, errand in enumerate(errands):
            await room.acquire()
            if time.monotonic() > last_start:
                log.warning("out of time after %d of %d errands", index, len(errands))
                break
            if index % 500 == 0:
                log.info("%d of %d errands, %d faults", index, len(errands), trouble.done.total())
            group.create_task(users.errand(*errand)).add_done_callback(lambda _: room.release())
            while begun < (index + 1) * (len(planned) + 1) // len(errands) and planned[begun:]:
                group.create_task(trouble.cause(planned[begun]))
                begun += 1
            due = max(due + settings.seconds / len(errands), time.monotonic() - 1)
            await asyncio.sleep(max(due - time.monotonic(), 0))


async def _settle(postgres: Postgres) -> None:
    with suppress(TimeoutError):
        async with postgres.connection() as connection, asyncio.timeout(SETTLE_SECONDS):
            while await connection.fetchval(UNFINISHED_TASKS):  # noqa: ASYNC110
                await asyncio.sleep(0.2)
