"""An order machine with a cycle and an effect, and webhook workflows over it."""

import json

from interlock.engine.commands import workflows

SAY = "{id: say, action: send_message, text: '{{payload.n}}'}"
PAY = "{id: pay, action: transition, event: pay}"
REFUND = "{id: refund, action: transition, event: refund}"
SLOW = "{id: slow, action: delay, duration: 1h}"


def machine(on_pay=""):
    return f"""
machine: order
initial: new
final: [refunded, canceled, shipped]
transitions:
  pay: {{from: new, to: paid, {on_pay}}}
  cancel: {{from: new, to: canceled}}
  touch: {{from: paid, to: paid}}
  dispute: {{from: paid, to: disputed}}
  win: {{from: disputed, to: paid}}
  refund: {{from: paid, to: refunded}}
  ship: {{from: paid, to: shipped}}
"""


def on_order(*steps, entity="state: new", trigger="on: webhook", more="", name="W"):
    return f"""
name: {name}
trigger: {{{trigger}}}
entity: {{machine: order, id: '{{{{payload.order}}}}', {entity}}}
{more}
steps: [{", ".join(steps)}]
"""


async def send(world, saved, n=0, order="o-1", *, headers=None, settle=True, **fields):
    body = json.dumps({"order": order, "n": n, **fields}).encode()
    return await world.hook(saved, body, headers, settle=settle)


async def outcomes(world, saved=None):
    """Each run's error code, or else its status."""
    return [run.error.code if run.error else run.status for run in await world.runs(saved)]


async def switch(world, saved, on, **options):
    await world.act(world.admin, workflows.set_enabled, saved.row.id, on, **options)


async def edit(world, saved, source, **options):
    draft = await world.draft(source)
    await world.act(world.admin, workflows.update_workflow, saved.row.id, draft, **options)
