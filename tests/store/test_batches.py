import asyncio
from contextlib import suppress

import pytest

from interlock.errors import Conflict, Invalid, NotFound, Overloaded, TooLarge
from interlock.store import database as batching
from interlock.store.communities import get_setting
from interlock.store.database import SYSTEM
from interlock.store.driver import MOST_ARGUMENTS, StoreUnavailable
from interlock.store.receipts import RECEIPTS, ReceiptRow
from tests.support.notes import Gate, note, notes

UNSTORABLE = ["a\0b", "a\ud800b"]


async def together(database, *jobs):
    writes = (database.write(SYSTEM, job) for job in jobs)
    return await asyncio.gather(*writes, return_exceptions=True)


async def its_transaction(tx):
    return tx


async def test_jobs_that_queue_together_share_a_commit_until_it_has_taken_long(
    database, monkeypatch
):
    monkeypatch.setattr(batching, "BATCH_SECONDS", 60)
    assert len(set(await together(database, *[its_transaction] * 5))) == 1
    monkeypatch.setattr(batching, "BATCH_SECONDS", -1)
    assert len(set(await together(database, *[its_transaction] * 5))) == 5


def writes_then_raises(error):
    async def job(tx):
        await note("bad")(tx)
        raise error

    return job


async def bad_sql(tx):
    await tx.fetch("SELECT * FROM nowhere")


async def swallows_a_failed_statement(tx):
    await note("bad")(tx)
    with suppress(Exception):
        await note("bad")(tx)


async def leaves_a_row_that_cannot_be_saved(tx):
    RECEIPTS.put(tx, ReceiptRow(id="a\0", expires_at=1))


@pytest.mark.parametrize(
    "bad",
    [
        writes_then_raises(RuntimeError()),
        writes_then_raises(Conflict("no")),
        writes_then_raises(StoreUnavailable("too big for the disk")),
        writes_then_raises(asyncio.CancelledError()),
        bad_sql,
        swallows_a_failed_statement,
        leaves_a_row_that_cannot_be_saved,
    ],
)
async def test_a_job_that_fails_changes_nothing_and_its_neighbours_commit_in_order(database, bad):
    a, b, failure, c, d = await together(database, note("a"), note("b"), bad, note("c"), note("d"))
    assert isinstance(failure, Exception)
    assert ([a, b, c, d], await notes(database)) == ([1, 2, 3, 4], ["a", "b", "c", "d"])


async def test_a_callback_runs_once_and_only_for_work_that_committed(database):
    called = []

    def calling(name, job):
        async def with_callback(tx):
            tx.after_commit.append(lambda: called.append(name))
            await job(tx)

        return with_callback

    await together(database, calling("good", note("a")), calling("bad", bad_sql))
    assert called == ["good"]


@pytest.mark.parametrize("text", UNSTORABLE, ids=ascii)
async def test_text_that_one_database_cannot_hold_is_refused_by_both_and_finds_nothing(
    database, text
):
    with pytest.raises(Invalid, match="cannot be stored"):
        await database.write(SYSTEM, note("a", text))
    assert await database.read(SYSTEM, lambda tx: get_setting(tx, text)) is None


async def test_a_long_queue_sheds_requests_but_drops_nothing_that_it_took(database, monkeypatch):
    monkeypatch.setattr(batching, "QUEUED_JOBS", 2)
    gate = await Gate().start(database)
    taken = [asyncio.create_task(database.write(SYSTEM, note(n), shed=True)) for n in "ab"]
    await asyncio.sleep(0)
    with pytest.raises(Overloaded):
        await database.write(SYSTEM, note("shed"), shed=True)
    urgent = asyncio.create_task(database.write(SYSTEM, note("urgent"), urgent=True))
    await asyncio.sleep(0)
    await gate.open()
    assert await asyncio.gather(urgent, *taken) == [2, 3, 4]
    assert await notes(database) == ["a", "b", "held", "urgent"]


async def test_closing_finishes_what_is_queued_and_refuses_the_rest(open_database, database_url):
    database = await open_database(database_url)
    writing = asyncio.create_task(database.write(SYSTEM, note("a")))
    await asyncio.sleep(0)
    await database.close()
    assert await writing == 1
    for use in (database.write, database.read):
        with pytest.raises(StoreUnavailable, match="closed"):
            await use(SYSTEM, its_transaction)
    assert await notes(await open_database(database_url)) == ["a"]


async def test_a_community_that_does_not_exist_is_not_found(database):
    with pytest.raises(NotFound):
        await database.write("nowhere", note("a"))


async def test_numbers_commit_in_order_so_a_cursor_misses_nothing(
    database, open_database, database_url
):
    other = await open_database(database_url)
    first = await Gate("first").start(database)
    second = asyncio.create_task(other.write(SYSTEM, note("second")))
    await asyncio.wait([second], timeout=0.05)
    assert await notes(other) == []
    assert (await first.open(), await second) == (1, 2)


async def test_a_read_sees_one_snapshot(database):
    async def reads_twice(tx):
        before = await get_setting(tx, "a")
        await database.write(SYSTEM, note("a", "new"))
        return before, await get_setting(tx, "a")

    assert await database.read(SYSTEM, reads_twice) == (None, None)
    assert await notes(database) == ["a"]


async def test_both_databases_take_the_same_number_of_arguments(database):
    def among(count):
        sql = f"SELECT name FROM setting WHERE name IN ({', '.join('?' * count)})"
        return database.read(SYSTEM, lambda tx: tx.fetch(sql, *["a"] * count))

    assert await among(MOST_ARGUMENTS) == []
    with pytest.raises(TooLarge):
        await among(MOST_ARGUMENTS + 1)


async def test_a_dry_run_is_undone_without_repeating_the_jobs_around_it(database):
    ran = []

    def counted(name):
        async def job(tx):
            ran.append(name)
            await note(name)(tx)
            return name

        return job

    writes = [database.write(SYSTEM, counted(name), dry_run=name == "b") for name in "abc"]
    assert await asyncio.gather(*writes) == ran == ["a", "b", "c"]
    assert await notes(database) == ["a", "c"]
