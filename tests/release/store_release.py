"""`python -m tests.release.store_release` writes stored/VERSION/, which later releases must open.

Run it as the last change before a release, and never for a version that is out. Beside each dump
is what people outside the database would hold: ids, tokens, secrets and chain heads.
"""

import asyncio
import hashlib
import json
import tempfile
from contextlib import suppress
from pathlib import Path

from interlock import Entities, Machine, __version__
from interlock.backup import create_backup
from interlock.engine.commands import members
from interlock.store.migrate import MIGRATIONS
from tests.release import attached
from tests.release.dumps import DIALECTS, STORED, dump, empty_database
from tests.release.node import NO_ANSWER, running_node

# The one that `World` opens a database with.
SECRET_KEY = "test key"
# Hashed as JSON, so its spelling and the order of its keys must not change.
DATA = {"total": 9.5, "größe": [1e16, 1e-7, None], "a": "🚨\n"}
ORDER = """\
machine: order
initial: initiated
final: [delivered, refunded]
transitions:
  pay: {from: initiated, to: paid}
  refund: {from: paid, to: refunded, requires: {approval: '@finance', quorum: 2}}
  deliver:
    from: paid
    to: delivered
    effect:
      url: https://shop.example/deliver
      headers: {X-Key: '{{secrets.SHOP}}'}
      retry: {attempts: 2, backoff: 50m}
"""
MANUAL = "trigger: {on: manual}\n"
ON_ORDER = f"""{MANUAL}inputs: {{order: {{type: string}}}}
entity: {{machine: order, id: '{{{{inputs.order}}}}', state: paid}}
"""
WORKFLOWS = {
    "Delay": MANUAL
    + """steps:
  - {id: name, action: set, values: {word: 'größe 🚨'}, compute: {n: 6 * 7}}
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: 'slept: {{vars.word}} {{vars.n}}'}
""",
    "Refund": ON_ORDER
    + """steps:
  - id: gate
    action: request_approval
    from: '@finance'
    for: refund
    message: Refund {{entity.id}}?
    remind: 10h
    on_timeout: [{id: late, action: send_message, text: 'expired: {{entity.id}}'}]
  - {id: refund, action: transition, event: refund}
  - {id: tell, action: send_message, text: 'refunded: {{entity.id}}'}
""",
    "Deliver": ON_ORDER
    + """steps:
  - {id: deliver, action: transition, event: deliver}
  - {id: tell, action: send_message, text: 'delivered: {{entity.id}}'}
""",
    "Waits": MANUAL
    + """entity: {machine: order, id: watched, state: initiated, create: true}
steps:
  - {id: ask, action: send_message, text: Anyone?}
  - {id: reply, action: wait_for, on: message_posted,
     match: event.reply_to == steps.ask.output.event_id}
  - {id: paid, action: wait_for, on: entity_changed, to: paid}
  - {id: tell, action: send_message, text: 'heard: {{steps.reply.output.text}}, {{entity.state}}'}
""",
    "Resume": MANUAL
    + """steps:
  - {id: call, action: call_webhook, url: 'https://shop.example/job', body: '{{run.resume_url}}'}
  - {id: back, action: wait_for, on: webhook}
  - {id: tell, action: send_message, text: 'resumed: {{steps.back.output.payload.n}}'}
""",
    "Abort": MANUAL
    + """cancel_on: {on: message_posted, match: 'event.text == "abort"'}
steps: [{id: never, action: wait_for, on: reaction_added, emoji: eyes}]
""",
    "Retry": MANUAL
    + """steps:
  - {id: call, action: call_webhook, url: 'https://shop.example/flaky',
     headers: {X-Key: '{{secrets.CALLS}}'}, retry: {attempts: 3, backoff: 1h, max_backoff: 2h}}
  - {id: tell, action: send_message, text: 'retried: {{steps.call.output.status}}'}
""",
    "Failed": MANUAL
    + """steps:
  - {id: call, action: call_webhook, url: 'https://shop.example/broken', expect: 200}
  - {id: tell, action: send_message, text: mended}
""",
    "In flight": MANUAL
    + """steps:
  - {id: call, action: call_webhook, url: 'https://shop.example/slow'}
  - {id: tell, action: send_message, text: called again}
""",
    "Loop": MANUAL
    + """steps:
  - id: each
    for_each: [a, b, c]
    steps:
      - {id: rest, action: delay, duration: 1h}
      - {id: tell, action: send_message, text: 'item: {{item}}'}
""",
    "Child": MANUAL
    + """steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: name, action: set, values: {answer: from the child}}
""",
    "Parent": MANUAL
    + """steps:
  - {id: call, action: run_workflow, workflow: Child}
  - {id: tell, action: send_message, text: 'parent: {{steps.call.output.vars.answer}}'}
""",
    "Queue": """trigger: {on: webhook, dedupe: '{{payload.n}}'}
concurrency: {key: all, limit: 1}
steps:
  - {id: rest, action: delay, duration: 3h}
  - {id: tell, action: send_message, text: 'turn: {{payload.n}}'}
""",
    "Signed": """trigger: {on: webhook, verify: {scheme: github, secret: HOOK}}
steps: [{id: tell, action: send_message, text: 'signed: {{payload.n}}'}]
""",
    "Cron": """trigger: {on: schedule, cron: '0 9 * * *', timezone: Europe/Berlin}
steps: [{id: tell, action: send_message, text: cron}]
""",
    "Interval": """trigger: {on: schedule, interval: 20h}
steps: [{id: tell, action: send_message, text: interval}]
""",
}


