import asyncio
import time
import traceback
from urllib.parse import urlsplit

import asyncpg
import pytest

from interlock.errors import Invalid
from interlock.store import database as batching
from interlock.store.database import SYSTEM, Database
from interlock.store.driver import OutcomeUnknown, StoreUnavailable
from interlock.store.postgres import driver, hints, link
from tests.support.flaky_link import FlakyLink
from tests.support.notes import Gate, add_communities, note, notes
from tests.support.pgbouncer import pooler
from tests.support.world import World


@pytest.fixture
def database_url(postgres_url):
    return postgres_url


@pytest.fixture
def flaky(postgres_url):
    with FlakyLink(postgres_url) as flaky:
        yield flaky


@pytest.fixture
def hurry(monkeypatch):
    """Every timeout is a fifth as long."""
    monkeypatch.setattr(link, "TICK_SECONDS", 0.1)


@pytest.fixture
async def outsider(postgres_url):
    connection = await asyncpg.connect(postgres_url)
    yield connection
    connection.terminate()


def counted(job):
    async def counting(tx):
        counting.runs += 1
        return await job(tx)

    counting.runs = 0
    return counting


@pytest.mark.parametrize(("delivered", "runs"), [(True, 1), (False, 2)])
async def test_a_link_lost_at_commit_has_one_effect(open_database, flaky, delivered, runs):
    database, jobs = await open_database(flaky.url), [counted(note(name)) for name in "ab"]
    flaky.cut_next_commit(delivered=delivered)
    assert await asyncio.gather(*(database.write(SYSTEM, job) for job in jobs)) == [1, 2]
    assert (flaky.commits_cut, jobs[0].runs, await notes(database)) == (1, runs, ["a", "b"])


async def test_a_lost_commit_is_found_out_once_the_database_is_back(open_database, flaky, database):
    cut_off = await open_database(flaky.url)
    flaky.cut_next_commit(delivered=True, then_down=True)
    writing = asyncio.create_task(cut_off.write(SYSTEM, note("a")))
    while not await notes(database):
        await asyncio.wait([writing], timeout=0.01)
    await database.write(SYSTEM, note("b"))
    assert not writing.done()
    flaky.is_down = False
    assert await writing == 1


async def test_an_outcome_that_cannot_be_learnt_is_said_to_be_unknown_and_is_not_run_again(
    flaky, monkeypatch
):
    monkeypatch.setattr(driver, "OUTCOME_SECONDS", 0.05)
    world, jobs = await World(flaky.url).start(), [counted(note(name)) for name in "ab"]
    flaky.cut_next_commit(delivered=True, then_down=True)
    writes = (world.write(lambda work, job=job: job(work.tx)) for job in jobs)
    errors = await asyncio.gather(*writes, return_exceptions=True)
    flaky.is_down = False
    saved = await notes(world.engine.database)
    await world.engine.close()
    assert [type(error) for error in errors] == [OutcomeUnknown] * 2
    assert ([job.runs for job in jobs], saved[:2]) == ([1, 1], ["a", "b"])


@pytest.mark.parametrize("state", ["40001", "40P01"])
async def test_a_serialization_failure_or_deadlock_is_retried_whole(database, state):
    async def clashes_once(tx):
        await note("a")(tx)
        if job.runs == 1:
            await tx.fetch(f"DO $$ BEGIN RAISE EXCEPTION USING ERRCODE = '{state}'; END $$")

    await database.write(SYSTEM, job := counted(clashes_once))
    assert (job.runs, await notes(database)) == (2, ["a"])


async def test_work_is_refused_while_the_database_is_away_and_goes_on_when_it_is_back(
    open_database, flaky
):
    database = await open_database(flaky.url)
    flaky.go_down()
    for use in (database.write(SYSTEM, note("refused")), notes(database)):
        with pytest.raises(StoreUnavailable):
            await use
    flaky.is_down = False
    await database.write(SYSTEM, note("a"))
    assert await notes(database) == ["a"]


async def test_a_node_does_not_hang_on_a_link_that_has_died_silently(open_database, flaky, hurry):
    database = await open_database(flaky.url)
    flaky.freeze()
    await database.write(SYSTEM, note("a"))
    assert await notes(database) == ["a"]


async def test_a_node_that_is_cut_off_with_the_lock_loses_it_and_its_writes(
    open_database, flaky, database, hurry
):
    gate = await Gate("cut off").start(await open_database(flaky.url))
    flaky.freeze()
    assert await database.write(SYSTEM, note("other")) == 1
    flaky.go_down()
    with pytest.raises(StoreUnavailable):
        await gate.open()
    assert await notes(database) == ["other"]


async def test_a_node_that_stops_in_the_middle_of_a_statement_loses_the_lock_too(
    database, postgres_url, hurry
):
    node = await asyncpg.connect(postgres_url, server_settings={"application_name": "interlock"})
    await node.execute("BEGIN; SELECT 1 FROM counter FOR UPDATE")
    # Parsed but never executed: PostgreSQL does not count this as idle.
    await node.prepare("SELECT 1")
    assert await database.write(SYSTEM, note("a")) == 1
    node.terminate()


