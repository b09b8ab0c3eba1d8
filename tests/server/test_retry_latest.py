"""`retry --latest` goes on with the current version, if the steps that are done are unchanged."""

import pytest

from tests.server.retrying import OF_ORDER, open_shop, say
from tests.support.mock_service import Reply

BROKEN = say("tell", channel="genral")


@pytest.fixture
async def shop(site, mock):
    return await open_shop(site, mock)


async def test_a_run_that_a_misspelt_channel_failed_is_finished_by_the_mended_version(shop):
    run = await shop.fail(shop.call("charge"), BROKEN)
    await shop.edit(shop.call("charge"), say("tell", channel="general"))
    assert (await shop.retry(run))["status"] == "failed"
    run = await shop.retry(run, latest=True)
    assert (run["status"], run["version"], shop.paths) == ("completed", 2, ["/charge"])


async def test_the_new_version_reads_what_the_old_one_never_kept(shop):
    shop.service.reply("/charge", Reply(json={"id": "ch_1"}))
    shop.service.reply("/each", Reply(json=1), Reply(json=2))
    done = [shop.call("charge"), shop.call("each", for_each=[1, 2])]
    run = await shop.fail(*done, BROKEN)
    text = "{{steps.charge.output.json.id}} {{steps.each.output.results.1.json}} {{inputs.x}}"
    await shop.edit(*done, say("tell", text), inputs={"x": {"default": "new"}})
    await shop.retry(run, latest=True)
    assert await shop.world.said() == ["ch_1 2 new"]


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        ([say("a", "other"), say("b")], 'changes `text` of step "a"'),
        ([say("a", **{"if": "true"}), say("b")], 'changes `if` of step "a"'),
        ([say("b")], 'lacks step "a"'),
        ([say("b"), say("a")], 'has step "b" before step "a"'),
        ([say("a"), say("new"), say("b")], 'has step "new" before step "b"'),
        ([{"id": "g", "if": "false", "steps": [say("a"), say("b")]}], 'step "a"'),
    ],
)
async def test_a_version_that_differs_in_what_is_done_is_refused(shop, steps, named):
    run = await shop.fail(say("a"), say("b"), BROKEN)
    await shop.edit(*steps, say("tell"))
    code, why = await shop.refusal(run, latest=True)
    assert (code, named in why, (await shop.read(run))["version"]) == ("version_differs", True, 1)


async def test_steps_that_did_nothing_may_change(shop):
    never = {"if": "false"}
    run = await shop.fail(
        say("skipped", **never), say("a", "a"), BROKEN, on_failure=[say("f", "f")]
    )
    steps = [say("skipped", "new", **never), say("a", "a", name="A"), say("b", "b"), say("c", "c")]
    await shop.edit(*steps)
    await shop.retry(run, latest=True)
    assert await shop.world.said() == ["a", "f", "b", "c"]


@pytest.mark.parametrize("parallel", [1, 3])
async def test_a_mended_loop_takes_only_the_items_that_are_left(shop, parallel):
    shop.service.reply("/old/b", Reply(500))
    loop = {"for_each": ["a", "b", "c", "d"], "parallel": parallel}
    run = await shop.fail(shop.call("each", "old/{{item}}", **loop))
    done = {path[-1] for path in shop.paths} - {"b"}
    await shop.edit(shop.call("each", "new/{{item}}", **loop), say("n", "{{steps.each.output.ok}}"))
    await shop.retry(run, latest=True)
    again = sorted(path[-1] for path in shop.paths if path.startswith("/new"))
    assert (again, await shop.world.said()) == (sorted({*"abcd"} - done), ["true"])


async def test_a_condition_that_was_asked_is_judged_by_the_entity_as_it_was(shop):
    pack = {"id": "pack", "action": "transition", "event": "pack", "if": 'entity.state == "paid"'}
    run = await shop.fail(pack, BROKEN, entity=OF_ORDER)
    await shop.edit(pack, say("tell", "{{entity.state}}"), entity=OF_ORDER)
    await shop.retry(run, latest=True)
    assert await shop.world.said() == ["packed"]


