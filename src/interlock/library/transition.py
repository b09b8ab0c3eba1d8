"""The `with` block of a transition: it reserves on entry, and records the outcome on exit."""

from __future__ import annotations

import warnings
from concurrent.futures import Future
from functools import partial
from types import TracebackType

from interlock.definition.jsontext import repair_text
from interlock.engine.entities import holds
from interlock.engine.entities.guard import Move
from interlock.errors import NothingHappened
from interlock.library.arguments import fingerprint
from interlock.library.background import outcome, require_waitable, submit
from interlock.library.connection import Connection
from interlock.library.lease import Lease
from interlock.library.records import Reservation


class Transition:
    """It can be entered once, by `with` or `async with`. Nothing is checked or recorded before."""

    def __init__(self, entities: object, connection: Connection, move: Move) -> None:
        # Held so that it is not collected, which would close the connection inside the block.
        self._entities = entities
        self._connection = connection
        self._move = move
        self._request: str | None = None
        self._reserving: Future[Lease] | None = None

    def for_request(self, request: object) -> Transition:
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

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        ending = self._end(kind)
        if kind is not GeneratorExit:
            ending.result()

    async def __aexit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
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
