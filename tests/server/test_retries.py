"""A retry does not act on a world that has changed."""

import pytest

from interlock.engine.commands import chat
from tests.server.retrying import OF_ORDER, ORDER, open_shop, say
from tests.support.mock_service import DROP, Reply

PAID = OF_ORDER | {"state": "paid"}
WAIT = {"id": "wait", "action": "delay", "duration": "1h"}
PACK = {"id": "pack", "action": "transition", "event": "pack"}


def calling(name, **more):
    return {"id": "call", "action": "run_workflow", "workflow": name, **more}


@pytest.fixture
async def shop(site, mock):
    return await open_shop(site, mock)


async def test_a_run_whose_own_steps_moved_the_entity_is_retried(shop):
    run = await shop.fail(PACK, shop.call("ship"), entity=PAID, on_failure=[say("sorry")])
    assert (await shop.retry(run))["status"] == "completed"


async def test_an_order_that_was_canceled_since_the_failure_is_not_shipped(shop):
    run = await shop.fail(shop.call("ship"), entity=PAID)
    await shop.move("cancel")
    assert (await shop.refusal(run))[0] == "entity_changed"


@pytest.mark.parametrize("place", ["done", "ahead", "item", "called"])
async def test_a_change_of_a_steps_entity_refuses_a_retry(shop, place):
    look = say("look", "{{entity.state}}", entity=OF_ORDER)
    steps = {
        "done": [look, shop.call("ship")],
        "ahead": [shop.call("ship"), look],
        "item": [
            look | {"for_each": ["o-1"], "entity": {"machine": "order", "id": "{{item}}"}},
            shop.call("ship"),
        ],
        "called": [calling("Child"), shop.call("ship")],
    }[place]
    await shop.save(say("hi"), name="Child", entity=OF_ORDER)
    run = await shop.fail(*steps)
    await shop.move("cancel")
    assert (await shop.refusal(run))[0] == "entity_changed"


async def test_an_order_that_left_the_workflows_state_before_the_failure_is_not_shipped(shop):
    await shop.save(WAIT, shop.call("ship"), entity=PAID)
    run = await shop.start()
    await shop.move("cancel")
    await shop.world.pass_time(3600)
    assert (await shop.refusal(run))[0] == "entity_changed"


async def test_a_change_that_the_run_waited_for_does_not_refuse_a_retry(shop):
    wait = {"id": "wait", "action": "wait_for", "on": "entity_changed", "to": "packed"}
    await shop.save(wait, shop.call("ship"), entity=PAID)
    run = await shop.start()
    await shop.move("pack")
    assert (await shop.retry(run))["status"] == "completed"


@pytest.mark.parametrize("text", ["stop", "go on"])
async def test_only_a_message_that_meets_cancel_on_refuses_a_retry(shop, text):
    rule = {"on": "message_posted", "match": 'event.text == "stop"'}
    run = await shop.fail(shop.call("ship"), cancel_on=[rule])
    await shop.post(text)
    if text == "stop":
        assert (await shop.refusal(run))[0] == "cancelled_by_event"
    else:
        assert (await shop.retry(run))["status"] == "completed"


async def test_a_reaction_that_meets_cancel_on_refuses_a_retry(shop):
    run = await shop.fail(shop.call("ship"), cancel_on=[{"on": "reaction_added", "emoji": "x"}])
    await shop.admin.do(
        f"POST /messages/{(await shop.post('hm'))['id']}/reactions", {"emoji": "❌"}
    )
    assert (await shop.refusal(run))[0] == "cancelled_by_event"


async def test_a_call_to_a_failed_runs_resume_url_that_meets_cancel_on_refuses_a_retry(shop):
    ship = shop.call("ship", json={"back": "{{run.resume_url}}"})
    run = await shop.fail(ship, cancel_on=[{"on": "webhook", "match": "event.stop == true"}])
    url = shop.service.calls[0].json["back"]
    assert (await shop.site.stranger.send("POST", url, {"stop": False})).status == 409
    assert (await shop.site.stranger.send("POST", url, {"stop": True})).status == 202
    assert (await shop.refusal(run))[0] == "cancelled_by_event"


