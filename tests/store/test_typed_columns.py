"""Facts that schema 8 kept inside texts and untyped JSON, after the migration to columns."""

import pytest

from interlock.core.run_state import Failure
from interlock.store import signals
from interlock.store.causes import CallingStep, ChatEvent, EntityChange
from interlock.store.intake import DECISIONS
from interlock.store.migrate import migrate_to
from interlock.store.opening import connected
from interlock.store.runs import RUNS, STEPS
from interlock.store.table import Page
from interlock.store.tasks import TASKS
from interlock.store.workflows import WORKFLOWS
from tests.support.postgres import fresh_database

SOURCES = {
    "event:ab12": ChatEvent("ab12"),
    "rerun:12:event:ab12": ChatEvent("ab12"),
    "run:0a-1:31": CallingStep(31),
    "entity:order2/7/4": EntityChange("order2", "7", 4),
    "rerun:1:entity:order2/7/4": EntityChange("order2", "7", 4),
    'entity:order//order/é"\\:event:1//10': EntityChange("order", '/order/é"\\:event:1/', 10),
    "webhook:1": None,
    "rerun:2:schedule:2027-01-01T00:00:00Z": None,
}
SIGNALS = {
    "null": None,
    '{"answered":true}': signals.Answered(),
    '{"settled":true,"output":{"id":"1"}}': signals.Settled(output={"id": "1"}),
    '{"settled":true,"error":{"code":"c","message":"m"}}': signals.Settled(error=Failure("c", "m")),
    '{"free":true}': signals.EntityFree(),
    '{"dead_end":true}': signals.DeadEnd(),
    '{"id":"1","event":{"type":"x"}}': signals.EventArrived("1", {"type": "x"}),
    '{"run_id":"r","status":"completed","error":null,"vars":{}}': signals.RunEnded(
        "r", "completed", None, {}
    ),
}
RUN = (
    "INSERT INTO run (community, id, seq, workflow, version, digest, channel, owner, cause,"
    " trigger_on, status, created_at, chain, progress, error, revision)"
    " VALUES ('c', ?, ?, 'w', 1, '', '', '', ?, '', 'failed', 0, '[]', '{}', 'null', 0)"
)
STEP = (
    "INSERT INTO run_step VALUES"
    " ('c', '1', ?, 's', 'transition', '[]', 'failed', 0, 0, 1, 'null', 'null', 'null', ?, 0, 0, 0)"
)
NOTES = [(1, "[]"), (2, '["the machine\'s effect is called with the Idempotency-Key k"]')]
DECISION = "INSERT INTO decision VALUES ('c', 'w', ?, 0, ?, 'throttled', '')"
TASK = "INSERT INTO task VALUES ('c', ?, 'wait', 0, NULL, FALSE, '{}', ?, NULL, 0, 0, NULL)"
ORIGINS = {"hr/a.yaml": ("hr", "a.yaml"), "é r/r/é/b": ("é r", "r/é/b"), None: (None, None)}
WORKFLOW = (
    "INSERT INTO workflow (community, id, seq, channel, owner, name, version, digest, trigger_on,"
    " enabled, created_at, updated_at, off_by_admin, failing, deleted, origin)"
    " VALUES ('c', ?, ?, '', '', '', 1, '', '', TRUE, 0, 0, FALSE, FALSE, FALSE, ?)"
)


@pytest.fixture
async def upgraded(database_kind, tmp_path, open_database):
    async def upgrade(url):
        async with connected(url) as driver, driver.writing() as session:
            await migrate_to(session, 8)
            causes = list(enumerate(SOURCES, 1))
            await session.execute_many(RUN, [(str(seq), seq, cause) for seq, cause in causes])
            await session.execute_many(DECISION, causes)
            origins = [(str(seq), seq, origin) for seq, origin in enumerate(ORIGINS, 1)]
            await session.execute_many(WORKFLOW, origins)
            await session.execute_many(STEP, NOTES)
            await session.execute_many(TASK, [(text, text) for text in SIGNALS])
        return await open_database(url)

    if database_kind == "sqlite":
        yield await upgrade(f"sqlite:///{tmp_path}/interlock.db")
    else:
        with fresh_database() as url:
            yield await upgrade(url)


async def test_each_run_gets_the_source_that_its_cause_named(upgraded):
    runs = await upgraded.read("c", lambda tx: RUNS.page(tx, Page()))
    assert {run.origin.label: run.source for run in runs} == SOURCES


async def test_only_decisions_about_chat_and_schedules_become_public(upgraded):
    decisions = await upgraded.read("c", lambda tx: DECISIONS.page(tx, Page()))
    assert [each.seq for each in decisions if each.is_public] == [1, 2, 8]


async def test_each_signal_gets_its_type(upgraded):
    tasks = await upgraded.read("c", lambda tx: TASKS.where(tx, "TRUE"))
    assert {task.id: task.signal for task in tasks} == SIGNALS


async def test_a_transition_whose_note_reported_its_effect_is_marked(upgraded):
    steps = await upgraded.read("c", lambda tx: STEPS.page(tx, Page()))
    assert [step.called_effect for step in steps] == [False, True]


async def test_an_origin_is_split_into_its_project_and_its_file(upgraded):
    rows = await upgraded.read("c", lambda tx: WORKFLOWS.page(tx, Page()))
    assert [(row.project, row.file) for row in rows] == list(ORIGINS.values())
