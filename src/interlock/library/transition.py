"""The `with` block of a transition: the check before it, and the verdict after it."""

from __future__ import annotations

import warnings
from concurrent.futures import Future
from dataclasses import replace
from types import TracebackType

from interlock.errors import NothingHappened
from interlock.library.arguments import Move
from interlock.library.background import outcome, require_waitable, submit
from interlock.library.doubts import fingerprint
from interlock.library.holds import Hold
from interlock.library.ledger import Ledger
from interlock.library.records import Reservation


class Transition:
    """Good for one `with` or `async with`. Nothing is checked or recorded until then."""

    def __init__(self, ledger: Ledger, move: Move) -> None:
        self._ledger = ledger
        self._move = move
        self._reserving: Future[Hold] | None = None

    def for_request(self, request: object) -> Transition:
        """For a dispatcher, whose doubt no other request may take up."""
        self._move = replace(self._move, request=fingerprint(request))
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

    def _begin(self) -> Future[Hold]:
        if self._reserving is not None:
            raise RuntimeError("a transition can be entered only once; call transition() again")
        self._reserving = submit(self._ledger.reserve(self._move))
        return self._reserving

    def _end(self, kind: type[BaseException] | None) -> Future[None]:
        """Never wait for this on GeneratorExit: the collector raises it, on any thread.

        Only the exception's type is logged. Its text may hold secrets, and the log is for ever.
        """
        assert self._reserving is not None
        hold = self._reserving.result()
        if kind is None:
            return submit(hold.commit())
        why = f"the program's block raised {kind.__name__}"
        return submit(hold.release(why) if issubclass(kind, NothingHappened) else hold.doubt(why))


def _release_unused(reserving: Future[Hold]) -> None:
    if reserving.exception() is None:
        submit(reserving.result().release("the program stopped waiting before its block began"))
