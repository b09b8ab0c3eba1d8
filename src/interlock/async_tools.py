"""Stops background loops, and pauses them until they are woken."""

import asyncio
from contextlib import suppress
from typing import Any


async def cancel_all(*tasks: asyncio.Task[Any] | None) -> None:
    """Return once they have ended. None stands for a task that was never started."""
    started = [task for task in tasks if task]
    for task in started:
        task.cancel()
    await asyncio.gather(*started, return_exceptions=True)


async def wait_at_most(seconds: float, event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
