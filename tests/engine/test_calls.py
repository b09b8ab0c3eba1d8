import asyncio
import logging
from collections import Counter

import pytest

from interlock.actions.base import Action
from interlock.definition.fields import ActionSpec
from interlock.engine.authority import secrets
from interlock.engine.commands import channels, run_control
from interlock.errors import Forbidden
from tests.support.mock_service import DROP, Hold, Reply

SECRET = 's3cr/et "value"+1'


def calling(mock, fields="", then="", path="/hook"):
    return f"""
        name: Call
        trigger: {{on: manual}}
        steps:
          - {{id: call, action: call_webhook, url: '{mock.url}{path}', {fields}}}
          {then}
    """


def keys(mock):
    return [call.headers["idempotency-key"] for call in mock.calls]


async def test_a_reply_is_available_to_later_steps_as_text_and_as_json(world, mock):
    mock.reply("/hook", Reply(201, json={"build": {"n": 7}}))
    tell = "- {id: tell, action: send_message, text: '{{steps.call.output.json.build.n}}'}"
    saved = await world.save(calling(mock, "json: {n: '{{inputs.n}}', s: 'n={{inputs.n}}'}", tell))
    await world.start_run(saved, {"n": 3})
    assert mock.calls[0].json == {"n": 3, "s": "n=3"}
    assert mock.calls[0].headers["content-type"] == "application/json"
    assert await world.said() == ["7"]


@pytest.mark.parametrize(
    ("fields", "sent"),
    [
        ("""body: ' {"a": 1}'""", "application/json"),
        ("body: '[1]', headers: {content-type: text/plain}", "text/plain"),
        ("body: '[alert] disk'", None),
        ("body: '12'", None),
    ],
)
async def test_a_body_that_is_json_says_so_unless_a_header_does(world, mock, fields, sent):
    await world.start_run(await world.save(calling(mock, fields)))
    assert mock.calls[0].headers.get("content-type") == sent


async def test_a_value_cannot_break_out_of_a_json_body_or_a_url(world, mock):
    hostile = '", "admin": true, "x": "/../?a=#'
    fields = """body: '{"text": "{{trigger.t}}"}'"""
    saved = await world.save(calling(mock, fields, path="/hook?q={{trigger.t}}"))
    await world.start_run(saved, {"t": hostile})
    assert (mock.calls[0].path, mock.calls[0].json) == ("/hook", {"text": hostile})


async def test_retries_wait_as_rows_and_keep_one_idempotency_key(world, mock):
    mock.reply("/hook", Reply(503), DROP, Reply(429, headers={"Retry-After": "600"}), Reply(200))
    await world.start_run(await world.save(calling(mock, "retry: {attempts: 5, backoff: 10s}")))
    assert ((await world.run()).status, len(mock.calls)) == ("waiting", 1)
    await world.restart()
    await world.pass_time(599)
    assert len(mock.calls) == 3
    await world.pass_time(200)
    assert ((await world.run()).status, (await world.trace())[0].attempts) == ("completed", 4)
    assert len(set(keys(mock))) == 1


@pytest.mark.parametrize(
    ("fields", "status", "calls", "outcome"),
    [
        ("retry: 3", 400, 1, "failed"),
        ("retry: 3", 500, 3, "failed"),
        ("expect: [200]", 500, 1, "failed"),
        ("expect: [404]", 404, 1, "completed"),
    ],
)
async def test_only_passing_faults_are_retried(world, mock, fields, status, calls, outcome):
    mock.reply("/hook", Reply(status))
    await world.start_run(await world.save(calling(mock, fields)))
    await world.pass_time(60)
    assert (len(mock.calls), (await world.run()).status) == (calls, outcome)


async def test_a_failed_run_is_retried_from_the_step_that_failed(world, mock):
    mock.reply("/hook", DROP, Reply(200))
    saved = await world.save(f"""
        name: Call
        trigger: {{on: manual}}
        steps:
          - {{id: first, action: send_message, text: before}}
          - {{id: call, action: call_webhook, url: '{mock.url}/hook'}}
          - {{id: last, action: send_message, text: 'after {{{{steps.first.output.sent}}}}'}}
    """)
    run = await world.run(await world.start_run(saved))
    assert (run.status, run.error.step) == ("failed", "call")
    await world.act(world.admin, run_control.retry_run, run.id)
    assert await world.said() == ["before", "after true"]
    assert ((await world.run()).error, len(set(keys(mock)))) == (None, 1)


