import pytest

from interlock.engine.authority import secrets
from interlock.engine.commands import channels
from interlock.engine.triggers import resume
from interlock.errors import NotFound


def waiting(fields, before="", say="{{steps.w.output.text}}/{{steps.w.output.timed_out}}", more=""):
    return f"""
        name: Wait
        trigger: {{on: message_posted, filter: 'str_starts_with(trigger_text, "go")'}}
        {more}
        steps:
          - {{id: ask, action: send_message, text: question}}
          {before}
          - {{id: w, action: wait_for, timeout: 15m, {fields}}}
          - {{id: say, action: send_message, text: '{say}'}}
    """


PAUSE = "- {id: pause, action: delay, duration: 1m}"
REPLY = "on: message_posted, match: event.reply_to == steps.ask.output.event_id"


async def questions(world):
    return [message.id for message in await world.messages() if message.content == "question"]


async def test_each_run_picks_its_own_answer(world):
    await world.save(waiting(REPLY))
    await world.post("go 1")
    await world.post("go 2")
    await world.restart()
    await world.post("chatter")
    await world.post("second", reply_to=(await questions(world))[1])
    assert [run.status for run in await world.runs()] == ["waiting", "completed"]
    await world.pass_time(900)
    assert (await world.said())[2:] == ["second/false", "[missing: steps.w.output.text]/true"]


async def test_a_reply_that_beats_the_wait_counts_but_not_one_from_before_the_run(world):
    await world.save(
        waiting("on: message_posted, match: 'str_contains(event.text, \"done\")'", PAUSE)
    )
    await world.post("done long ago")
    await world.post("go, and say when done")
    await world.post("done quickly")
    await world.pass_time(60)
    assert (await world.said())[1:] == ["done quickly/false"]


async def test_two_waits_take_two_messages(world):
    first = PAUSE + "\n          - {id: first, action: wait_for, on: message_posted}"
    await world.save(waiting("on: message_posted", first))
    for text in ("go", "one", "two"):
        await world.post(text)
    await world.pass_time(60)
    assert (await world.said())[1:] == ["two/false"]


async def test_a_reaction_must_have_the_emoji_the_sender_and_the_message(world):
    ana, bo = await world.member("Ana", ["oncall"]), await world.member("Bo")
    fields = "on: reaction_added, emoji: eyes, from: '@oncall'"
    match = "match: event.message_id == steps.ask.output.event_id"
    await world.save(waiting(f"{fields}, {match}", say="{{steps.w.output.author_name}}"))
    trigger = await world.post("go")
    [question] = await questions(world)
    await world.react(question, "🔥", ana)
    await world.react(question, "👀", bo)
    await world.react(trigger.id, "👀", ana)
    assert (await world.run()).status == "waiting"
    await world.react(question, "👀", ana)
    assert (await world.said())[1:] == ["Ana"]


async def test_a_run_stops_hearing_a_channel_that_its_owner_has_left(world):
    ana = await world.member("Ana")
    secret = await world.act(world.admin, channels.create_channel, "secret")
    await world.act(world.admin, channels.put_member, secret.id, ana.id)
    await world.save(waiting("on: message_posted, channel: secret"), ana)
    await world.post("go")
    await world.act(world.admin, channels.remove_member, secret.id, ana.id)
    await world.post("not for Ana", channel=secret)
    assert (await world.run()).status == "waiting"


@pytest.mark.parametrize("before", ["", PAUSE], ids=["waiting", "early"])
async def test_a_resume_url_reaches_its_run_and_stays_out_of_the_trace(world, before):
    link = "- {id: link, action: send_message, text: '{{run.resume_url}}'}\n          " + before
    await world.save(waiting("on: webhook, match: event.ok", link, "{{steps.w.output.payload.n}}"))
    await world.post("go")
    *_, run_id, token = (await world.said())[1].split("/")

    async def call(token, body):
        await world.write(lambda work: resume.receive(work, run_id, token, {}, body))

    with pytest.raises(NotFound):
        await call("0" * 40, b'{"ok": true, "n": 0}')
    await call(token, b'{"ok": false, "n": 1}')
    await call(token, b'{"ok": true, "n": 2}')
    await world.pass_time(60)
    assert (await world.said())[2:] == ["2"]
    assert token not in repr(await world.trace())


