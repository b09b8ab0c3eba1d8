"""Mistakes that show only across steps or files, beside the nearest files that are right."""

import pytest

from interlock.definition.diagnostics import errors_in
from interlock.definition.load_machine import parse_machine
from tests.definition.test_mistakes import ASK, CALL, SAY, compute, file, saying, sending
from tests.support.parsing import parse_workflow, read_project

ORDER = "entity: {machine: order, id: '{{payload.id}}'}"
PAY = "action: transition, event: pay"
IF_OK = f"if: steps.s0.output.ok, {SAY}"
WAIT = "action: wait_for, on: reaction_added, timeout: 1h"
GO_ON = "continue_on_error: true"
EACH = "for_each: [1, 2], action: call_webhook, url: 'https://example.com/{{item}}'"
TIED = "action: wait_for, on: message_posted, match: 'event.%s == steps.s0.output.event_id'"
IF_NEW = 'if: entity.state == "new"'
PAUSE = "action: delay, duration: 1h"
CHAT = "on: message_posted"
TO_VAR = "action: call_webhook, url: '{{vars.u}}/a'"


def order(*steps):
    return file(*steps, top=ORDER)


def stop_if(condition):
    return f"if: '{condition}', action: stop"


def group(*steps, head=""):
    inner = ", ".join(f"{{id: in{n}, {step}}}" for n, step in enumerate(steps))
    return f"{head}steps: [{inner}]"


def deduping(key):
    return file(trigger=f"on: webhook, dedupe: '{key}'")


def machine(text):
    effect = f"{{url: 'https://example.com/pay', json: {{a: '{text}'}}}}"
    return (
        "machine: order\ninitial: new\nfinal: [paid]\n"
        f"transitions:\n  pay: {{from: new, to: paid, effect: {effect}}}\n"
    )


def trying(guard, kept="done: steps.in0.output.ok"):
    return group(f"if: '{guard}', {CALL}, expect: any", compute(kept), head="for_each: [1, 2], ")


NOT_DONE, IF_REFUSED = "!default(vars.done, false)", "if: '!steps.in0.output.ok'"
AWAITING = group(
    "action: wait_for, on: entity_changed, to: paid, timeout: 1d", head="for_each: [1, 2], "
)
GO = f"""action: wait_for, {CHAT}, match: 'event.text == "go"'"""
EACH_RUN = "for_each: [a, b], action: run_workflow, workflow: Health, inputs: {host: '{{item}}'}"
EACH_WAIT = "for_each: [eu, us], action: wait_for, on: webhook, match: event.region == item"
IF_NEW_LOOP = f"for_each: [1, 2], {IF_NEW}, "
TRY = f"{GO_ON}, "

