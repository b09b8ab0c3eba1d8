"""Runs one call on a connection in another thread."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, wait
from typing import TypeVar

T = TypeVar("T")

_INTERRUPT_SECONDS = 0.005


async def in_thread(
    threads: Executor, call: Callable[[], T], interrupt: Callable[[], None] = lambda: None
) -> T:
    """The thread uses the connection until the call ends, so a cancellation waits for that."""
    try:
        running = threads.submit(call)
    except RuntimeError:
        # Executors take no work once the main thread has ended, but other threads go on.
        return call()
    try:
        return await asyncio.wrap_future(running)
    except asyncio.CancelledError:
        if not running.cancel():
            while wait([running], _INTERRUPT_SECONDS).not_done:
                interrupt()
        raise
