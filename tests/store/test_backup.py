import asyncio
import gzip
import shutil
import zlib
from contextlib import suppress

import pytest

from interlock import backup
from interlock.cli.commands.direct import verify_directly
from interlock.errors import Conflict, InterlockError, Invalid, NotFound
from interlock.store import backup_file, migrate
from interlock.store.backup import tables_at
from interlock.store.database import SYSTEM
from tests.support.notes import notes
from tests.support.orders import ORDER
from tests.support.postgres import fresh_database
from tests.support.world import World

KEY = "test key"
WAITS = """
    name: Waits
    trigger: {on: message_posted}
    steps:
      - {id: a, action: delay, duration: 1h}
      - {id: b, action: send_message, text: 'after {{trigger.text}}'}
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "nightly.backup"


@pytest.fixture
def key_file(tmp_path):
    return tmp_path / "restored.key"


@pytest.fixture
def target(tmp_path):
    return f"sqlite:///{tmp_path}/restored.db"


@pytest.fixture
async def small(tmp_path, file):
    """A backup of a small SQLite database is in `file`."""
    world = await World(f"sqlite:///{tmp_path}/small.db").start()
    await backup.create_backup(world.url, file, [KEY])
    yield world
    await world.engine.close()


async def every_row(database):
    async def job(tx):
        names = await tables_at(migrate.latest_version())
        found = {name: await tx.fetch(f"SELECT * FROM {name}") for name in names}
        return {name: set(map(tuple, rows)) for name, rows in found.items()}

    return await database.read(SYSTEM, job)


def content_of(compressed):
    with suppress(OSError, EOFError, zlib.error):
        return gzip.decompress(compressed)


def rewrite(file, change):
    file.write_bytes(gzip.compress(change(gzip.decompress(file.read_bytes()))))


async def test_every_row_comes_back_in_either_kind_of_database(
    world, file, key_file, target, open_database
):
    await world.machine(ORDER)
    await world.create_entity("o1", "pay")
    await world.save(WAITS)
    await world.post('naïve "text"\n\u2028 \\u0000 🚀')
    await backup.create_backup(world.url, file, ["another key", KEY])
    assert file.stat().st_mode & 0o777 == 0o600
    with fresh_database() as postgres:
        for url in (target, postgres):
            await backup.restore_backup(url, file, key_file, KEY)
            restored = await open_database(url)
            assert await every_row(restored) == await every_row(world.engine.database)
            await restored.close()


async def test_a_backup_is_one_snapshot_though_writers_go_on(
    world, file, key_file, target, monkeypatch
):
    await world.save(WAITS)
    await world.post("before")
    loop, write = asyncio.get_running_loop(), backup_file.Writer.write

    def write_after_a_post(writer, lines):
        if isinstance(lines[0], list):
            asyncio.run_coroutine_threadsafe(world.post("during"), loop).result()
        write(writer, lines)

    monkeypatch.setattr(backup_file.Writer, "write", write_after_a_post)
    rows = (await backup.create_backup(world.url, file, [KEY])).rows
    assert (rows["run"], rows["task"], len(await world.runs()) > 5) == (1, 1, True)
    await backup.restore_backup(target, file, key_file, None)
    assert (key_file.read_text(), key_file.stat().st_mode & 0o777) == (KEY + "\n", 0o600)


async def test_a_database_in_use_is_not_restored_over(world, small, file, key_file):
    before = await every_row(world.engine.database)
    with pytest.raises(Conflict, match="not empty"):
        await backup.restore_backup(world.url, file, key_file, None)
    assert (await every_row(world.engine.database), key_file.exists()) == (before, False)


async def test_a_restore_that_fails_half_way_leaves_nothing_and_can_be_repeated(
    small, file, key_file, database, database_url
):
    whole = file.read_bytes()
    rewrite(file, lambda text: text.replace(b'"name":"run_step"', b'"name":"run_step; --"'))
    with pytest.raises(Invalid, match="is not that of schema"):
        await backup.restore_backup(database_url, file, key_file, None)
    assert (await notes(database), key_file.exists()) == ([], False)
    file.write_bytes(whole)
    await backup.restore_backup(database_url, file, key_file, None)
    assert "key_fingerprint" in await notes(database)


async def test_a_file_that_is_cut_or_changed_anywhere_is_refused(
    small, file, key_file, target, tmp_path
):
    whole, text = file.read_bytes(), gzip.decompress(file.read_bytes())
    places = [*range(10, len(whole), 97), len(whole) - 1, len(whole) - 6]
    cut = [whole[:place] for place in (0, *places)]
    flipped = [whole[:n] + bytes([whole[n] ^ 4]) + whole[n + 1 :] for n in places]
    # Now and then a flipped bit only spells the same content in another way.
    flipped = [each for each in flipped if content_of(each) != text]
    no_end = gzip.compress(text[: text.rindex(b"{")])
    for broken in [*cut, *flipped, no_end, whole + whole, text, gzip.compress(b"[]\n")]:
        file.write_bytes(broken)
        with pytest.raises(Invalid, match="not a whole Interlock backup"):
            await backup.restore_backup(target, file, key_file, None)
    assert not list(tmp_path.glob("restored*"))


@pytest.mark.parametrize(
    ("sound", "edited"),
    [
        (b'"schema":', b'"schema":-'),
        (b'"created_at":', b'"created_at":99999'),
        (b'"secret_key":"', b'"secret_key":"zz'),
        (b'"secret_key":"', b'"secret_key":"00'),
        (b'["key_fingerprint",', b"[5,"),
        (b'["key_fingerprint",', b"[[],"),
    ],
)
async def test_a_file_that_was_edited_into_nonsense_is_refused(
    small, file, key_file, target, sound, edited
):
    rewrite(file, lambda text: text.replace(sound, edited, 1))
    with pytest.raises(Invalid, match="not a whole Interlock backup"):
        await backup.restore_backup(target, file, key_file, None)
    assert not key_file.exists()


async def test_reading_commands_do_not_migrate(small, file, tmp_path, monkeypatch):
    folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
    (folder / "9000_later.sql").write_text("CREATE TABLE later (id TEXT);\n")
    monkeypatch.setattr(migrate, "MIGRATIONS", folder)
    monkeypatch.setenv("INTERLOCK_SECRET_KEY", KEY)
    assert (await asyncio.to_thread(verify_directly, None, small.url, None, []))["ok"]
    assert (await backup.create_backup(small.url, file, [KEY])).header.schema < 9000


async def test_tables_of_a_later_release_are_included_and_only_it_can_restore_them(
    small, file, key_file, target, tmp_path, monkeypatch, open_database
):
    folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations")
    (folder / "9000_later.sql").write_text("CREATE TABLE later AS SELECT name FROM setting;\n")
    with monkeypatch.context() as later:
        later.setattr(migrate, "MIGRATIONS", folder)
        await backup.restore_backup(target, file, key_file, KEY)
        assert (await backup.create_backup(target, file, [KEY])).rows["later"] == 1
    with pytest.raises(Conflict, match="the backup has schema version 9000"):
        await backup.restore_backup(f"{target}2", file, key_file, KEY)


async def test_another_key_is_never_overwritten_or_used(
    small, file, key_file, database, database_url
):
    key_file.write_text("another key")
    for given, holder in [(None, "restored.key"), ("a third key", "INTERLOCK_SECRET_KEY")]:
        with pytest.raises(Conflict, match=f"{holder} holds another key"):
            await backup.restore_backup(database_url, file, key_file, given)
    assert (await notes(database), key_file.read_text()) == ([], "another key")


async def test_the_key_is_left_out_only_when_that_is_asked_for(small, file):
    with pytest.raises(Conflict, match="secret key was not found"):
        await backup.create_backup(small.url, file, ["another key"])
    assert backup.inspect_backup(file).header.secret_key is not None
    await backup.create_backup(small.url, file, None)
    assert backup.inspect_backup(file).header.secret_key is None


async def test_a_backup_replaces_no_file_but_an_earlier_backup(small, tmp_path):
    (precious := tmp_path / "notes.txt").write_text("precious")
    for place in (precious, tmp_path / "no such folder" / "file"):
        with pytest.raises(InterlockError, match=r"is no backup|cannot write"):
            await backup.create_backup(small.url, place, [KEY])
    assert precious.read_text() == "precious"


async def test_a_mistyped_database_is_not_made_and_backed_up_empty(file, target, tmp_path):
    with pytest.raises(NotFound, match="there is no database"):
        await backup.create_backup(target, file, [KEY])
    assert not list(tmp_path.iterdir())