async def add_people(node):
    world = node.world
    node.token = await world.act(world.admin, members.issue_token, world.admin.id)
    tokens = {"admin": node.token}
    for name in ("ann", "ben", "gone"):
        added = await node.do("POST /members", {"name": name, "roles": ["finance"]})
        await node.do(f"PUT /channels/{node.general}/members/{added['id']}")
        tokens[name] = added["token"]
    await node.do(f"DELETE /members/{added['id']}/tokens")
    tokens["other"] = (await node.do("POST /communities", {"name": "Other"}))["token"]

    signer = node.signer()
    await node.do("POST /members", {"name": "signer", "pubkey": signer.id})
    await node.do(f"PUT /channels/{node.general}/members/{signer.id}")
    events = [await signer.say("signed by a member"), await signer.publish(0, content="{}")]
    return {"tokens": tokens, "events": events, "relay_key": node.key}


async def add_definitions(node):
    await node.do("PUT /machines/order", ORDER)
    await node.do("PUT /secrets/SHOP", {"value": "the machine's secret", "machine": "order"})
    await node.do("PUT /secrets/CALLS", {"value": "a secret for calls", "hosts": ["shop.example"]})
    await node.do("PUT /secrets/HOOK", {"value": "a secret for hooks"})
    path = f"POST /channels/{node.general}/workflows"
    saved = {name: await node.do(path, f"name: {name}\n{text}") for name, text in WORKFLOWS.items()}
    return {
        "workflows": {name: each["id"] for name, each in saved.items()},
        "webhook_secret": saved["Queue"]["webhook_secret"],
    }


