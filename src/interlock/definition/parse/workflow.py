"""The top level of a workflow file."""

from typing import Any

from interlock.definition.actions import EVENT_FIELDS
from interlock.definition.document import MapReader, Node, quoted
from interlock.definition.parse.action_rules import Written, check_awaited_event
from interlock.definition.parse.args import declared_spans, parse_args
from interlock.definition.parse.awaited import check_awaited_events, check_replies
from interlock.definition.parse.context import Context
from interlock.definition.parse.embedded import check_is_fixed, parse_template
from interlock.definition.parse.entity import parse_workflow_entity
from interlock.definition.parse.inputs import parse_inputs
from interlock.definition.parse.later_steps import check_later_steps
from interlock.definition.parse.names import Scope, WorkflowVocabulary
from interlock.definition.parse.outline import FindAction, Outline
from interlock.definition.parse.steps import StepParser
from interlock.definition.parse.trigger import parse_trigger, trigger_spec
from interlock.definition.template import Template
from interlock.definition.triggers import ENTITY_CHANGED, WEBHOOK
from interlock.definition.workflow import (
    CancelOn,
    Concurrency,
    EntityRef,
    Throttle,
    Trigger,
    Workflow,
    walk,
)

WORKFLOW_KEYS = (
    "name",
    "description",
    "enabled",
    "channel",
    "inputs",
    "trigger",
    "entity",
    "concurrency",
    "throttle",
    "cancel_on",
    "steps",
    "on_failure",
)


def workflow_of(context: Context, root: Node, find_action: FindAction | None) -> Workflow | None:
    """As much of the workflow as can be read; None if its errors hide what it does."""
    top = context.map(root, "a workflow")
    if top is None:
        return None
    top.check_keys(WORKFLOW_KEYS)
    top.forbid_blank("channel")
    outline = Outline(context, find_action)
    outline.add(top.node("steps"))
    outline.add(top.node("on_failure"))
    inputs = parse_inputs(top)
    written = top.map("trigger", required=True)
    spec = trigger_spec(context, written) if written else None
    vocabulary = WorkflowVocabulary(context, outline, spec, inputs)
    before = Scope(vocabulary, has_entity="entity" in top or spec is ENTITY_CHANGED)
    during = before.but(in_run=True)

    trigger = parse_trigger(context, written, spec, before, top.map("entity")) if written else None
    entity = _entity(context, top, trigger, before)
    name, description = top.name("name", required=True), top.text("description")
    enabled, channel = top.boolean("enabled", default=True), top.name("channel")
    concurrency, throttle = _concurrency(context, top, before), _throttle(context, top, before)
    if channel:
        check_is_fixed(context, top.entries["channel"].value, '"channel"', "name the channel")
    if outline.too_long:
        return None
    parser = StepParser(context, vocabulary)
    steps = parser.block(top, "steps", during, required=True)
    cancel_on = _cancel_on(context, top, during)
    on_failure = parser.block(top, "on_failure", during.but(after_failure=True))
    if trigger is None or not context.intact:
        return None
    workflow = Workflow(
        name or "",
        trigger,
        steps,
        file=context.file,
        description=description,
        enabled=enabled,
        channel=channel,
        inputs=inputs,
        entity=entity,
        concurrency=concurrency,
        throttle=throttle,
        cancel_on=cancel_on,
        on_failure=on_failure,
        reads=frozenset(before.reads).union(*(s.reads for s in walk((*steps, *on_failure)))),
        spans=top.spans,
    )
    if not context.stored:
        check_later_steps(context, workflow)
        check_awaited_events(context, workflow)
        check_replies(context, workflow)
    return workflow


def _entity(
    context: Context, top: MapReader, trigger: Trigger | None, scope: Scope
) -> EntityRef | None:
    entity = None
    fields = top.map("entity")
    if trigger and trigger.spec is ENTITY_CHANGED and trigger.args["machine"] is not None:
        place = trigger.spans["machine"]
        spans = {"": trigger.spans[""], "machine": place, "id": place}
        entity = EntityRef(trigger.args["machine"], Template("{{trigger.entity_id}}"), spans=spans)
        if fields is None or "id" not in fields:
            scope.reads.add(("trigger", "entity_id"))
    if "entity" in top:
        unborn = scope.but(has_entity=False)
        if fields and "wait" in fields and trigger and trigger.spec is not WEBHOOK:
            message = 'only a webhook\'s run waits for its entity, so "wait" does nothing here'
            hint = 'remove it, or use a "wait_for" step'
            context.warn(fields.key_span("wait"), "ignored-key", message, hint)
        entity = parse_workflow_entity(context, fields, unborn, entity) if fields else None
    context.intact &= entity is not None or not scope.has_entity
    return entity


def _concurrency(context: Context, top: MapReader, scope: Scope) -> Concurrency | None:
    fields = top.map("concurrency")
    if fields is None:
        return None
    fields.check_keys(("key", "limit", "overflow"))
    overflow: Any = fields.choice("overflow", ("queue", "drop", "replace")) or "queue"
    return Concurrency(_key(context, fields, scope), fields.integer("limit", 1) or 1, overflow)


def _throttle(context: Context, top: MapReader, scope: Scope) -> Throttle | None:
    fields = top.map("throttle")
    if fields is None:
        return None
    fields.check_keys(("key", "limit", "per"))
    fields.at_least_one(["per"])
    limit, per = fields.integer("limit", 1, required=True), context.pause(fields, "per", least=1)
    key = _key(context, fields, scope)
    return Throttle(limit, per, key) if limit and per else None


def _key(context: Context, fields: MapReader, scope: Scope) -> Template | None:
    node = fields.node("key")
    if node is None:
        return None
    key = parse_template(context, node, '"key"', scope.but(in_name=True))
    if key and key.is_constant:
        name = key.source.removeprefix("trigger_")
        if scope.vocabulary.is_always_set(("trigger", name)):
            message = f"{quoted(key.source)} is taken as text here, so all runs share one key"
            hint = f"for its value, write {quoted('{{trigger.' + name + '}}')}"
            context.forbid(node.span, "not-a-placeholder", message, hint)
    return key


def _cancel_on(context: Context, top: MapReader, scope: Scope) -> tuple[CancelOn, ...]:
    node = top.node("cancel_on")
    parsed = []
    for item in context.one_or_many(node) if node else ():
        if fields := context.map(item, '"cancel_on"'):
            fields.check_keys(EVENT_FIELDS)
            args = parse_args(context, fields, EVENT_FIELDS, scope)
            check_awaited_event(Written(context, fields, args, None, scope.has_entity))
            parsed.append(CancelOn(args, declared_spans(fields, EVENT_FIELDS)))
    return tuple(parsed)
