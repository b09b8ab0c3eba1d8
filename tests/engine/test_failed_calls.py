import asyncio

import pytest

from interlock.engine.commands import run_control
from interlock.engine.kernel.tasks import LEASE_MS
from interlock.engine.worker import leases
from interlock.store.tasks import TASKS
from tests.support.mock_service import DROP, Hold, Reply
from tests.support.orders import order_machine, order_workflow


def say(name, text, more=""):
    return f"{{id: {name}, action: send_message, text: '{text}', {more}}}"


def call(mock, fields="", name="call"):
    return f"{{id: {name}, action: call_webhook, url: '{mock.url}/{name}', {fields}}}"


HANDLER = say("sorry", "{{error.code}}")


def manual(*steps, on_failure=HANDLER):
    steps = ", ".join(steps)
    return f"{{name: W, trigger: {{on: manual}}, steps: [{steps}], on_failure: [{on_failure}]}}"


async def run(world, source, seconds=0, **inputs):
    started = await world.start_run(await world.save(source), inputs)
    await world.pass_time(seconds)
    return await world.run(started)


async def step_or_effect(world, mock, fields, is_effect):
    if not is_effect:
        return call(mock, fields)
    await world.machine(order_machine(f"effect: {{url: '{mock.url}/call', {fields}}}"))
    await world.create_entity("o", "pay")
    return "{id: d, action: transition, event: deliver, entity: {machine: order, id: o}}"


def keys(mock):
    return {each.headers["idempotency-key"] for each in mock.calls}


@pytest.mark.parametrize(
    ("status", "fields", "later", "said"),
    [
        (402, "", "", "http_status"),
        (302, "", "", "http_status"),
        (402, "expect: 402", "", "next 402"),
        (500, "expect: any", "", "next 500"),
        (402, "", "if: '!steps.call.output.ok'", "next 402"),
        (402, "", "if: steps_call_output_status == 402", "next 402"),
        (402, "retry: {attempts: 1}", "if: '!steps.call.output.ok'", "http_status"),
        (500, "expect: 404", "if: '!steps.call.output.ok'", "http_status"),
        (402, "", "if: steps.call.output.body == ''", "http_status"),
        (402, "for_each: [1]", "if: steps.call.output.results.0.status == 402", "next 402"),
        (402, "for_each: [1]", "for_each: steps.call.output.results, if: '!item.ok'", "next 402"),
        (
            402,
            "continue_on_error: true",
            "if: steps.call.output.failed && !steps.call.output.ok",
            "next 402",
        ),
    ],
)
async def test_a_refusal_fails_its_step_unless_the_file_handles_it(
    world, mock, status, fields, later, said
):
    mock.reply("/call", Reply(status))
    await run(
        world, manual(call(mock, fields), say("n", "next {{steps.call.output.status}}", later))
    )
    assert await world.said() == [said]


async def test_an_if_in_on_failure_handles_no_status_of_the_main_steps(world, mock):
    mock.reply("/call", Reply(402))
    handler = say("sorry", "failed", "if: 'default(steps.call.output.status, 0) != 200'")
    assert (await run(world, manual(call(mock), on_failure=handler))).status == "failed"


@pytest.mark.parametrize(
    "loop",
    [
        "{id: call, action: call_webhook, url: 'URL', for_each: [1, 2]}",
        "{id: call, action: call_webhook, url: 'URL', for_each: [1, 2], parallel: 2}",
        "{id: g, for_each: [1, 2], steps: [{id: call, action: call_webhook, url: 'URL'}]}",
        "{id: g, for_each: [[1], [2], []], steps:"
        " [{id: call, action: call_webhook, url: 'URL', for_each: item}]}",
    ],
)
async def test_the_status_of_a_loop_covers_every_item(world, mock, loop):
    mock.reply("/call", Reply(500), Reply(200))
    tell = say("n", "{{steps.call.output.status}}", "if: '!steps.call.output.ok'")
    await run(world, manual(loop.replace("URL", f"{mock.url}/call"), tell))
    assert await world.said() == ["500"]


@pytest.mark.parametrize(
    "loop",
    [
        "{id: call, action: call_webhook, url: 'URL', for_each: [1, 2], continue_on_error: true}",
        "{id: g, for_each: [1, 2], continue_on_error: true,"
        " steps: [{id: call, action: call_webhook, url: 'URL'}]}",
    ],
)
async def test_a_loop_is_not_ok_if_an_item_got_no_answer(world, mock, loop):
    mock.reply("/call", DROP, Reply(200))
    tell = say("n", "{{steps.call.output.ok}}")
    await run(world, manual(loop.replace("URL", f"{mock.url}/call"), tell))
    assert await world.said() == ["false"]


