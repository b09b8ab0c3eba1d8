"""Builds short workflow and machine files."""

SAY = "action: send_message, text: hi"
CALL = "action: call_webhook, url: 'https://example.com/'"
ASK = "action: request_approval, from: any, message: hi"
CHANGE = "on: entity_changed, machine: order"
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


def file(*steps, trigger="on: webhook", top=""):
    written = "".join(f"  - {{id: s{n}, {step}}}\n" for n, step in enumerate(steps or [SAY]))
    return f"name: W\n{top}\ntrigger: {{{trigger}}}\nsteps:\n{written}"


def saying(text, **more):
    return file(f"action: send_message, text: '{text}'", **more)


def sending(value, **more):
    return file(f"{CALL}, json: {{a: {value}}}", **more)


def compute(values):
    return f"action: set, compute: {{{values}}}"


def loop(condition, *steps):
    inner = ", ".join(f"{{id: in{n}, {step}}}" for n, step in enumerate(steps))
    return f"for_each: [1, 2], if: '{condition}', steps: [{inner}]"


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
