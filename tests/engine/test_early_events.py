import asyncio

import pytest

from interlock import AsyncEntities
from interlock.core.machine import Machine
from interlock.engine.commands import entities, run_control, workflows
from interlock.engine.entities import waitlists
from tests.support.mock_service import DROP, Reply
from tests.support.payments import (
    PAY,
    REFUND,
    SAY,
    SLOW,
    edit,
    machine,
    on_order,
    outcomes,
    send,
    switch,
)

DAY = 24 * 3600


@pytest.fixture
async def shop(world):
    await world.machine(machine())
    return world


@pytest.fixture
async def held(world, mock):
    """`o-1` is on its way to `paid`, between two attempts at the effect."""
    await world.machine(machine(f"effect: {{url: '{mock.url}/pay'}}"))
    mock.reply("/pay", Reply(503), Reply(200))
    await world.create_entity("o-1", "pay")
    assert (await world.entity("o-1")).hold == "reserved"
    return world


async def state(world, order="o-1"):
    return (await world.entity(order)).state


async def create_quietly(world):
    await world.act(world.admin, entities.create_entity, "order", "o-1", settle=False)


async def test_a_payment_that_beats_its_order_is_paid_once_the_order_exists(shop):
    run = await send(shop, await shop.save(on_order(PAY)))
    assert await shop.read(lambda work: waitlists.awaited_entity(work, run)) == "order/o-1"
    await shop.restart()
    await shop.create_entity("o-1")
    assert (await state(shop), await outcomes(shop)) == ("paid", ["completed"])
    await shop.pass_time(2 * DAY)
    assert await shop.dms(shop.admin) == []


async def test_events_that_come_in_reverse_order_are_all_applied(shop):
    await send(shop, await shop.save(on_order(REFUND, entity="state: paid", name="R")))
    await send(shop, await shop.save(on_order(PAY)))
    await send(shop, await shop.save(on_order(SAY, entity="create: true", name="C")))
    assert await state(shop) == "refunded"


async def test_early_runs_of_several_workflows_start_in_order_of_arrival(shop):
    saved = [await shop.save(on_order(SAY, name=name)) for name in "AB"]
    for n in range(12):
        await send(shop, saved[n % 3 == 0], n)
    await shop.create_entity("o-1")
    assert await shop.said() == [str(n) for n in range(12)]


async def test_a_newcomer_does_not_overtake_runs_that_are_being_woken(shop):
    saved = await shop.save(on_order(SAY))
    await send(shop, saved, 1)
    await create_quietly(shop)
    await send(shop, saved, 2)
    assert await shop.said() == ["1", "2"]


async def test_the_second_of_two_early_payments_sees_what_the_first_did(shop, mock):
    saved = await shop.save(on_order(f"{{id: c, action: call_webhook, url: '{mock.url}'}}", PAY))
    for n in range(2):
        await send(shop, saved, n)
    await shop.create_entity("o-1")
    assert (await outcomes(shop), len(mock.calls)) == (["completed", "precondition_failed"], 1)
    assert await shop.dms(shop.admin) == []


async def test_a_woken_run_that_waits_lets_the_next_one_start(shop):
    saved = await shop.save(on_order(SLOW))
    for n in range(2):
        await send(shop, saved, n)
    await shop.create_entity("o-1")
    assert await outcomes(shop) == ["waiting", "waiting"]


@pytest.mark.parametrize(
    ("quota", "expected"),
    [
        ("concurrency: {limit: 2}", ["waiting", "pending", "waiting"]),
        ("concurrency: {limit: 2, overflow: drop}", ["waiting", "concurrency_dropped", "waiting"]),
        ("throttle: {limit: 2, per: 1h}", ["waiting", "throttled", "waiting"]),
    ],
)
async def test_early_runs_count_against_quotas_only_when_woken(shop, quota, expected):
    saved = await shop.save(on_order(SLOW, more=quota))
    await shop.create_entity("o-2")
    for order in ("o-1", "o-1", "o-2"):
        await send(shop, saved, order=order)
    assert await outcomes(shop) == ["pending", "pending", "waiting"]
    await shop.create_entity("o-1")
    assert await outcomes(shop) == expected


