"""Waits for the other processes that write the same file."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from interlock.store.file_lock import FileLock
from interlock.store.sqlite.faults import locked

BUSY_SECONDS = 10.0
PAUSE_SECONDS = 0.001


class WriteLock:
    """Lets one process at a time write the file, from its BEGIN to the end of its checkpoint.

    SQLite drops its own lock before the checkpoint that follows a commit, and before 3.51.3 a
    write that resets the log just then can corrupt the file. A waiting process holds the `next`
    lock, so that a busy server cannot starve it.
    """

    def __init__(self, path: Path) -> None:
        self._next = FileLock(path, "-next.lock")
        self._write = FileLock(path, "-write.lock")

    async def acquire(self, deadline: float) -> None:
        await keep_trying(self._next.try_acquire, deadline)
        try:
            await keep_trying(self._write.try_acquire, deadline)
        finally:
            self._next.release()

    def release(self) -> None:
        self._write.release()

    def close(self) -> None:
        self._next.close()
        self._write.close()


def new_deadline() -> float:
    return time.monotonic() + BUSY_SECONDS


async def keep_trying(attempt: Callable[[], bool], deadline: float) -> None:
    while not attempt():
        if time.monotonic() > deadline:
            raise locked()
        await asyncio.sleep(PAUSE_SECONDS)
