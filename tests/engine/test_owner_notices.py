"""What an owner is told of events that are lost, and of runs that others cancel."""

import asyncio

import pytest

from interlock.engine.commands import channels, run_control, workflows
from interlock.engine.intake.explaining import why_cannot_run
from tests.support.mock_service import DROP, Hold
from tests.support.payments import PAY, SLOW, machine, on_order, send

SAY = "{id: say, action: send_message, text: Paged}"


def workflow(trigger, *steps, more=""):
    return f"name: W\ntrigger: {{{trigger}}}\n{more}\nsteps: [{', '.join(steps)}]"


@pytest.fixture
async def orphan(world):
    eve = await world.member("Eve")
    saved = await world.save(workflow("on: message_posted", SAY), by=eve)
    await world.act(world.admin, channels.remove_member, world.general.id, eve.id)
    return saved


async def test_admins_hear_once_of_messages_lost_because_the_owner_has_left(world, orphan):
    for _ in range(3):
        await world.post("P0")
    [told] = await world.dms(world.admin)
    assert "[owner_lost_authority]" in told


async def test_a_workflow_whose_owner_has_left_shows_that_it_cannot_run(world, orphan):
    assert "not a member" in await world.read(lambda work: why_cannot_run(work, orphan.row))


async def test_the_owner_hears_of_a_chat_filter_that_fails(world):
    await world.save(workflow("on: message_posted, filter: 'parse_json(trigger.text) == 1'", SAY))
    await world.post("2")
    assert await world.dms(world.admin) == []
    await world.post("no JSON")
    assert "[filter_error]" in (await world.dms(world.admin))[0]


@pytest.fixture
async def timed_access(world, mock):
    grant, revoke = (
        f"{{id: {id}, action: call_webhook, url: '{mock.url}/{id}'}}" for id in ("grant", "revoke")
    )
    stop = "cancel_on: {on: message_posted}"
    return await world.save(workflow("on: manual", grant, SLOW, revoke, more=stop))


async def test_the_owner_hears_what_each_cancelled_run_has_left_undone(world, timed_access):
    ann = await world.member("Ann")
    for _ in range(2):
        run = await world.start_run(timed_access, by=ann)
        await world.act(ann, run_control.cancel_run, run.id)
    _, told = await world.dms(world.admin)
    assert 'Made: the call of step "grant"\nLeft undone: step "slow", step "revoke"' in told


async def test_a_flood_of_cancelled_runs_is_summed_up(world, timed_access):
    boss = await world.member("Boss", role="admin")
    for _ in range(13):
        await world.start_run(timed_access)
    await world.act(boss, workflows.delete_workflow, timed_access.row.id)
    await world.pass_time(3600)
    told = await world.dms(world.admin)
    assert (len(told), "the latest of 3" in told[-1]) == (11, True)


async def test_nobody_is_told_of_what_the_owner_or_cancel_on_cancels(world, timed_access):
    first, _ = [await world.start_run(timed_access) for _ in range(2)]
    await world.act(world.admin, run_control.cancel_run, first.id)
    await world.post("stop")
    assert await world.dms(world.admin) == []


async def test_nobody_is_told_of_a_cancelled_run_that_had_changed_nothing(world):
    ann = await world.member("Ann")
    run = await world.start_run(await world.save(workflow("on: manual", SAY, SLOW)), by=ann)
    await world.act(ann, run_control.cancel_run, run.id)
    assert ((await world.run()).error.maybe_happened, await world.dms(world.admin)) == (False, [])


async def test_a_call_under_way_in_a_called_run_may_have_taken_effect_for_both(world, mock):
    mock.reply("/charge", hold := Hold())
    call = f"{{id: c, action: call_webhook, url: '{mock.url}/charge'}}"
    await world.save(workflow("on: manual", call).replace("name: W", "name: Charge"))
    caller = workflow("on: manual", "{id: r, action: run_workflow, workflow: Charge, wait: true}")
    run = await world.start_run(await world.save(caller), settle=False)
    settling = asyncio.create_task(world.settle())
    await asyncio.to_thread(mock.wait_for_calls, 1)
    await world.act(world.admin, run_control.cancel_run, run.id, settle=False)
    hold.release()
    await settling
    assert [each.error.maybe_happened for each in await world.runs()] == [True, True]


async def test_a_call_cancelled_between_attempts_may_have_taken_effect(world, mock):
    mock.reply("/charge", DROP)
    call = f"{{id: c, action: call_webhook, url: '{mock.url}/charge', retry: {{backoff: 1h}}}}"
    await world.start_run(
        await world.save(workflow("on: manual", call, more="cancel_on: {on: message_posted}"))
    )
    await world.post("stop")
    run, [entry] = await world.run(), await world.trace()
    assert (run.status, run.error.maybe_happened, entry.error) == ("cancelled", True, run.error)


async def test_the_owner_hears_of_a_kept_event_that_someone_cancels(world):
    await world.machine(machine())
    run = await send(world, await world.save(on_order(PAY)))
    await world.act(await world.member("Boss", role="admin"), run_control.cancel_run, run.id)
    assert "has lost an event" in (await world.dms(world.admin))[0]
