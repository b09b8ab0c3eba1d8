"""A first look at the steps: their ids, actions and variables, which any other step may name."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import chain

from interlock.definition.actions import BUILT_IN_ACTIONS, SET
from interlock.definition.diagnostics import Span
from interlock.definition.document import List, Map, Node, Scalar, quoted
from interlock.definition.document.nodes import is_null
from interlock.definition.fields import ActionSpec, Kind
from interlock.definition.parse.context import Context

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


class Outline:
    """Reports bad ids and too many steps. Any other fault is left for the full parse."""

    def __init__(self, context: Context, find_action: FindAction | None) -> None:
        self._context = context
        self._find_action = find_action
        self._actions: dict[str, ActionSpec | None] = dict(BUILT_IN_ACTIONS)
        self._by_spelling: dict[str, str] = {}
        self._count = 0
        self.steps: dict[str, OutlinedStep] = {}
        self.variables: dict[str, None] = {}

    @property
    def too_long(self) -> bool:
        return self._count > self._context.limits.definition_steps

    def action(self, name: str) -> ActionSpec | None:
        if name not in self._actions:
            self._actions[name] = self._find_action(name) if self._find_action else None
        return self._actions[name]

    def add(self, block: Node | None) -> None:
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
                    {k: e.value for k, e in step.entries.items() if not is_null(e.value)}
                )

    def _add_step(self, fields: dict[str, Node]) -> None:
        action, step_id = fields.get("action"), fields.get("id")
        spec = self.action(action.text) if isinstance(action, Scalar) else None
        if isinstance(step_id, Scalar) and step_id.type != "invalid":
            self._check_id(step_id)
            step = OutlinedStep(step_id.span, spec.name if spec else "", _outputs(spec, fields))
            self.steps.setdefault(step_id.text, step)
        if spec is SET:
            for key in SET.fields:
                if isinstance(named := fields.get(key), Map):
                    self.variables.update(dict.fromkeys(named.entries))
        blocks = [k for k, f in spec.fields.items() if f.kind is Kind.STEPS] if spec else ["steps"]
        for key in fields:
            if key in blocks:
                self.add(fields[key])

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


def _outputs(spec: ActionSpec | None, keys: Collection[str]) -> tuple[str, ...] | None:
    of_no_action = None if "action" in keys else ("failed",)
    own: tuple[str, ...] | None = spec.outputs if spec else of_no_action
    if own is None:
        return None
    added = (names for key, names in _ADDED_OUTPUTS.items() if key in keys)
    return tuple(dict.fromkeys(chain(own, *added)))