async def test_loopback_is_refused_unless_the_operator_allows_it(world, mock):
    world.options["allow_egress"] = []
    await world.restart()
    await world.start_run(await world.save(calling(mock)))
    assert ((await world.run()).error.code, mock.calls) == ("egress_denied", [])


async def test_an_outside_call_needs_a_channel_admin_at_save_at_start_and_at_the_call(world, mock):
    ana = await world.member("Ana")
    with pytest.raises(Forbidden):
        await world.save(calling(mock), ana)
    await world.act(world.admin, channels.put_member, world.general.id, ana.id, "admin")
    saved = await world.save(calling(mock), ana)
    await world.start_run(saved, settle=False)
    await world.act(world.admin, channels.put_member, world.general.id, ana.id, "member")
    assert (await world.run()).error.code == "owner_lost_authority"
    assert (await world.start_run(saved)).reason == "owner_lost_authority"
    assert mock.calls == []


@pytest.mark.parametrize("reply", [DROP, Reply(200, json={"echo": SECRET}), Reply(500, SECRET)])
async def test_a_secret_reaches_the_service_and_nothing_that_is_kept(world, mock, caplog, reply):
    caplog.set_level(logging.DEBUG)
    mock.reply("/hook", reply)
    await world.act(world.admin, secrets.put_secret, "KEY", SECRET)
    fields = "headers: {X-Key: '{{secrets.KEY}}'}, expect: 200, continue_on_error: true"
    tell = "- {id: tell, action: send_message, text: 'got {{steps.call.output}}'}"
    await world.start_run(await world.save(calling(mock, fields, tell, "/hook?k={{secrets.KEY}}")))
    assert mock.calls[0].headers["x-key"] == SECRET
    assert len(await world.said()) == 1
    assert "s3cr" not in await world.dump() + caplog.text


@pytest.mark.parametrize(
    ("sends", "code"),
    [
        ("json: {to: '{{steps.call.output.json.users.0}}'}", "redacted_value"),
        ("json: {to: '{{item}}'}, for_each: steps.call.output.json.users", "redacted_value"),
        ("json: {to: '{{steps.call.output.json.users.1}}'}", None),
        ("json: {log: '{{steps.call.output.body}}'}", None),
    ],
)
async def test_no_call_acts_on_a_value_that_redaction_has_altered(world, mock, sends, code):
    mock.reply("/acme-corp", Reply(200, json={"users": ["dana@acme-corp.com", "lee@b.example"]}))
    await world.act(world.admin, secrets.put_secret, "TENANT", "acme-corp")
    invite = f"- {{id: invite, action: call_webhook, url: '{mock.url}/invite', {sends}}}"
    await world.start_run(await world.save(calling(mock, "", invite, "/{{secrets.TENANT}}")))
    error = (await world.run()).error
    assert (error and error.code, len(mock.calls)) == (code, 1 if code else 2)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({}, "secret_not_shared"),
        ({"channels": ["general"], "hosts": ["api.example.com"]}, "secret_host_not_allowed"),
        ({"channels": ["general"], "hosts": ["127.0.0.1"]}, None),
    ],
)
async def test_a_secret_keeps_to_its_channels_and_hosts(world, mock, options, code):
    await world.act(await world.member("Ana"), secrets.put_secret, "KEY", SECRET, **options)
    await world.start_run(await world.save(calling(mock, "headers: {X-Key: '{{secrets.KEY}}'}")))
    error = (await world.run()).error
    assert (error and error.code, len(mock.calls)) == (code, 0 if code else 1)


async def test_an_unset_secret_warns_at_save_and_is_never_sent_as_a_placeholder(world, mock):
    saved = await world.save(calling(mock, "headers: {X-Key: '{{secrets.KEY}}'}"))
    assert [each.code for each in saved.diagnostics] == ["secret-unusable"]
    await world.start_run(saved)
    assert ((await world.run()).error.code, mock.calls) == ("unknown_secret", [])


async def test_a_step_that_outlasts_its_timeout_fails(world, mock):
    mock.reply("/hook", Hold())
    await world.start_run(await world.save(calling(mock, "timeout_secs: 1")))
    assert (await world.run()).error.code == "step_timeout"


class Endless(Action):
    spec = ActionSpec("endless", "Never ends.", {})

    async def run(self, call):
        await asyncio.Event().wait()