async def test_a_failed_handler_is_reported_beside_the_first_error(world, mock):
    mock.reply("/call", Reply(402))
    mock.reply("/refund", Reply(200), Reply(503))
    saved = await world.save(manual(call(mock), on_failure=call(mock, name="refund")))
    for _ in range(3):
        await world.start_run(saved)
    error = (await world.runs())[1].error
    assert (error.step, error.code) == ("call", "http_status")
    plain, both = await world.dms(world.admin)
    assert "refund" not in plain
    for told in (error.message, both):
        assert all(part in told for part in ("402", '"refund"', "503"))


@pytest.mark.parametrize(("fields", "seconds"), [("", 10), ("timeout_secs: 120", 120)])
@pytest.mark.parametrize("is_effect", [False, True])
async def test_a_timeout_replaces_the_default(world, mock, monkeypatch, fields, seconds, is_effect):
    asked, timeout = [], asyncio.timeout
    monkeypatch.setattr(asyncio, "timeout", lambda s: asked.append(s) or timeout(s))
    await run(world, manual(await step_or_effect(world, mock, fields, is_effect)))
    assert (seconds in asked, 10 in asked) == (True, seconds == 10)


@pytest.mark.parametrize(
    ("replies", "status", "calls"),
    [
        ([DROP, Reply(409), Reply(409), Reply(200)], "completed", 4),
        ([Reply(502), Reply(409), Reply(200)], "completed", 3),
        ([Reply(403, headers={"Retry-After": "30"}), Reply(200)], "completed", 2),
        ([Reply(409), Reply(200)], "failed", 1),
        ([Reply(429), Reply(409), Reply(200)], "failed", 2),
    ],
)
@pytest.mark.parametrize("is_effect", [False, True])
async def test_a_refusal_is_retried_if_it_may_pass(world, mock, replies, status, calls, is_effect):
    mock.reply("/call", *replies)
    step = await step_or_effect(world, mock, "retry: {attempts: 8}", is_effect)
    ended = await run(world, manual(step), 3600)
    assert (ended.status, len(mock.calls), len(keys(mock))) == (status, calls, 1)


async def test_a_409_to_a_repeat_after_a_restart_is_retried_without_retry(world, mock):
    mock.reply("/call", Hold(), Reply(409), Reply(200))
    await world.start_run(await world.save(manual(call(mock))), settle=False)
    await world.engine.worker.take_due()
    await asyncio.to_thread(mock.wait_for_calls, 1)
    await world.restart()
    await world.pass_time(60)
    assert ((await world.run()).status, len(mock.calls)) == ("completed", 3)


@pytest.mark.parametrize(
    ("replies", "said"),
    [([DROP, Reply(400)], "true"), ([Reply(429), Reply(400)], "false"), ([Reply(500)], "true")],
)
async def test_on_failure_learns_whether_the_call_may_have_happened(world, mock, replies, said):
    mock.reply("/call", *replies)
    handler = say("sorry", "{{error.maybe_happened}}")
    await run(world, manual(call(mock, "retry: {}"), on_failure=handler), 60)
    assert await world.said() == [said]


async def test_a_retry_takes_back_what_on_failure_set(world, mock):
    mock.reply("/call", Reply(500), Reply(200))
    first = "{id: first, action: set, values: {a: main}}"
    handler = "{id: handler, action: set, values: {a: handler, b: handler}}"
    last = say("last", "{{vars}}")
    failed = await run(world, manual(first, call(mock), last, on_failure=handler))
    await world.act(world.admin, run_control.retry_run, failed.id)
    assert await world.said() == ['{"a":"main"}']


async def lose_leases(world, mock, nodes):
    started = await world.start_run(await world.save(manual(call(mock))), settle=False)
    [task] = await world.read(lambda w: TASKS.group(w.tx, started.id))
    for world.engine.node.id in nodes:
        await world.write(lambda work: leases.claim(task.id, work))
        world.clock.now_ms += LEASE_MS
    world.engine.node.id = "survivor"
    await world.settle()
    return await world.run()


async def test_a_call_that_outlives_ten_processes_fails_like_any_step(world, mock):
    failed = await lose_leases(world, mock, map(str, range(10)))
    assert await world.said() == ["call_cut_short"]
    await world.act(world.admin, run_control.retry_run, failed.id)
    assert (await world.run()).status == "completed"


async def test_leases_that_living_nodes_lose_are_not_counted(world, mock):
    assert (await lose_leases(world, mock, "abc" * 10)).status == "completed"


