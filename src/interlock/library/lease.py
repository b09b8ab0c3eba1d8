"""Keeps a reservation alive while its block runs, and then records how the block ended."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from interlock.engine.entities import holds, reservations
from interlock.engine.entities.guard import Move
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.jobs import Jobs
from interlock.engine.kernel.tasks import LEASE_MS
from interlock.engine.kernel.work import Work
from interlock.errors import InterlockError, Unavailable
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
    """It is used only on the background loop. `end` must be called exactly once."""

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
