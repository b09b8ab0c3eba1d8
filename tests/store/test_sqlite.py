import asyncio
import sqlite3
import sys
import threading
from contextlib import closing

import pytest

from interlock.errors import Invalid
from interlock.store.communities import put_setting
from interlock.store.database import SYSTEM, Database
from interlock.store.driver import Damaged, StoreUnavailable
from interlock.store.file_lock import FileLock
from interlock.store.sqlite import connections, locks, session
from tests.support.notes import note, notes

WRITER = """
import asyncio, sys
from interlock.store.database import SYSTEM, Database

async def job(tx):
    await tx.fetch("INSERT INTO setting VALUES (?, ?)", str(tx.next_seq()), "x" * 100_000)

async def main():
    database = await Database.open(sys.argv[1])
    for _ in range(60):
        await database.write(SYSTEM, job)
    await database.close()

asyncio.run(main())
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "interlock.db"


@pytest.fixture
def database_url(path):
    return f"sqlite:///{path}"


async def pragma(database, text):
    return (await database.write(SYSTEM, lambda tx: tx.fetch(f"PRAGMA {text}")))[0][0]


class SlowCommit:
    """Stands in for the writer's connection, and stops in its thread just after each commit."""

    def __init__(self, database):
        self._connection, database.driver._writer = database.driver._writer, self
        self.reached, self.go_on = threading.Event(), threading.Event()
        self.was_used_meanwhile = False

    def commit(self):
        self._connection.commit()
        self.reached.set()
        self.go_on.wait()

    def __getattr__(self, name):
        self.was_used_meanwhile |= self.reached.is_set() and not self.go_on.is_set()
        return getattr(self._connection, name)


async def test_commits_go_through_the_log_and_are_synced_in_full(database):
    assert (await pragma(database, "journal_mode"), await pragma(database, "synchronous")) == (
        "wal",
        2,
    )


async def test_its_files_are_private(database, path):
    assert {file.stat().st_mode & 0o777 for file in path.parent.iterdir()} == {0o600}


async def test_a_file_of_another_kind_is_refused_and_left_alone(path, database_url):
    path.write_text("precious " * 100)
    with pytest.raises(Invalid, match="cannot open the database"):
        await Database.open(database_url)
    assert path.read_text() == "precious " * 100


async def test_another_programs_lock_is_waited_for_and_holds_up_no_reader(
    database, path, monkeypatch
):
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as impatient:
            impatient.setattr(locks, "BUSY_SECONDS", 0.01)
            with pytest.raises(StoreUnavailable, match="nothing was saved: another process"):
                await database.write(SYSTEM, note("refused"))
        waiting = asyncio.create_task(database.write(SYSTEM, note("waited")))
        await asyncio.wait([waiting], timeout=0.02)
        assert await notes(database) == []
    await waiting
    assert await notes(database) == ["waited"]


async def test_a_full_disk_fails_only_what_does_not_fit_and_space_ends_that(database):
    await pragma(database, f"max_page_count = {await pragma(database, 'page_count') + 5}")
    big = note("big", "x" * 1_000_000)
    writes = (database.write(SYSTEM, job) for job in (note("a"), big, note("b")))
    _, refusal, _ = await asyncio.gather(*writes, return_exceptions=True)
    assert (type(refusal), "disk is full" in str(refusal)) == (StoreUnavailable, True)
    assert await notes(database) == ["a", "b"]
    await pragma(database, "max_page_count = 1000000")
    await database.write(SYSTEM, big)
    assert (await notes(database), await pragma(database, "integrity_check")) == (
        ["a", "b", "big"],
        "ok",
    )


async def test_the_log_stays_bounded_while_readers_come_and_go(database, path):
    async def keep_reading():
        while True:
            await notes(database)
            await asyncio.sleep(0)

    reader, largest = asyncio.create_task(keep_reading()), 0
    for n in range(60):
        await database.write(SYSTEM, lambda tx, n=n: put_setting(tx, "a", f"{n:02}" * 250_000))
        largest = max(largest, path.with_name("interlock.db-wal").stat().st_size)
    reader.cancel()
    assert largest < connections.WAL_BYTES_KEPT


