"""Workflows, runs, approvals and webhooks, as a client sees them."""

import json

from interlock.core.signatures import sign

ALERT = """
name: Alert
trigger: {on: message_posted, filter: 'str_contains(trigger_text, "P1")'}
steps: [{id: tell, action: send_message, text: 'Alert: {{trigger.text}}'}]
"""
HOOK = """
name: Hook
trigger: {on: webhook, filter: 'payload.n != 0', dedupe: '{{payload.n}}'%s}
steps: [{id: tell, action: send_message, text: 'got {{payload.n}}'}]
"""
GATE = """
name: Gate
trigger: {on: manual}
steps: [{id: ask, action: request_approval, from: '@finance', message: Pay, timeout: 1h}]
"""


async def test_a_message_starts_a_run_and_a_miss_leaves_its_reason(site):
    admin, saved = site.admin, await site.admin.save(ALERT)
    for text in ("P1 down", "all well"):
        await admin.do(f"POST /channels/{site.general}/messages", {"text": text})
    messages = await admin.items(f"/channels/{site.general}/messages")
    assert [(each["text"], each["workflow"]) for each in messages] == [
        ("P1 down", None),
        ("Alert: P1 down", saved["id"]),
        ("all well", None),
    ]
    [run] = await admin.items(f"/workflows/{saved['id']}/runs")
    assert (run["status"], run["created_at"]) == ("completed", "2027-01-01T00:00:00.000Z")
    assert [(step["id"], step["status"]) for step in run["steps"]] == [("tell", "completed")]
    assert "P1 down" in (await admin.do(f"GET /runs/{run['id']}/export"))["scenario"]
    [decision] = await admin.items(f"/workflows/{saved['id']}/decisions")
    assert decision["reason"] == "filter_false"
    event = await admin.do(f"GET /messages/{messages[1]['id']}/event")
    assert set(event) == {"id", "pubkey", "created_at", "kind", "tags", "content", "sig"}


async def test_a_faulty_workflow_is_refused_with_its_place(site):
    source = ALERT.replace("trigger_text", "trigger_txet")
    reply = await site.admin.ask(f"POST /channels/{site.general}/workflows?file=a.yaml", source)
    [diagnostic] = reply["diagnostics"]
    assert (reply.status, diagnostic["file"], diagnostic["line"]) == (422, "a.yaml", 3)


async def test_an_update_from_a_stale_version_is_refused(site):
    path = f"/workflows/{(await site.admin.save(ALERT))['id']}"
    updated = await site.admin.do(f"PUT {path}?expected_version=1", ALERT.encode("utf-16"))
    assert (updated["version"], updated["source"]) == (2, ALERT)
    assert (await site.admin.ask(f"PUT {path}?expected_version=1", ALERT)).status == 409
    assert [each["version"] for each in await site.admin.items(f"{path}/versions")] == [1, 2]


async def test_reading_a_workflow_gives_its_diagnostics_as_they_are_now(site):
    saved = await site.admin.save(HOOK % ", verify: {scheme: github, secret: HOOK}")
    line = f"GET /workflows/{saved['id']}"
    assert [each["code"] for each in (await site.admin.do(line))["diagnostics"]] == [
        "secret-unusable"
    ]
    await site.admin.do("PUT /secrets/HOOK", {"value": "v"})
    assert (await site.admin.do(line))["diagnostics"] == []


async def test_a_declined_manual_run_is_a_conflict_whose_reason_is_kept(site):
    path = f"/workflows/{(await site.admin.save(GATE))['id']}"
    await site.admin.do(f"POST {path}/runs")
    off = await site.admin.do(f"PATCH {path}", {"enabled": False, "cancel_runs": True})
    assert (off["enabled"], off["cancelled_runs"]) == (False, 1)
    assert (await site.admin.ask(f"POST {path}/runs")).refusal == (409, "workflow_disabled")
    assert [d["reason"] for d in await site.admin.items(f"{path}/decisions")] == [
        "workflow_disabled"
    ]


async def test_an_approval_is_its_approvers_to_answer_once(site):
    ann, saved = await site.member("Ann", "finance"), await site.admin.save(GATE)
    run = await site.admin.do(f"POST /workflows/{saved['id']}/runs")
    assert await site.admin.items("/approvals?mine=true") == []
    [approval] = await ann.items("/approvals?mine=true")
    answered = await ann.do(f"POST /approvals/{approval['id']}/approve", {"note": "fine"})
    assert (answered["status"], answered["answers"][0]["note"]) == ("approved", "fine")
    assert (await ann.do(f"GET /runs/{run['id']}"))["status"] == "completed"
    assert (await ann.ask(f"POST /approvals/{approval['id']}/deny")).status == 409


