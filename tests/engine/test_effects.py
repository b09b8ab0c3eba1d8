import asyncio

import pytest

from interlock.definition.diagnostics import DefinitionError
from interlock.engine.authority import secrets
from interlock.engine.commands import entities, run_control
from interlock.engine.entities.guard import Busy
from interlock.errors import Conflict, Forbidden
from tests.support.mock_service import DROP, Hold, MockService, Reply
from tests.support.orders import codes, order_machine, order_workflow

DELIVER = "{id: deliver, action: transition, event: deliver}"
TELL = "{id: tell, action: send_message, text: '{{entity.state}}'}"


def effect(url):
    fields = "headers: {X-Key: '{{secrets.KEY}}'}, json: {order: '{{entity.id}}'}"
    return f"effect: {{url: '{url}/deliver', {fields}}}"


@pytest.fixture
async def shop(world, mock):
    await world.machine(order_machine(effect(mock.url)))
    await world.act(world.admin, secrets.put_secret, "KEY", "machine-secret", machine="order")
    await world.create_entity("o-1", "pay")
    world.fulfil = await world.save(order_workflow(DELIVER, TELL))
    return world


async def deliver(shop, **options):
    return await shop.start_run(shop.fulfil, {"order": "o-1"}, **options)


async def standing(shop):
    entity = await shop.entity("o-1")
    return entity.state, entity.hold


async def mid_call(shop, mock, *later_replies):
    mock.reply("/deliver", hold := Hold(), *later_replies)
    run = await deliver(shop, settle=False)
    await shop.engine.worker.take_due()
    await asyncio.to_thread(mock.wait_for_calls, 1)
    return run, hold


def keys(mock):
    return {call.headers["idempotency-key"] for call in mock.calls}


async def test_an_unpaid_order_causes_no_call(shop, mock):
    await shop.create_entity("unpaid")
    run = await shop.start_run(shop.fulfil, {"order": "unpaid"})
    assert (run.error.code, mock.calls) == ("illegal_transition", [])


async def test_racing_runs_deliver_a_paid_order_with_one_call(shop, mock):
    await asyncio.gather(*(deliver(shop) for _ in range(6)))
    assert [(call.json, call.headers["x-key"]) for call in mock.calls] == [
        ({"order": "o-1"}, "machine-secret")
    ]
    assert sorted(run.status for run in await shop.runs()) == ["completed"] + ["failed"] * 5
    assert await shop.said() == ["delivered"]
    assert "machine-secret" not in await shop.dump()


async def test_others_get_busy_and_the_call_is_seen_through_though_the_run_is_cancelled(shop, mock):
    run, hold = await mid_call(shop, mock)
    assert await standing(shop) == ("paid", "reserved")
    with pytest.raises(Busy):
        await shop.move("o-1", "deliver")
    await shop.act(shop.admin, run_control.cancel_run, run.id, settle=False)
    hold.release()
    await shop.settle()
    assert (await standing(shop), await shop.said()) == (("delivered", None), [])


async def test_a_refusal_releases_and_a_waiting_run_then_has_its_turn(shop, mock):
    _, hold = await mid_call(shop, mock, Reply(200))
    await deliver(shop, settle=False)
    hold.release(Reply(402))
    await shop.settle()
    first, second = await shop.runs()
    assert (first.error.code, second.status, len(keys(mock))) == ("effect_refused", "completed", 2)


async def test_no_connection_releases(shop):
    with MockService() as gone:
        await shop.machine(order_machine(effect(gone.url)))
    await deliver(shop)
    await shop.pass_time(60)
    assert (await standing(shop), (await shop.run()).error.code) == (
        ("paid", None),
        "effect_refused",
    )


async def test_an_ambiguous_attempt_then_a_success_delivers_under_one_key(shop, mock):
    mock.reply("/deliver", DROP, Reply(503), Reply(200))
    await deliver(shop)
    await shop.pass_time(60)
    assert (await standing(shop), len(mock.calls), len(keys(mock))) == (("delivered", None), 3, 1)


async def test_a_refusal_after_a_restart_in_mid_call_proves_nothing(shop, mock):
    await mid_call(shop, mock, Reply(409))
    await shop.restart()
    await shop.pass_time(60)
    assert (await standing(shop), len(keys(mock))) == (("paid", "in_doubt"), 1)


@pytest.mark.parametrize(
    ("outcome", "state", "status", "calls"),
    [
        ("happened", "delivered", "completed", 3),
        ("did_not_happen", "paid", "failed", 3),
        ("retry", "delivered", "completed", 4),
    ],
)
async def test_an_entity_in_doubt_is_held_until_a_keeper_resolves_it(
    shop, mock, outcome, state, status, calls
):
    mock.reply("/deliver", Reply(500), Reply(500), Reply(500), Reply(200))
    await deliver(shop)
    await shop.pass_time(86400)
    assert await standing(shop) == ("paid", "in_doubt")
    assert "in_doubt" in (await shop.said())[0]
    with pytest.raises(Busy):
        await shop.move("o-1", "deliver")
    admin = await shop.member("Ana", ["admin"])
    with pytest.raises(Forbidden):
        await shop.act(admin, entities.resolve, "order", "o-1", outcome)
    await shop.act(shop.admin, entities.resolve, "order", "o-1", outcome)
    assert (await standing(shop), (await shop.run()).status) == ((state, None), status)
    assert (len(mock.calls), len(keys(mock))) == (calls, 1)
    with pytest.raises(Conflict):
        await shop.act(shop.admin, entities.resolve, "order", "o-1", outcome)


def calling(url, more=""):
    step = f"{{id: call, action: call_webhook, url: '{url}', {more}}}"
    return f"{{name: Round, trigger: {{on: manual}}, steps: [{step}]}}"


async def test_a_call_to_the_effects_endpoint_is_refused_at_save_and_at_run(shop, mock):
    with pytest.raises(DefinitionError) as refusal:
        await shop.save(calling(f"{mock.url}/deliver"))
    assert codes(refusal) == ["effect-bypass"]
    saved = await shop.save(calling("{{inputs.url}}"))
    run = await shop.start_run(saved, {"url": f"{mock.url}//%64eliver/?x=1"})
    assert ((await shop.run(run)).error.code, mock.calls) == ("effect_bypass", [])


async def test_no_workflow_can_read_a_machines_secret(shop, mock):
    saved = await shop.save(calling(f"{mock.url}/other", "body: '{{secrets.KEY}}'"))
    run = await shop.start_run(saved)
    assert ((await shop.run(run)).error.code, mock.calls) == ("unknown_secret", [])
