import textwrap
from dataclasses import replace

import pytest

from interlock.engine.commands import run_control, workflows
from interlock.errors import Conflict, Forbidden, Invalid
from interlock.limits import DEFAULT_LIMITS

BREAK = "action: send_message, text: x, channel: absent"


def say(step_id, text, more=""):
    return f"{{id: {step_id}, action: send_message, text: '{text}', {more}}}"


def manual(*steps, more="", name="W"):
    return f"name: {name}\ntrigger: {{on: manual}}\nsteps: [{', '.join(steps)}]\n{more}"


async def run(world, *steps, more="", **inputs):
    return await world.run(
        await world.start_run(await world.save(manual(*steps, more=more)), inputs)
    )


async def test_a_false_condition_skips_the_step_and_the_trace_says_why(world):
    await run(world, say("a", "big", "if: inputs.n > 5"), say("b", "always"), n=2)
    skipped, _ = await world.trace()
    assert (skipped.status, skipped.output, await world.said()) == ("skipped", None, ["always"])
    assert "inputs.n is 2" in skipped.notes[0]


async def test_a_condition_that_cannot_be_evaluated_fails_the_run(world):
    failed = await run(world, say("a", "x", "if: inputs.n + 1"), n=2)
    assert (failed.error.code, failed.error.step) == ("expression_error", "a")


async def test_a_value_is_inserted_once_and_a_missing_one_is_shown(world):
    await run(world, say("a", "{{trigger.a}} {{trigger.gone}}"), a="{{trigger.b}}", b="no")
    assert await world.said() == ["{{trigger.b}} [missing: trigger.gone]"]


async def test_nested_loops_see_their_own_item_across_waits(world):
    inner = say("in", "{{item}}", "for_each: item.parts, if: 'item != 2'")
    pause, outer = "{id: p, action: delay, duration: 1m}", say("out", "{{index}}:{{item.name}}")
    rows = [{"name": "a", "parts": [1, 2, 3]}, {"name": "b", "parts": []}]
    await run(
        world, f"{{id: g, for_each: inputs.rows, steps: [{inner}, {pause}, {outer}]}}", rows=rows
    )
    await world.restart()
    await world.pass_time(120)
    assert await world.said() == ["1", "3", "0:a", "1:b"]


async def test_set_values_add_up_over_a_loop_longer_than_one_transaction(world):
    zero = "{id: zero, action: set, values: {sum: 0}}"
    add = "{id: add, for_each: inputs.all, action: set, compute: {sum: vars.sum + item}}"
    last = say("s", "{{vars.sum}} {{steps.add.output.count}} {{steps.add.output.results.2.sum}}")
    await run(world, zero, add, last, all=list(range(1000)))
    assert await world.said() == ["499500 1000 3"]


@pytest.mark.parametrize(
    ("items", "code"),
    [("text", "not_a_list"), ([0] * 10_001, "too_many_items")],
    ids=["text", "long"],
)
async def test_for_each_refuses_what_it_cannot_go_through(world, items, code):
    assert (await run(world, say("a", "x", "for_each: inputs.all"), all=items)).error.code == code


async def test_nested_loops_stop_at_the_limit_on_steps(world):
    world.options["limits"] = replace(DEFAULT_LIMITS, run_steps=700)
    await world.restart()
    inner = say("in", "x", "for_each: inputs.all, if: 'item < 0'")
    group = f"{{id: g, for_each: inputs.all, continue_on_error: true, steps: [{inner}]}}"
    assert (await run(world, group, all=list(range(100)))).error.code == "too_many_steps"


async def test_on_failure_sees_the_error_and_the_run_keeps_it(world):
    handler = f"on_failure: [{say('h', '{{error.step}} {{error.code}}')}, {{id: i, {BREAK}}}]"
    failed = await run(world, f"{{id: bad, {BREAK}}}", say("never", "never"), more=handler)
    assert (await world.said(), failed.error.step) == (["bad unknown_channel"], "bad")


async def test_continue_on_error_on_a_group_abandons_only_that_item(world):
    bad = f"{{id: bad, if: 'item == 1', {BREAK}}}"
    good = say("ok", "{{item}}")
    group = f"{{id: g, for_each: [1, 2], continue_on_error: true, steps: [{bad}, {good}]}}"
    done = await run(world, group, say("end", "failed={{steps.g.output.failed}}"))
    assert (done.status, await world.said()) == ("completed", ["2", "failed=true"])


