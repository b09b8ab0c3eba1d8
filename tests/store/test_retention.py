import asyncio

import pytest

from interlock.engine.commands import entities, run_control
from interlock.engine.entities.verification import verify_log
from interlock.engine.worker.retention import Retention
from interlock.errors import Conflict, NotFound
from interlock.store import retention
from interlock.store.receipts import RECEIPTS, ReceiptRow
from tests.support.mock_service import DROP, Reply
from tests.support.orders import order_machine, order_workflow

DAY = 24 * 3600
OF_A_RUN = ["run", "run_step", "run_value", "approval", "approval_token", "passed_over"]
PASSING = ["receipt", "throttle_hit", "last_mention"]
ASKS = """
    name: Asks
    trigger: {on: message_posted, filter: 'trigger.text == "go"'}
    throttle: {limit: 5, per: 1m}
    steps:
      - {id: gate, action: request_approval, from: '@ann', message: 'Go?', timeout: 300d}
      - {id: tell, action: send_message, text: '@ann done'}
"""


async def sweep_after(world, days, seconds=30 * DAY):
    world.clock.jump(days * DAY)
    await Retention(world.engine, seconds).sweep()


async def rows(world, *tables):
    async def job(work):
        return [(await work.tx.fetch(f"SELECT count(*) FROM {name}"))[0][0] for name in tables]

    return await world.read(job)


@pytest.fixture
async def ann(world):
    """She has approved one run, which has finished. Another trigger was declined."""
    ann = await world.member("ann")
    await world.save(ASKS)
    await world.post("go")
    await world.post("no")
    await world.answer((await world.approvals())[0].id, ann)

    async def remember(work):
        RECEIPTS.put(work.tx, ReceiptRow(id="key", expires_at=work.now + 1000))

    await world.write(remember)
    return ann


async def test_a_finished_run_goes_with_all_its_parts_and_history_stays(world, ann):
    history = await rows(world, "event", "audit")
    await sweep_after(world, 0)
    assert all(await rows(world, *PASSING))
    await sweep_after(world, 29.9)
    assert all(await rows(world, "run", "run_step", "run_value", "approval", "passed_over"))
    await sweep_after(world, 0.2)
    assert not any(await rows(world, *OF_A_RUN, *PASSING))
    assert await rows(world, "event", "audit") == history


async def test_keeping_for_ever_removes_only_what_has_expired(world, ann):
    before = await rows(world, *OF_A_RUN)
    await sweep_after(world, 5000, None)
    assert (await rows(world, *OF_A_RUN), await rows(world, *PASSING)) == (before, [0, 0, 0])


async def test_the_relays_events_about_an_approval_go_once_it_is_settled(world, ann):
    await world.post("go")
    assert await rows(world, "relay_event WHERE kind > 46000") == [3]
    await sweep_after(world, 31)
    assert await rows(world, *(f"relay_event WHERE kind = {k}" for k in (46010, 46011))) == [1, 0]
    await world.pass_time(300 * DAY)
    await sweep_after(world, 31)
    assert await rows(world, "relay_event WHERE kind > 46000") == [0]


async def test_the_messages_of_a_removed_run_can_still_be_answered(world, ann):
    run, [approval] = await world.run(), await world.approvals()
    await sweep_after(world, 31)
    await world.react(approval.event, "✅", by=ann)
    await world.post("go", reply_to=approval.event)
    assert (await world.run()).status == "waiting_approval"
    for gone in (
        world.answer(approval.id, ann),
        world.act(world.admin, run_control.retry_run, run.id),
    ):
        with pytest.raises(NotFound):
            await gone


async def test_a_run_that_still_waits_is_kept_and_its_time_starts_when_it_ends(world, ann):
    await world.post("go")
    await sweep_after(world, 200)
    [approval] = await world.approvals()
    await world.answer(approval.id, ann)
    await sweep_after(world, 29)
    assert (await world.run()).status == "completed"


async def test_a_dedupe_key_lasts_as_long_as_its_run(world):
    saved = await world.save("""
        name: W
        trigger: {on: webhook, dedupe: '{{payload.id}}'}
        steps: [{id: a, action: send_message, text: hi}]
    """)
    for days, said in [(0, 1), (29, 1), (2, 2)]:
        await sweep_after(world, days)
        await world.hook(saved, b'{"id": 1}')
        assert len(await world.said()) == said


async def test_a_reservation_that_is_still_held_keeps_its_run(world, mock):
    mock.reply("/ship", DROP)
    await world.machine(order_machine(f"effect: {{url: '{mock.url}/ship'}}"))
    await world.create_entity("o1", "pay")
    saved = await world.save(
        order_workflow("{id: a, action: transition, event: deliver}", entity="state: paid")
    )
    run = await world.start_run(saved, {"order": "o1"})
    await world.pass_time(DAY)
    if (await world.run()).finished_at is None:
        await world.act(world.admin, run_control.cancel_run, run.id)
    await sweep_after(world, 31)
    assert ((await world.entity("o1")).hold, len(await world.runs())) == ("in_doubt", 1)
    await world.act(world.admin, entities.resolve, "order", "o1", "happened")
    await sweep_after(world, 0)
    assert ((await world.entity("o1")).state, await world.runs()) == ("delivered", [])
    assert (await verify_log(world.engine, world.community)).problems == []


async def test_a_long_trace_goes_in_batches_and_cannot_be_retried_half_gone(
    world, mock, monkeypatch
):
    monkeypatch.setattr(retention, "ROWS_AT_ONCE", 3)
    monkeypatch.setattr(retention, "RUNS_AT_ONCE", 2)
    mock.reply("/", Reply(400))
    saved = await world.save(f"""
        name: W
        trigger: {{on: webhook}}
        steps:
          - {{id: a, for_each: payload.items, action: send_message, text: hi}}
          - {{id: b, action: call_webhook, url: '{mock.url}/', expect: [200]}}
    """)
    await asyncio.gather(*(world.hook(saved, b'{"items": [1, 2, 3, 4]}') for _ in range(3)))
    [steps] = await rows(world, "run_step")
    assert await world.write(lambda work: retention.remove_runs(work.tx, work.now + 1))
    assert await rows(world, "run", "run_step") == [3, steps - 3]
    touched = next(run for run in await world.runs() if run.progress.retry_from is None)
    with pytest.raises(Conflict, match="no step to go back to"):
        await world.act(world.admin, run_control.retry_run, touched.id)
    await sweep_after(world, 31)
    assert not any(await rows(world, *OF_A_RUN))
