import pytest

from tests.support.payments import SAY, SLOW, edit, outcomes, send, switch

BY_ORDER = "concurrency: {key: '{{payload.order}}'}"
ONE = "concurrency: {limit: 1}"


def hook(more="", steps=(SAY, SLOW)):
    return f"name: W\ntrigger: {{on: webhook}}\n{more}\nsteps: [{', '.join(steps)}]"


async def busy(world, more, orders):
    saved = await world.save(hook(more))
    for n, order in enumerate(orders):
        await send(world, saved, n, order)
    return saved


@pytest.mark.parametrize("after", ["", "concurrency: {limit: 50}", BY_ORDER])
async def test_queued_runs_that_an_edit_frees_start_in_order_before_a_newcomer(world, after):
    saved = await busy(world, ONE, "abcdefgh")
    await edit(world, saved, hook(after), settle=False)
    await send(world, saved, 8, "z")
    assert await world.said() == [str(n) for n in range(9)]


@pytest.mark.parametrize("before", ["", BY_ORDER])
async def test_a_new_key_counts_the_runs_that_are_under_way(world, before):
    saved = await busy(world, before, "ab")
    await edit(world, saved, hook(ONE))
    await send(world, saved, 2, "c")
    assert await outcomes(world) == ["waiting", "waiting", "pending"]
    await world.pass_time(3600)
    assert await outcomes(world) == ["completed", "completed", "waiting"]


async def test_a_queued_run_with_no_value_for_a_new_key_still_gets_its_turn(world):
    saved = await busy(world, ONE, "ab")
    await edit(world, saved, hook("concurrency: {key: '{{payload.other}}'}"))
    await world.pass_time(7200)
    assert await outcomes(world) == ["completed"] * 2


@pytest.mark.parametrize("after", [ONE, ""])
async def test_queued_runs_wait_while_their_workflow_is_off(world, after):
    saved = await busy(world, ONE, "ab")
    await switch(world, saved, False)
    await edit(world, saved, hook(after))
    await world.pass_time(7200)
    assert await outcomes(world) == ["completed", "pending"]
    await switch(world, saved, True)
    assert await outcomes(world) == ["completed", "waiting"]


async def test_a_run_that_was_let_go_but_has_not_begun_waits_for_the_switch_too(world):
    saved = await busy(world, ONE, "ab")
    await edit(world, saved, hook(), settle=False)
    await switch(world, saved, False)
    assert await world.said() == ["0"]
    await switch(world, saved, True)
    assert await world.said() == ["0", "1"]


async def test_timers_that_are_due_together_fire_in_order_of_arrival(world):
    saved = await world.save(hook(steps=(SLOW, SAY)))
    for n in range(20):
        await send(world, saved, n)
    await world.pass_time(3600)
    assert await world.said() == [str(n) for n in range(20)]


@pytest.mark.parametrize(
    "quota",
    [
        "concurrency: {key: 'c-{{payload.customer}}', overflow: replace}",
        "throttle: {key: 'c-{{payload.customer}}', limit: 1, per: 1h}",
    ],
)
async def test_a_key_with_no_value_fails_that_run_and_touches_no_other(world, quota):
    saved = await world.save(hook(quota))
    for fields in ({"customer": "a"}, {}, {"customer": None}, {"customer": ""}):
        await send(world, saved, **fields)
    assert await outcomes(world) == ["waiting", *["missing_value"] * 3]
    failed = (await world.runs())[1]
    assert (failed.status, "payload.customer" in failed.error.message) == ("failed", True)