@pytest.mark.parametrize("status", ["completed", "cancelled", "failed"])
async def test_stop_ends_the_run_from_inside_a_loop(world, status):
    stop = f"{{id: s, if: 'item == 2', action: stop, status: {status}, reason: enough}}"
    group = f"{{id: g, for_each: [1, 2, 3], steps: [{stop}, {say('a', '{{item}}')}]}}"
    ended = await run(world, group, say("b", "after"), more=f"on_failure: [{say('h', 'handled')}]")
    assert (ended.status, await world.said()) == (
        status,
        ["1", *["handled"] * (status == "failed")],
    )


async def test_a_run_keeps_the_version_it_started_with(world):
    pause = "{id: p, action: delay, duration: 1h}"
    saved = await world.save(manual(pause, say("a", "old")))
    await world.start_run(saved)
    draft = await world.draft(manual(say("z", "new")))
    await world.act(world.admin, workflows.update_workflow, saved.row.id, draft)
    await world.restart()
    await world.start_run(saved)
    await world.pass_time(3600)
    assert await world.said() == ["new", "old"]


async def test_inputs_are_checked_and_defaulted(world):
    declared = "inputs: {n: {type: integer, required: true}, env: {default: prod}}"
    saved = await world.save(manual(say("a", "{{inputs.n}} {{inputs.env}}"), more=declared))
    for wrong in ({}, {"n": "1.5"}, {"n": True}, {"n": 1, "evn": "x"}):
        with pytest.raises(Invalid, match="input"):
            await world.start_run(saved, wrong)
    await world.start_run(saved, {"n": 1})
    assert await world.said() == ["1 prod"]


async def test_only_the_owner_starts_by_hand_what_has_another_trigger(world):
    saved = await world.save(manual(say("a", "x")).replace("manual", "webhook"))
    with pytest.raises(Forbidden):
        await world.start_run(saved, by=await world.member("Ana"))
    assert (await world.start_run(saved)).status == "completed"


async def test_a_called_workflow_gets_inputs_and_hands_back_its_values(world):
    double = "{id: d, action: set, compute: {twice: inputs.n * 2}}"
    await world.save(manual("{id: p, action: delay, duration: 1m}", double, name="Double"))
    call = "{id: c, action: run_workflow, workflow: Double, inputs: {n: 21}}"
    await run(world, call, say("a", "{{steps.c.output.vars.twice}}"))
    await world.pass_time(60)
    assert await world.said() == ["42"]


async def test_cancelling_a_caller_cancels_the_run_that_it_waits_for(world):
    await world.save(manual("{id: p, action: delay, duration: 1m}", name="Slow"))
    caller = await run(world, "{id: c, action: run_workflow, workflow: Slow}")
    await world.act(world.admin, run_control.cancel_run, caller.id)
    assert [each.status for each in await world.runs()] == ["cancelled", "cancelled"]
    with pytest.raises(Conflict):
        await world.act(world.admin, run_control.retry_run, caller.id)


async def test_a_workflow_that_calls_itself_stops_at_depth_ten(world):
    await run(world, "{id: c, action: run_workflow, workflow: W}")
    runs = await world.runs()
    assert (len(runs), runs[-1].error.code) == (10, "chain_too_deep")
    assert {each.status for each in runs} == {"failed"}


@pytest.mark.parametrize(
    "again",
    [
        "action: run_workflow, workflow: W, wait: false",
        "action: transition, event: flick",
    ],
)
async def test_a_workflow_that_sets_itself_off_in_a_loop_is_bounded_for_each_first_run(
    world, again
):
    world.options["limits"] = replace(DEFAULT_LIMITS, loop_items=5, chain_depth=4)
    await world.restart()
    await world.machine("{machine: lamp, initial: lit, transitions: {flick: {from: lit, to: lit}}}")
    saved = await world.save(f"""
        name: W
        trigger: {{on: entity_changed, machine: lamp}}
        entity: {{machine: lamp, id: a}}
        steps: [{{id: again, for_each: '(1, 2, 3)', {again}}}]
    """)
    for lamp in "ab":
        await world.create_entity(lamp, machine="lamp")
    assert len(await world.runs()) == 2 * (1 + 5)
    assert "chain_too_wide" in {each.reason for each in await world.decisions(saved)}


