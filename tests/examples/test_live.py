"""The five jobs on one `interlock serve`, with shorter waits and a loopback service."""

import json
import re
import time
from functools import partial
from pathlib import Path

import pytest

from interlock.core.signatures import sign
from interlock.engine.engine import Engine
from interlock.engine.kernel.vault import RELAY_KEY, Vault
from interlock.nostr.keys import Keys
from interlock.relay.host import RelayHost
from interlock.scenarios.export import export_run
from interlock.scenarios.report import as_text
from interlock.scenarios.runner import run_scenarios
from interlock.store.runs import RUNS
from interlock.store.table import Page
from tests.support.live_server import LiveServer, eventually
from tests.support.mock_service import MockService, Reply

EXAMPLES = Path(__file__).parents[2] / "examples"
JOBS = ["incident", "release", "refund", "order-expiry", "stand-up"]
SHORTER = {
    "timeout: 15m": "timeout: 3s",
    "backoff: 30s": "backoff: 1s",
    "duration: 30m": "duration: 2s",
}
PHRASE = "a shared phrase"
SECRET_KEY = "the key of the live examples, long enough"


@pytest.fixture(scope="module")
def service():
    with MockService() as running:
        yield running


@pytest.fixture(scope="module")
def admin(tmp_path_factory, service):
    project = tmp_path_factory.mktemp("jobs")
    for file in (file for job in JOBS for file in (EXAMPLES / job).glob("*.yaml")):
        text = re.sub(r"https://\w+\.example\.com", service.url, file.read_text())
        for long, short in SHORTER.items():
            text = text.replace(long, short)
        (project / file.name).write_text(text)
    env = {"INTERLOCK_SECRET_KEY": SECRET_KEY}
    with LiveServer(tmp_path_factory.mktemp("server"), project, env=env) as server:
        for name in ("ALERT_HOOK", "GITHUB_HOOK", "DEPLOY_TOKEN"):
            server.admin.put(f"/secrets/{name}", {"value": PHRASE})
        server.admin.put("/secrets/PAYMENTS_KEY", {"value": "k3y", "machine": "payment"})
        yield server.admin


def workflow(admin, name):
    return next(each for each in admin.items("/workflows") if each["name"] == name)


def deliver(admin, name, scheme, delivery, payload):
    body = json.dumps(payload).encode()
    headers = sign(scheme, PHRASE, body, int(time.time() * 1000), delivery)
    reply = admin.hook(workflow(admin, name), body, headers)
    assert reply.status == 202
    return reply.json["run_id"]


def message(admin, channel, start):
    def find():
        posted = admin.items(f"/channels/{channel}/messages")
        return [each for each in posted if each["text"].startswith(start)]

    return eventually(find)[-1]


def dms(member):
    return [each["text"] for each in member.items("/dms")]


def test_an_incident_is_taken_or_else_escalated(admin):
    channel = admin.channel("incidents")
    dana = admin.member("Dana", ["oncall"], channel)
    lee = admin.member("Lee", ["incident-lead"], channel)
    alert = {"alert_id": "1", "status": "firing", "service": "db", "summary": "down"}
    alert["started_at"] = "2027-01-04T09:00:00Z"
    ignored = deliver(admin, "Incident", "standard", "d1", alert)
    assert deliver(admin, "Incident", "standard", "d2", alert) == ignored
    taken = deliver(admin, "Incident", "standard", "d3", {**alert, "alert_id": 2, "service": "web"})
    dana.post(f"/messages/{message(admin, channel, '🚨 web')['id']}/reactions", {"emoji": "👀"})
    assert {admin.wait_for_run(run)["status"] for run in (taken, ignored)} == {"completed"}
    assert admin.said(channel)[-1] == "Dana is on it."
    assert admin.get(f"/channels/{channel}")["topic"] == "Incident: web"
    assert (len(dms(dana)), dms(lee)) == (2, ["Nobody has taken this incident: db: down"])


