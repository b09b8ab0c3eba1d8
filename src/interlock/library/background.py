"""The one thread on whose event loop the library does all its database work.

A lease is therefore renewed however busy the caller is, and callers may use any thread or loop.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

_THREAD = "interlock-library"
# By process, since a fork keeps the parent's loop but not its thread.
_loops: dict[int, asyncio.AbstractEventLoop] = {}


def submit(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """This takes no lock, because finalizers call it on whichever thread collects garbage."""
    loop = _loops.get(os.getpid())
    if loop is None:
        fresh = asyncio.SelectorEventLoop()
        loop = _loops.setdefault(os.getpid(), fresh)
        if loop is fresh:
            threading.Thread(target=loop.run_forever, name=_THREAD, daemon=True).start()
        else:
            fresh.close()
    return asyncio.run_coroutine_threadsafe(coroutine, loop)


def can_wait() -> bool:
    """False only in a `__del__`, which may run on our thread, or after Python has stopped it."""
    return not sys.is_finalizing() and threading.current_thread().name != _THREAD


def require_waitable() -> None:
    if not can_wait():
        raise RuntimeError("entities cannot be used from __del__, except to close them")


def result(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine in the background, and block until it has finished."""
    try:
        require_waitable()
    except RuntimeError:
        coroutine.close()
        raise
    return submit(coroutine).result()


async def outcome(future: Future[T]) -> T:
    """Wait from any event loop. Cancelling the wait leaves the work to finish."""
    return await asyncio.shield(asyncio.wrap_future(future))
