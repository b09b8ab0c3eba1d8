"""The `entity` of a workflow or of a step."""

from interlock.definition.actions import DAY_SECONDS
from interlock.definition.document import MapReader
from interlock.definition.parse.args import spans_of
from interlock.definition.parse.context import Context
from interlock.definition.parse.embedded import parse_template
from interlock.definition.parse.names import Scope
from interlock.definition.template import Template
from interlock.definition.workflow import EntityRef


def parse_step_entity(context: Context, step: MapReader, scope: Scope) -> EntityRef | None:
    if "entity" not in step:
        return None
    fields = step.map("entity")
    if fields is not None:
        fields.check_keys(("machine", "id"))
        machine, entity_id = fields.name("machine", required=True), _id(context, fields, scope)
        if machine and entity_id is not None:
            return EntityRef(machine, entity_id, spans=fields.spans)
    context.intact = False
    return None


def parse_workflow_entity(
    context: Context, fields: MapReader, scope: Scope, changed: EntityRef | None
) -> EntityRef | None:
    """`changed`, the entity of an `entity_changed` trigger, fills in what is left out."""
    fields.check_keys(("machine", "id", "state", "create", "wait"))
    machine = fields.name("machine", required=changed is None) or (changed and changed.machine)
    entity_id = changed.id if changed and "id" not in fields else _id(context, fields, scope)
    states, create = fields.names("state"), fields.boolean("create")
    if "state" in fields and not states and context.one_or_many(fields.entries["state"].value):
        context.intact = False
    wait = _wait(context, fields)
    if not machine or entity_id is None:
        return None
    spans = {**(changed.spans if changed else {}), **spans_of(fields, "state")}
    return EntityRef(machine, entity_id, tuple(states), create, spans, wait)


def _wait(context: Context, fields: MapReader) -> int:
    with context.only_for_saves():
        seconds = context.pause(fields, "wait")
    return DAY_SECONDS if seconds is None else seconds


def _id(context: Context, fields: MapReader, scope: Scope) -> Template | None:
    node = fields.node("id", required=True)
    if node is None or context.name(node, '"id"') is None:
        return None
    return parse_template(context, node, '"id"', scope.but(in_name=True))