def test_releases_deploy_in_turn_and_a_failure_is_reported_in_the_thread(admin, service):
    channel = admin.channel("releases")
    mia = admin.member("Mia", ["release-manager"], channel)
    service.reply("/releases", Reply(503), Reply(201), Reply(400))
    release = {"action": "published", "repository": {"name": "shop"}}
    runs = {
        tag: deliver(admin, "Release", "github", tag, {**release, "release": {"tag_name": tag}})
        for tag in ("v1", "v2")
    }
    assert admin.get(f"/runs/{runs['v2']}")["status"] == "pending"
    for tag, status in (("v1", "completed"), ("v2", "failed")):
        request = message(admin, channel, f"Ship shop {tag}?")
        mia.post(f"/messages/{request['id']}/reactions", {"emoji": "✅"})
        assert admin.wait_for_run(runs[tag])["status"] == status
    assert message(admin, channel, "v2 did not ship")["reply_to"] == request["id"]
    calls = [call for call in service.calls if call.path == "/releases"]
    assert [call.json["tag"] for call in calls] == ["v1", "v1", "v2"]
    assert calls[0].headers["Authorization"] == f"Bearer {PHRASE}"


def test_a_refund_takes_two_others_from_finance(admin, service):
    channel = admin.channel("refunds")
    ana, ben, cy = (admin.member(name, ["finance"], channel) for name in ("Ana", "Ben", "Cy"))
    admin.post("/entities/payment", {"id": "p-1"})
    inputs = {"inputs": {"payment": "p-1", "reason": "twice"}}
    run = ana.post(f"/workflows/{workflow(admin, 'Refund')['id']}/runs", inputs)
    [approval] = [each for each in ben.items("/approvals") if each["run"] == run["id"]]
    approve = f"/approvals/{approval['id']}/approve"
    assert [each.request("POST", approve).status for each in (ana, ben, cy)] == [403, 200, 200]
    assert admin.wait_for_run(run["id"])["status"] == "completed"
    assert admin.get("/entities/payment/p-1")["state"] == "refunded"
    refunds = [call.json for call in service.calls if call.path == "/refunds"]
    assert refunds == [{"payment": "p-1", "reason": "twice"}]


def test_only_the_unpaid_order_expires(admin):
    admin.post("/entities/order", {"id": "paid"})
    admin.post("/entities/order/paid/events", {"event": "pay"})
    admin.post("/entities/order", {"id": "unpaid"})
    message(admin, admin.channel("orders"), "Order unpaid")
    states = [admin.get(f"/entities/order/{each}")["state"] for each in ("paid", "unpaid")]
    assert states == ["paid", "canceled"]


def test_the_stand_up_fires_by_the_clock_and_an_eager_agent_is_cut_off(admin):
    channel = admin.channel("team")
    scout = admin.member("Scout", roles=["agent"], channel=channel)

    def answer(to, text):
        scout.post(f"/channels/{channel}/messages", {"text": text, "reply_to": to["id"]})

    source = (EXAMPLES / "stand-up/stand-up.yaml").read_text()
    soon = "* * * * * *"
    admin.put(
        f"/workflows/{workflow(admin, 'Stand-up')['id']}", source.replace("0 9 * * 1-5", soon)
    )
    answer(message(admin, channel, "@Scout what changed"), "Two fixes.")
    assert message(admin, channel, "Stand-up:")["text"] == "Stand-up: Two fixes."

    admin.say("I am blocked", channel)
    for _ in range(12):
        answer(message(admin, channel, "@Scout please"), "I am blocked too")
    hand_off = workflow(admin, "Hand-off")["id"]
    assert len(admin.items(f"/workflows/{hand_off}/runs")) <= 10
    assert admin.items(f"/workflows/{hand_off}/decisions")[-1]["reason"] == "loop_cut"


async def test_every_live_run_replays_from_its_export(admin, tmp_path):
    admin.say("blocked again", admin.channel("team"))
    admin.server.stop()
    host = RelayHost(Keys(Vault(SECRET_KEY).derive(RELAY_KEY)))
    engine = await Engine.open(f"sqlite:///{admin.server.data}/interlock.db", SECRET_KEY, host=host)
    try:
        read = partial(engine.read, engine.first_community.id)
        for run in await read(lambda work: RUNS.page(work.tx, Page(1000))):
            name, text = await read(partial(export_run, run=run))
            assert PHRASE not in text
            (tmp_path / name).write_text(text)
    finally:
        await engine.close()
        admin.server.start()
    report = await run_scenarios([tmp_path])
    assert not report.failed, as_text(report)
