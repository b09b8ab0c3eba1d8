"""An authentic request leaves a run or a reason, and the owner hears of the reasons that matter."""

import base64
import gzip
import json

import pytest

from interlock.core.signatures import sign
from interlock.engine.kernel.resume_urls import resume_token
from interlock.engine.triggers.resume import MAIL_KEPT
from interlock.limits import KIB, MIB, Limits
from tests.support.payments import machine

KEY = "a shared phrase"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
SAY = "{id: say, action: send_message, text: '={{payload.title}}'}"


class Hook:
    @classmethod
    async def save(cls, site, scheme=None, more="", steps=SAY, trigger=""):
        hook = cls()
        await site.admin.do("PUT /secrets/HOOK", {"value": KEY})
        verify = f"verify: {{scheme: {scheme}, secret: HOOK}}" if scheme else trigger
        source = f"name: W\ntrigger: {{on: webhook, {verify}}}\n{more}\nsteps: [{steps}]"
        hook.site, hook.scheme, hook.saved = site, scheme, await site.admin.save(source)
        return hook

    async def send(self, body, headers=None, key=KEY):
        proof = {"X-Webhook-Secret": self.saved.get("webhook_secret")}
        if self.scheme:
            proof = sign(self.scheme, key, body, self.site.world.clock.now_ms, None)
        if headers and "Content-Encoding" in headers:
            body = gzip.compress(body)
        return await self.post(body, proof | (headers or {}))

    async def post(self, body, headers):
        return await self.site.stranger.send("POST", self.saved["webhook_url"], body, headers)

    async def reasons(self):
        found = await self.site.admin.items(f"/workflows/{self.saved['id']}/decisions")
        return [each["reason"] for each in found]

    async def told(self):
        return await self.site.world.dms(self.site.world.admin)


def padded(size):
    return json.dumps({"title": "big", "pad": "x" * size}).encode()