async def test_a_writer_keeps_its_turn_after_sqlite_has_unlocked_for_the_checkpoint(database, path):
    slow = SlowCommit(database)
    writing = asyncio.create_task(database.write(SYSTEM, note("a")))
    await asyncio.to_thread(slow.reached.wait)
    with closing(FileLock(path, "-write.lock")) as turn:
        was_free = turn.try_acquire()
        slow.go_on.set()
        await writing
        assert (was_free, turn.try_acquire()) == (False, True)


async def test_processes_that_write_and_checkpoint_at_once_lose_nothing(
    open_database, database_url
):
    command = [sys.executable, "-c", WRITER, database_url]
    writers = [await asyncio.create_subprocess_exec(*command) for _ in range(3)]
    assert [await writer.wait() for writer in writers] == [0, 0, 0]
    database = await open_database(database_url)
    assert (len(await notes(database)), await pragma(database, "integrity_check")) == (180, "ok")


async def test_cancelling_a_commit_leaves_the_connection_to_its_thread(database):
    slow = SlowCommit(database)

    async def write():
        async with database.driver.writing() as session:
            await session.fetch("INSERT INTO setting VALUES ('a', '')")

    writing = asyncio.create_task(write())
    await asyncio.to_thread(slow.reached.wait)
    writing.cancel()
    threading.Timer(0.05, slow.go_on.set).start()
    await asyncio.wait([writing])
    await database.write(SYSTEM, note("b"))
    assert (slow.was_used_meanwhile, await notes(database)) == (False, ["a", "b"])


async def test_closing_waits_for_the_commit_that_is_under_way(database):
    slow = SlowCommit(database)
    writing = asyncio.create_task(database.write(SYSTEM, note("a")))
    await asyncio.to_thread(slow.reached.wait)
    closed = asyncio.create_task(database.close())
    await asyncio.wait([closed], timeout=0.02)
    slow.go_on.set()
    await closed
    assert (await writing, slow.was_used_meanwhile) == (1, False)


COUNT_TO = (
    "SELECT (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
    " SELECT max(i) FROM n)"
)


async def test_a_slow_query_holds_up_no_other_reader_or_writer_and_can_be_cancelled(database):
    endless = asyncio.create_task(database.read(SYSTEM, lambda tx: tx.fetch(COUNT_TO, 2**62)))
    await database.write(SYSTEM, note("a"))
    assert await notes(database) == ["a"]
    endless.cancel()
    await asyncio.wait([endless])
    assert (endless.cancelled(), await notes(database)) == (True, ["a"])


async def test_a_slow_query_in_a_writer_loses_none_of_its_writes(database):
    async def job(tx):
        await note("a")(tx)
        [(counted,)] = await tx.fetch(COUNT_TO, session.QUERY_STEPS)
        await note("b")(tx)
        return counted

    assert await database.write(SYSTEM, job) == session.QUERY_STEPS
    assert await notes(database) == ["a", "b"]


async def test_a_damaged_file_is_called_that(open_database, database, database_url, path):
    await database.write(SYSTEM, note("a", "x" * 100_000))
    await database.close()
    path.write_bytes(path.read_bytes()[:-50_000] + b"\xff" * 50_000)
    with pytest.raises(Damaged, match="restore a backup"):
        await (await open_database(database_url)).read(
            SYSTEM, lambda tx: tx.fetch("SELECT * FROM setting")
        )


async def test_a_sqlite_that_is_too_old_is_refused_by_name(database_url, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    connections.require_suitable.cache_clear()
    with pytest.raises(Invalid, match=r"needs SQLite 3\.35"):
        await Database.open(database_url)