@pytest.mark.parametrize("handler", ["call", "failed call", "transition", "workflow"])
async def test_a_failure_that_was_handled_with_a_call_or_transition_is_not_retried(shop, handler):
    await shop.save(shop.call("refund"), name="Refund")
    shop.service.reply("/broken", Reply(500))
    step = {
        "call": shop.call("refund"),
        "failed call": shop.call("broken"),
        "transition": {"id": "undo", "action": "transition", "event": "cancel"},
        "workflow": calling("Refund", wait=False),
    }[handler]
    run = await shop.fail(shop.call("charge"), shop.call("ship"), entity=PAID, on_failure=[step])
    assert (await shop.refusal(run))[0] == "failure_handled"


async def test_a_handlers_call_that_was_skipped_does_not_refuse_a_retry(shop):
    refund = shop.call("refund", **{"if": 'error.step == "other"'})
    run = await shop.fail(shop.call("ship"), on_failure=[refund])
    assert (await shop.retry(run))["status"] == "completed"


async def test_a_failure_that_is_still_being_handled_is_not_retried(shop):
    await shop.save(WAIT, shop.call("refund"), name="Refund")
    run = await shop.fail(shop.call("ship"), on_failure=[calling("Refund", wait=False)])
    assert "still handling" in (await shop.refusal(run))[1]


async def test_an_expired_approval_whose_on_timeout_made_a_call_is_not_asked_again(shop):
    ask = {"id": "ask", "action": "request_approval", "from": "any", "message": "?"}
    await shop.save(ask | {"timeout": "1h", "on_timeout": [shop.call("release")]})
    run = await shop.start()
    await shop.world.pass_time(3600)
    assert (await shop.refusal(run))[0] == "failure_handled"


@pytest.mark.parametrize("way", ["on_failure", "if"])
async def test_a_called_run_whose_caller_refunded_is_not_retried(shop, way):
    child = await shop.save(shop.call("ship"), name="Ship")
    if way == "if":
        refund = shop.call("refund", **{"if": "steps.call.output.failed"})
        await shop.save(calling("Ship", continue_on_error=True), refund)
    else:
        await shop.save(calling("Ship"), on_failure=[shop.call("refund")])
    await shop.start()
    assert (await shop.refusal(*await shop.runs(child)))[0] == "failure_handled"


async def test_a_called_run_whose_caller_only_went_on_is_retried(shop):
    child = await shop.save(shop.call("ship"), name="Ship")
    await shop.save(calling("Ship", continue_on_error=True), shop.call("other"))
    await shop.start()
    assert (await shop.retry(*await shop.runs(child)))["status"] == "completed"


@pytest.mark.parametrize("loop", [{}, {"for_each": [1, 2]}])
async def test_a_retry_takes_up_the_called_run_and_repeats_none_of_its_calls(shop, loop):
    shop.service.reply("/ship", Reply(500), DROP, Reply(200))
    child = await shop.save(shop.call("charge"), shop.call("ship"), name="Child")
    await shop.save(calling("Child", **loop), name="Middle")
    run = await shop.fail(calling("Middle"), shop.call("after"))
    assert [(await shop.retry(run))["status"] for _ in range(2)] == ["failed", "completed"]
    again = ["/charge", "/ship"] if loop else []
    assert shop.paths == ["/charge", "/ship", "/ship", "/ship", *again, "/after"]
    assert {each["status"] for each in await shop.runs(child)} == {"completed"}


async def test_a_retry_that_takes_up_the_called_run_takes_back_what_on_failure_set(shop):
    shop.service.reply("/ship", Reply(500), Reply(200))
    await shop.save(shop.call("charge"), shop.call("ship"), name="Child")
    first, handler = ({"id": n, "action": "set", "values": {"a": n}} for n in ("main", "handler"))
    last = shop.call("last", "{{vars.a}}")
    await shop.retry(await shop.fail(first, calling("Child"), last, on_failure=[handler]))
    assert shop.paths[-1] == "/main"


