"""Several nodes in one process, on one PostgreSQL database and one virtual clock."""

import asyncio
from dataclasses import replace

import pytest

from interlock.engine.commands import communities
from interlock.engine.kernel.tasks import LEASE_MS
from interlock.engine.worker import scheduler
from interlock.engine.worker.leases import MOST_CUT_SHORT
from interlock.limits import DEFAULT_LIMITS
from interlock.store.channels import channels_named
from interlock.store.tasks import held_tasks
from tests.support.mock_service import Hold, Reply
from tests.support.orders import order_machine, order_workflow
from tests.support.world import World

TELL = "{id: tell, action: send_message, text: done}"


@pytest.fixture
async def start_node(postgres_url):
    started = []

    async def start(**options):
        node = World(postgres_url, **options)
        node.clock = started[0].clock if started else node.clock
        started.append(await node.start())
        return node

    yield start
    for node in started:
        await node.engine.close()


@pytest.fixture
async def nodes(start_node):
    return [await start_node() for _ in range(3)]


async def on_all(nodes, act, times=1):
    return await asyncio.gather(*(act(node) for node in nodes * times))


def calling(mock, path="/"):
    call = f"{{id: call, action: call_webhook, url: '{mock.url}{path}'}}"
    return f"{{name: W, trigger: {{on: manual}}, steps: [{call}, {TELL}]}}"


async def begin_calls(node, mock, calls_so_far):
    await node.engine.worker.take_due()
    await asyncio.to_thread(mock.wait_for_calls, calls_so_far)


async def until_renewed(node):
    while True:
        [task] = await node.read(lambda w: held_tasks(w.tx))
        if task.due_at == node.clock() + LEASE_MS:
            return


async def test_a_schedule_slot_fires_once_even_after_a_week_down(nodes):
    await nodes[0].save(
        f"{{name: W, trigger: {{on: schedule, cron: '0 9 * * *', missed: all}}, steps: [{TELL}]}}"
    )
    for days, fired in [(1, 1), (7, 8)]:
        nodes[0].clock.jump(days * 24 * 3600)
        await on_all(nodes, World.settle)
        assert len(await nodes[1].said()) == fired


async def test_a_throttle_and_a_dedupe_key_hold_across_nodes(nodes):
    start = f"name: W\nsteps: [{TELL}]\ntrigger: "
    throttled = await nodes[0].save(start + "{on: webhook}\nthrottle: {limit: 4, per: 1h}")
    deduped = await nodes[0].save(start + "{on: webhook, dedupe: '{{payload.id}}'}")
    for saved, runs in [(throttled, 4), (deduped, 1)]:
        await on_all(nodes, lambda node, saved=saved: node.hook(saved, b'{"id": 1}'), times=4)
        assert len(await nodes[2].runs(saved)) == runs


async def test_a_concurrency_limit_holds_across_nodes(nodes):
    saved = await nodes[0].save(f"""
        name: W
        trigger: {{on: manual}}
        concurrency: {{limit: 2}}
        steps: [{{id: a, action: delay, duration: 1m}}, {TELL}]
    """)
    await on_all(nodes, lambda node: node.start_run(saved), times=2)
    for done in (2, 4, 6):
        nodes[0].clock.jump(60)
        await on_all(nodes, World.settle)
        assert len(await nodes[0].said()) == done


async def test_runs_that_race_on_all_nodes_reserve_an_entity_once(nodes, mock):
    await nodes[0].machine(order_machine(f"effect: {{url: '{mock.url}/ship'}}"))
    await nodes[0].create_entity("o1", "pay")
    deliver = "{id: a, action: transition, event: deliver}"
    saved = await nodes[0].save(order_workflow(deliver, TELL, entity="state: paid"))
    await on_all(nodes, lambda node: node.start_run(saved, {"order": "o1"}, settle=False), times=3)
    await on_all(nodes, World.settle)
    assert (len(mock.calls), await nodes[1].said()) == (1, ["done"])
    assert (await nodes[2].entity("o1")).state == "delivered"