REFUSED = [
    ("last-item", file(EACH_RUN, f"if: steps.s0.output.vars.healthy, {CALL}")),
    ("last-item", file(EACH_WAIT, f'if: steps.s0.output.status == "ok", {CALL}')),
    ("unchecked-outcome", file(group(CALL, ASK, head=TRY), CALL)),
    *(
        ("unknown-output", file(group(CALL, ASK), f"if: steps.s0.output.{name}, {SAY}"))
        for name in ("ok", "approved", "timed_out")
    ),
    ("early-answer", file(PAUSE, SAY, WAIT)),
    ("early-answer", file(ASK, SAY, f"action: wait_for, {CHAT}, from: bo")),
    ("early-answer", file(SAY, GO, PAUSE, SAY, GO)),
    ("last-item", file(trying(NOT_DONE), f"{IF_REFUSED}, {CALL}")),
    ("last-item", order(AWAITING, f"if: steps.in0.output.timed_out, {CALL}")),
    ("unchecked-outcome", order(f"{ASK}, for: pay", f"{IF_NEW}, {PAY}", CALL)),
    ("names-nobody", file(f"{GO}, from: any")),
    ("names-nobody", file("action: send_dm, to: [bo, '@channel-admin'], text: hi")),
    ("later-step", file(compute("a: 1"), top=f"cancel_on: {{{CHAT}, from: '{{{{vars.a}}}}'}}")),
    ("text-comparison", file(stop_if('trigger_timestamp < "2027-01-01"'))),
    ("unchecked-outcome", order(CALL, PAY, IF_OK)),
    ("unchecked-outcome", order(CALL, group(PAY), IF_OK)),
    (
        "unchecked-outcome",
        order(group(CALL, PAY, f"if: steps.in0.output.ok, {SAY}", head="if: payload.a, ")),
    ),
    ("unchecked-outcome", order(WAIT, PAY)),
    ("unchecked-outcome", file(f"{ASK}, {GO_ON}", CALL)),
    ("unchecked-outcome", order(f"{ASK}, {GO_ON}, on_denied: [{{id: no, {SAY}}}]", PAY)),
    ("last-item", file(EACH, f"if: steps.s0.output.json.in_stock, {SAY}")),
    ("last-item", file(f"for_each: payload.ids, {CALL}", stop_if("steps.s0.output.json.no"))),
    ("unescaped-url", file("action: set, values: {u: 'https://a.example/{{payload.id}}'}", TO_VAR)),
    ("never-heard", file("action: send_dm, to: bo, text: hi", TIED % "reply_to")),
    ("never-heard", file(f"{SAY}, channel: ops", TIED % "reply_to", top="channel: help")),
    ("never-heard", file(f"{SAY}, reply_in_thread: true", TIED % "thread", trigger=CHAT)),
    ("never-heard", file(top="cancel_on: {on: webhook}")),
    ("constant-dedupe", deduping('{{payload.id | default("none")}}')),
    ("dedupe-by-arrival", deduping("{{trigger.timestamp}}")),
    ("not-a-placeholder", saying("{% if payload.vip %}0{% else %}5{% endif %}")),
    ("not-a-placeholder", sending("'={{payload.a}}'")),
    ("not-a-placeholder", file(top="throttle: {key: author, limit: 1, per: 1m}", trigger=CHAT)),
    ("unknown-key", file(f"{CALL}, params: {{a: 1}}")),
    ("unknown-key", file(f"{CALL}, delay: 5m")),
    ("unknown-key", file(trigger="on: webhook, type: invoice.paid")),
    ("bad-url", file("action: call_webhook, url: 'https://a.example/#{{payload.id}}/cancel'")),
    ("wrong-type", file(f"for_each: trigger.items, {SAY}")),
    ("wrong-type", file(f"for_each: '{{{{trigger.items}}}}', {SAY}")),
    ("argument-count", file(f"if: str_contains(trigger.text), {SAY}")),
]
WARNED_OF = [
    file(EACH, compute("good: steps.s0.output.json.good"), f"if: vars.good, {CALL}"),
    order(group(CALL, PAUSE, head=IF_NEW_LOOP)),
    file(group(ASK, CALL, head=TRY), CALL),
    file(f"for_each: [1, 2], {CALL}", IF_OK),
    file(group(WAIT, head="for_each: [1, 2], "), stop_if("steps.in0.output.timed_out")),
    order(f"{IF_NEW}, {PAY}", SAY, CALL),
    file(PAUSE, SAY, GO),
    file(SAY, PAUSE, SAY, WAIT),
    file(PAUSE, f"{SAY}, channel: log", WAIT),
    file(trying(NOT_DONE), f"{IF_REFUSED}, {SAY}"),
    file(trying("default(vars.done, true)"), f"{IF_REFUSED}, {CALL}"),
    file(trying(NOT_DONE, "done: steps.in0.output.json.done"), f"{IF_REFUSED}, {CALL}"),
    file(WAIT, CALL),
    order(CALL, stop_if("steps.s0.output.status == 402"), PAY),
    file(CALL, IF_OK, CALL),
    file(f"if: item > 1, {EACH}", f"if: steps.s0.output.json.in_stock, {SAY}"),
    file(f"{SAY}, channel: ops", TIED % "reply_to"),
    file(top="cancel_on: {on: webhook}", trigger=CHAT),
    deduping("{{payload.id}}-{{trigger.timestamp}}"),
    sending("'={{payload.a}}*2'"),
    sending("'{{trigger_name}}'"),
    file(trigger="on: webhook, type: http, path: /orders, method: POST"),
    file(f"{EACH}, json: {{after: '{{{{steps.s0.output.json.next}}}}'}}"),
    *(
        file(trigger=f"on: schedule, cron: '{cron}'")
        for cron in ("0 0 9 * * 1-5", "0 9 1,15 * 1", "* 9 * * 1-5")
    ),
]
SOUND = [
    file(EACH_WAIT, f"if: '!steps.s0.output.timed_out', {CALL}"),
    order(group(CALL, head=IF_NEW_LOOP)),
    order(group(PAUSE, PAY, head=IF_NEW_LOOP)),
    order(group(f"{IF_NEW}, {CALL}", PAUSE, head=IF_NEW_LOOP)),
    file(group(CALL, ASK, CALL, head=TRY), SAY),
    file(group(CALL, ASK, head=TRY), f"if: '!steps.s0.output.failed', {CALL}"),
    file(group(CALL, ASK, head=TRY), f"if: steps.in1.output.approved, {CALL}"),
    file(group(CALL, ASK, head=TRY), stop_if("steps.s0.output.failed"), CALL),
    file(WAIT, stop_if("!steps.s0.output.timed_out"), CALL),
    file(top=f"cancel_on: {{{CHAT}, from: '{{{{payload.a}}}}'}}"),
    order(group(PAY, CALL, head=f"{IF_NEW}, ")),
    order(f"{IF_NEW}, {PAY}", stop_if('entity.state != "paid"'), CALL),
    file(SAY, PAUSE, WAIT),
    file(PAUSE, SAY, TIED.replace("s0", "s1") % "reply_to"),
    order(CALL, PAY),
    order(f"{CALL}, expect: any", PAY, IF_OK),
    order(CALL, f"if: steps.s0.output.ok, {PAY}"),
    order(CALL, group(PAY, head="if: steps.s0.output.ok, ")),
    order(CALL, stop_if("!steps_s0_output_ok"), PAY),
    order(CALL, group("action: stop", head="if: steps.s0.output.status != 200, "), PAY),
    order(CALL, stop_if("steps.s0.output.json.paid != true"), PAY, IF_OK),
    file(WAIT, SAY),
    file(f"{WAIT}, {GO_ON}", CALL),
    file(WAIT, stop_if("steps.s0.output.timed_out"), CALL),
    file(WAIT, f"{CALL}, method: GET"),
    file(ASK, CALL),
    file(f"{ASK}, {GO_ON}", f"if: steps.s0.output.approved, {CALL}"),
    file(f"for_each: [1, 2], {CALL}", f"if: steps.s0.output.json.done, {SAY}"),
    file(EACH, IF_OK),
    file("action: set, values: {u: 'https://{{payload.region}}.example/v1'}", TO_VAR),
    file(f"{SAY}, channel: '#Ops'", TIED % "reply_to" + ", channel: ops"),
    saying("{{run.resume_url}}", top="cancel_on: {on: webhook}"),
    deduping('{{payload.id}}-{{payload.part | default("0")}}'),
    deduping('{{payload.id | default("")}}'),
    sending("'{% if customer.vip %}0{% endif %}'"),
    file(top="concurrency: {key: deploy}"),
    file(trigger="on: schedule, cron: '0 9 1-7 * MON'"),
    file(f"""{EACH}, json: {{after: '{{{{steps.s0.output.json.next | default("0")}}}}'}}"""),
    file(group(f"if: exists(steps.in1.output.status), {SAY}", CALL, head="for_each: [1, 2], ")),
    file(group(f"if: exists(vars.n), {SAY}", compute("n: 1"), head="for_each: [1, 2], ")),
    file(
        EACH,
        top="on_failure: [{id: undo, for_each: steps.s0.output.results, "
        f"if: steps.s0.output.json.why == 1, {SAY}}}]",
    ),
]


