"""What a `match` can read while its run is under way, and who hears if it cannot work."""

import pytest

from interlock.scenarios.runner import run_scenarios

ASK = "{id: ask, action: request_approval, from: Bo, message: Deploy}"
SLOW = "{id: slow, action: delay, duration: 1h}"
LATER = (
    "{id: say, action: send_message, text: Hello}, {id: name, action: set, values: {word: abort}}"
)


async def start(world, cancel_on, *steps):
    saved = await world.save(f"""
name: W
trigger: {{on: manual}}
cancel_on: {{on: message_posted, {cancel_on}}}
steps: [{", ".join(steps)}]
""")
    return await world.start_run(saved)


async def test_a_reply_to_an_open_approval_request_can_cancel_its_run(world):
    await world.member("Bo")
    await start(world, "match: event.reply_to == steps.ask.output.event_id", ASK)
    [request] = await world.approvals()
    await world.post("lunch?")
    assert (await world.run()).status == "waiting_approval"
    await world.post("abort", reply_to=request.event)
    assert (await world.run()).status == "cancelled"


@pytest.mark.parametrize(
    ("match", "status"),
    [
        ("event.reply_to == steps.say.output.event_id", "waiting"),
        ("event.reply_to == steps_say_output_event_id", "waiting"),
        ("str_contains(event.text, vars.word)", "waiting"),
        ("steps.say.output.sent", "waiting"),
        ('event.reply_to == steps.say.output.event_id || event.text == "stop"', "cancelled"),
        ('!steps.say.output.sent && event.text == "stop"', "cancelled"),
        ('vars.word != "done" && event.text == "stop"', "cancelled"),
        ('event.text == default(vars.word, "stop")', "cancelled"),
    ],
)
async def test_a_name_that_is_not_there_yet_matches_nothing_and_is_no_error(world, match, status):
    await start(world, f"match: '{match}'", SLOW, LATER)
    await world.post("stop")
    assert ((await world.run()).status, await world.dms(world.admin)) == (status, [])


async def test_the_owner_hears_once_of_a_match_that_keeps_failing(world):
    await start(world, "match: 'parse_json(event.text) == 1'", SLOW)
    for text in ("one", "two", "three"):
        await world.post(text)
    [told] = await world.dms(world.admin)
    assert "[match_error]" in told


@pytest.mark.parametrize(
    ("cancel_on", "step"),
    [
        ("from: Scuot", SLOW),
        ("from: Bo", "{id: w, action: wait_for, on: reaction_added, from: Scuot}"),
    ],
)
async def test_the_owner_hears_of_a_from_that_names_nobody(world, cancel_on, step):
    await world.member("Bo")
    await start(world, cancel_on, step)
    [told] = await world.dms(world.admin)
    assert 'nobody has the name, role or key "scuot" [unknown_sender]' in told


async def test_a_scenario_notes_a_match_that_failed(tmp_path):
    (tmp_path / "w.yaml").write_text("""
name: W
trigger: {on: webhook}
steps:
  - {id: w, action: wait_for, on: message_posted, match: 'parse_json(event.text) == 1'}
""")
    (tmp_path / "w.test.yaml").write_text("""
scenarios:
  - name: a reply that is no JSON
    steps: [{webhook: {}}, {post: ack}, {expect: {run: waiting}}]
""")
    [result] = (await run_scenarios([tmp_path])).results
    assert any("`match` failed" in note for note in result.notes)


async def start_with(world, match, body, *, is_wait=False):
    rule = f"on: message_posted, match: '{match}'"
    place = f"steps: [{{id: w, action: wait_for, {rule}}}]"
    place = place if is_wait else f"cancel_on: {{{rule}}}\nsteps: [{SLOW}]"
    saved = await world.save(f"name: W\ntrigger: {{on: webhook}}\n{place}")
    await world.hook(saved, body)


@pytest.mark.parametrize(
    ("match", "body", "is_wait"),
    [
        ("str_contains(event.text, payload.id)", b"{}", True),
        ("str_contains(event.text, payload.id)", b'{"id": null}', False),
        ("str_starts_with(event.text, str::trim(trigger_id))", b'{"id": ""}', False),
        ('str_contains(event.text, "resolved " + payload.id)', b"{}", False),
        ('str_contains(event.text, default(payload.id, "x"))', b'{"id": ""}', True),
        ("event.reply_to == payload.id", b'{"id": ""}', True),
        ("event.reply_to == trigger.text", b"{}", False),
        ("contains((payload.a, payload.b), event.reply_to)", b'{"a": ""}', False),
    ],
)
async def test_a_blank_value_meets_no_event_as_the_owner_is_told(world, match, body, is_wait):
    await start_with(world, match, body, is_wait=is_wait)
    await world.post("resolved 99")
    [told] = await world.dms(world.admin)
    assert ((await world.run()).status, "[blank_match]" in told) == ("waiting", True)


@pytest.mark.parametrize(
    ("match", "status"),
    [
        ('event.reply_to == "" && !exists(payload.id)', "cancelled"),
        ('event.reply_to == default(payload.id, "")', "cancelled"),
        ('event.text == if(payload.id == "", payload.word, payload.id)', "cancelled"),
        ("contains((payload.id, payload.word), event.text)", "cancelled"),
        ("event.reply_to == payload.id || event.text == payload.word", "cancelled"),
        ("event.reply_to != payload.id", "cancelled"),
        ("exists(payload.id) && str_contains(event.text, payload.id)", "waiting"),
    ],
)
async def test_a_match_can_provide_for_a_blank_value(world, match, status):
    await start_with(world, match, b'{"word": "stop"}')
    await world.post("stop")
    assert ((await world.run()).status, await world.dms(world.admin)) == (status, [])
