"""One node: its database, its keys and its worker."""

import time
from collections.abc import Iterable
from typing import Self

from interlock.egress.messages import Caller
from interlock.egress.policy import EgressPolicy
from interlock.engine import upgrade
from interlock.engine.actions.registry import BUILT_IN
from interlock.engine.commands import communities
from interlock.engine.kernel.catalog import Catalog
from interlock.engine.kernel.clock import VirtualClock
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.vault import Vault
from interlock.engine.kernel.wakeup import Wakeup
from interlock.engine.kernel.work import Node, Work
from interlock.engine.runs.action import Action, Actions
from interlock.engine.worker.scheduler import Worker
from interlock.errors import Conflict
from interlock.limits import DEFAULT_LIMITS, Limits
from interlock.store.bindings import communities_with_unbound_versions
from interlock.store.communities import KEY_FINGERPRINT, CommunityRow, get_setting, put_setting
from interlock.store.database import SYSTEM, Database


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
    ) -> Self:
        """Migrate, and found the first community. No task is taken up until `worker.start`."""
        policy, known = EgressPolicy(allow_egress), Actions([*BUILT_IN, *actions])
        vault, database = Vault(secret_key), await Database.open(url, clock)
        node = Node(
            limits=limits,
            vault=vault,
            actions=known,
            catalog=Catalog(limits, known.find_spec),
            wakeup=Wakeup(database.driver),
            public_url=public_url.rstrip("/"),
            cpu_seconds=time.thread_time if clock is None else lambda: 0,
        )
        engine = cls(database, node, policy, caller)
        try:
            engine.first_community = await engine.write(SYSTEM, _prepare)
            for community in await engine.database.read(SYSTEM, communities_with_unbound_versions):
                await engine.write(community, upgrade.bind_stored_versions)
        except BaseException:
            await engine.database.close()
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


async def _prepare(work: Work) -> CommunityRow:
    fingerprint = work.node.vault.fingerprint
    stored = await get_setting(work.tx, KEY_FINGERPRINT)
    if stored is None:
        await put_setting(work.tx, KEY_FINGERPRINT, fingerprint)
    elif stored != fingerprint:
        raise Conflict(
            "this database was set up with another secret key; set INTERLOCK_SECRET_KEY to that"
            " key, or restore the data folder's secret.key",
            code="wrong_secret_key",
        )
    return await communities.first_community(work)
