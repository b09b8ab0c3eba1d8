import json

import pytest

from tests.support.mock_service import Reply
from tests.support.orders import order_machine


async def receive(world, steps, body, **more):
    source = {"name": "W", "trigger": {"on": "webhook"}, "steps": steps, **more}
    saved = await world.save(json.dumps(source))
    await world.hook(saved, json.dumps(body).encode(), {"content-type": "application/json"})
    return await world.run()


def call(mock, path="/x", **fields):
    return {"id": "call", "action": "call_webhook", "url": mock.url + path, **fields}


def say(text, **fields):
    return {"id": "say", "action": "send_message", "text": text, **fields}


V = "{{payload.v}}"


@pytest.mark.parametrize("body", [{}, {"v": None}, {"v": ""}])
async def test_a_url_with_nothing_for_an_id_is_not_called(world, mock, body):
    run = await receive(world, [call(mock, f"/users/{V}", method="DELETE")], body)
    assert (run.error.code, mock.calls) == ("missing_value", [])
    assert "payload.v" in run.error.message


async def test_no_step_but_a_message_goes_on_without_its_value(world, mock):
    await world.machine(order_machine())
    await world.create_entity("o")
    order = {"machine": "order", "id": "o"}
    steps = [
        call(mock, json={"a": V}),
        call(mock, json={V: 1}),
        call(mock, body=f"a={V}"),
        call(mock, headers={"A": V}),
        call(mock, for_each="payload.v"),
        call(mock, for_each=[V]),
        {"action": "transition", "event": "pay", "entity": order, "data": {"a": V}},
        {"action": "transition", "event": "pay", "entity": {**order, "id": V}},
        {"action": "request_approval", "from": "any", "message": f"Refund {V}?"},
        {"action": "set", "values": {"a": V}},
        {"action": "stop", "reason": V},
    ]
    steps = [{**step, "id": f"s{n}", "continue_on_error": True} for n, step in enumerate(steps)]
    await receive(world, [*steps, say(f"a {V}")], {})
    *failed, _ = await world.trace()
    assert [each.error.code for each in failed] == ["missing_value"] * len(steps)
    assert (mock.calls, await world.said()) == ([], ["a [missing: payload.v]"])


@pytest.mark.parametrize(
    "step",
    [
        say("secret", channel=V),
        {"id": "a", "action": "send_dm", "to": ["Administrator", V], "text": "x"},
        {"id": "a", "action": "add_reaction", "emoji": "eyes", "message": V},
        {"id": "a", "action": "set_channel_topic", "topic": "x", "channel": V},
        {"id": "a", "action": "wait_for", "on": "message_posted", "from": V},
    ],
)
async def test_an_empty_name_falls_back_to_nothing_else(world, step):
    assert (await receive(world, [step], {"v": ""})).error.code == "missing_value"


async def test_a_list_of_names_reaches_each_of_them(world):
    ann, bob = await world.member("Ann"), await world.member("Bob")
    step = {"id": "a", "action": "send_dm", "to": V, "text": "hi"}
    await receive(world, [step], {"v": ["Ann", "Bob"]})
    assert await world.dms(ann) == await world.dms(bob) == ["hi"]


async def test_a_list_that_is_null_is_empty(world, mock):
    await receive(world, [call(mock, for_each="payload.v"), say("done")], {"v": None})
    assert await world.said() == ["done"]


async def test_an_optional_input_that_was_not_given_is_null(world, mock):
    step = call(mock, json={"a": "{{inputs.a}}", "b": "{{customer.name}}"})
    await receive(world, [step], {}, inputs={"a": {"type": "string"}})
    assert mock.calls[0].json == {"a": None, "b": "{{customer.name}}"}