@pytest.mark.parametrize(("wait", "seconds"), [("", DAY), ("wait: 5m", 300)])
async def test_runs_that_wait_in_vain_fail_and_their_owner_is_told_once(shop, wait, seconds):
    saved = await shop.save(on_order(PAY, entity=f"state: new, {wait}"))
    for order in "abc":
        await send(shop, saved, order=order)
    await shop.pass_time(seconds - 1)
    assert await outcomes(shop) == ["pending"] * 3
    await shop.pass_time(1)
    assert {(run.status, run.error.code) for run in await shop.runs()} == {
        ("failed", "wait_expired")
    }
    [told] = await shop.dms(shop.admin)
    assert 'there is no order "a"' in told


async def test_an_expiry_is_told_though_the_workflow_was_failing_already(shop):
    saved = await shop.save(on_order(PAY))
    for order in "ab":
        await send(shop, saved, order=order)
        await shop.pass_time(2 * DAY)
    assert 'there is no order "b"' in (await shop.dms(shop.admin))[1]


async def test_with_no_wait_an_early_event_is_declined_and_told(shop):
    saved = await shop.save(on_order(PAY, entity="state: new, wait: 0s"))
    assert (await send(shop, saved)).reason == "unknown_entity"
    assert len(await shop.dms(shop.admin)) == 1


async def test_an_early_run_by_hand_is_declined(shop):
    saved = await shop.save(on_order(PAY))
    assert (await shop.start_run(saved, {"order": "o-1"})).reason == "unknown_entity"


@pytest.mark.parametrize(("event", "told"), [("ship", 0), ("dispute", 1)])
async def test_a_late_event_is_told_only_if_its_state_can_come_round_again(shop, event, told):
    saved = await shop.save(on_order(REFUND, entity="state: paid"))
    await shop.create_entity("o-1", "pay", event)
    assert (await send(shop, saved)).reason == "precondition_failed"
    assert len(await shop.dms(shop.admin)) == told


async def test_an_early_run_ends_when_its_state_goes_out_of_reach(shop):
    await shop.create_entity("o-1")
    await send(shop, await shop.save(on_order(REFUND, entity="state: paid")))
    await shop.move("o-1", "cancel")
    [told] = await shop.dms(shop.admin)
    assert await outcomes(shop) == ["precondition_failed"]
    assert "kept an early event that can no longer run" in told


async def test_the_owner_is_told_if_the_entity_went_by_before_the_run_could_start(shop):
    await send(shop, await shop.save(on_order(PAY)))
    await create_quietly(shop)
    await shop.move("o-1", "cancel")
    [told] = await shop.dms(shop.admin)
    assert "runs rerun" in told


async def test_the_owner_is_told_if_the_entity_moved_on_while_the_run_was_queued(shop):
    saved = await shop.save(on_order(SAY, SLOW, more="concurrency: {limit: 1}"))
    for order in ("o-1", "o-2"):
        await shop.create_entity(order)
        await send(shop, saved, order=order)
    await shop.move("o-2", "cancel")
    await shop.pass_time(3600)
    [told] = await shop.dms(shop.admin)
    assert "had come in time" in told


async def test_a_queued_repeat_of_an_event_is_dropped_without_a_notice(shop):
    saved = await shop.save(on_order(SLOW, PAY, more="concurrency: {limit: 1}"))
    await shop.create_entity("o-1")
    await send(shop, saved), await send(shop, saved)
    await shop.pass_time(3600)
    assert await outcomes(shop) == ["completed", "precondition_failed"]
    assert await shop.dms(shop.admin) == []


async def test_the_owner_is_told_if_the_run_that_held_the_entity_took_it_past(world, mock):
    await world.machine(machine(f"effect: {{url: '{mock.url}/pay'}}"))
    mock.reply("/pay", Reply(503), Reply(200))
    await world.create_entity("o-1")
    await send(world, await world.save(on_order(PAY, REFUND)))
    await send(world, await world.save(on_order(SAY, entity="state: paid", name="Book")))
    await world.pass_time(60)
    [told] = await world.dms(world.admin)
    assert "had come in time" in told


async def test_create_makes_no_entity_for_a_run_that_wants_a_later_state(shop):
    await send(shop, await shop.save(on_order(REFUND, entity="state: paid, create: true")))
    assert await shop.entity("o-1") is None
    await shop.create_entity("o-1", "pay")
    assert await state(shop) == "refunded"