async def test_the_items_of_a_call_that_may_have_arrived_cannot_be_reordered(shop):
    shop.service.reply("/pay", DROP)
    run = await shop.fail(shop.call("pay", for_each=["a", "b"]))
    await shop.edit(shop.call("pay", for_each=["b", "a"]))
    assert (await shop.refusal(run, latest=True))[0] == "version_differs"


async def test_a_run_is_not_retried_if_the_run_that_it_called_refunded(shop):
    await shop.save(shop.call("ship"), name="Child", on_failure=[shop.call("refund")])
    assert (await shop.refusal(await shop.fail(calling("Child"))))[0] == "failure_handled"


async def test_a_retry_does_not_repeat_the_charge_of_a_called_run_that_was_cancelled(shop):
    stop = {"id": "stop", "action": "stop", "status": "cancelled"}
    await shop.save(shop.call("charge"), stop, name="Child")
    assert (await shop.refusal(await shop.fail(calling("Child"))))[0] == "would_repeat"


async def test_a_called_run_whose_only_call_was_refused_is_started_again(shop):
    shop.service.reply("/ship", Reply(404), Reply(200))
    await shop.save(shop.call("ship"), name="Child")
    assert (await shop.retry(await shop.fail(calling("Child"))))["status"] == "completed"


async def test_a_retry_does_not_follow_the_newer_run_that_would_have_replaced_it(shop):
    run = await shop.fail(shop.call("ship"), concurrency={"overflow": "replace"})
    await shop.start()
    assert (await shop.refusal(run))[0] == "superseded"


async def test_a_retry_does_not_overtake_the_queue(shop):
    run = await shop.fail(shop.call("ship"), WAIT, concurrency={"limit": 1})
    await shop.start(), await shop.start()
    assert (await shop.admin.ask(f"POST /runs/{run['id']}/retry")).refusal == (409, "busy")


async def test_a_run_that_has_been_rerun_is_not_retried_as_well(shop):
    run = await shop.fail(shop.call("ship"))
    await shop.rerun(run, force=True)
    assert (await shop.refusal(run))[0] == "superseded"


def while_paid(*steps):
    return {"id": "group", "if": 'entity.state == "paid"', "steps": steps}


@pytest.mark.parametrize("latest", [False, True])
async def test_an_order_that_left_a_groups_if_before_the_failure_is_not_shipped(shop, latest):
    group = while_paid(WAIT, shop.call("ship")) | {"for_each": [1]}
    await shop.save(group, entity=OF_ORDER)
    run = await shop.start()
    await shop.move("cancel")
    await shop.world.pass_time(3600)
    await shop.edit(group, say("done"), entity=OF_ORDER)
    assert (await shop.refusal(run, latest=latest))[0] == "entity_changed"


async def test_a_group_that_itself_moved_the_entity_out_of_its_if_is_retried(shop):
    run = await shop.fail(while_paid(PACK, shop.call("ship")), entity=OF_ORDER)
    assert (await shop.retry(run))["status"] == "completed"


async def test_a_deleted_message_that_is_known_to_have_met_cancel_on_refuses_a_retry(shop):
    run = await shop.fail(shop.call("ship"), cancel_on={"on": "message_posted"})
    message = await shop.post("stop")
    await shop.world.act(shop.world.admin, chat.delete_event, message["id"])
    assert (await shop.refusal(run))[0] == "cancelled_by_event"


