"""One node: its database, its keys and its worker."""

import time
from collections.abc import Iterable
from functools import partial
from typing import Self

from interlock.egress.messages import Caller
from interlock.egress.policy import EgressPolicy
from interlock.engine import upgrade
from interlock.engine.actions.registry import BUILT_IN
from interlock.engine.commands import communities
from interlock.engine.kernel.catalog import Catalog
from interlock.engine.kernel.clock import VirtualClock
from interlock.engine.kernel.host import Host, PlainHost
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.vault import Vault
from interlock.engine.kernel.wakeup import Wakeup
from interlock.engine.kernel.work import Node
from interlock.engine.runs.action import Action, Actions
from interlock.engine.worker.scheduler import Worker
from interlock.errors import Conflict
from interlock.limits import DEFAULT_LIMITS, Limits
from interlock.store.bindings import communities_with_unbound_versions
from interlock.store.communities import (
    KEY_FINGERPRINT,
    CommunityRow,
    first_community,
    get_setting,
    put_setting,
)
from interlock.store.database import SYSTEM, Database
from interlock.store.transaction import Transaction


class Engine(Jobs):
    # Set by `open`.
    first_community: CommunityRow

    def __init__(
        self, database: Database, node: Node, policy: EgressPolicy, caller: Caller | None = None
    ) -> None:
        super().__init__(database, node)
        self.worker = Worker(self, lambda: self.caller)
        self._policy = policy
        self._caller = caller

    @classmethod
    async def open(
        cls,
        url: str | None,
        secret_key: str,
        *,
        limits: Limits = DEFAULT_LIMITS,
        allow_egress: Iterable[str] = (),
        actions: Iterable[Action] = (),
        public_url: str = "",
        clock: VirtualClock | None = None,
        caller: Caller | None = None,
        host: Host | None = None,
        first_host: Host | None = None,
    ) -> Self:
        """Migrate, and create the first community. No task is taken up until `worker.start`.

        `host` is the host of every community, but `first_host` replaces it for the first one.
        """
        policy, known = EgressPolicy(allow_egress), Actions([*BUILT_IN, *actions])
        vault, database = Vault(secret_key), await Database.open(url, clock)
        try:
            first = await database.write(SYSTEM, partial(_prepare, vault))
            usual_host = host or PlainHost()
            hosts = {first.id: first_host or usual_host}
            node = Node(
                limits=limits,
                vault=vault,
                actions=known,
                catalog=Catalog(limits, known.find_spec),
                wakeup=Wakeup(database.driver),
                public_url=public_url.rstrip("/"),
                cpu_seconds=time.thread_time if clock is None else lambda: 0,
                host_of=lambda community: hosts.get(community, usual_host),
            )
            engine = cls(database, node, policy, caller)
            engine.first_community = first
            await engine.write(first.id, communities.create_first_channel)
            for community in await database.read(SYSTEM, communities_with_unbound_versions):
                await engine.write(community, upgrade.bind_stored_versions)
        except BaseException:
            await database.close()
            raise
        return engine

    @property
    def caller(self) -> Caller:
        if self._caller is None:
            from interlock.egress.client import HttpClient

            self._caller = HttpClient(self._policy, self.node.limits)
        return self._caller

    async def pass_time(self, clock: VirtualClock, seconds: float) -> None:
        """Move a virtual clock, stopping at each due time to do its work."""
        until = clock.now_ms + round(seconds * 1000)
        while (next_at := await self.worker.settle()) <= until:
            clock.now_ms = next_at
        clock.now_ms = until

    async def close(self, grace_seconds: float = 0) -> None:
        await self.worker.stop(grace_seconds)
        if self._caller is not None:
            await self._caller.close()
        await self.database.close()


async def _prepare(vault: Vault, tx: Transaction) -> CommunityRow:
    fingerprint = vault.fingerprint
    stored = await get_setting(tx, KEY_FINGERPRINT)
    if stored is None:
        await put_setting(tx, KEY_FINGERPRINT, fingerprint)
    elif stored != fingerprint:
        raise Conflict(
            "this database was set up with another secret key; set INTERLOCK_SECRET_KEY to that"
            " key, or restore the data folder's secret.key",
            code="wrong_secret_key",
        )
    return await first_community(tx)
