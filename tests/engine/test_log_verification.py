import asyncio
import hmac
import json
import sqlite3
from contextlib import closing

import asyncpg
import pytest
from msgspec.structs import replace

from interlock.engine.commands import entities
from interlock.engine.entities import guard, holds, log, reservations, verification
from interlock.engine.entities.verification import decode_row, export_heads, verify_log
from interlock.errors import Invalid
from interlock.store.entities import ENTITIES, ENTITY_EVENTS, EntityEventRow, EntityRow
from tests.support import postgres

ORDER = """
machine: order
initial: initiated
transitions:
  pay: {from: initiated, to: paid}
  note: {from: paid, to: paid}
  deliver: {from: paid, to: delivered}
"""
A = "entity = 'a'"


@pytest.fixture
async def shop(world, monkeypatch):
    """Order a is delivered and b is paid. Pages are so short that logs straddle them."""
    monkeypatch.setattr(verification, "PAGE_ROWS", 2)
    await world.machine(ORDER)
    await world.create_entity("a", "pay", "deliver")
    await world.create_entity("b", "pay")
    return world


def is_sqlite(world):
    return world.url.startswith("sqlite")


def execute(world, sql):
    if not is_sqlite(world):
        return postgres.execute(world.url, sql)
    with closing(sqlite3.connect(world.url.removeprefix("sqlite:///"))) as connection:
        return connection.executescript(sql)


def tamper(world, sql):
    if is_sqlite(world):
        unlock = "DROP TRIGGER entity_event_no_update; DROP TRIGGER entity_event_no_delete"
        execute(world, f"{unlock}; {sql}")
    else:
        switch = "ALTER TABLE entity_event {} TRIGGER USER".format
        execute(world, f"{switch('DISABLE')}; {sql}; {switch('ENABLE')}")


async def problems(world, heads=()):
    report = await verify_log(world.engine, world.community, heads)
    assert report.ok == (not report.problems)
    return [(each.entity, each.seq, each.code) for each in report.problems]


async def forge(world, entity_id, **changes):
    """Append a row with a true hash, as a faulty holder of the key could."""

    async def job(work):
        entity = await ENTITIES.require(work.tx, "order", entity_id)
        last = await ENTITY_EVENTS.require(work.tx, "order", entity_id, entity.last_seq)
        log.append(work, entity, replace(last, **changes))

    await world.write(job)


async def reserve(world, entity_id, event):
    async def job(work):
        machine = await work.node.catalog.machine(work.tx, "order")
        return await holds.reserve(work, machine, guard.Move(entity_id, guard.Actor("me"), event))

    return await world.write(job)


async def test_the_database_refuses_to_update_delete_or_replace_a_row(shop):
    overwrite = (
        "REPLACE INTO entity_event SELECT * FROM entity_event"
        if is_sqlite(shop)
        else "INSERT INTO entity_event SELECT * FROM entity_event"
        " ON CONFLICT (community, machine, entity, seq) DO UPDATE SET actor = 'x'"
    )
    edits = ["UPDATE entity_event SET actor = 'x'", "DELETE FROM entity_event", overwrite]
    edits += ["UPDATE audit SET actor = 'x'", "DELETE FROM audit"]
    edits += ["REPLACE INTO audit SELECT * FROM audit" if is_sqlite(shop) else "TRUNCATE audit"]
    for sql in edits:
        with pytest.raises((sqlite3.Error, asyncpg.PostgresError), match="append-only"):
            execute(shop, sql)
    report = await verify_log(shop.engine, shop.community)
    assert report.to_json() == {"ok": True, "entities": 2, "events": 5, "problems": []}


async def test_all_that_the_guard_writes_is_sound(shop):
    data = {"z": [2**64 + 1, -(2**63) - 5, 1e300, 0.1, -0.0], "a": {"é": None, "\n": "😀"}}
    await shop.move("b", "note", data=data)
    task = await reserve(shop, "b", "note")
    await shop.write(lambda work: reservations.release(work, task, "no"))
    await reserve(shop, "b", "note")
    await shop.pass_time(11)
    assert await problems(shop) == []
    await shop.act(shop.admin, entities.resolve, "order", "b", "happened")
    await shop.machine(ORDER.replace("paid", "settled"), force=True, mapping={"paid": "settled"})
    await reserve(shop, "b", "deliver")
    assert await problems(shop, await export_heads(shop.engine, shop.community)) == []


TAMPERINGS = {
    "edited": (
        f"UPDATE entity_event SET actor = 'x' WHERE {A} AND seq = 2",
        [(2, "hash_mismatch")],
    ),
    "removed": (f"DELETE FROM entity_event WHERE {A} AND seq = 2", [(2, "row_missing")]),
    "beheaded": (f"DELETE FROM entity_event WHERE {A} AND seq = 1", [(1, "row_missing")]),
    "cut": (f"DELETE FROM entity_event WHERE {A} AND seq = 3", [(2, "entity_mismatch")]),
    "inserted": (
        "INSERT INTO entity_event SELECT community, machine, entity, 4, kind, event, from_state,"
        " to_state, actor, run, data, machine_version, at, position, hash FROM entity_event"
        f" WHERE {A} AND seq = 3",
        [(4, "hash_mismatch"), (4, "illegal_row"), (4, "entity_mismatch")],
    ),
    "not json": (
        f"UPDATE entity_event SET data = '{{' WHERE {A} AND seq = 2",
        [(2, "unreadable_row")],
    ),
    "state set": ("UPDATE entity SET state = 'paid' WHERE id = 'a'", [(3, "entity_mismatch")]),
    "unlisted": ("DELETE FROM entity WHERE id = 'a'", [(None, "entity_missing")]),
    "no log": (f"DELETE FROM entity_event WHERE {A}", [(None, "log_missing")]),
}