@pytest.mark.parametrize("name", ["payload.v", "trigger.v"])
@pytest.mark.parametrize("value", [{"id": 1}, [1], False])
async def test_only_text_or_a_number_names_an_entity(world, name, value):
    await world.machine(order_machine())
    entity = {"machine": "order", "id": "o-{{" + name + "}}", "create": True}
    source = {"name": "W", "trigger": {"on": "webhook"}, "entity": entity, "steps": [say("x")]}
    body, headers = json.dumps({"v": value}).encode(), {"content-type": "application/json"}
    declined = await world.hook(await world.save(json.dumps(source)), body, headers)
    assert declined.reason == "invalid_entity_id"


async def test_a_field_of_text_is_an_error_that_names_parse_json(world, mock):
    mock.reply("/x", Reply(json={"reply": '{"verdict": "no"}'}))
    value = "{{steps.call.output.json.reply.verdict | default('yes')}}"
    run = await receive(
        world, [call(mock), {"id": "s", "action": "set", "values": {"a": value}}], {}
    )
    assert "parse_json" in run.error.message


@pytest.mark.parametrize("in_group", [False, True])
async def test_a_skipped_last_item_leaves_the_last_output(world, in_group):
    step = {"id": "s", "action": "set", "values": {"n": "{{item}}"}, "if": "item < 3"}
    loop = {"id": "g", "steps": [step]} if in_group else step
    await receive(world, [{**loop, "for_each": [1, 2, 3]}, say("{{steps.s.output.n}}")], {})
    assert await world.said() == ["2"]


async def test_an_earlier_items_output_is_not_seen_by_a_later_item(world):
    step = {"id": "s", "action": "set", "values": {"n": "{{item}}"}, "if": "item < 2"}
    loop = {"id": "g", "for_each": [1, 2], "steps": [step, say("{{steps.s.output.n}}")]}
    await receive(world, [loop], {})
    assert await world.said() == ["1", "[missing: steps.s.output.n]"]


async def test_a_whole_float_is_sent_without_a_fraction(world, mock):
    cents = {"id": "s", "action": "set", "compute": {"cents": "round(19.99 * 100)"}}
    await receive(world, [cents, call(mock, json={"amount": "{{vars.cents}}"})], {})
    assert mock.calls[0].body == b'{"amount":1999}'


@pytest.mark.parametrize("use", [{"json": {"a": "{{vars.a}}"}}, {"for_each": "vars.a"}])
async def test_an_absent_value_stays_absent_through_compute(world, mock, use):
    first = {"id": "first", "action": "set", "values": {"a": [1]}}
    again = {"id": "again", "action": "set", "compute": {"a": "if(true, payload.v, 0)"}}
    run = await receive(world, [first, again, call(mock, **use)], {})
    assert (run.error.code, run.error.step, mock.calls) == ("missing_value", "call", [])


async def test_a_null_stays_null_through_compute(world, mock):
    step = {"id": "s", "action": "set", "compute": {"a": "payload.v"}}
    await receive(world, [step, call(mock, json=["{{vars.a}}"])], {"v": None})
    assert mock.calls[0].json == [None]


async def test_only_the_list_of_a_loop_must_be_there(world):
    loop = say("{{item}}", for_each='if(payload.kind == "a", payload.x, payload.y)')
    await receive(world, [loop], {"y": ["b"]})
    assert await world.said() == ["b"]


async def test_an_empty_list_of_approvers_approves_nothing(world):
    ask = {"id": "a", "action": "request_approval", "from": "{{item}}", "message": "?"}
    run = await receive(world, [{**ask, "for_each": "payload.v"}, say("go")], {"v": []})
    assert (run.error.code, await world.said()) == ("no_approver", [])


async def test_the_owner_is_told_of_a_recipient_who_does_not_exist(world):
    ann = await world.member("Ann")
    await receive(world, [{"id": "a", "action": "send_dm", "to": ["Ann", "Bbo"], "text": "hi"}], {})
    [told] = await world.dms(world.admin)
    assert (await world.dms(ann), '"Bbo"' in told) == (["hi"], True)