async def test_a_run_that_replaces_itself_stays_cancelled(world):
    more = textwrap.dedent("concurrency: {limit: 1, overflow: replace}")
    await run(
        world, "{id: c, action: run_workflow, workflow: W, wait: false}", say("a", "x"), more=more
    )
    runs = await world.runs()
    assert [each.status for each in runs] == ["cancelled"] * 9 + ["failed"]
    assert await world.said() == []
    assert [step.status for step in await world.trace(runs[0])] == ["cancelled"]


@pytest.mark.parametrize("callee", ["W", "Between"])
async def test_a_run_never_waits_for_a_call_that_is_queued_behind_itself(world, callee):
    await world.save(manual("{id: c, action: run_workflow, workflow: W}", name="Between"))
    call = f"{{id: c, action: run_workflow, workflow: {callee}}}"
    ended = await run(world, call, more="concurrency: {limit: 1}")
    assert (ended.status, "concurrency limit" in ended.error.message) == ("failed", True)
    assert all(each.finished_at for each in await world.runs())


def calling(name, other, limit=1):
    steps = [
        "{id: p, action: delay, duration: 1m}",
        f"{{id: c, if: inputs.calls == true, action: run_workflow, workflow: {other}}}",
        "{id: q, action: delay, duration: 1h}",
    ]
    return manual(*steps, name=name, more=f"concurrency: {{limit: {limit}}}")


@pytest.mark.parametrize(("limit", "lowered", "refused"), [(1, 1, 1), (2, 2, 0), (2, 1, 1)])
async def test_workflows_that_call_each_other_fail_only_if_no_slot_can_come_free(
    world, limit, lowered, refused
):
    one, other = await world.save(calling("A", "B", limit)), await world.save(calling("B", "A"))
    for _ in range(limit - 1):
        await world.start_run(one)
    for saved in (one, other):
        await world.start_run(saved, {"calls": True})
    await world.pass_time(120)
    edit = await world.draft(calling("A", "B", lowered))
    await world.act(world.admin, workflows.update_workflow, one.row.id, edit)
    await world.pass_time(24 * 3600)
    runs = await world.runs()
    assert all(each.finished_at for each in runs)
    assert [each.error.code for each in runs if each.status == "cancelled"] == [
        "concurrency_deadlock"
    ] * refused


async def test_a_call_to_itself_queues_while_another_holder_can_free_a_slot(world):
    saved = await world.save(calling("A", "A", limit=2))
    await world.start_run(saved)
    await world.start_run(saved, {"calls": True})
    await world.pass_time(24 * 3600)
    assert [each.status for each in await world.runs()] == ["completed"] * 3


async def test_an_inner_loops_outputs_are_those_of_the_present_outer_item(world):
    inner = """{id: inner, for_each: [1, 2], continue_on_error: true, steps: [
        {id: check, action: set, compute: {n: '1 / (item * vars.round - 4)'}},
        {id: after, action: set, values: {n: '{{item}}'}}]}"""
    show = say("show", "{{steps.after.output.n}} {{steps.inner.output.results | truncate(200)}}")
    start = "{id: start, action: set, values: {round: '{{item}}'}}"
    await run(world, f"{{id: outer, for_each: [1, 2], steps: [{start}, {inner}, {show}]}}")
    first, second = await world.said()
    assert first == '2 [{"failed":false},{"failed":false}]'
    assert second.startswith('1 [{"failed":false},{"failed":true,"error"')


async def test_a_retry_asks_again_for_the_item_whose_approval_expired_and_goes_on(world):
    gate = "{id: g, action: request_approval, from: any, allow_self: true, message: '{{item}}'}"
    started = await run(world, f"{{id: each, for_each: [a, b], steps: [{gate}, {say('s', 'ok')}]}}")
    await world.pass_time(24 * 3600)
    await world.act(world.admin, run_control.retry_run, started.id)
    for _ in "ab":
        await world.answer((await world.approvals())[-1].id, world.admin)
    assert [each.message for each in await world.approvals()] == ["a", "a", "b"]
    assert (await world.run()).status == "completed"
