"""Waiting for other processes that write the same file."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path

from interlock.store.file_lock import FileLock, primary_code
from interlock.store.sqlite.faults import locked

BUSY_SECONDS = 10.0
PAUSE_SECONDS = 0.001


class Turns:
    """Has the processes that write one file take turns, each with its checkpoint.

    SQLite drops its own lock before the checkpoint that follows a commit, and before 3.51.3 a
    write that resets the log just then can corrupt the file. Whoever waits holds `next`, so that
    a busy server cannot keep the turn to itself.
    """

    def __init__(self, path: Path) -> None:
        self._next = FileLock(path, "next")
        self._turn = FileLock(path, "write")

    async def take(self, deadline: float) -> None:
        await keep_trying(self._next.try_acquire, deadline)
        try:
            await keep_trying(self._turn.try_acquire, deadline)
        finally:
            self._next.release()

    def give_up(self) -> None:
        self._turn.release()

    def close(self) -> None:
        self._next.close()
        self._turn.close()


def new_deadline() -> float:
    return time.monotonic() + BUSY_SECONDS


async def keep_trying(attempt: Callable[[], bool], deadline: float) -> None:
    while not attempt():
        if time.monotonic() > deadline:
            raise locked()
        await asyncio.sleep(PAUSE_SECONDS)


def unless_busy(connection: sqlite3.Connection, sql: str) -> bool:
    try:
        connection.execute(sql)
    except sqlite3.OperationalError as error:
        if primary_code(error) != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
