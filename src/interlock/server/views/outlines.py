"""The shape of a workflow or a machine, for drawing."""

from collections.abc import Sequence
from dataclasses import asdict

from interlock.core.machine import Machine
from interlock.definition.diagnostics import Span
from interlock.definition.duration import format_duration
from interlock.definition.expression import Expression
from interlock.definition.jsontext import compact_json
from interlock.definition.template import Template
from interlock.definition.text import cut
from interlock.definition.workflow import Step, Workflow
from interlock.server.views.common import Json
from interlock.server.views.machines import move

# The first of these that a step or a trigger has says most about it.
_TELLING = (
    *("event", "text", "message", "url", "topic", "on", "emoji", "workflow", "status"),
    *("duration", "cron", "interval", "machine", "to"),
)
_LONGEST_DETAIL = 200


def workflow(definition: Workflow) -> Json:
    trigger = definition.trigger
    return {
        "name": definition.name,
        "description": definition.description,
        "trigger": {
            "on": trigger.on,
            "detail": _detail(dict(trigger.args)),
            "filter": trigger.filter and trigger.filter.source,
            "line": trigger.spans.get("", Span()).line,
        },
        "machine": definition.entity and definition.entity.machine,
        "inputs": {name: asdict(declared) for name, declared in definition.inputs.items()},
        "steps": _steps(definition.steps),
        "on_failure": _steps(definition.on_failure),
    }


def machine(rules: Machine) -> Json:
    return {
        "name": rules.name,
        "initial": rules.initial,
        "final": rules.final,
        "states": rules.states,
        "transitions": [move(edge) for edge in rules.edges],
    }


def _steps(steps: Sequence[Step]) -> list[Json]:
    return [
        {
            "id": step.id,
            "name": step.name,
            "action": step.action,
            "detail": _detail(dict(step.args)),
            "if": step.condition and step.condition.source,
            "for_each": _items(step),
            "continue_on_error": step.continue_on_error,
            "line": step.spans.get("", Span()).line,
            "blocks": {key: _steps(block) for key, block in step.blocks.items() if block},
        }
        for step in steps
    ]


def _items(step: Step) -> str | None:
    if step.for_each is None:
        return None
    if isinstance(step.for_each, Expression):
        return step.for_each.source
    return cut(compact_json(step.for_each.value), _LONGEST_DETAIL)


def _detail(args: dict[str, object]) -> str | None:
    for name in _TELLING:
        value = args.get(name)
        if isinstance(value, Template):
            value = value.source
        if isinstance(value, str):
            return cut(value, _LONGEST_DETAIL)
        if isinstance(value, int):
            return format_duration(value)
    return None