@pytest.mark.parametrize("latest", [False, True])
async def test_a_retry_does_not_take_the_failed_attempts_output_for_the_steps_own(shop, latest):
    shop.service.reply("/pay", Reply(402, json="declined"), Reply(json="paid"))
    steps = [shop.call("pay"), {"id": "stop", "action": "stop", "status": "failed"}]
    handler = [say("sorry", "{{steps.pay.output.json}}")]
    run = await shop.fail(*steps, on_failure=handler)
    await shop.edit(*steps, on_failure=handler, description="mended")
    await shop.retry(run, latest=latest)
    assert await shop.world.said() == ["declined", "paid"]


async def test_a_group_that_is_over_does_not_refuse_a_retry_on_the_latest_version(shop):
    steps = [while_paid(WAIT), shop.call("ship")]
    await shop.save(*steps, entity=OF_ORDER)
    run = await shop.start()
    await shop.move("pack")
    await shop.world.pass_time(3600)
    await shop.edit(*steps, say("done"), entity=OF_ORDER)
    assert (await shop.retry(run, latest=True))["status"] == "completed"


async def test_a_look_by_on_failure_does_not_let_a_canceled_order_be_shipped(shop):
    ship = shop.call("ship", retry={"attempts": 2, "backoff": "1m"})
    sorry = say("sorry", **{"if": 'entity.state == "canceled"'})
    await shop.save(while_paid(ship), entity=OF_ORDER, on_failure=[sorry])
    run = await shop.start()
    await shop.move("cancel")
    await shop.world.pass_time(3600)
    assert (await shop.refusal(run))[0] == "entity_changed"


@pytest.mark.parametrize("is_called", [False, True])
async def test_a_version_that_names_a_removed_state_goes_on_only_as_the_latest(shop, is_called):
    def steps(state):
        return PACK, shop.call("ship"), say("tell", **{"if": f'entity.state != "{state}"'})

    child = await shop.save(*steps("canceled"), entity=PAID, name="Child")
    run = await (shop.fail(calling("Child")) if is_called else shop.start())
    shop.workflow = child
    await shop.edit(*steps("new"), entity=PAID, name="Child")
    await shop.admin.do("PUT /machines/order", ORDER.replace("canceled", "void"))
    code, why = await shop.refusal(*await shop.runs(child))
    assert (code, "--latest" in why) == ("not_retryable", True)
    assert (await shop.admin.ask(f"POST /runs/{run['id']}/retry")).refusal == (409, code)
    assert (await shop.retry(run, latest=True))["status"] == "completed"


async def test_a_change_of_a_machine_that_breaks_no_later_step_does_not_refuse_a_retry(shop):
    run = await shop.fail(PACK, shop.call("ship"), entity=PAID)
    await shop.edit(shop.call("ship"))
    await shop.admin.do("PUT /machines/order", ORDER.replace("pack:", "box:"))
    assert (await shop.retry(run))["status"] == "completed"


@pytest.mark.parametrize("way", ["rerun", "retry", "renamed"])
async def test_a_called_run_is_not_repeated_once_a_caller_has_started_over(shop, way):
    child = await shop.save(say("tell", channel="genral"), name="Child")
    await shop.save(calling("Child"), name="Middle")
    run = await shop.fail(calling("Middle"))
    [old] = await shop.runs(child)
    if way == "renamed":
        await shop.edit(calling("Middle", id="other"))
    await (shop.rerun(run) if way == "rerun" else shop.retry(run, latest=True))
    assert (await shop.refusal(old))[0] == "superseded"
    reply = await shop.admin.ask(f"POST /runs/{old['id']}/rerun")
    assert reply.refusal == (409, "force_required")


async def test_a_caller_does_not_start_over_while_its_called_run_is_under_way_again(shop):
    child = await shop.save(say("tell", channel="genral"), name="Child")
    run = await shop.fail(calling("Child"))
    shop.workflow = child
    await shop.edit(WAIT, shop.call("charge"), name="Child")
    await shop.rerun(*await shop.runs(child))
    assert (await shop.refusal(run))[0] == "would_repeat"
    reply = await shop.admin.ask(f"POST /runs/{run['id']}/rerun")
    assert reply.refusal == (409, "force_required")
