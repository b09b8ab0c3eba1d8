from interlock.store.database import SYSTEM
from interlock.store.runs import VALUES, ValueRow
from interlock.store.tasks import TASKS, TaskRow


def task(name, run):
    return TaskRow(id=name, kind="wait", due_at=0, run=run)


async def ids_of(tx, run):
    return sorted(each.id for each in await TASKS.group(tx, run))


async def test_a_group_shows_the_writes_made_before_and_after_it_was_read(database):
    async def first(tx):
        for row in (task("a", "r"), task("b", "r"), task("c", "other")):
            TASKS.put(tx, row)

    async def second(tx):
        TASKS.put(tx, task("d", "r"))
        TASKS.delete(tx, "a")
        await TASKS.preload_groups(tx, ["r", "other", "empty"])
        assert await ids_of(tx, "r") == ["b", "d"]
        TASKS.delete(tx, "b")
        TASKS.put(tx, task("e", "empty"))
        assert [await ids_of(tx, run) for run in ("r", "other", "empty")] == [["d"], ["c"], ["e"]]
        await TASKS.delete_where(tx, "id = ?", "c")
        assert await ids_of(tx, "other") == []

    await database.write(SYSTEM, first)
    await database.write(SYSTEM, second)


async def test_preloading_finds_each_key_and_undoes_no_write(database):
    async def first(tx):
        for run, name in ("ax", "ay", "bx", "cx"):
            VALUES.put(tx, ValueRow(run=run, name=name, value=run + name))

    async def second(tx):
        VALUES.put(tx, ValueRow(run="b", name="x", value="new"))
        VALUES.delete(tx, "c", "x")
        keys = [tuple(key) for key in ("ax", "ay", "bx", "by", "cx")]
        await VALUES.preload(tx, keys)
        assert all(VALUES.knows(tx, *key) for key in keys)
        rows = [await VALUES.get(tx, *key) for key in keys]
        assert [row and row.value for row in rows] == ["ax", "ay", "new", None, None]

    await database.write(SYSTEM, first)
    await database.write(SYSTEM, second)