async def test_a_duplicate_of_an_early_event_names_its_run(shop):
    saved = await shop.save(on_order(PAY, trigger="on: webhook, dedupe: '{{payload.n}}'"))
    first, copy = await send(shop, saved), await send(shop, saved)
    assert (copy.reason, copy.run.id) == ("duplicate", first.id)


async def test_a_filter_is_asked_about_the_entity_only_once_it_is_there(shop):
    condition = 'entity.state == "new" && payload.n > 0'
    saved = await shop.save(on_order(SAY, entity="", trigger=f"on: webhook, filter: {condition}"))
    assert (await send(shop, saved, 0)).reason == "filter_false"
    await send(shop, saved, 1)
    await shop.create_entity("o-1")
    assert await shop.said() == ["1"]


async def test_early_runs_of_a_workflow_that_is_off_wait_until_it_is_on(shop):
    saved = await shop.save(on_order(SAY))
    for n, order in enumerate("cab"):
        await send(shop, saved, n, order)
    await switch(shop, saved, False)
    for order in "abc":
        await shop.create_entity(order)
    await shop.pass_time(2 * DAY)
    assert await shop.said() == []
    await switch(shop, saved, True)
    assert await shop.said() == ["0", "1", "2"]


async def test_an_early_run_keeps_its_version(shop):
    saved = await shop.save(on_order(PAY))
    await send(shop, saved)
    await edit(shop, saved, on_order(REFUND, entity="state: paid"))
    await shop.create_entity("o-1")
    assert await state(shop) == "paid"


async def test_runs_that_were_cancelled_or_deleted_do_not_hold_up_the_line(shop):
    gone, kept = [await shop.save(on_order(SAY, name=name)) for name in "AB"]
    _, second, _ = [await send(shop, each, n) for n, each in enumerate((gone, kept, kept))]
    await shop.act(shop.admin, workflows.delete_workflow, gone.row.id)
    await shop.act(shop.admin, run_control.cancel_run, second.id)
    await shop.create_entity("o-1")
    assert await shop.said() == ["2"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("on: message_posted", "cancelled_by_event"),
        ("on: entity_changed, to: disputed", "cancelled_by_event"),
        ("on: entity_changed", "completed"),
    ],
)
async def test_cancel_on_ends_an_early_run_but_not_for_the_change_it_needs(shop, rule, expected):
    await send(
        shop, await shop.save(on_order(SAY, entity="state: shipped", more=f"cancel_on: {{{rule}}}"))
    )
    await shop.post("stop")
    await shop.create_entity("o-1", "pay", "dispute", "win", "ship")
    assert await outcomes(shop) == [expected]


async def test_a_change_by_the_library_wakes_an_early_run(shop):
    await send(shop, await shop.save(on_order(PAY)))
    async with AsyncEntities(Machine.parse(machine()), shop.url, secret_key="test key") as orders:
        await orders.create("o-1")
    # The library goes by the real clock.
    shop.clock.now_ms = max(shop.clock.now_ms, (await shop.entity("o-1")).updated_at)
    await shop.settle()
    assert await state(shop) == "paid"


async def test_a_migration_wakes_an_early_run(shop):
    await shop.machine(
        machine().replace("new", "draft").replace("from: draft, to: paid", "from: draft, to: new")
        + "  go: {from: new, to: paid}"
    )
    await shop.create_entity("o-1")
    await send(shop, await shop.save(on_order(SAY)), 7)
    await shop.machine(machine(), force=True, mapping={"draft": "new"})
    assert await shop.said() == ["7"]


async def test_a_change_costs_the_same_however_many_runs_wait(shop, monkeypatch):
    saved = await shop.save(on_order(SAY, entity="state: shipped"))
    await shop.create_entity("o-1", "pay")
    looked_at, heads = [], waitlists.heads

    async def counted(*args):
        looked_at.extend(found := await heads(*args))
        return found

    await asyncio.gather(*(send(shop, saved, n, settle=False) for n in range(100)))
    monkeypatch.setattr(waitlists, "heads", counted)
    await shop.move("o-1", "touch")
    assert len(looked_at) == 1


