"""Parses the `entity` of a workflow or of a step."""

from interlock.definition.document import MapReader
from interlock.definition.names.model import Position, Use
from interlock.definition.parse.args import spans_of
from interlock.definition.parse.context import Context
from interlock.definition.parse.embedded import parse_template
from interlock.definition.shared_fields import DAY_SECONDS
from interlock.definition.template import Template
from interlock.definition.triggers import ENTITY_CHANGED
from interlock.definition.workflow import EntityRef, Trigger


def parse_step_entity(context: Context, step: MapReader, position: Position) -> EntityRef | None:
    if "entity" not in step:
        return None
    if written := step.map("entity"):
        context.check_keys(written, ("machine", "id"), allows_no_notes=True)
        machine, entity_id = written.name("machine", required=True), _id(context, written, position)
        if machine and entity_id:
            return EntityRef(machine, entity_id, spans=written.spans)
    context.intact = False
    return None


def parse_workflow_entity(
    context: Context, top: MapReader, trigger: Trigger | None, position: Position
) -> EntityRef | None:
    """Under an entity_changed trigger, the entity that changed fills in what is left out."""
    changed = _changed_entity(trigger) if trigger else None
    if "entity" not in top:
        return changed
    written = top.map("entity")
    if written is None:
        return None
    context.check_keys(written, ("machine", "id", "state", "create", "wait"), allows_no_notes=True)
    machine = written.name("machine", required=changed is None) or (changed and changed.machine)
    entity_id = changed.id if changed and "id" not in written else _id(context, written, position)
    states, create = written.names("state"), written.boolean("create")
    if "state" in written and not states and context.one_or_many(written.entries["state"].value):
        context.intact = False
    with context.only_for_saves():
        wait = context.wait_time(written, "wait")
    if not (machine and entity_id):
        return None
    spans = {**(changed.spans if changed else {}), **spans_of(written, "state")}
    wait = DAY_SECONDS if wait is None else wait
    return EntityRef(machine, entity_id, tuple(states), create, spans, wait)


def _changed_entity(trigger: Trigger) -> EntityRef | None:
    if trigger.spec is not ENTITY_CHANGED or trigger.args["machine"] is None:
        return None
    span = trigger.spans["machine"]
    spans = {"": trigger.spans[""], "machine": span, "id": span}
    return EntityRef(trigger.args["machine"], Template("{{trigger.entity_id}}"), spans=spans)


def _id(context: Context, written: MapReader, position: Position) -> Template | None:
    node = written.node("id", required=True)
    if node is None or context.name(node, '"id"') is None:
        return None
    return parse_template(context, node, '"id"', position.used_as(Use.NAME))
