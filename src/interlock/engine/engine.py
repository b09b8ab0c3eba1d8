"""The whole engine of one process: its jobs, its actions and its worker."""

import time
from collections.abc import Iterable
from functools import partial
from typing import Self

from interlock.actions.base import Action
from interlock.actions.registry import Actions
from interlock.egress.messages import Caller
from interlock.egress.policy import EgressPolicy
from interlock.engine import data_migrations
from interlock.engine.commands import communities
from interlock.engine.kernel.clock import VirtualClock
from interlock.engine.kernel.host import Host
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.vault import Vault
from interlock.engine.kernel.wakeup import Wakeup
from interlock.engine.kernel.work import Node
from interlock.engine.steps.context import EngineStepContext
from interlock.engine.worker.scheduler import Worker
from interlock.limits import DEFAULT_LIMITS, Limits
from interlock.store.communities import CommunityRow, prepare_database
from interlock.store.database import SYSTEM, Database


class Engine(Jobs):
    def __init__(
        self, database: Database, node: Node, first_community: CommunityRow, caller: Caller
    ) -> None:
        super().__init__(database, node)
        self.first_community = first_community
        self.caller = caller
        self.worker = Worker(self, caller)

    @classmethod
    async def open(
        cls,
        url: str | None,
        secret_key: str,
        *,
        host: Host,
        limits: Limits = DEFAULT_LIMITS,
        allow_egress: Iterable[str] = (),
        actions: Iterable[Action] = (),
        public_url: str = "",
        clock: VirtualClock | None = None,
        caller: Caller | None = None,
        first_host: Host | None = None,
    ) -> Self:
        """Open and migrate a database. No task is handled until `worker.start`.

        `host` is the host of every community, but `first_host` replaces it for the first one.
        """
        if caller is None:
            # Imported here, because aiohttp is slow to import and scenarios do not need it.
            from interlock.egress.client import HttpClient

            caller = HttpClient(EgressPolicy(allow_egress), limits)
        vault = Vault(secret_key)
        database = await Database.open(url, clock)
        try:
            first = await database.write(SYSTEM, partial(prepare_database, vault.fingerprint))
            hosts = {first.id: first_host or host}
            node = Node(
                vault=vault,
                wakeup=Wakeup(database.driver),
                limits=limits,
                actions=Actions(actions),
                step_context=EngineStepContext,
                public_url=public_url.rstrip("/"),
                cpu_seconds=time.thread_time if clock is None else lambda: 0,
                host_of=lambda community: hosts.get(community, host),
            )
            engine = cls(database, node, first, caller)
            # The library may have created the database, and it creates no channel.
            await engine.write(first.id, communities.create_first_channel)
            await data_migrations.run(engine)
        except BaseException:
            await database.close()
            raise
        return engine

    async def pass_time(self, clock: VirtualClock, seconds: float) -> None:
        """Move a virtual clock, stopping at each due time to do its work."""
        until = clock.now_ms + round(seconds * 1000)
        while (next_at := await self.worker.settle()) <= until:
            clock.now_ms = next_at
        clock.now_ms = until

    async def close(self, grace_seconds: float = 0) -> None:
        await self.worker.stop(grace_seconds)
        await self.caller.close()
        await self.database.close()
