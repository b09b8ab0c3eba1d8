"""One node: its database, its keys and its worker."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Generic, TypeVar

from interlock.egress.messages import Caller
from interlock.egress.policy import EgressPolicy
from interlock.engine import upgrade
from interlock.engine.actions.registry import BUILT_IN
from interlock.engine.commands import communities
from interlock.engine.kernel.catalog import Catalog
from interlock.engine.kernel.clock import VirtualClock
from interlock.engine.kernel.deferred import Deferred, Unproved
from interlock.engine.kernel.feed import Feed
from interlock.engine.kernel.host import StandingUnread
from interlock.engine.kernel.vault import Vault
from interlock.engine.kernel.work import STEPS_PER_JOB, Node, Work
from interlock.engine.runs.action import Action, Actions
from interlock.engine.worker.scheduler import Worker
from interlock.errors import Conflict, InterlockError
from interlock.limits import DEFAULT_LIMITS, Limits
from interlock.store.bindings import communities_with_unbound_versions
from interlock.store.communities import KEY_FINGERPRINT, CommunityRow, get_setting, put_setting
from interlock.store.database import SYSTEM, Database
from interlock.store.transaction import Transaction

T = TypeVar("T")
Job = Callable[[Work], Awaitable[T]]

# If what a job's proofs rest on keeps changing, it makes them in its transaction after all.
PROOF_ROUNDS = 5

log = logging.getLogger(__name__)


class Engine:
    # Set by `open`.
    first_community: CommunityRow

    def __init__(
        self, database: Database, node: Node, policy: EgressPolicy, caller: Caller | None = None
    ) -> None:
        self.database = database
        self.node = node
        self.feed = Feed(database.driver)
        self.worker = Worker(self)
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
    ) -> Engine:
        """Migrate, and found the first community. No task is taken up until `worker.start`."""
        policy, known = EgressPolicy(allow_egress), Actions([*BUILT_IN, *actions])
        catalog = Catalog(limits, known.find_spec)
        node = Node(limits, Vault(secret_key), known, catalog, public_url.rstrip("/"))
        if clock is not None:
            node.cpu_seconds = lambda: 0
        engine = cls(await Database.open(url, clock), node, policy, caller)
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

    async def write(
        self, community: str, job: Job[T], *, shed: bool = False, steps: int = STEPS_PER_JOB
    ) -> T:
        """Run a job in a transaction, and return once it has committed.

        The job may be run again, so it must change nothing but the database. If it raises, it
        has changed nothing. With `shed`, an overloaded community answers Overloaded at once.
        """
        attempt, rounds = _Attempt(self, job, steps), 0
        while True:
            try:
                return await self.database.write(community, attempt, shed=shed)
            except Unproved:
                assert attempt.proofs is not None
                await attempt.proofs.make()
                if (rounds := rounds + 1) == PROOF_ROUNDS:
                    attempt.proofs = None
            except StandingUnread:
                assert self.node.host is not None
                await self.node.host.read_standing()
                attempt.standing_is_fresh = True
            except InterlockError:
                raise
            except Exception:
                if not attempt.steps:
                    raise
                # The fault may lie in a run that the job started. Left to a task, it fails alone.
                log.exception("a job failed, and is tried again without running any steps")
                attempt.steps = 0

    async def read(self, community: str, job: Job[T]) -> T:
        """Run a job on a snapshot. It must not write, nor wait for anything but the database."""
        return await self.database.read(community, lambda tx: job(Work(tx, self.node)))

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


class _Attempt(Generic[T]):
    """A job, with what has been fetched for it outside its transaction."""

    __slots__ = ("_engine", "_job", "proofs", "standing_is_fresh", "steps")

    def __init__(self, engine: Engine, job: Job[T], steps: int) -> None:
        self._engine = engine
        self._job = job
        self.steps = steps
        self.standing_is_fresh = False
        self.proofs: Deferred | None = Deferred()

    async def __call__(self, tx: Transaction) -> T:
        writes, work = tx.writes, Work(tx, self._engine.node, self.steps)
        work.standing_is_fresh, work.proofs = self.standing_is_fresh, self.proofs
        try:
            result = await self._job(work)
        except InterlockError:
            # A refusal, or a dry run's result, may rest on an assumed proof too.
            work.require_proofs()
            raise
        work.require_proofs()
        if tx.writes != writes:
            tx.after_commit.append(partial(self._engine.feed.changed, tx.community))
        return result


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
