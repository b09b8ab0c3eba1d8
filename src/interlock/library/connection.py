"""The library's connection to its database, which opens when it is first used.

A database connection must not cross a fork: two processes would share one socket, or one
SQLite lock. So each is closed before a fork, and both sides open theirs again when they need it.
"""

import asyncio
import atexit
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import wait
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakSet

from interlock.core.machine import Machine
from interlock.engine.entities import holds
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.vault import Vault
from interlock.engine.kernel.wakeup import Wakeup
from interlock.engine.kernel.work import Node, Work
from interlock.errors import NotFound, Refusal
from interlock.formats.text import name_key
from interlock.library.background import submit
from interlock.library.keys import find_key
from interlock.library.rules import Rules
from interlock.store.communities import all_communities, prepare_database
from interlock.store.database import SYSTEM, Database
from interlock.store.urls import postgres_url, sqlite_path

P = ParamSpec("P")
T = TypeVar("T")
MachineJob = Callable[[Work, StoredMachine], Awaitable[T]]

_EXIT_SECONDS = 2


class Connection:
    """It may be created on any thread, and is used only on the background loop."""

    def __init__(
        self, machine: Machine, url: str | None, secret_key: str | None, community: str | None
    ) -> None:
        path = sqlite_path(url)
        # The program may change its working folder before the file is opened.
        self._url = f"sqlite:///{path.absolute()}" if path else url
        self._is_in_memory = path is None and postgres_url(url) is None
        self._secret_key = secret_key
        self._wanted_community = community
        self._rules = Rules(machine)
        self._jobs: Jobs | None = None
        self._community: str | None = None
        self._users = 0
        self._is_closed = False
        self.reset_locks()

    def reset_locks(self) -> None:
        self._opening = asyncio.Lock()
        self._idle = asyncio.Event()

    async def open(self) -> None:
        await self.call(_expire_lapsed_holds)

    async def read(self, job: MachineJob[T]) -> T:
        return await self.call(self._run, job, writes=False)

    async def write(self, job: MachineJob[T]) -> T:
        return await self.call(self._run, job, writes=True)

    async def call(
        self,
        function: Callable[Concatenate[Jobs, str, P], Awaitable[T]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Call a function with the open database and the community's id.

        Do not nest these calls: a fork between the outer and the inner one would wait for ever.
        """
        async with _forks.gate:
            if self._is_closed:
                raise Refusal("these entities have been closed", code="closed")
            _forks.connections.add(self)
            self._users += 1
        try:
            async with self._opening:
                self._jobs = self._jobs or await self._open()
            assert self._community is not None
            return await function(self._jobs, self._community, *args, **kwargs)
        finally:
            self._users -= 1
            if not self._users:
                self._idle.set()

    async def close(self) -> None:
        self._is_closed = True
        # Outside the gate, so that one slow call does not hold up other databases.
        await self._until_idle()
        async with _forks.gate:
            await self._disconnect()

    async def suspend(self) -> None:
        """Close the database until the next use, unless it is in memory and would be lost."""
        await (self._until_idle() if self._is_in_memory else self._disconnect())

    async def _run(self, jobs: Jobs, community: str, job: MachineJob[T], writes: bool) -> T:
        async def with_machine(work: Work) -> T:
            return await job(work, await self._rules.current(work))

        await _expire_lapsed_holds(jobs, community)
        return await (jobs.write if writes else jobs.read)(community, with_machine)

    async def _until_idle(self) -> None:
        while self._users:
            self._idle.clear()
            await self._idle.wait()

    async def _disconnect(self) -> None:
        await self._until_idle()
        jobs, self._jobs = self._jobs, None
        if jobs is not None:
            await jobs.database.close()

    async def _open(self) -> Jobs:
        database, key = await Database.open(self._url), self._secret_key
        try:
            if key is None:
                key = os.environ.get("INTERLOCK_SECRET_KEY") or await find_key(database, self._url)
            vault = Vault(key)
            await database.write(SYSTEM, partial(prepare_database, vault.fingerprint))
            jobs = Jobs(database, Node(vault=vault, wakeup=Wakeup(database.driver)))
            # This is skipped when the database is opened again, after a fork.
            if self._community is None:
                community = await find_community(database, self._wanted_community)
                await jobs.write(community, self._rules.adopt)
                self._community, self._secret_key = community, key
        except BaseException:
            await database.close()
            raise
        return jobs


async def _expire_lapsed_holds(jobs: Jobs, community: str) -> None:
    """This is a job of its own, because a refusal of the caller's job would undo it."""
    if await jobs.read(community, holds.lapsed):
        await jobs.write(community, holds.expire_lapsed)


async def find_community(database: Database, reference: str | None) -> str:
    """Return the id of the community with this name or id. None means the first community."""
    for community in await database.read(SYSTEM, all_communities):
        is_named = reference is not None and name_key(reference) == name_key(community.name)
        if is_named or reference in (None, community.id):
            return community.id
    named = "" if reference is None else f' "{reference}"'
    raise NotFound(f"there is no community{named}", code="unknown_community")


class _Forks:
    """Suspends every connection before a fork, and at exit."""

    def __init__(self) -> None:
        self.connections: WeakSet[Connection] = WeakSet()
        # Locked from before a fork until after it, so that no call can begin.
        self.gate = asyncio.Lock()
        self._one_at_a_time = threading.Lock()

    def before(self) -> None:
        self._one_at_a_time.acquire()
        submit(self._shut()).result()

    def after_in_parent(self) -> None:
        submit(self._reopen()).result()
        self._one_at_a_time.release()

    def after_in_child(self) -> None:
        self.gate = asyncio.Lock()
        for connection in self.connections:
            connection.reset_locks()
        self._one_at_a_time.release()

    def at_exit(self) -> None:
        """Closing merges SQLite's write-ahead log into the file, but must not hang the exit."""
        if self.connections:
            wait([submit(self._suspend_briefly())], _EXIT_SECONDS)

    async def _shut(self) -> None:
        await self.gate.acquire()
        suspending = [connection.suspend() for connection in self.connections]
        await asyncio.gather(*suspending, return_exceptions=True)

    async def _reopen(self) -> None:
        self.gate.release()

    async def _suspend_briefly(self) -> None:
        # The program's own exit handlers may still want the database.
        await self._shut()
        await self._reopen()


_forks = _Forks()
atexit.register(_forks.at_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_forks.before,
        after_in_parent=_forks.after_in_parent,
        after_in_child=_forks.after_in_child,
    )