@pytest.mark.parametrize("scheme", ["github", "gitlab", "stripe"])
@pytest.mark.parametrize("headers", [{}, {"Content-Encoding": "gzip"}])
async def test_a_signed_body_of_one_and_a_half_megabytes_is_taken(site, scheme, headers):
    hook = await Hook.save(site, scheme)
    assert (await hook.send(padded(3 * MIB // 2), headers)).status == 202
    assert await site.world.said() == ["=big"]


@pytest.mark.parametrize("size", [2 * KIB, 9 * KIB])
async def test_a_large_forgery_leaves_nothing(site, size):
    hook = await Hook.save(site, "github")
    site.world.engine.node.limits = Limits(body_bytes=KIB, signed_body_bytes=8 * KIB)
    before = await site.world.dump()
    assert (await hook.send(padded(size), key="wrong")).status in (401, 413)
    assert await site.world.dump() == before


@pytest.mark.parametrize("scheme", [None, "github", "gitlab"])
@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        (b"{broken", (400, "invalid_json")),
        (b'"\xff"', (400, "invalid_json")),
        (padded(9 * KIB), (413, "too_large")),
        (b"[%b0]" % (b"0," * 2 * KIB), (413, "too_large")),
    ],
    ids=["json", "encoding", "size", "values"],
)
async def test_a_body_that_cannot_be_taken_is_recorded_and_told(site, scheme, body, refusal):
    hook = await Hook.save(site, scheme)
    site.world.engine.node.limits = Limits(body_bytes=KIB, signed_body_bytes=8 * KIB)
    assert (await hook.send(body)).refusal == refusal
    assert await hook.reasons() == [refusal[1]]
    [told] = await hook.told()
    assert refusal[1] in told


@pytest.mark.parametrize("odd", [rb"\u0000", rb"\ud83d"])
async def test_a_character_that_cannot_be_stored_is_replaced_in_text(site, odd):
    hook = await Hook.save(site, "github")
    assert (await hook.send(b'{"title": "a%bb"}' % odd)).status == 202
    assert await site.world.said() == ["=a\ufffdb"]


@pytest.mark.parametrize(
    "fields",
    [
        {"trigger": "dedupe: '{{payload.title}}'"},
        {"more": "entity: {machine: order, id: '{{payload.title}}', create: true}"},
    ],
)
async def test_a_character_that_cannot_be_stored_is_refused_in_an_id(site, fields):
    await site.world.machine(machine())
    hook = await Hook.save(site, **fields)
    assert (await hook.send(rb'{"title": "a\u0000"}')).refusal == (400, "invalid_text")
    assert await hook.reasons() == ["invalid_text"]


@pytest.mark.parametrize(
    ("scheme", "body", "headers", "status", "reason"),
    [
        ("github", b'{"zen": "x"}', {"X-GitHub-Event": "ping"}, 202, "ping"),
        (None, b'{"zen": "x"}', {"X-GitHub-Event": "ping"}, 202, "ping"),
        ("slack", b"ssl_check=1&token=abc", FORM, 200, "ssl_check"),
        (None, b"ssl_check=1&token=abc", FORM, 200, "ssl_check"),
    ],
)
async def test_a_senders_check_starts_no_run(site, scheme, body, headers, status, reason):
    hook = await Hook.save(site, scheme)
    assert (await hook.send(body, headers)).status == status
    assert (await site.world.runs(), await hook.reasons(), await hook.told()) == ([], [reason], [])


async def test_slacks_unsigned_ssl_check_is_answered_and_leaves_nothing(site):
    hook = await Hook.save(site, "slack")
    assert (await hook.post(b"ssl_check=1&token=abc", FORM)).status == 200
    assert await hook.reasons() == []


@pytest.mark.parametrize("form", ["Bearer %s", "bearer %s", "grafana:%s", ":%s", "%s:"])
async def test_the_secret_is_taken_in_authorization_and_never_kept(site, form):
    def authorization(secret):
        basic = f"Basic {base64.b64encode((form % secret).encode()).decode()}"
        return {"Authorization": basic if ":" in form else form % secret}

    hook = await Hook.save(site, steps="{id: say, action: send_message, text: '{{headers}}'}")
    assert (await hook.post(b"{}", authorization("wrong"))).status == 401
    right = authorization(hook.saved["webhook_secret"])
    assert (await hook.post(b"{}", right)).status == 202
    assert right["Authorization"].split()[1] not in await site.world.dump()


async def test_a_false_filter_and_a_duplicate_are_not_told(site):
    hook = await Hook.save(site, trigger="filter: payload.title > 0, dedupe: '{{payload.title}}'")
    for title in (0, 1, 1):
        await hook.send(b'{"title": %d}' % title)
    assert (sorted(await hook.reasons()), await hook.told()) == (["duplicate", "filter_false"], [])


async def test_a_flood_of_one_reason_is_told_once_and_then_summed_up(site):
    hook = await Hook.save(site, more="throttle: {limit: 1, per: 1d}")
    for _ in range(8):
        await hook.send(b'{"title": 1}')
    assert len(await hook.told()) == 1
    await site.world.pass_time(7 * 24 * 3600)
    _, summary = await hook.told()
    assert "the latest of 6" in summary


async def test_a_request_to_a_workflow_that_is_off_is_told(site):
    hook = await Hook.save(site, more="enabled: false")
    await hook.send(b"{}")
    assert "workflow_disabled" in (await hook.told())[0]


async def test_a_webhooks_timestamp_is_its_time_of_arrival(site):
    hook = await Hook.save(site, steps=SAY.replace("payload.title", "trigger.timestamp"))
    await hook.send(b'{"timestamp": "1"}')
    assert await site.world.said() == [f"={site.world.clock.now_ms // 1000}"]


async def resume_url(site, hook):
    run = (await hook.send(b"{}"))["run_id"]
    token = await site.world.write(lambda work: _token(work, run))
    return f"/hooks/runs/{run}/{token}"


async def _token(work, run):
    return resume_token(work, run)


async def test_a_bad_call_to_a_resume_url_is_recorded(site):
    hook = await Hook.save(site, steps="{id: w, action: wait_for, on: webhook}")
    url = await resume_url(site, hook)
    assert (await site.stranger.send("POST", url, b"{")).refusal[1] == "invalid_json"
    assert (await hook.reasons(), len(await hook.told())) == (["invalid_json"], 1)


async def test_calls_that_a_wait_has_taken_make_room_for_more(site):
    pause = "{id: p%d, action: delay, duration: 1h}"
    hook = await Hook.save(
        site, steps=f"{pause % 1}, {{id: w, action: wait_for, on: webhook}}, {pause % 2}"
    )
    url = await resume_url(site, hook)
    statuses = [(await site.stranger.send("POST", url)).status for _ in range(MAIL_KEPT + 1)]
    assert statuses == [202] * MAIL_KEPT + [429]
    await site.world.pass_time(3600)
    assert (await site.stranger.send("POST", url)).status == 202
