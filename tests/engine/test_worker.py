import asyncio
from contextlib import asynccontextmanager

import pytest

from interlock.actions.base import Action, InsideAction
from interlock.definition.fields import ActionSpec
from interlock.engine.commands import run_control, workflows
from interlock.engine.kernel.tasks import LEASE_MS
from tests.support.mock_service import Hold, Reply
from tests.support.world import World


def call_then_post(mock):
    return f"""
        name: Call
        trigger: {{on: manual}}
        steps:
          - {{id: call, action: call_webhook, url: '{mock.url}/hook'}}
          - {{id: tell, action: send_message, text: '{{{{steps.call.output.body}}}}'}}
    """


async def stuck_in_a_call(world, mock, *later_replies):
    mock.reply("/hook", hold := Hold(), *later_replies)
    run = await world.start_run(await world.save(call_then_post(mock)), settle=False)
    await world.engine.worker.take_due()
    await asyncio.to_thread(mock.wait_for_calls, 1)
    return run, hold


@asynccontextmanager
async def second_node(world):
    other = World(world.url)
    other.clock = world.clock
    yield await other.start()
    await other.engine.close()


async def test_a_worker_whose_lease_was_taken_over_writes_nothing(world, mock):
    _, hold = await stuck_in_a_call(world, mock, Reply(200, "from the second"))
    async with second_node(world) as other:
        await other.settle()
        assert len(mock.calls) == 1
        await other.pass_time(LEASE_MS / 1000)
    hold.release(Reply(200, "from the first"))
    await world.settle()
    assert await world.said() == ["from the second"]
    assert len({call.headers["idempotency-key"] for call in mock.calls}) == 1


async def test_a_call_cut_short_by_shutdown_says_so_and_is_made_again_at_once(world, mock):
    await stuck_in_a_call(world, mock, Reply(200, "again"))
    await world.restart()
    [step] = await world.trace()
    assert ((await world.run()).status, "shutting_down" in step.notes[0]) == ("pending", True)
    await world.settle()
    assert (await world.said(), (await world.trace())[0].attempts) == (["again"], 1)


async def test_the_reply_to_a_cancelled_runs_call_is_dropped(world, mock):
    run, hold = await stuck_in_a_call(world, mock)
    await world.act(world.admin, run_control.cancel_run, run.id, settle=False)
    hold.release(Reply(200, "late"))
    await world.settle()
    assert ((await world.run()).status, await world.said()) == ("cancelled", [])
    assert [step.status for step in await world.trace()] == ["cancelled"]


class Crash(InsideAction):
    spec = ActionSpec("crash", "Has a bug.", {})

    async def run(self, step):
        raise RuntimeError("a bug")


class Raise(Action):
    spec = ActionSpec("raise", "Has a bug.", {})

    async def run(self, call):
        raise KeyError("oops")


class Unstorable(Action):
    spec = ActionSpec("unstorable", "Returns what is not JSON.", {})

    async def run(self, call):
        return {"value": object()}


@pytest.mark.parametrize(
    ("action", "code"),
    [(Crash(), "internal_error"), (Raise(), "action_failed"), (Unstorable(), "action_failed")],
)
async def test_a_run_that_always_crashes_fails_alone(world, action, code):
    world.options["actions"] = [action]
    await world.restart()
    start = "name: W\ntrigger: {on: message_posted}\nsteps:\n- {id: a, action: send_message, text: "
    bad = await world.save(f"{start}bad}}\n- {{id: b, action: {action.spec.name}}}")
    good = await world.save(f"{start}good}}")
    await asyncio.gather(*(world.post(f"message {n}") for n in range(3)))
    await world.pass_time(600)
    assert [run.status for run in await world.runs(good)] == ["completed"] * 3
    assert [run.error.code for run in await world.runs(bad)] == [code] * 3
    assert (await world.said()).count("good") == 3


async def test_another_nodes_cache_cannot_keep_a_workflow_alive(world):
    saved = await world.save(
        "{name: W, trigger: {on: message_posted}, steps: [{id: a, action: send_message, text: hi}]}"
    )
    async with second_node(world) as other:
        await other.post("warm the cache")
        await world.act(world.admin, workflows.set_enabled, saved.row.id, False)
        await other.post("again")
    assert await world.said() == ["hi"]