async def test_an_approval_that_was_given_is_not_asked_again(shop):
    ask = {"id": "ask", "action": "request_approval", "from": "@Ann", "message": "?"}
    ann = await shop.site.member("Ann")
    await shop.save(ask, BROKEN)
    run = await shop.start()
    await ann.do(f"POST /approvals/{run['steps'][0]['output']['approval_id']}/approve")
    await shop.edit(ask, say("tell", "{{steps.ask.output.approver_name}}"))
    await shop.retry(run, latest=True)
    assert (await shop.world.said())[1:] == ["Ann"]


async def test_the_world_must_be_unchanged_for_the_new_version_too(shop):
    run = await shop.fail(BROKEN)
    await shop.post("stop")
    await shop.edit(say("tell"), cancel_on=[{"on": "message_posted"}])
    assert (await shop.refusal(run, latest=True))[0] == "cancelled_by_event"


@pytest.mark.parametrize(
    "change", [{"on": {"on": "manual", "filter": "false"}}, {"entity": OF_ORDER}]
)
async def test_a_version_that_would_not_have_started_alike_is_refused(shop, change):
    run = await shop.fail(BROKEN)
    await shop.edit(say("tell"), **change)
    assert (await shop.refusal(run, latest=True))[0] == "version_differs"


async def test_the_run_goes_on_as_whoever_owns_the_current_version(shop):
    ann = await shop.site.member("Ann")
    shop.workflow = await ann.save(
        "{name: W, trigger: {on: manual}, steps: [{id: a, action: stop, status: failed}]}"
    )
    run = await shop.start()
    await shop.admin.do(f"POST /workflows/{shop.workflow['id']}/takeover")
    await shop.edit(shop.call("charge"))
    run = await shop.retry(run, latest=True)
    assert (run["status"], run["owner"]) == ("completed", shop.admin.id)


async def test_the_run_takes_a_slot_of_the_new_versions_concurrency(shop):
    run = await shop.fail(BROKEN)
    await shop.edit({"id": "w", "action": "delay", "duration": "1h"}, concurrency={"key": "k"})
    await shop.retry(run, latest=True)
    assert (await shop.start())["status"] == "pending"


async def test_a_called_run_that_made_a_call_goes_on_with_its_own_mended_version(shop):
    child = await shop.save(shop.call("charge"), BROKEN, name="Child")
    run = await shop.fail({"id": "call", "action": "run_workflow", "workflow": "Child"})
    shop.workflow = child
    await shop.edit(shop.call("charge"), say("tell"), name="Child")
    assert ((await shop.retry(run, latest=True))["status"], shop.paths) == (
        "completed",
        ["/charge"],
    )


async def fail_on_schedule(shop, steps, default, mended, **more):
    """Fail a scheduled run, and then save a version with another default for the input `x`."""
    more["on"] = {"on": "schedule", "interval": "1h"}
    await shop.save(*steps, inputs={"x": {"default": default}}, **more)
    await shop.world.pass_time(3600)
    await shop.edit(*steps, inputs={"x": {"default": mended}}, **more)
    return (await shop.runs())[0]


@pytest.mark.parametrize("use", ["text", "if", "group", "loop", "call", "entity", "step's entity"])
async def test_a_new_default_for_a_value_that_was_used_is_refused(shop, use):
    order, ship = {"machine": "order", "id": "{{inputs.x}}"}, shop.call("ship")
    steps = {
        "text": [say("a", "{{inputs.x}}"), ship],
        "if": [say("a", **{"if": 'inputs.x != ""'}), ship],
        "group": [{"id": "g", "for_each": ["{{inputs.x}}"], "steps": [say("a"), ship]}],
        "loop": [shop.call("each", "{{item}}", for_each=["{{inputs.x}}", "ship"])],
        "call": [shop.call("ship", json={"to": "{{inputs.x}}"})],
        "entity": [ship],
        "step's entity": [
            {"id": "p", "action": "transition", "event": "pack", "entity": order},
            ship,
        ],
    }[use]
    more = {"entity": order} if use == "entity" else {}
    run = await fail_on_schedule(shop, steps, "o-1", "o-2", **more)
    code, why = await shop.refusal(run, latest=True)
    assert (code, "`inputs.x`" in why) == ("version_differs", True)


async def test_a_default_that_no_finished_step_has_used_may_be_mended(shop):
    steps = [say("a"), say("tell", channel="{{inputs.x}}")]
    run = await fail_on_schedule(shop, steps, "genral", "general")
    assert (await shop.retry(run, latest=True))["status"] == "completed"
