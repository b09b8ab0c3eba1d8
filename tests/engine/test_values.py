"""Values on their way through triggers, inputs and waits."""

import json

import pytest

from interlock.errors import Invalid

JSON = {"content-type": "application/json"}


def workflow(trigger, *steps, **more):
    steps = [{"id": f"s{n}", **step} for n, step in enumerate(steps)]
    return json.dumps({"name": "W", "trigger": trigger, "steps": steps, **more})


def say(text):
    return {"action": "send_message", "text": text}


def echo(on, kind, **declared):
    inputs = {"v": {"type": kind, **declared}}
    return workflow({"on": on}, say("v={{inputs.v | json}}"), inputs=inputs)


TAKEN = [
    ("integer", 1200.0, "1200"),
    ("integer", "1200.00", "1200"),
    ("integer", "9007199254740993.0", "9007199254740993"),
    ("number", "19.90", "19.9"),
    ("boolean", "True", "true"),
    ("string", 42.0, '"42"'),
    ("list", "[1]", "[1]"),
    ("integer", None, "null"),
]


@pytest.mark.parametrize(("kind", "given", "shown"), TAKEN)
async def test_a_value_that_means_the_declared_type_is_taken_from_a_body(world, kind, given, shown):
    saved = await world.save(echo("webhook", kind))
    await world.hook(saved, json.dumps({"v": given}).encode(), JSON)
    assert await world.said() == [f"v={shown}"]


async def test_a_run_by_hand_takes_the_same_values(world):
    saved = await world.save(echo("manual", "integer", choices=[1200]))
    for given in ({"v": 1200.0}, {"v": "1200"}, {}):
        await world.start_run(saved, given)
    assert await world.said() == ["v=1200", "v=1200", "v=null"]


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("integer", [12.5, "1200.0000000000000001", 1e17, True, "true", "012", "1,200"]),
        ("number", ["0.12345678901234567890123", "1e-999", "NaN", False]),
        ("boolean", [1, "1", "no"]),
        ("string", [[], {}]),
    ],
)
async def test_a_value_that_would_lose_something_is_refused(world, kind, values):
    saved = await world.save(echo("manual", kind))
    for given in values:
        with pytest.raises(Invalid, match=f"must be of type {kind}"):
            await world.start_run(saved, {"v": given})


async def test_a_filter_reads_a_null_body_as_empty_text(world):
    quiet = '!str_contains(payload.pull_request.body, "[quiet]")'
    saved = await world.save(workflow({"on": "webhook", "filter": quiet}, say("ran")))
    await world.hook(saved, b'{"pull_request": {"body": null}}', JSON)
    assert await world.said() == ["ran"]


async def test_a_rounded_amount_is_posted_as_a_whole_number(world):
    cents = {"action": "set", "compute": {"cents": "round(19.99 * 100)"}}
    await world.start_run(
        await world.save(workflow({"on": "manual"}, cents, say("{{vars.cents}}")))
    )
    assert await world.said() == ["1999"]


async def test_a_step_reads_the_fields_of_parsed_json(world):
    parse = {"action": "set", "compute": {"reply": "parse_json(payload.reply)"}}
    tell = {**say("rejected"), "if": 'vars.reply.verdict == "no"'}
    saved = await world.save(workflow({"on": "webhook"}, parse, tell))
    await world.hook(saved, json.dumps({"reply": '{"verdict": "no"}'}).encode(), JSON)
    assert await world.said() == ["rejected"]


SPELLINGS = [("café", "cafe\u0301"), ("cafe\u0301", "café")]


@pytest.mark.parametrize(("written", "posted"), SPELLINGS)
async def test_a_filter_finds_an_accent_however_it_was_typed(world, written, posted):
    trigger = {"on": "message_posted", "filter": f'str_contains(trigger.text, "{written}")'}
    await world.save(workflow(trigger, say("heard")))
    await world.post(posted)
    assert "heard" in await world.said()


@pytest.mark.parametrize(("written", "posted"), SPELLINGS)
async def test_a_wait_finds_an_accent_however_it_was_typed(world, written, posted):
    wait = {"action": "wait_for", "on": "message_posted", "match": f'event.text == "{written}"'}
    await world.start_run(await world.save(workflow({"on": "manual"}, wait, say("heard"))))
    await world.post(posted)
    assert "heard" in await world.said()


async def test_a_full_width_at_sign_mentions_a_member(world):
    agent = await world.member("agent")
    message = await world.post("请让＠agent看一下")
    assert agent.id in message.mentions


@pytest.mark.parametrize(
    "never",
    [
        "trigger.n == 5",
        "5 != trigger_n",
        "contains((1, 2), trigger.n)",
        "headers.x_count == 1 + 2",
        'inputs.n == "5"',
    ],
)
async def test_a_comparison_of_text_with_a_number_refuses_the_save(world, never):
    source = workflow({"on": "webhook", "filter": never}, say("ran"), inputs={"n": "integer"})
    with pytest.raises(Invalid, match="is compared with"):
        await world.save(source)


async def test_a_whole_float_goes_out_in_json_as_an_integer(world, mock):
    cents = {"action": "set", "compute": {"cents": "round(19.99 * 100)"}}
    body = {"amount": "{{vars.cents}}", "all": "{{vars}}"}
    call = {"action": "call_webhook", "url": f"{mock.url}/charge", "json": body}
    await world.start_run(await world.save(workflow({"on": "manual"}, cents, call)))
    assert repr(mock.calls[0].json) == "{'amount': 1999, 'all': {'cents': 1999}}"


def conditional(condition):
    return workflow({"on": "webhook"}, {"if": condition, **say("hi")})


@pytest.mark.parametrize(
    "condition",
    [
        "payload.cents // 100 > 5",
        "payload.n > payload.cents // payload.rate",
        "payload.day > 2027-01-15",
        "payload.a == 1; payload.b == 1",
        "payload.c > 1,19",
        'str_contains(str::to_lowercase(trigger.text), "P1")',
        'str::to_uppercase(trigger.text) == "ok"',
    ],
)
async def test_a_condition_that_is_misread_refuses_the_save(world, condition):
    with pytest.raises(Invalid):
        await world.save(conditional(condition))


@pytest.mark.parametrize(
    "condition",
    [
        "payload.n == 5 // 5 retries",
        "payload.n == 5 // cents",
        "payload.n == 5 // payload.n == 6",
        "contains((5,19), payload.n)",
        "trigger.n == len(payload.word)",
    ],
)
async def test_a_condition_that_only_looks_misread_runs(world, condition):
    saved = await world.save(conditional(condition))
    await world.hook(saved, b'{"n": 5, "word": "hello"}', JSON)
    assert await world.said() == ["hi"]


@pytest.mark.parametrize(
    ("declared", "read", "body"),
    [
        ({"required": True}, "hi", {}),
        ({"required": True}, "hi", {"v": "abc"}),
        ({}, "{{payload.v}}", {"v": "abc"}),
        ({"choices": [1]}, "{{trigger.v}}", {"v": 2}),
    ],
)
async def test_a_webhook_that_breaks_an_inputs_declaration_starts_no_run(
    world, declared, read, body
):
    inputs = {"v": {"type": "integer", **declared}}
    saved = await world.save(workflow({"on": "webhook"}, say(read), inputs=inputs))
    declined = await world.hook(saved, json.dumps(body).encode(), JSON)
    assert declined.reason == "invalid_inputs"