async def test_cancel_on_ends_only_the_run_that_it_matches(world):
    rule = """cancel_on: {on: message_posted, match: 'event.text == "abort " + trigger.text'}"""
    await world.save(waiting(REPLY, more=rule))
    await world.post("go 1")
    await world.post("go 2")
    await world.post("abort go 2")
    assert [run.status for run in await world.runs()] == ["waiting", "cancelled"]


@pytest.mark.parametrize("is_cancel_on", [False, True])
async def test_a_match_that_fails_does_not_match_and_says_so(world, is_cancel_on):
    rule = "on: message_posted, match: event.text > 1"
    await world.save(
        waiting(REPLY, more=f"cancel_on: {{{rule}}}") if is_cancel_on else waiting(rule)
    )
    await world.post("go")
    await world.post("anything")
    assert "`match` failed" in (await world.trace())[-1].notes[-1]
    assert (await world.run()).status == "waiting"


@pytest.mark.parametrize("is_reply", [False, True])
async def test_a_wait_hears_the_thread_of_the_triggering_message(world, is_reply):
    await world.save("""
        name: Thread
        trigger: {on: message_posted, filter: 'trigger.text == "go"'}
        steps:
          - {id: w, action: wait_for, on: message_posted, match: event.thread == trigger.thread}
    """)
    asked = await world.post("go", reply_to=(await world.post("hello")).id if is_reply else None)
    await world.post("elsewhere")
    await world.post("here", reply_to=asked.id)
    assert (await world.trace())[0].output["text"] == "here"


@pytest.mark.parametrize("pause", ["", PAUSE], ids=["waiting", "early"])
async def test_a_secret_in_a_callback_is_neither_kept_nor_sent_on_altered(world, mock, pause):
    await world.act(world.admin, secrets.put_secret, "KEY", "s3cret-value")
    call = f"action: call_webhook, url: '{mock.url}/ci'"
    await world.start_run(
        await world.save(f"""
        name: Build
        trigger: {{on: manual}}
        steps:
          - {{id: kick, {call}, json: ['{{{{run.resume_url}}}}', '{{{{secrets.KEY}}}}']}}
          {pause}
          - {{id: w, action: wait_for, on: webhook}}
          - {{id: use, {call}, json: ['{{{{steps.w.output.echo}}}}']}}
    """)
    )
    *_, run_id, token = mock.calls[0].json[0].split("/")
    headers, body = {"x-echo": "s3cret-value"}, b'{"echo": "s3cret-value"}'
    await world.write(lambda work: resume.receive(work, run_id, token, headers, body))
    assert "s3cret" not in await world.dump()
    await world.pass_time(60)
    assert (await world.run()).error.code == "redacted_value"


async def call_back(world, body, fields, say):
    link = "- {id: link, action: send_message, text: '{{run.resume_url}}'}"
    await world.save(waiting(f"on: webhook{fields}", link, say.replace("@", "steps.w.output.")))
    await world.post("go")
    *_, run_id, token = (await world.said())[1].split("/")
    await world.write(lambda work: resume.receive(work, run_id, token, {}, body))
    await world.pass_time(1)


@pytest.mark.parametrize(
    ("name", "fields"),
    [("timed_out", ""), ("event_id", ""), ("failed", ", continue_on_error: true")],
)
async def test_a_callbacks_field_is_not_replaced_in_silence(world, name, fields):
    await call_back(world, b'{"%b": true}' % name.encode(), fields, "{{@" + name + "}}")
    [told] = await world.dms(world.admin)
    assert f"steps.w.output.payload.{name}" in told


@pytest.mark.parametrize(
    ("say", "said"), [("{{@timed_out}} {{@payload.timed_out}}", "false true"), ("{{@n}}", "1")]
)
async def test_a_clash_of_names_is_harmless_unless_the_read_is_ambiguous(world, say, said):
    await call_back(world, b'{"timed_out": true, "n": 1}', "", say)
    assert (await world.said())[2:] == [said]