@pytest.mark.parametrize("fields", ["", "timeout_secs: 9999"])
async def test_no_step_has_more_than_five_minutes(world, monkeypatch, fields):
    asked, timeout = [], asyncio.timeout

    def hastened(seconds):
        asked.append(seconds or 0)
        return timeout(0 if asked[-1] >= 300 else seconds)

    world.options["actions"] = [Endless()]
    await world.restart()
    step = f"{{id: a, action: endless, {fields}}}"
    saved = await world.save(f"{{name: W, trigger: {{on: manual}}, steps: [{step}]}}")
    monkeypatch.setattr(asyncio, "timeout", hastened)
    await world.start_run(saved)
    assert ((await world.run()).error.code, max(asked)) == ("step_timeout", 300)


async def test_runs_past_the_limit_queue_and_none_is_dropped(world, mock):
    mock.reply("/hook", hold := Hold())
    saved = await world.save(calling(mock))
    await asyncio.gather(*(world.start_run(saved, settle=False) for _ in range(120)))
    settling = asyncio.create_task(world.settle())
    await asyncio.to_thread(mock.wait_for_calls, 90)
    assert Counter(run.status for run in await world.runs()) == {"running": 90, "pending": 30}
    hold.release()
    await settling
    assert ({run.status for run in await world.runs()}, mock.most_at_once) == ({"completed"}, 90)


async def test_parallel_items_run_n_at_a_time_each_under_its_own_key(world, mock):
    mock.reply("/hook", hold := Hold())
    tell = "- {id: tell, action: send_message, text: '{{steps.call.output.count}} done'}"
    saved = await world.save(
        calling(mock, "for_each: inputs.all, parallel: 3, json: '{{item}}'", tell)
    )
    starting = asyncio.create_task(world.start_run(saved, {"all": list(range(8))}))
    await asyncio.to_thread(mock.wait_for_calls, 3)
    hold.release()
    await starting
    assert sorted(call.json for call in mock.calls) == list(range(8))
    assert (mock.most_at_once, len(set(keys(mock))), await world.said()) == (3, 8, ["8 done"])


async def test_the_first_failure_stops_new_items_and_a_retry_does_only_what_is_left(world, mock):
    mock.reply("/0", Reply(400), Reply(200))
    mock.reply("/1", Reply(400), Reply(200))
    fields = "for_each: [0, 1, 2, 3], parallel: 2, expect: 200"
    run = await world.start_run(await world.save(calling(mock, fields, path="/{{item}}")))
    assert ((await world.run()).status, len(mock.calls)) == ("failed", 2)
    await world.act(world.admin, run_control.retry_run, run.id)
    assert sorted(call.path for call in mock.calls[2:]) == ["/0", "/1", "/2", "/3"]
    assert (await world.run()).status == "completed"


ODD_REPLIES = [
    # What is sent, then the output's `json` and a word of the trace's note.
    (b'{"a": "x\\u0000\\ud800", "b": "\xff"}', {}, {"a": "x\ufffd\ufffd", "b": "\ufffd"}, ""),
    ('{"a": "é"}'.encode("utf-16"), {"X-Name": "caf\xe9"}, {"a": "é"}, ""),
    (b"[18446744073709551617, 1e308]", {}, [2**64 + 1, 1e308], ""),
    (b"12", {"Content-Type": "Application/JSON"}, 12, ""),
    (b"", {}, None, ""),
    (b"\0\0", {"Content-Type": "image/png"}, None, ""),
    (b'{"a": NaN}', {}, None, "`json` is null"),
    (b"[" * 5000 + b"]" * 5000, {}, None, "json_nesting"),
    (b"\x0b\x02\x80[1]\x03", {"Content-Encoding": "br"}, None, "compressed with br"),
]


async def test_an_odd_reply_is_kept_as_well_as_it_can_be_and_the_trace_says_what_is_not(
    world, mock
):
    saved = await world.save(calling(mock))
    for body, headers, value, note in ODD_REPLIES:
        mock.reply("/hook", Reply(200, body, headers={"Content-Type": "text/json"} | headers))
        await world.start_run(saved)
        [step] = await world.trace((await world.runs())[-1])
        assert (step.status, step.output["json"]) == ("completed", value)
        assert [note in each for each in step.notes] == ([True] if note else [])


async def test_a_dropped_connection_fails_the_run_at_its_step_and_keeps_what_was_done(world, mock):
    mock.reply("/hook", DROP)
    saved = await world.save(f"""
        name: Call
        trigger: {{on: manual}}
        steps:
          - {{id: tell, action: send_message, text: calling}}
          - {{id: call, action: call_webhook, url: '{mock.url}/hook'}}
    """)
    await world.start_run(saved)
    run = await world.run()
    assert (run.status, run.error.step, run.error.code) == ("failed", "call", "connection_lost")
    assert (await world.said(), await world.decisions(saved)) == (["calling"], [])
