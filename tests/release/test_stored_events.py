"""0.1.0 stored chat events as signed Nostr events. Their facts become columns, and none is lost."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from msgspec.structs import astuple

from interlock.nostr.chat import as_event
from interlock.nostr.event import Event, sign_event, verify_event
from interlock.nostr.keys import Keys
from interlock.store.approvals import APPROVALS
from interlock.store.communities import all_communities
from interlock.store.database import SYSTEM, Database
from interlock.store.events import EVENTS, Notice
from interlock.store.members import MEMBERS
from interlock.store.opening import opened_as_it_is
from interlock.store.relay_events import RELAY_EVENTS
from interlock.store.table import Page
from tests.release.dumps import DIALECTS, STORED, empty_database, load

ALL = Page(10_000)
KEYS = Keys(b"\x01" * 32)
ANN, BO, OWNER = "a" * 64, "b" * 64, "c" * 64
ODD_TEXT = 'größe 🚨 "\\ \n\x1f\x7f\u2028'
TOPIC = json.dumps({"type": "topic_changed", "actor": ANN, "topic": 'a "b"'}, separators=",:")
# Buzz writes this notice, which names no actor.
ARCHIVED = '{"type":"channel_auto_archived"}'
FORGED = [["interlock:approval", "x"], ["buzz:workflow-mention", ANN], ["repo", "r"]]

# Each case is a kind, tags, content, the old `workflow` column, and the expected new columns.
CASES = [
    (9, [], ODD_TEXT, None, {"kind": "message", "content": ODD_TEXT, "mentions": ()}),
    (9, [["p", BO], ["p", ANN], ["p", BO]], "repeated", None, {"mentions": (BO, ANN)}),
    (9, [[], ["p"], ["p", "Ann"], ["p", ANN.upper()], ["e", BO]], "no key", None, {"mentions": ()}),
    (9, FORGED, "forged", None, {"approval": None, "written_mentions": (), "repo": None}),
    (
        9,
        [["p", OWNER, "", "owner"], ["p", ANN], ["p", BO], *FORGED[:2]],
        "from a run",
        "w",
        {"mentions": (ANN, BO), "written_mentions": (ANN,), "approval": "x", "workflow": "w"},
    ),
    (
        9,
        [["p", ANN], *FORGED],
        "old parent",
        "",
        {"context_only": True, "workflow": None, "mentions": (ANN,), "approval": None},
    ),
    (
        40008,
        [["repo"], ["repo", "https://a"], ["repo", "https://b"], ["commit", "0123abc"]],
        "+x",
        None,
        {"kind": "diff", "repo": "https://a", "commit_hash": "0123abc", "context_only": False},
    ),
    (7, [["e", ANN]], "", None, {"kind": "reaction", "content": "+"}),
    (40099, [], TOPIC, None, {"content": "", "notice": Notice("topic_changed", ANN, 'a "b"')}),
    (40099, [], ARCHIVED, "", {"kind": "notice", "content": ARCHIVED, "notice": None}),
]
OLD_ROW = (
    "INSERT INTO event (community, id, pubkey, created_at, kind, tags, content, sig, seq, channel,"
    " author, workflow, depth) VALUES ('c', ?, ?, ?, ?, ?, ?, ?, ?, 'general', 'someone', ?, 0)"
)


@pytest.fixture(params=DIALECTS)
def old_database(request, tmp_path):
    with empty_database(request.param, tmp_path) as url:

        def stored(name):
            load(url, STORED / "0.1.0" / f"{name}.{request.param}.dump")
            return url

        yield stored


async def before_migration(url, sql, *rows):
    async with opened_as_it_is(url) as driver, driver.writing() as session:
        return await (session.execute_many(sql, rows) if rows else session.fetch(sql))


async def migrated(url, *tables, community=None):
    """The rows of each table, from one community or else from all."""
    database = await Database.open(url)
    try:
        ids = (
            [community]
            if community
            else [c.id for c in await database.read(SYSTEM, all_communities)]
        )
        return [
            [
                row
                for each in ids
                for row in await database.read(each, lambda tx, t=table: t.page(tx, ALL))
            ]
            for table in tables
        ]
    finally:
        await database.close()


@pytest.mark.parametrize("sample", ["server", "attached"])
async def test_every_stored_event_can_still_be_given_out_as_it_was_signed(old_database, sample):
    url = old_database(sample)
    old = await before_migration(url, f"SELECT {', '.join(Event.__struct_fields__)} FROM event")
    [rows] = await migrated(url, EVENTS)
    assert len(rows) > 10
    assert {row.id: astuple(as_event(row)) for row in rows} == {
        each[0]: (*each[:4], json.loads(each[4]), *each[5:]) for each in old
    }


async def test_the_facts_in_tags_and_content_become_columns(old_database):
    url = old_database("library")
    events = [sign_event(KEYS, kind, tags, content, 1) for kind, tags, content, _, _ in CASES]
    old = [
        (*event.columns[:4], json.dumps(event.tags), event.content, event.sig, seq, case[3])
        for seq, (event, case) in enumerate(zip(events, CASES, strict=True), 1)
    ]
    await before_migration(url, OLD_ROW, *old)
    [rows] = await migrated(url, EVENTS, community="c")
    for row, (*_, expected) in zip(rows, CASES, strict=True):
        assert {name: getattr(row, name) for name in expected} == expected
        assert verify_event(as_event(row))


async def test_the_events_of_an_approval_name_it_in_a_column(old_database):
    approvals, events, announced = await migrated(
        old_database("server"), APPROVALS, EVENTS, RELAY_EVENTS
    )
    by_request = {each.event: each.id for each in approvals}
    assert by_request.items() <= {each.id: each.approval for each in events}.items()
    assert {each.approval for each in announced if each.kind == 46010} == set(by_request.values())


async def test_an_attached_database_keeps_who_is_enrolled_and_when_edits_were_made(old_database):
    url = old_database("attached")
    edits = await before_migration(
        url, "SELECT slot, created_at FROM relay_event WHERE kind = 40003"
    )
    members, events = await migrated(url, MEMBERS, EVENTS)
    assert {(each.enrolled, each.name_key == each.id) for each in members} == {
        (True, False),
        (False, True),
    }
    assert edits
    assert {f"40003:{e.id}": e.edited_at for e in events if e.edited} == dict(map(tuple, edits))


# The limit covers all that SQLite allocates in a process, and cannot be raised again.
MIGRATE_IN_8_MB = """
import asyncio, sqlite3, sys, tracemalloc
from interlock.store.database import Database

async def main():
    await (await Database.open(sys.argv[1])).close()

sqlite3.connect(":memory:").execute("PRAGMA hard_heap_limit = 8000000")
tracemalloc.start()
asyncio.run(main())
assert tracemalloc.get_traced_memory()[1] < 8_000_000
"""


def test_the_migration_needs_less_memory_than_the_messages_take(tmp_path):
    path = tmp_path / "interlock.db"
    load(f"sqlite:///{path}", STORED / "0.1.0" / "library.sqlite.dump")
    tags, text = json.dumps([["p", ANN]]), "x" * 4000
    with closing(sqlite3.connect(path)) as connection, connection:
        rows = ((f"{n:064x}", ANN, n, 9, tags, text, BO * 2, n, None) for n in range(8000))
        connection.executemany(OLD_ROW, rows)
    subprocess.run([sys.executable, "-c", MIGRATE_IN_8_MB, f"sqlite:///{path}"], check=True)
    with closing(sqlite3.connect(path)) as connection:
        copied = connection.execute("SELECT count(*) FROM event WHERE content = ?", [text])
        assert copied.fetchone() == (8000,)
