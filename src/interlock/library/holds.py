"""A reservation while its block runs: kept alive, then committed, released or left in doubt."""

import asyncio
import logging
import time

from interlock.definition.jsontext import repair_text
from interlock.engine.entities import reservations
from interlock.engine.kernel.jobs import Job
from interlock.engine.kernel.tasks import LEASE_MS
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, InterlockError, Unavailable
from interlock.library.connection import Connection
from interlock.library.records import Reservation
from interlock.store.entities import COMMITTED, ENTITY_EVENTS, RESERVED, end_of_reservation
from interlock.store.tasks import NEVER, TASKS, TaskRow

RENEW_SECONDS = LEASE_MS / 4000
# The block has acted by then, so its outcome is worth waiting for the database.
PATIENCE_SECONDS = 30.0
_RETRY_SECONDS = 0.25

log = logging.getLogger(__name__)


class Hold:
    """Lives on the background loop. Exactly one of its three endings must be called."""

    def __init__(self, connection: Connection, task: TaskRow, reservation: Reservation) -> None:
        self.reservation = reservation
        self._connection = connection
        self._task = task
        self._ended = asyncio.Event()
        self._renewing = asyncio.create_task(self._keep_alive())

    async def commit(self) -> None:
        """Raises Conflict (`reservation_lost`) if someone has resolved it in the meantime."""
        await self._end(self._commit)

    async def release(self, why: str) -> None:
        """This block did nothing. If it took up a doubt, the block before it still may have."""

        async def job(work: Work) -> None:
            if task := await self._if_still_ours(work):
                await reservations.release(work, task, repair_text(why), "block_failed")

        if reservations.taken_up_at(self._task):
            await self.doubt(f"{why}, which says nothing of the attempt before it")
        else:
            await self._end_quietly(job)

    async def doubt(self, why: str) -> None:
        async def job(work: Work) -> None:
            task = await self._if_still_ours(work)
            if task and task.due_at != NEVER:
                await reservations.doubt(work, task, repair_text(why))

        await self._end_quietly(job)

    async def _if_still_ours(self, work: Work) -> TaskRow | None:
        """A block that outlives its lease may find that another caller has taken it up."""
        task = await TASKS.get(work.tx, self._task.id)
        is_ours = task and reservations.taken_up_at(task) == reservations.taken_up_at(self._task)
        return task if is_ours else None

    async def _commit(self, work: Work) -> None:
        # Whoever holds the reservation by now, it has happened.
        if task := await TASKS.get(work.tx, self._task.id):
            await reservations.commit(work, task)
            return
        machine, entity = self._task.data["machine"], self.reservation.id
        end = await end_of_reservation(work.tx, machine, entity, self._task.data["reservation"])
        assert end is not None
        before = await ENTITY_EVENTS.require(work.tx, machine, entity, end.seq - 1)
        # By another block under the same key, or by an earlier try of ours whose answer was lost.
        if (before.kind, end.kind) == (RESERVED, COMMITTED):
            return
        found = "happened" if end.kind == COMMITTED else "did_not_happen"
        raise Conflict(
            f'the block for "{self.reservation.event}" has finished, but the {machine} "{entity}"'
            f" was declared in_doubt meanwhile, and resolved as {found}",
            code="reservation_lost",
            outcome=found,
        )

    async def _renew(self, work: Work) -> None:
        if task := await self._if_still_ours(work):
            reservations.renew(work, task)

    async def _keep_alive(self) -> None:
        while not await self._ends_within(RENEW_SECONDS):
            try:
                await self._write(self._renew)
            except InterlockError as error:
                log.warning("the lease on %s was not renewed: %s", self._task.id, error)
                if error.code == "closed":
                    return

    async def _ends_within(self, seconds: float) -> bool:
        try:
            async with asyncio.timeout(seconds):
                return await self._ended.wait()
        except TimeoutError:
            return False

    async def _end(self, job: Job[None]) -> None:
        self._ended.set()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return await self._write(job)
            except Unavailable:
                if time.monotonic() > deadline:
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    async def _end_quietly(self, job: Job[None]) -> None:
        """The block's own exception is on its way to the caller, and must not be replaced."""
        try:
            await self._end(job)
        except InterlockError as error:
            log.warning("%s will be in_doubt when its lease ends: %s", self._task.id, error)

    async def _write(self, job: Job[None]) -> None:
        async with self._connection.use() as (engine, community):
            await engine.write(community, job)