async def test_an_approval_is_listed_as_expired_from_its_instant(site):
    await site.admin.do(f"POST /workflows/{(await site.admin.save(GATE))['id']}/runs")
    site.world.clock.jump(3600)
    assert (await site.admin.ask("GET /approvals?status=pending"))["items"] == []
    assert len((await site.admin.ask("GET /approvals?status=expired"))["items"]) == 1


async def test_a_dry_run_of_a_project_shows_its_changes_and_makes_none(site):
    project, before = {"project": "p", "files": {"a.yaml": ALERT}}, await site.world.dump()
    rehearsed = await site.admin.do("POST /apply", project | {"dry_run": True})
    assert [change["action"] for change in rehearsed["changes"]] == ["created"]
    assert await site.world.dump() == before
    await site.admin.do("POST /apply", project)
    assert [each["name"] for each in await site.admin.items("/workflows")] == ["Alert"]


async def hook(site, saved, body, url=None, **headers):
    headers = {"X-Webhook-Secret": saved.get("webhook_secret", ""), **headers}
    return await site.stranger.send("POST", url or saved["webhook_url"], body, headers)


async def test_a_hook_tells_a_new_run_from_a_duplicate_and_from_a_miss(site):
    saved = await site.admin.save(HOOK % "")
    first, again, miss = [await hook(site, saved, {"n": n}) for n in (1, 1, 0)]
    assert [reply.status for reply in (first, again, miss)] == [202] * 3
    assert again["run_id"] == first["run_id"] == (await site.world.run()).id
    assert (miss["run_id"], miss["reason"]) == (None, "filter_false")


async def test_a_hook_with_a_wrong_secret_changes_nothing(site):
    saved = await site.admin.save(HOOK % "")
    before = await site.world.dump()
    assert (await hook(site, saved | {"webhook_secret": "é"}, b"{")).status == 401
    assert (await hook(site, saved | {"webhook_secret": "é"}, b" " * (2**20 + 1))).status == 413
    assert await site.world.dump() == before


async def test_a_hook_that_is_off_looks_absent_and_the_reason_is_kept(site):
    saved = await site.admin.save(HOOK % "")
    await site.admin.do(f"PATCH /workflows/{saved['id']}", {"enabled": False})
    assert (await hook(site, saved, {"n": 1})).refusal == (404, "workflow_disabled")
    assert len(await site.admin.items(f"/workflows/{saved['id']}/decisions")) == 1


async def test_a_hook_that_no_longer_loads_shows_a_stranger_none_of_its_text(site):
    saved = await site.admin.save(HOOK % "")
    spoil = "UPDATE workflow_version SET source = 'classified: 1', digest = 'new'"
    await site.world.write(lambda work: work.tx.fetch(spoil))
    await site.world.write(lambda work: work.tx.fetch("UPDATE workflow SET digest = 'new'"))
    reply = await site.stranger.send("POST", saved["webhook_url"])
    assert reply.refusal == (409, "invalid_definition")
    assert "diagnostics" not in reply.json


async def test_a_hook_finds_its_community_by_prefix_then_host_then_the_first(site):
    founded = await site.admin.do("POST /communities", {"name": "other", "host": "other.example"})
    other = site.client(founded["token"])
    saved = await other.save(HOOK % "", (await other.items("/channels"))[0]["id"])
    bare = f"/hooks/{saved['id']}"
    assert (await hook(site, saved, {"n": 1})).status == 202
    assert (await hook(site, saved, {"n": 2}, bare, Host="Other.example:443")).status == 202
    assert (await hook(site, saved, {"n": 3}, bare)).status == 404


async def test_slacks_signed_challenge_is_answered_and_starts_no_run(site):
    await site.admin.do("PUT /secrets/SLACK", {"value": "v"})
    saved = await site.admin.save(HOOK % ", verify: {scheme: slack, secret: SLACK}")
    body = json.dumps({"type": "url_verification", "challenge": "c-1", "n": 1}).encode()
    assert (await hook(site, saved, body)).status == 401
    reply = await hook(site, saved, body, **sign("slack", "v", body, site.world.clock.now_ms, None))
    assert (reply.status, reply.json, await site.world.runs()) == (200, {"challenge": "c-1"}, [])


async def test_a_resume_url_wakes_its_run(site, mock):
    saved = await site.admin.save(f"""
        name: Callback
        trigger: {{on: manual}}
        steps:
          - id: ask
            action: call_webhook
            url: {mock.url}/x
            json: {{to: '{{{{run.resume_url}}}}'}}
          - {{id: wait, action: wait_for, on: webhook, timeout: 1h}}
    """)
    await site.admin.do(f"POST /workflows/{saved['id']}/runs")
    url = mock.calls[0].json["to"]
    assert (await site.stranger.send("POST", url + "0")).status == 404
    assert (await site.stranger.send("POST", url, {"ok": True})).status == 202
    await site.world.settle()
    assert (await site.world.run()).status == "completed"