async def test_another_programs_lock_is_left_alone_and_stalls_only_its_communities(
    database, outsider, hurry, monkeypatch
):
    monkeypatch.setattr(batching, "LOCKED_SECONDS", 1)
    stalled = [f"stalled {n}" for n in range(driver.WRITERS + 1)]
    await add_communities(database, *stalled)
    await outsider.execute("BEGIN; SELECT 1 FROM counter WHERE community <> '' FOR UPDATE")
    waiting = [asyncio.create_task(database.write(name, note(name))) for name in stalled]
    await asyncio.sleep(0)
    await database.write(SYSTEM, note("free"))
    assert await notes(database) == ["free"]
    for error in await asyncio.gather(*waiting, return_exceptions=True):
        assert "another process holds the database's lock" in str(error)
    assert await outsider.execute("COMMIT") == "COMMIT"


async def test_a_job_that_thinks_for_long_keeps_its_transaction(database, hurry):
    gate = await Gate().start(database)
    await asyncio.sleep(link.milliseconds(link.SILENT_NODE_TICKS) / 1000 * 1.5)
    assert (await gate.open(), gate.runs) == (1, 1)


async def test_busy_writers_and_one_communitys_readers_leave_room_for_other_readers(database):
    names = [f"busy {n}" for n in range(driver.WRITERS)]
    await add_communities(database, *names)
    gates, done = [await Gate(name).start(database, name) for name in names], asyncio.Event()
    slow = asyncio.gather(*(database.read(names[0], lambda tx: done.wait()) for _ in range(50)))
    await asyncio.sleep(0)
    assert await notes(database) == []
    done.set()
    await asyncio.gather(slow, *(gate.open() for gate in gates))


async def test_a_node_whose_clock_is_an_hour_out_still_uses_the_databases(
    database, outsider, monkeypatch
):
    async def now(tx):
        return tx.now

    sql, real = "SELECT extract(epoch FROM clock_timestamp()) * 1000", time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: real() + 3600 * 10**9)
    monkeypatch.setattr(time, "time", lambda: time.time_ns() / 10**9)
    before = await outsider.fetchval(sql)
    seen = [await use(SYSTEM, now) for use in (database.read, database.write, database.read)]
    assert before - 1 <= min(seen) <= max(seen) <= await outsider.fetchval(sql) + 1


async def test_a_transactions_time_is_taken_after_its_wait_for_the_lock(database, outsider):
    await outsider.execute("BEGIN; SELECT 1 FROM counter FOR UPDATE")
    waiting = asyncio.create_task(database.write(SYSTEM, lambda tx: asyncio.sleep(0, tx.now)))
    await asyncio.wait([waiting], timeout=0.1)
    freed_at = await outsider.fetchval("SELECT extract(epoch FROM clock_timestamp()) * 1000")
    await outsider.execute("COMMIT")
    assert await waiting >= freed_at - 1


async def heard_by(listener, speaker, topics):
    """Hints are not kept, so they are repeated until the listener has connected."""
    heard = asyncio.Queue()
    listener.driver.on_hint(heard.put_nowait)
    while heard.empty():
        for topic in topics:
            speaker.driver.hint(topic)
        await asyncio.sleep(hints.GATHER_SECONDS * 3)
    return [heard.get_nowait() for _ in range(heard.qsize())]


async def test_hints_reach_other_nodes_gathered_and_again_after_a_lost_link(
    open_database, flaky, database, monkeypatch
):
    monkeypatch.setattr(hints, "CHECK_SECONDS", 0.02)
    listener = await open_database(flaky.url)
    assert len(await heard_by(listener, database, ["a"] * 1000)) < 100
    flaky.go_down()
    flaky.is_down = False
    assert "b" in await heard_by(listener, database, ["b"])


async def test_nodes_work_through_a_pooler_in_transaction_mode(postgres_url):
    with pooler(postgres_url, backends=2) as url:
        nodes = [await World(url).start() for _ in range(2)]
        await nodes[0].save("""
            name: W
            trigger: {on: message_posted}
            steps:
              - {id: a, action: delay, duration: 1m}
              - {id: b, action: send_message, text: '{{trigger.text}}'}
        """)
        await asyncio.gather(*(nodes[n % 2].post(str(n)) for n in range(10)))
        await asyncio.gather(*(node.pass_time(60) for node in nodes))
        said = await nodes[1].said()
        for node in nodes:
            await node.engine.close()
    assert sorted(said) == [str(n) for n in range(10)]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://{user}:hunter2@{place}/nowhere",
        "postgresql://{user}@{place}/nowhere?password=hunter2",
        "postgresql://{user}:hunter2/x@{place}/nowhere",
        "postgresql://{user}:hunter2#x@{place}/nowhere",
        "postgresql://{user}:hunter2?x@{place}/nowhere",
        "postgresql://{user}:x@hunter2@{place}/nowhere",
        "postgresql://{user}:hunter2@{place}x/nowhere",
        "postgresql://{user}:hunter2@{place}/nowhere?sslmode=perhaps",
        "postgresql://{user}:[hunter2@{place}/nowhere",
        "mysql://{user}:hunter2@{place}/nowhere",
    ],
)
async def test_no_refusal_of_a_url_shows_its_password(postgres_url, url):
    server = urlsplit(postgres_url)
    with pytest.raises(Invalid) as refusal:
        await Database.open(
            url.format(user=server.username, place=f"{server.hostname}:{server.port}")
        )
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))
