"""Definitions with mistakes that 0.1.0 saved, with a warning or in silence, and a run of each.

A later release may refuse to save one. It must still run those that are saved, as they ran then.
"""

from interlock.engine import members
from tests.release.node import running_node

# Here `*` is the name of a state that nothing leads to.
TICKET = """\
machine: ticket
initial: open
final: [closed]
transitions:
  take: {from: open, to: taken}
  close: {from: taken, to: closed}
  drop: {from: '*', to: closed}
"""
MANUAL = "trigger: {on: manual}\n"
REST = "steps:\n  - {id: rest, action: delay, duration: 3h}\n"


def _tell(text, more=""):
    return f"  - {{id: tell, action: send_message, text: '{text}'{more}}}\n"


WORKFLOWS = {
    "Filer": """trigger: {on: message_posted, filer: 'trigger.text == "never"'}\n"""
    + REST
    + _tell("filer: {{trigger.text}}"),
    "When": MANUAL + REST + _tell("when", ", when: 'false'"),
    "Quorom": MANUAL
    + "steps:\n"
    + "  - {id: gate, action: request_approval, from: '@finance', message: 'Go?', quorom: 2}\n"
    + _tell("quorom: {{steps.gate.output.approver_name}}"),
    "Own variable": MANUAL
    + REST
    + "  - {id: name, action: set, values: {a: one, b: 'after {{vars.a}}'}}\n"
    + _tell("own variable: {{vars.a}}, {{vars.b}}"),
    "Own sum": MANUAL
    + REST
    + "  - {id: start, action: set, compute: {a: 1 + 0}}\n"
    + "  - {id: add, action: set, compute: {a: vars.a + 10, b: vars.a + 100}}\n"
    + _tell("own sum: {{vars.a}}, {{vars.b}}"),
    "Loop guard": MANUAL
    + """steps:
  - {id: start, action: set, compute: {found: 'false'}}
  - id: each
    for_each: [a, b, c]
    if: '!vars.found'
    steps:
      - {id: rest, action: delay, duration: 1h}
      - {id: mark, action: set, compute: {found: 'true', last: item}}
"""
    + _tell("loop guard: {{vars.last}}"),
    "Entity data": "trigger: {on: entity_changed, machine: ticket, to: taken}\n"
    + REST
    + _tell("entity data: {{trigger.entity_id}} {{trigger.data.amount}}"),
    "Blank filter": "trigger:\n  on: message_posted\n  filter:\n"
    + REST
    + _tell("blank filter: {{trigger.text}}"),
    # No message passes this one, so its run is started by hand.
    "Empty filter": "trigger: {on: message_posted, filter: ''}\n" + REST + _tell("empty filter"),
    "Constant dedupe": "trigger: {on: webhook, dedupe: payload.n}\n"
    + REST
    + _tell("constant dedupe: {{payload.n}}"),
    "Text and number": "trigger: {on: webhook}\n"
    + REST
    + """  - id: never
    if: 'trigger.n == "never"'
    steps: [{id: big, if: trigger.n > 100, action: send_message, text: big}]
"""
    + _tell("text and number: {{trigger.n}}"),
    "Star": MANUAL
    + "inputs: {ticket: {type: string}}\n"
    + "entity: {machine: ticket, id: '{{inputs.ticket}}'}\n"
    + REST
    + "  - {id: close, action: transition, event: close}\n"
    + _tell("star: {{entity.id}} {{entity.state}}"),
    "Channel name": MANUAL + REST + _tell("channel name", ", channel: news"),
    "Child": MANUAL + "steps: [{id: name, action: set, values: {answer: from the child}}]\n",
    "Workflow name": MANUAL
    + REST
    + "  - {id: call, action: run_workflow, workflow: Child}\n"
    + _tell("workflow name: {{steps.call.output.vars.answer}}"),
    "Queue": "trigger: {on: webhook}\nconcurrency: {key: all, limit: 1}\n"
    + REST
    + _tell("queue: {{payload.n}}"),
}
BY_HAND = (
    *("When", "Quorom", "Own variable", "Own sum"),
    *("Loop guard", "Empty filter", "Channel name", "Workflow name"),
)


async def fill(url):
    async with running_node(url) as node:
        world = node.world
        node.token = await world.act(world.admin, members.issue_token, world.admin.id)
        ann = await node.do("POST /members", {"name": "ann", "roles": ["finance"]})
        ben = await node.do("POST /members", {"name": "ben", "roles": ["finance"]})
        for member in (ann, ben):
            await node.do(f"PUT /channels/{node.general}/members/{member['id']}")
        news = await node.do("POST /channels", {"name": "news"})
        await node.do("PUT /machines/ticket", TICKET)
        saved = {}
        for name, text in WORKFLOWS.items():
            path = f"POST /channels/{node.general}/workflows"
            saved[name] = await node.do(path, f"name: {name}\n{text}")
        held = {
            "tokens": {"admin": node.token, "ann": ann["token"]},
            "news": news["id"],
            "workflows": {name: each["id"] for name, each in saved.items()},
            "webhook_secrets": {
                name: each["webhook_secret"]
                for name, each in saved.items()
                if each.get("webhook_secret")
            },
        }
        await set_off(node, held, 1)
        await node.world.pass_time(5400)
        runs = {each["id"]: each["status"] for each in await node.items("/runs")}
        return held | {"runs": runs, "now_ms": world.clock.now_ms}


async def set_off(node, held, n):
    """Give each workflow its trigger, and the queue two."""

    async def start(name, **inputs):
        await node.do(f"POST /workflows/{held['workflows'][name]}/runs", {"inputs": inputs})

    async def hook(name, value):
        secret = {"X-Webhook-Secret": held["webhook_secrets"][name]}
        path = f"POST /hooks/{held['workflows'][name]}"
        status, answer = await node.send(path, {"n": value}, secret)
        assert status < 300, (name, answer)

    for name in BY_HAND:
        await start(name)
    await node.do(f"POST /channels/{node.general}/messages", {"text": f"message {n}"})
    await node.do("POST /entities/ticket", {"id": f"t{n}"})
    await node.do(f"POST /entities/ticket/t{n}/events", {"event": "take", "data": {"amount": 5}})
    await start("Star", ticket=f"t{n}")
    for name in ("Constant dedupe", "Text and number", "Queue"):
        await hook(name, n)
    await hook("Queue", n * 10)