async def test_each_call_has_one_owner_however_many_workers_compete(nodes, mock):
    saved = await nodes[0].save(calling(mock))
    await on_all(nodes, lambda node: node.start_run(saved, settle=False), times=10)
    await on_all(nodes, World.settle)
    assert len({call.headers["idempotency-key"] for call in mock.calls}) == len(mock.calls) == 30
    assert len(await nodes[0].said()) == 30


async def test_a_slow_call_keeps_its_lease_for_as_long_as_its_node_lives(nodes, mock, monkeypatch):
    monkeypatch.setattr(scheduler, "RENEW_SECONDS", 0.01)
    holder, rival, _ = nodes
    mock.reply("/", hold := Hold())
    await holder.start_run(await holder.save(calling(mock)), settle=False)
    await begin_calls(holder, mock, 1)
    for _ in range(3):
        holder.clock.jump(LEASE_MS / 1000 - 1)
        await until_renewed(holder)
        await rival.settle()
    hold.release()
    await holder.settle()
    assert (len(mock.calls), await rival.said()) == (1, ["done"])


async def test_a_call_that_kills_each_node_that_makes_it_fails_its_run_with_the_reason(
    start_node, mock
):
    mock.reply("/", Hold())
    first = await start_node()
    await first.start_run(await first.save(calling(mock)), settle=False)
    for deaths in range(1, MOST_CUT_SHORT + 1):
        await begin_calls(await start_node(), mock, deaths)
        first.clock.jump(LEASE_MS / 1000)
    await first.settle()
    run = await first.run()
    assert (run.status, "cut short" in run.error.message) == ("failed", True)


async def test_one_communitys_slow_calls_leave_slots_for_another(start_node, mock):
    limits = replace(DEFAULT_LIMITS, executing_runs=10)
    busy, quiet = await start_node(limits=limits), World(None)
    founded = await busy.act(busy.admin, communities.create_community, "quiet")
    quiet.engine, quiet.community, quiet.admin = busy.engine, founded.community.id, founded.admin
    [quiet.general] = await quiet.read(lambda w: channels_named(w.tx, "general"))
    slow, quick = await busy.save(calling(mock, "/slow")), await quiet.save(calling(mock, "/quick"))
    mock.reply("/slow", hold := Hold())
    await on_all([busy], lambda node: node.start_run(slow, settle=False), times=20)
    await begin_calls(busy, mock, 9)
    await quiet.start_run(quick, settle=False)
    await begin_calls(busy, mock, 10)
    assert mock.calls[9].path == "/quick"
    hold.release(Reply())
    await busy.settle()
    assert (len(await busy.said()), len(await quiet.said())) == (20, 1)


async def test_a_change_on_one_node_wakes_readers_on_another_without_a_poll(nodes):
    writer, reader, _ = nodes
    mark = reader.engine.feed.mark(reader.community)
    # A hint that is sent before the reader's node listens is lost.
    for _ in range(100):
        await writer.post("hello")
        if await asyncio.sleep(0.05, mark.is_set()):
            break
    assert mark.is_set()


async def test_a_task_from_a_process_with_no_worker_is_taken_up_without_a_poll(
    nodes, mock, monkeypatch
):
    monkeypatch.setattr(scheduler, "POLL_SECONDS", 3600)
    library, server, _ = nodes
    saved = await library.save(calling(mock))
    await server.engine.worker.start()
    await asyncio.sleep(0.05)
    for _ in range(100):
        await library.start_run(saved, settle=False)
        await asyncio.sleep(0.05)
        if mock.calls:
            break
    assert mock.calls


async def test_a_late_result_is_refused_while_the_new_holder_is_still_in_its_call(nodes, mock):
    old, new, _ = nodes
    mock.reply("/", stale := Hold(Reply(200, "stale")), fresh := Hold(Reply(200, "fresh")))
    await old.start_run(await old.save(calling(mock)), settle=False)
    await begin_calls(old, mock, 1)
    old.clock.jump(LEASE_MS / 1000)
    await begin_calls(new, mock, 2)
    stale.release()
    await old.settle()
    assert await old.said() == []
    fresh.release()
    await new.settle()
    assert ((await new.trace())[0].output["body"], await new.said()) == ("fresh", ["done"])
