"""A rerun starts the current version on the same event."""

import pytest

from tests.server.retrying import OF_ORDER, open_shop, say, source

BROKEN = say("tell", channel="genral")


@pytest.fixture
async def shop(site, mock):
    return await open_shop(site, mock)


async def hook(shop, body):
    secret = {"X-Webhook-Secret": shop.workflow["webhook_secret"], "X-Kind": "push"}
    reply = await shop.site.stranger.send("POST", shop.workflow["webhook_url"], body, secret)
    await shop.world.settle()
    return await shop.read({"id": reply["run_id"]})


async def refused(who, run, **body):
    return (await who.ask(f"POST /runs/{run['id']}/rerun", body)).refusal


async def test_a_webhook_is_rerun_on_the_current_version_despite_dedupe(shop):
    trigger = {"on": "webhook", "dedupe": "{{payload.id}}"}
    await shop.save(BROKEN, on=trigger)
    first = await hook(shop, {"id": 7})
    await shop.edit(say("tell", "{{payload.id}} {{headers.x_kind}}"), on=trigger)
    again = await shop.rerun(first)
    assert (again["version"], again["rerun_of"]) == (2, first["id"])
    assert await shop.world.said() == ["7 push"]


async def test_a_rerun_lists_what_was_made_and_needs_force(shop):
    await shop.save(shop.call("charge"), name="Child")
    child = {"id": "child", "action": "run_workflow", "workflow": "Child"}
    pack = {"id": "pack", "action": "transition", "event": "pack"}
    run = await shop.fail(child, pack, shop.call("ship"), entity=OF_ORDER | {"state": "paid"})
    reply = await shop.admin.ask(f"POST /runs/{run['id']}/rerun")
    assert reply.refusal == (409, "force_required")
    made = [(each["step"], each["kind"], each["certain"]) for each in reply["side_effects"]]
    assert made == [("pack", "transition", True), ("ship", "call", False), ("charge", "call", True)]
    assert f'call POST {shop.service.url}/charge, by step "charge"' in reply["detail"]


async def test_a_forced_rerun_has_new_idempotency_keys(shop):
    await shop.rerun(await shop.fail(shop.call("ship")), force=True)
    assert len({call.headers["Idempotency-Key"] for call in shop.service.calls}) == 2


async def test_what_an_earlier_rerun_made_needs_force_too(shop):
    run = await shop.fail(BROKEN)
    await shop.edit(shop.call("charge"))
    await shop.rerun(run)
    assert await refused(shop.admin, run) == (409, "force_required")


async def test_a_call_that_was_never_sent_needs_no_force(shop):
    run = await shop.fail(shop.call("ship", headers={"Key": "{{secrets.KEY}}"}))
    await shop.admin.do("PUT /secrets/KEY", {"value": "long enough to be a key"})
    assert (await shop.rerun(run))["steps"][0]["error"]["code"] == "http_status"


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"on": {"on": "webhook", "filter": "payload.id == 8"}}, "filter_false"),
        ({"on": "webhook", "entity": OF_ORDER | {"state": "new"}}, "precondition_failed"),
        ({"on": "webhook", "enabled": False}, "workflow_disabled"),
        ({"on": "message_posted"}, "other_trigger"),
    ],
)
async def test_a_forced_rerun_still_passes_admission(shop, change, code):
    await shop.save(BROKEN, on="webhook")
    run = await hook(shop, {"id": 7})
    await shop.edit(say("tell"), **change)
    assert await refused(shop.admin, run, force=True) == (409, code)


async def test_a_change_that_the_trigger_no_longer_watches_is_not_rerun(shop):
    watching = {"on": "entity_changed", "machine": "order"}
    await shop.save(BROKEN, on=watching)
    await shop.move("pack")
    await shop.edit(say("tell"), on=watching | {"to": "canceled"})
    assert await refused(shop.admin, *await shop.runs()) == (409, "other_change")


async def test_whoever_set_the_first_run_off_cannot_approve_the_rerun(shop):
    ann, watching = await shop.site.member("Ann"), {"on": "entity_changed", "machine": "order"}
    await shop.save(BROKEN, on=watching)
    # Her own workflow makes the change, at another's request.
    pack = {"id": "pack", "action": "transition", "event": "pack"}
    hers = await ann.save(source(pack, name="Hers", entity=OF_ORDER | {"state": "paid"}))
    await shop.admin.do(f"POST /workflows/{hers['id']}/runs")
    ask = {"id": "ask", "action": "request_approval", "from": "any", "message": "?"}
    await shop.edit(ask, on=watching)
    approval = (await shop.rerun(*await shop.runs()))["steps"][0]["output"]["approval_id"]
    assert (await ann.ask(f"POST /approvals/{approval}/approve")).status == 403


async def test_a_member_cannot_rerun_their_way_round_a_webhooks_signature(shop):
    ann = await shop.site.member("Ann")
    await shop.save(BROKEN)
    run = await shop.start(by=ann)
    await shop.edit(say("tell"), on="webhook")
    assert await refused(ann, run) == (403, "owner_required")
    assert (await ann.ask(f"POST /runs/{run['id']}/retry", {"latest": True})).status == 403


async def test_a_former_owner_cannot_rerun_their_own_request_as_the_new_owner(shop):
    ann = await shop.site.member("Ann")
    shop.workflow = await ann.save(source(say("tell"), on="webhook"))
    run = await hook(shop, {})
    await shop.admin.do(f"POST /workflows/{shop.workflow['id']}/takeover")
    assert await refused(ann, run) == (403, "owner_required")


async def test_a_run_that_has_not_ended_is_not_rerun(shop):
    await shop.save({"id": "w", "action": "delay", "duration": "1h"})
    assert await refused(shop.admin, await shop.start(), force=True) == (409, "run_unfinished")