@pytest.mark.parametrize("name", TAMPERINGS)
async def test_tampering_is_found_at_its_row_and_nowhere_else(shop, name):
    sql, expected = TAMPERINGS[name]
    tamper(shop, sql)
    assert await problems(shop) == [("a", *each) for each in expected]


@pytest.mark.parametrize("database_kind", ["sqlite"])
@pytest.mark.parametrize("damage", ["at = 'noon'", "actor = CAST(x'ff' AS TEXT)", "data = '[]'"])
async def test_a_value_of_the_wrong_type_is_reported_and_stops_nothing(shop, damage):
    tamper(shop, f"UPDATE entity_event SET {damage} WHERE seq = 2")
    assert await problems(shop) == [("a", 2, "unreadable_row"), ("b", 2, "unreadable_row")]


@pytest.mark.parametrize("database_kind", ["sqlite"])
@pytest.mark.parametrize("junk", ["CAST(x'61ff' AS TEXT)", "CAST(x'6100' AS TEXT)", "x'61'"])
async def test_junk_in_any_column_is_reported_and_every_row_is_still_read(shop, junk):
    tamper(shop, "")
    places = [("machine_version", "source", "TRUE")]
    places += [("entity", column, "id = 'a'") for column in EntityRow.__struct_fields__]
    second = f"{A} AND seq = 2"
    places += [("entity_event", column, second) for column in EntityEventRow.__struct_fields__]
    for table, column, where in places:
        execute(
            shop,
            f"CREATE TABLE kept AS SELECT * FROM {table};"
            f" UPDATE {table} SET {column} = {junk} WHERE {where}",
        )
        report = await verify_log(shop.engine, shop.community)
        assert (report.ok, report.events) == (False, 5), (table, column)
        assert json.dumps(report.to_json())
        execute(
            shop, f"DELETE FROM {table}; INSERT INTO {table} SELECT * FROM kept; DROP TABLE kept"
        )
    assert await problems(shop) == []


def test_the_hash_of_a_stored_row_never_changes():
    data = '{"z":[1e16,0.00001,1E+3,18446744073709551617],"a":{"é😀":null,"\\n\\u001f\\"":true}}'
    record = ("order", "o-1", 2, "committed", "pay", "a", "b", None, "r", data, 1, 5, 7, "")
    hashed = (
        '["c","before","order","o-1",2,"committed","pay","a","b",null,"r",'
        '{"a":{"\\n\\u001f\\"":true,"é😀":null},"z":[1e16,0.00001,1E+3,18446744073709551617]},1,5,7,""]'
    )
    digest = log.chain_hash(b"key", "c", "before", decode_row(EntityEventRow, record))
    assert digest == hmac.digest(b"key", hashed.encode(), "sha256").hex()


@pytest.mark.parametrize("database_kind", ["sqlite"])
@pytest.mark.parametrize(
    "row",
    [
        {"event": "pay", "from_state": "paid", "to_state": "initiated"},
        {"event": "pay", "from_state": "initiated"},
        {"kind": "released", "event": "note", "from_state": "paid"},
        {"kind": "migrated", "from_state": "paid", "to_state": "delivered"},
        {"kind": "created"},
    ],
)
async def test_an_illegal_row_is_found_even_with_a_true_hash(shop, row):
    await forge(shop, "b", **row)
    assert await problems(shop) == [("b", 3, "illegal_row")]


async def test_a_commit_must_be_of_the_move_that_was_reserved(shop):
    await reserve(shop, "b", "note")
    await forge(shop, "b", kind="committed", event="deliver", to_state="delivered")
    await forge(shop, "a", machine_version=9)
    assert await problems(shop) == [("a", 4, "unknown_machine_version"), ("b", 4, "illegal_row")]


async def test_only_heads_reveal_a_neatly_cut_tail_or_a_vanished_entity(shop):
    heads = await export_heads(shop.engine, shop.community)
    assert [(head["entity"], head["seq"]) for head in heads] == [("a", 3), ("b", 2)]
    second = f"FROM entity_event WHERE {A} AND seq = 2"
    tamper(
        shop,
        "DELETE FROM entity_event WHERE entity = 'b' OR seq = 3;"
        " DELETE FROM entity WHERE id = 'b';"
        f" UPDATE entity SET state = 'paid', last_seq = 2, hash = (SELECT hash {second})",
    )
    assert await problems(shop) == []
    assert await problems(shop, heads) == [("a", 3, "tail_cut"), ("b", 2, "entity_vanished")]
    await shop.move("a", "note")
    assert ("a", 3, "head_mismatch") in await problems(shop, heads)


async def test_malformed_heads_are_refused(shop):
    with pytest.raises(Invalid, match="hash"):
        await problems(shop, [{"machine": "order", "entity": "a", "seq": 1}])


async def test_appends_during_a_check_raise_no_alarm(shop):
    async def append():
        for number in range(15):
            await shop.move("b", "note", settle=False)
            await shop.act(shop.admin, entities.create_entity, "order", f"a{number}", settle=False)

    appending = asyncio.create_task(append())
    while not appending.done():
        assert await problems(shop) == []
    await appending