async def add_runs(node, workflows, webhook_secret, tokens):
    async def start(name, order=None):
        if order:
            await node.do("POST /entities/order", {"id": order, "data": DATA})
            await node.do(f"POST /entities/order/{order}/events", {"event": "pay"})
        body, once = {"inputs": {"order": order} if order else {}}, order or name
        path = f"POST /workflows/{workflows[name]}/runs"
        return (await node.do(path, body, headers={"Idempotency-Key": once}))["id"]

    node.shop.statuses = {"deliver": 503, "flaky": 503, "broken": 500, "slow": NO_ANSWER}
    runs = {"Doubt": await start("Deliver", "doubted"), "Loop": await start("Loop")}
    await node.world.pass_time(5400)
    for name in ("Delay", "Waits", "Resume", "Abort", "Retry", "Failed", "Parent"):
        runs[name] = await start(name)
    runs["Deliver"] = await start("Deliver", "reserved")
    runs["Refund"] = await start("Refund", "refunded")
    [approval] = await node.items("/approvals")
    await node.do(f"POST /approvals/{approval['id']}/approve", token=tokens["ann"])
    runs["Expiry"] = await start("Refund", "kept")
    for n in (1, 2):
        secret = {"X-Webhook-Secret": webhook_secret}
        _, answer = await node.send(f"POST /hooks/{workflows['Queue']}", {"n": n}, secret)
        runs[f"Queue {n}"] = answer["run_id"]
    edited = "name: Delay\n" + WORKFLOWS["Delay"].replace("slept", "edited")
    await node.do(f"PUT /workflows/{workflows['Delay']}", edited)
    return runs


async def store_server(url, folder, dialect):
    async with running_node(url) as node:
        held = await add_people(node) | await add_definitions(node)
        workflows = held["workflows"]
        held["runs"] = await add_runs(node, workflows, held["webhook_secret"], held["tokens"])
        held["heads"] = (await node.do("GET /audit/heads"))["items"]
        held["resume_url"] = node.shop.calls["job"][0].body.decode()
        # It never settles, so the dump is of a server that dies in the middle of a call.
        last = asyncio.create_task(node.do(f"POST /workflows/{workflows['In flight']}/runs", {}))
        await node.shop.is_holding.wait()
        held["keys"] = {name: calls[-1].idempotency_key for name, calls in node.shop.calls.items()}
        held["now_ms"] = node.world.clock.now_ms
        write(folder / f"server.{dialect}", url, held)
        if dialect == "sqlite":
            await create_backup(url, folder / "server.backup", [SECRET_KEY])
        last.cancel()


def store_library(url, folder, dialect):
    with Entities(Machine.parse(ORDER), url, secret_key=SECRET_KEY) as orders:
        for order in ("paid", "doubted"):
            orders.create(order, actor="customer", data=DATA)
            orders.move(order, "pay", actor="customer")
        with suppress(KeyboardInterrupt), orders.transition("doubted", "deliver"):
            raise KeyboardInterrupt
        held = {"machine": ORDER, "data": DATA, "heads": orders.heads()}
    write(folder / f"library.{dialect}", url, held)


async def store_attached(url, folder, dialect):
    with tempfile.TemporaryDirectory() as scratch, empty_database("sqlite", scratch) as host_url:
        held = await attached.fill(url, host_url)
        (folder / f"attached.{dialect}.host.dump").write_text(dump(host_url), encoding="utf-8")
    write(folder / f"attached.{dialect}", url, held)


def write(stem, url, held):
    Path(f"{stem}.dump").write_text(dump(url), encoding="utf-8")
    text = json.dumps({"secret_key": SECRET_KEY, **held}, indent=1)
    Path(f"{stem}.json").write_text(text + "\n", encoding="utf-8")


def main():
    folder = STORED / __version__
    folder.mkdir(parents=True, exist_ok=True)
    for dialect in DIALECTS:
        for store in (store_server, store_attached):
            with tempfile.TemporaryDirectory() as scratch, empty_database(dialect, scratch) as url:
                asyncio.run(store(url, folder, dialect))
        with tempfile.TemporaryDirectory() as scratch, empty_database(dialect, scratch) as url:
            store_library(url, folder, dialect)
    sums = (
        f"{hashlib.sha256(path.read_text('utf-8').encode()).hexdigest()}  {path.name}\n"
        for path in sorted(MIGRATIONS.glob("*.sql"))
    )
    (folder / "migrations.sha256").write_text("".join(sums), encoding="utf-8")
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main()
