"""The `with` block of a transition: it reserves on entry, and records the outcome on exit."""

import asyncio
import logging
import time
import warnings
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from typing import Self

from interlock.engine.entities import holds, reservations
from interlock.engine.entities.guard import Move
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.tasks import LEASE_MS
from interlock.engine.kernel.work import Work
from interlock.errors import InterlockError, NothingHappened, Unavailable
from interlock.formats.jsontext import repair_text
from interlock.library.arguments import fingerprint
from interlock.library.background import outcome, require_waitable, submit
from interlock.library.connection import Connection
from interlock.library.records import Reservation
from interlock.store.tasks import TaskRow

RENEW_SECONDS = LEASE_MS / 4000
# How long the end of a block waits for an unavailable database. The block has acted by then.
PATIENCE_SECONDS = 30.0
_RETRY_SECONDS = 0.25

HoldJob = Callable[[Work, TaskRow], Awaitable[None]]

log = logging.getLogger(__name__)


class Lease:
    """Keeps a reservation alive while its block runs, and then records how the block ended.

    It is used only on the background loop. `end` must be called exactly once.
    """

    def __init__(self, connection: Connection, task: TaskRow, reservation: Reservation) -> None:
        self.reservation = reservation
        self._connection = connection
        self._task = task
        self._ended: asyncio.Future[None] = asyncio.Future()
        self._renewing = asyncio.create_task(self._keep_alive())

    @classmethod
    async def take(cls, connection: Connection, move: Move, request: str | None) -> "Lease":
        async def job(work: Work, machine: StoredMachine) -> tuple[TaskRow, Reservation]:
            task = await holds.reserve(work, machine, move, request)
            row = await reservations.reserved_event(work, task)
            key = reservations.idempotency_key(work, task)
            return task, Reservation(row.entity, row.event, row.from_state or "", row.to_state, key)

        return cls(connection, *await connection.write(job))

    async def end(self, job: HoldJob, *, quietly: bool) -> None:
        """With `quietly` an error is only logged, so the block's own exception is not replaced."""
        self._ended.set_result(None)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return await self._write(job)
            except InterlockError as error:
                if isinstance(error, Unavailable) and time.monotonic() <= deadline:
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                if not quietly:
                    raise
                log.warning("%s will be in_doubt when its lease ends: %s", self._task.id, error)
                return None

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.wait([self._ended], timeout=RENEW_SECONDS)
            if self._ended.done():
                return
            try:
                await self._write(holds.renew)
            except InterlockError as error:
                log.warning("the lease on %s was not renewed: %s", self._task.id, error)
                if error.code == "closed":
                    return

    async def _write(self, job: HoldJob) -> None:
        # This skips the check of the machine, so a block can end after a keeper has changed it.
        await self._connection.call(Jobs.write, lambda work: job(work, self._task))


class Transition:
    """It can be entered once, by `with` or `async with`. Nothing is checked or recorded before."""

    def __init__(self, entities: object, connection: Connection, move: Move) -> None:
        # Held so that it is not collected, which would close the connection inside the block.
        self._entities = entities
        self._connection = connection
        self._move = move
        self._request: str | None = None
        self._reserving: Future[Lease] | None = None

    def for_request(self, request: object) -> Self:
        """Record a dispatcher's request, so that no other request can take up its doubt."""
        self._request = fingerprint(request)
        return self

    def __enter__(self) -> Reservation:
        require_waitable()
        reserving = self._begin()
        try:
            return reserving.result().reservation
        except BaseException:
            reserving.add_done_callback(_release_unused)
            raise

    async def __aenter__(self) -> Reservation:
        reserving = self._begin()
        try:
            return (await outcome(reserving)).reservation
        except BaseException:
            reserving.add_done_callback(_release_unused)
            raise

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        ending = self._end(kind)
        if kind is not GeneratorExit:
            ending.result()

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        ending = self._end(kind)
        if kind is not GeneratorExit:
            await outcome(ending)

    def __del__(self) -> None:
        if self._reserving is None:
            move = self._move
            warnings.warn(
                f"transition({move.entity_id!r}, {move.event or move.to!r}) did nothing, because"
                " it was never entered: use it in a `with` block, or call move() instead",
                RuntimeWarning,
                stacklevel=2,
            )

    def _begin(self) -> Future[Lease]:
        if self._reserving is not None:
            raise RuntimeError("a transition can be entered only once; call transition() again")
        self._reserving = submit(Lease.take(self._connection, self._move, self._request))
        return self._reserving

    def _end(self, kind: type[BaseException] | None) -> Future[None]:
        """Do not wait for this on GeneratorExit, which the garbage collector raises on any thread.

        Only the exception's type is logged. Its text may hold secrets, and the log is permanent.
        """
        assert self._reserving is not None
        lease = self._reserving.result()
        if kind is None:
            return submit(lease.end(holds.commit, quietly=False))
        ending = holds.release if issubclass(kind, NothingHappened) else holds.doubt
        why = repair_text(f"the program's block raised {kind.__name__}")
        return submit(lease.end(partial(ending, why=why), quietly=True))


def _release_unused(reserving: Future[Lease]) -> None:
    if reserving.exception() is None:
        release = partial(holds.release, why="the program stopped waiting before its block began")
        submit(reserving.result().end(release, quietly=True))
