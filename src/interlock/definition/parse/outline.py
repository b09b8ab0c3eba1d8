"""A first look at the steps: their ids, actions and variables, which any other step may name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain

from interlock.definition.actions import BUILT_IN_ACTIONS, RUN_WORKFLOW, SET, WAIT_FOR
from interlock.definition.diagnostics import Span
from interlock.definition.document import List, Map, Node, Scalar, quoted
from interlock.definition.document.nodes import is_null
from interlock.definition.fields import ActionSpec, Kind
from interlock.definition.parse.context import Context
from interlock.definition.triggers import FIELDS_OF_EVENT

FindAction = Callable[[str], ActionSpec | None]

_STEP_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_ADDED_OUTPUTS = {"for_each": ("count", "results"), "continue_on_error": ("failed", "error")}


@dataclass(frozen=True, slots=True)
class OutlinedStep:
    span: Span
    # Empty for a group.
    action: str
    # None if they are not known beforehand.
    outputs: tuple[str, ...] | None
    # False for a `run_workflow` with `wait: false`.
    waits: bool


class Outline:
    """Reports bad ids and too many steps. Any other fault is left for the full parse."""

    def __init__(self, context: Context, find_action: FindAction | None) -> None:
        self._context = context
        self._find_action = find_action
        self._actions: dict[str, ActionSpec | None] = dict(BUILT_IN_ACTIONS)
        self._by_spelling: dict[str, str] = {}
        self._count = 0
        self.steps: dict[str, OutlinedStep] = {}
        # Each variable, with the ids of the steps that set it.
        self.variables: dict[str, set[str]] = {}
        # By a step's id: that id, and those of the steps inside it at any depth.
        self.within: dict[str, set[str]] = {}

    @property
    def too_long(self) -> bool:
        return self._count > self._context.limits.definition_steps

    def action(self, name: str) -> ActionSpec | None:
        if name not in self._actions:
            self._actions[name] = self._find_action(name) if self._find_action else None
        return self._actions[name]

    def add(self, block: Node | None, outer: tuple[str, ...] = ()) -> None:
        for step in block.items if isinstance(block, List) else ():
            if self.too_long:
                return
            self._count += 1
            if self.too_long:
                limit = self._context.limits.definition_steps
                message = (
                    f"the workflow has more than the limit of {limit} steps (definition_steps)"
                )
                hint = "move some into a workflow of their own, and use run_workflow"
                self._context.error(step.span, "too-many-steps", message, hint)
            elif isinstance(step, Map):
                self._add_step(
                    {k: e.value for k, e in step.entries.items() if not is_null(e.value)}, outer
                )

    def _add_step(self, fields: dict[str, Node], outer: tuple[str, ...]) -> None:
        action, step_id = fields.get("action"), fields.get("id")
        spec = self.action(action.text) if isinstance(action, Scalar) else None
        if isinstance(step_id, Scalar) and step_id.type != "invalid":
            self._check_id(step_id)
            wait = fields.get("wait") if spec is RUN_WORKFLOW else None
            waits = not (isinstance(wait, Scalar) and wait.text.lower() == "false")
            outputs = _outputs(spec, fields)
            step = OutlinedStep(step_id.span, spec.name if spec else "", outputs, waits)
            self.steps.setdefault(step_id.text, step)
        own = step_id.text if isinstance(step_id, Scalar) else ""
        for each in (*outer, own):
            self.within.setdefault(each, set()).add(own)
        for variable in _variables(fields) if spec is SET else ():
            self.variables.setdefault(variable, set()).add(own)
        blocks = [k for k, f in spec.fields.items() if f.kind is Kind.STEPS] if spec else ["steps"]
        for key in fields:
            if key in blocks:
                self.add(fields[key], (*outer, own))

    def _check_id(self, node: Scalar) -> None:
        context, name = self._context, quoted(node.text)
        if not _STEP_ID.fullmatch(node.text):
            hint = 'use 1 to 64 ASCII letters, digits, "_" and "-"; "name" takes any text'
            context.error(node.span, "bad-step-id", f"{name} cannot be a step's id", hint)
        spelling = node.text.replace("-", "_")
        other = self._by_spelling.setdefault(spelling, node.text)
        if other not in self.steps:
            return
        line = self.steps[other].span.line
        message = f"the step id {name} is already used on line {line}"
        if other != node.text:
            message = f"{name} and {quoted(other)} on line {line} are one name in expressions"
        context.error(node.span, "duplicate-step-id", message, "give each step an id of its own")
        context.intact = False


def _variables(fields: Mapping[str, Node]) -> tuple[str, ...]:
    named = (fields.get(key) for key in SET.fields)
    return tuple(name for each in named if isinstance(each, Map) for name in each.entries)


def _outputs(spec: ActionSpec | None, fields: Mapping[str, Node]) -> tuple[str, ...] | None:
    of_no_action = None if "action" in fields else ("failed",)
    own: tuple[str, ...] | None = spec.outputs if spec else of_no_action
    on = fields.get("on")
    if spec is SET:
        own = _variables(fields)
    elif spec is WAIT_FOR and isinstance(on, Scalar) and on.text in FIELDS_OF_EVENT:
        own = ("timed_out", "event_id", "event", *FIELDS_OF_EVENT[on.text])
    if own is None:
        return None
    added = (names for key, names in _ADDED_OUTPUTS.items() if key in fields)
    return tuple(dict.fromkeys(chain(own, *added)))