@pytest.mark.parametrize(
    ("event", "calls", "status"), [("cancel", 1, "skipped"), (None, 2, "completed")]
)
async def test_a_retry_asks_its_steps_if_again(world, mock, event, calls, status):
    await world.machine(order_machine())
    await world.create_entity("o")
    mock.reply("/call", Reply(503), Reply(200))
    step = call(mock, "retry: {backoff: 1m}, if: 'entity.state == \"initiated\"'")
    await world.start_run(await world.save(order_workflow(step)), {"order": "o"})
    if event:
        await world.move("o", event)
    await world.pass_time(600)
    assert (len(mock.calls), (await world.trace())[0].status) == (calls, status)


@pytest.mark.parametrize(("reply", "said"), [(Reply(402), "declined"), (DROP, "other")])
async def test_on_failure_reads_the_answer_that_failed_the_run(world, mock, reply, said):
    mock.reply("/call", reply)
    handlers = [
        say("declined", "declined", "if: steps.call.output.status == 402"),
        say("other", "other", "if: steps.call.output.status != 402 && !steps.call.output.ok"),
    ]
    await run(world, manual(call(mock), on_failure=", ".join(handlers)))
    assert await world.said() == [said]


async def test_on_failure_can_undo_the_items_that_a_loop_had_done(world, mock):
    mock.reply("/call", Reply(200, "a"), Reply(200, "b"), Reply(409))
    undo = say("undo", "{{item.body}}", "for_each: steps.call.output.results, if: item.ok")
    await run(world, manual(call(mock, "for_each: [1, 2, 3, 4]"), on_failure=undo))
    assert await world.said() == ["a", "b"]


async def test_a_retry_sees_the_output_from_before_the_failure(world, mock):
    mock.reply("/call", Reply(200, "two"), Reply(500, "oops"), Reply(200))
    step = call(mock, "for_each: [1, 2], body: '{{steps.call.output.body | default(\"one\")}}'")
    await world.act(world.admin, run_control.retry_run, (await run(world, manual(step))).id)
    assert [each.body for each in mock.calls] == [b"one", b"two", b"two"]


@pytest.mark.parametrize(("moves_itself", "calls"), [(False, 1), (True, 2)])
async def test_a_retry_stops_when_others_falsify_its_groups_if(world, mock, moves_itself, calls):
    await world.machine(order_machine())
    await world.create_entity("o")
    mock.reply("/call", Reply(503), Reply(200))
    pay = "{id: pay, action: transition, event: pay}, " if moves_itself else ""
    steps = pay + call(mock, "retry: {backoff: 1m}")
    group = f"{{id: g, if: 'entity.state == \"initiated\"', steps: [{steps}]}}"
    await world.start_run(await world.save(order_workflow(group)), {"order": "o"})
    await world.move("o", "deliver" if moves_itself else "cancel")
    await world.pass_time(600)
    assert ((await world.run()).status == "completed", len(mock.calls)) == (moves_itself, calls)


async def test_a_failure_of_another_kind_is_told_though_the_workflow_was_failing(world, mock):
    mock.reply("/call", Reply(402), Reply(402), Reply(200))
    mock.reply("/revoke", Reply(500))
    saved = await world.save(manual(call(mock), call(mock, name="revoke")))
    for _ in range(4):
        await world.start_run(saved)
    assert ['"revoke"' in told for told in await world.dms(world.admin)] == [False, True]


async def test_a_retry_of_the_run_remembers_that_the_call_may_have_happened(world, mock):
    mock.reply("/call", DROP, Reply(401))
    handler = say("sorry", "{{error.maybe_happened}}")
    failed = await run(world, manual(call(mock), on_failure=handler))
    await world.act(world.admin, run_control.retry_run, failed.id)
    assert await world.said() == ["true", "true"]


async def test_one_items_refusal_does_not_hide_that_another_may_have_happened(world, mock):
    mock.reply("/call", Reply(402), slow := Hold(Reply(500)))
    saved = await world.save(manual(call(mock, "for_each: [1, 2], parallel: 2")))
    await world.start_run(saved, settle=False)
    settling = asyncio.create_task(world.settle())
    await asyncio.to_thread(mock.wait_for_calls, 2)
    while True:
        changed = world.engine.feed.mark(world.community)
        if "failed" in [each.status for each in await world.trace()]:
            break
        await changed.wait()
    slow.release()
    await settling
    assert (await world.run()).error.maybe_happened


async def test_a_loops_error_keeps_the_item_that_may_have_happened(world, mock):
    mock.reply("/call", Reply(500), Reply(402))
    loop = call(mock, "for_each: [1, 2], continue_on_error: true")
    await run(world, manual(loop, say("n", "{{steps.call.output.error.maybe_happened}}")))
    assert await world.said() == ["true"]
