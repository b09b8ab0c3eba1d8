"""Runs that wait for one held entity."""

import pytest

from interlock.engine.commands import channels, entities, run_control
from interlock.engine.entities import guard, holds, queue, reservations
from interlock.engine.runs.driver import Driver
from interlock.store.entities import page_log
from interlock.store.signals import EntityFree
from interlock.store.tasks import TASKS
from tests.support.world import ALL

DESK = """
machine: desk
initial: open
transitions:
  note: {from: open, to: open}
  call: {from: open, to: open, effect: {url: 'URL/call'}}
  take: {from: open, to: taken, effect: {url: 'URL/take'}}
  leave: {from: taken, to: open}
"""


@pytest.fixture
async def desk(world, mock):
    """The desk `d`, held until `free` is called."""

    async def hold(work):
        machine = await work.node.catalog.machine(work.tx, "desk")
        task = await holds.reserve(work, machine, guard.Move("d", guard.Actor(None), "note"))
        await reservations.doubt(work, task, "a test")

    await world.machine(DESK.replace("URL", mock.url))
    await world.create_entity("d", machine="desk")
    await world.write(hold)
    return world


async def free(desk, **options):
    await desk.act(desk.admin, entities.resolve, "desk", "d", "did_not_happen", **options)


async def workflow(desk, *events, by=None, more=""):
    data = "data: {n: '{{inputs.n}}'}"
    steps = [f"{{id: {each}, action: transition, event: {each}, {data}{more}}}" for each in events]
    source = f"""
        name: {" ".join(events)} {by.name if by else ""}
        trigger: {{on: manual}}
        inputs: {{n: {{type: integer}}}}
        entity: {{machine: desk, id: d}}
        steps: [{", ".join(steps)}, {{id: rest, action: delay, duration: 1h}}]
    """
    return await desk.save(source, by)


async def line_up(desk, saved, numbers):
    return [await desk.start_run(saved, {"n": n}, settle=False) for n in numbers]


async def served(desk):
    log = await desk.read(lambda w: page_log(w.tx, ALL, "desk", "d", changes_only=True))
    return [row.data["n"] for row in log[1:]]


@pytest.mark.parametrize(("event", "count"), [("note", 200), ("call", 20)])
async def test_each_is_woken_once_in_order_of_arrival(desk, monkeypatch, event, count):
    woken, resume = [], Driver.resume

    async def counted(driver, task):
        woken.append(task.signal)
        return await resume(driver, task)

    monkeypatch.setattr(Driver, "resume", counted)
    await line_up(desk, await workflow(desk, event), range(count))
    await free(desk)
    assert await served(desk) == list(range(count))
    assert woken.count(EntityFree()) == count


async def test_a_newcomer_does_not_overtake_when_the_entity_is_free_for_a_moment(desk):
    saved = await workflow(desk, "note")
    await line_up(desk, saved, range(3))
    await free(desk, settle=False)
    await desk.start_run(saved, {"n": 3})
    assert await served(desk) == [0, 1, 2, 3]


async def wake_first(desk):
    await free(desk, settle=False)

    async def job(work):
        await queue.wake_first(work, await TASKS.require(work.tx, "queue:desk/d"))

    await desk.write(job)


async def test_the_queue_goes_on_if_the_first_is_cancelled_as_it_wakes(desk):
    first, *_ = await line_up(desk, await workflow(desk, "note"), range(3))
    await wake_first(desk)
    await desk.act(desk.admin, run_control.cancel_run, first.id)
    assert await served(desk) == [1, 2]


async def test_the_first_keeps_its_place_if_a_request_takes_the_entity_as_it_wakes(desk):
    await line_up(desk, await workflow(desk, "note"), range(3))
    await wake_first(desk)
    await desk.move("d", "call", machine="desk", data={"n": "request"})
    assert await served(desk) == ["request", 0, 1, 2]


async def test_the_queue_goes_on_if_the_first_is_refused(desk):
    await line_up(desk, await workflow(desk, "leave", more=", continue_on_error: true"), [0])
    await line_up(desk, await workflow(desk, "note"), [1, 2])
    await free(desk)
    assert await served(desk) == [1, 2]


async def test_the_queue_goes_on_if_the_owner_of_the_first_has_left(desk):
    ana = await desk.member("Ana")
    hers = await workflow(desk, "note", by=ana, more=", continue_on_error: true")
    await desk.start_run(hers, {"n": 0}, by=ana)
    await line_up(desk, await workflow(desk, "note"), [1, 2])
    await desk.act(desk.admin, channels.remove_member, desk.general.id, ana.id)
    await free(desk)
    assert await served(desk) == [1, 2]


async def test_a_run_makes_its_next_transition_before_the_next_run_is_served(desk):
    await line_up(desk, await workflow(desk, "take", "leave"), range(3))
    await free(desk)
    assert await served(desk) == [0, 0, 1, 1, 2, 2]


async def test_the_queue_outlives_a_restart(desk):
    await line_up(desk, await workflow(desk, "note"), range(3))
    await free(desk, settle=False)
    await desk.restart()
    await desk.settle()
    assert await served(desk) == [0, 1, 2]