@pytest.mark.parametrize(("code", "source"), REFUSED)
def test_a_certain_mistake_refuses_a_save(code, source):
    assert [each.code for each in errors_in(parse_workflow(source).diagnostics)] == [code]


def test_a_stored_text_loads_with_any_of_them():
    for _, source in REFUSED:
        assert parse_workflow(source, stored=True).value, source


@pytest.mark.parametrize("source", WARNED_OF)
def test_what_may_be_meant_is_only_warned_of(source):
    assert {each.level for each in parse_workflow(source).diagnostics} == {"warning"}


@pytest.mark.parametrize("source", SOUND)
def test_what_works_has_no_diagnostic(source):
    assert parse_workflow(source).diagnostics == ()


@pytest.mark.parametrize("name", ["name", "date", "user.first", "trigger_name"])
def test_an_effect_may_send_braces_that_name_nothing_of_ours(name):
    assert parse_machine(machine(f"Hi {{{{{name}}}}}")).value


@pytest.mark.parametrize("name", ["payload.a", "entty.id", "secret.KEY", "actor.name", "evnt"])
def test_an_effect_refuses_a_misspelling_or_a_name_of_a_workflow(name):
    assert parse_machine(machine(f"Hi {{{{{name}}}}}")).value is None


@pytest.mark.parametrize(
    ("read", "given", "codes"),
    [
        ("{{data.cents}}", "", ["missing-data"]),
        ("{{data.cents}}", ", data: {cent: 1}", ["missing-data"]),
        ("{{data.cents}}", ", data: {cents: 1}", []),
        ('{{data.cents | default("0")}}', "", []),
    ],
)
def test_a_transition_must_give_the_data_that_its_effect_reads(read, given, codes):
    project = read_project({"m": machine(read), "w": order(PAY + given)})
    assert [each.code for each in project.check() if each.code != "may-be-refused"] == codes


@pytest.mark.parametrize(
    ("given", "codes"),
    [("who: a", []), ("who: a, wen: b", ["wrong-inputs"]), ("when: b", ["wrong-inputs"])],
)
def test_a_call_must_fit_the_inputs_of_its_workflow(given, codes):
    callee = file(trigger="on: manual", top="inputs: {who: {required: true}, when: {}}")
    caller = file(f"action: run_workflow, workflow: Callee, inputs: {{{given}}}")
    project = read_project({"a": callee.replace("name: W", "name: Callee"), "b": caller})
    assert [each.code for each in project.check()] == codes