async def test_a_wait_is_not_ended_by_the_change_that_woke_its_run(shop):
    await send(shop, await shop.save(on_order("{id: w, action: wait_for, on: entity_changed}")))
    await shop.create_entity("o-1")
    assert await outcomes(shop) == ["waiting"]


@pytest.mark.parametrize(
    "source",
    [
        on_order(REFUND, entity="state: paid"),
        on_order(REFUND, entity="", trigger='on: webhook, filter: entity.state == "paid"'),
        on_order(REFUND.replace("}", ', if: entity.state == "paid"}'), entity=""),
    ],
    ids=["state", "filter", "if"],
)
async def test_a_refund_during_the_payments_effect_is_made_after_the_hold(held, source):
    await send(held, await held.save(source))
    await held.pass_time(60)
    assert await state(held) == "refunded"


@pytest.mark.parametrize("entity", ["state: new", "state: new, wait: 0s"])
async def test_no_run_starts_on_the_state_that_a_held_entity_is_leaving(held, entity):
    saved = await held.save(on_order(SAY, entity=entity))
    await send(held, saved)
    await held.start_run(saved, {"order": "o-1", "n": 1})
    assert await outcomes(held) == ["pending"] * 2
    await held.pass_time(60)
    assert (await outcomes(held), await held.said()) == (["precondition_failed"] * 2, [])


async def test_a_message_about_a_held_entity_is_judged_when_the_hold_ends(held):
    source = on_order(REFUND, entity="state: paid", trigger="on: message_posted")
    await held.save(source.replace("payload.order", "trigger.text"))
    await held.post("o-1")
    await held.pass_time(60)
    assert await state(held) == "refunded"


@pytest.mark.parametrize(
    ("outcome", "expected"), [("happened", "completed"), ("did_not_happen", "wait_expired")]
)
async def test_a_run_outwaits_a_doubt_of_any_length(world, mock, outcome, expected):
    await world.machine(machine(f"effect: {{url: '{mock.url}/pay'}}"))
    mock.reply("/pay", DROP)
    await world.create_entity("o-1", "pay")
    await send(world, await world.save(on_order(REFUND, entity="state: paid")))
    await world.pass_time(3 * DAY)
    assert ((await world.entity("o-1")).hold, await outcomes(world)) == ("in_doubt", ["pending"])
    await world.act(world.admin, entities.resolve, "order", "o-1", outcome)
    assert await outcomes(world) == [expected]


async def test_a_queued_run_that_finds_its_entity_held_is_judged_after_the_hold(world, mock):
    await world.machine(machine(f"effect: {{url: '{mock.url}/pay'}}"))
    mock.reply("/pay", Reply(503), Reply(400))
    saved = await world.save(on_order(SAY, SLOW, more="concurrency: {limit: 1}"))
    await world.create_entity("o-1")
    first, _ = await send(world, saved, 1), await send(world, saved, 2)
    await world.move("o-1", "pay")
    await world.act(world.admin, run_control.cancel_run, first.id)
    assert await world.said() == ["1"]
    await world.pass_time(60)
    if (await world.entity("o-1")).hold:
        await world.act(world.admin, entities.resolve, "order", "o-1", "did_not_happen")
    assert await world.said() == ["1", "2"]


BY_FILTER = on_order(SAY, entity="", trigger="on: webhook, filter: entity.state == payload.when")


async def test_a_kept_event_waits_for_the_state_that_passes_its_own_filter(shop):
    saved = await shop.save(BY_FILTER)
    for n, when in enumerate(("shipped", "paid", "new")):
        await send(shop, saved, n, when=when)
    await shop.create_entity("o-1")
    assert await shop.said() == ["2"]
    await shop.move("o-1", "pay")
    await shop.move("o-1", "ship")
    assert await shop.said() == ["2", "1", "0"]


@pytest.mark.parametrize(
    ("events", "outcome"), [((), "wait_expired"), (("cancel",), "precondition_failed")]
)
async def test_the_owner_is_told_of_a_kept_event_whose_filter_never_passes(shop, events, outcome):
    await send(shop, await shop.save(BY_FILTER), when="paid")
    await shop.create_entity("o-1", *events)
    await shop.pass_time(DAY)
    assert (await outcomes(shop), len(await shop.dms(shop.admin))) == ([outcome], 1)
