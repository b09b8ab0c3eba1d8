"""Which of the events that came before a wait it may take."""

import pytest

from interlock.engine.commands import run_control
from interlock.engine.triggers import resume
from tests.support.mock_service import Reply
from tests.support.payments import PAY, REFUND, SLOW, machine, on_order, outcomes, send

GO = "{id: go, action: wait_for, on: message_posted, match: 'event.text == \"go\"'}"
CALLED = "{id: called, action: wait_for, on: webhook}"
ONE_AT_A_TIME = "concurrency: {limit: 1}"


def train(*steps, more=ONE_AT_A_TIME):
    return f"name: W\ntrigger: {{on: webhook}}\n{more}\nsteps: [{', '.join(steps)}]"


async def call_back(world, run, headers):
    async def job(work):
        return await resume.receive(work, run.id, resume.resume_token(work, run.id), headers, b"{}")

    answer = await world.write(job)
    await world.settle()
    return answer


async def test_one_answer_does_not_end_the_waits_of_queued_runs(world):
    saved = await world.save(train(GO))
    for _ in range(3):
        await send(world, saved)
    await world.post("go")
    assert await outcomes(world) == ["completed", "waiting", "pending"]


async def test_an_early_run_does_not_take_what_was_said_before_it_started(world):
    await world.machine(machine())
    await send(world, await world.save(on_order(GO)))
    await world.post("go")
    await world.create_entity("o-1")
    assert await outcomes(world) == ["waiting"]


async def test_a_queued_run_keeps_a_call_to_its_resume_url(world):
    saved = await world.save(train(CALLED))
    first, second = [await send(world, saved) for _ in range(2)]
    for run in (second, first):
        await call_back(world, run, {})
    assert await outcomes(world) == ["completed", "completed"]


@pytest.mark.parametrize(
    ("more", "is_before_failure", "outcome"),
    [
        (ONE_AT_A_TIME, False, "waiting"),
        (ONE_AT_A_TIME, True, "completed"),
        ("", False, "completed"),
    ],
)
async def test_a_retried_run_takes_nothing_from_the_time_that_it_had_no_slot(
    world, mock, more, is_before_failure, outcome
):
    mock.reply("/x", Reply(400), Reply(200))
    call = f"{{id: call, action: call_webhook, url: '{mock.url}/x'}}"
    run = await send(world, await world.save(train(SLOW, call, GO, more=more)))
    await world.pass_time(0 if is_before_failure else 3600)
    await world.post("go")
    await world.pass_time(3600)
    await world.act(world.admin, run_control.retry_run, run.id)
    assert await outcomes(world) == [outcome]


async def test_a_resume_call_that_is_repeated_under_one_key_ends_one_wait(world):
    run = await send(world, await world.save(train(CALLED, CALLED.replace("called", "again"))))
    seen = []
    for key in "aabb":
        assert (await call_back(world, run, {"idempotency-key": key})).id == run.id
        seen += await outcomes(world)
    assert seen == ["waiting", "waiting", "completed", "completed"]


async def test_a_queued_run_takes_an_answer_to_its_own_message(world):
    veto = "{id: veto, action: wait_for, on: reaction_added}"
    await world.save(train(veto).replace("on: webhook", "on: message_posted"))
    _, second, _ = [await world.post(text) for text in "abc"]
    await world.react(second.id, "⛔")
    # The first run takes any reaction. The third was queued, and this one was not for it.
    assert await outcomes(world) == ["completed", "completed", "waiting"]


@pytest.mark.parametrize(
    ("more", "step", "outcome"),
    [
        ("cancel_on: {on: entity_changed, to: refunded}", SLOW, "cancelled_by_event"),
        ("cancel_on: {on: entity_changed, to: paid}", SLOW, "waiting"),
        ("", "{id: next, action: wait_for, on: entity_changed}", "completed"),
    ],
)
async def test_a_change_straight_after_the_triggering_one_is_heard(world, more, step, outcome):
    await world.machine(machine())
    await world.create_entity("o-1")
    trigger = "on: entity_changed, machine: order, to: paid"
    follower = await world.save(train(step, more=more).replace("on: webhook", trigger))
    await send(world, await world.save(on_order(PAY, REFUND, name="Both")))
    assert await outcomes(world, follower) == [outcome]


@pytest.mark.parametrize(
    ("entity", "is_told"),
    [("state: paid", True), ("machine: order, id: other", True), ("state: disputed", False)],
)
async def test_the_owner_hears_of_a_change_that_came_to_nothing(world, entity, is_told):
    await world.machine(machine())
    await world.create_entity("o-1")
    trigger = "on: entity_changed, machine: order"
    trigger += ", to: paid" if is_told else ""
    await world.save(train(SLOW, more=f"entity: {{{entity}}}").replace("on: webhook", trigger))
    await send(world, await world.save(on_order(PAY, REFUND, name="Both")))
    assert any("started no run" in told for told in await world.dms(world.admin)) == is_told
