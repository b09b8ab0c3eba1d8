"""Which names an expression or a template may read at each place in a file."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from interlock.definition.actions import BUILT_IN_ACTIONS
from interlock.definition.document import Problems, listed, quoted
from interlock.definition.fields import TriggerSpec
from interlock.definition.headers import is_credential
from interlock.definition.parse.outline import Outline
from interlock.definition.scope import canonical_path
from interlock.definition.suggest import look_alike, slip_of
from interlock.definition.template import ROOTS as ROOTS
from interlock.definition.triggers import ENTITY_CHANGED, MANUAL, TRIGGER_FIELDS
from interlock.definition.workflow import Input, Path

_BEFORE_THE_RUN = ("trigger", "payload", "headers", "inputs", "workflow", "entity")
_EFFECT_ROOTS = ("entity", "data", "event", "actor", "secrets")
_FIELDS = {
    "entity": ("machine", "id", "state", "seq"),
    "error": ("step", "code", "message", "maybe_happened"),
    "run": ("id", "resume_url"),
    "workflow": ("id", "name"),
}
_INPUT_TYPES = {
    "string": "text",
    "integer": "a number",
    "number": "a number",
    "boolean": "a boolean",
}
_OUTPUT_TYPES = {
    ("request_approval", "approved"): "a boolean",
    ("request_approval", "timed_out"): "a boolean",
    ("wait_for", "timed_out"): "a boolean",
    ("call_webhook", "ok"): "a boolean",
    ("call_webhook", "status"): "a number",
}
_FOREIGN_WORDS = {
    **dict.fromkeys(("true", "false"), "an expression writes true and false in lower case"),
    **dict.fromkeys(("null", "none", "nil"), "to ask whether a name has a value, use exists(name)"),
}
# What people write after `trigger.` for a part of an entity's change, and how it is spelt.
_OF_A_CHANGE: dict[str, Path] = {
    "data": ("payload",),
    "payload": ("payload",),
    "entity": ("entity",),
    "from_state": ("trigger", "from"),
    "to_state": ("trigger", "to"),
}
_DATA = ("data", "payload")
_FLAT_OUTPUT = re.compile(r"steps_(.+)_output_(.+)")
_WORD = re.compile(r"[\w-]{1,200}")


class Doubt(NamedTuple):
    """Why a name may have no value. `meant` is the name that was most likely meant."""

    code: str
    reason: str
    hint: str | None = None
    meant: Path | None = None
    # False if the name may have a value all the same.
    is_sure: bool = True
    # True if only a loop's first item lacks it, so that `exists` or `default` is all it needs.
    is_of_first_item: bool = False


class Vocabulary(Protocol):
    def canonical(self, path: Path) -> Path: ...

    def doubt(self, path: Path, scope: Scope) -> Doubt | None: ...

    def type_of(self, path: Path) -> str | None:
        """One of "text", "a number" or "a boolean", if a canonical name never has another type."""

    def choices_of(self, path: Path) -> tuple[Any, ...]: ...

    def is_always_set(self, path: Path) -> bool: ...

    def is_always_empty(self, path: Path) -> bool: ...


@dataclass(frozen=True)
class Scope:
    """One place in a file. Scopes derived with `but` add to the same `reads`."""

    vocabulary: Vocabulary = field(compare=False)
    reads: set[Path] = field(default_factory=set, compare=False)
    # A doubtful name is an error here, even under `exists` or `default`.
    strict: bool = False
    # In the text of a message, which shows a missing value, or in what picks something out.
    in_message: bool = False
    in_name: bool = False
    in_run: bool = False
    in_loop: bool = False
    after_failure: bool = False
    has_entity: bool = False
    has_event: bool = False
    has_secrets: bool = False

    def but(self, **changes: bool) -> Scope:
        return replace(self, vocabulary=self.vocabulary, reads=self.reads, **changes)

    def afresh(self) -> Scope:
        return replace(self, reads=set())


@dataclass
class WorkflowVocabulary:
    problems: Problems
    outline: Outline
    # None if the trigger is itself wrong; nothing of it is then doubted.
    trigger: TriggerSpec | None
    inputs: Mapping[str, Input]
    # The steps that have an output by the place being read.
    finished: set[str] = field(default_factory=set)
    # The steps that have begun by then, and those of the loops round it, on an earlier item.
    begun: set[str] = field(default_factory=set)
    # The steps of the loops so far. Inside its loop, each has the output of the previous item.
    repeated: set[str] = field(default_factory=set)
    _canonical: dict[Path, Path] = field(default_factory=dict)

    @cached_property
    def _trigger_fields(self) -> Collection[str]:
        own = self.trigger.variables if self.trigger else ()
        return dict.fromkeys((*TRIGGER_FIELDS, *own, *self.inputs))

    def canonical(self, path: Path) -> Path:
        if path not in self._canonical:
            self._canonical[path] = canonical_path(path, self.outline.steps)
        return self._canonical[path]

    def doubt(self, path: Path, scope: Scope) -> Doubt | None:
        root = path[0]
        if root not in ROOTS:
            return self._unknown_root(path, scope)
        if misplaced := _misplaced(root, scope):
            of_change = self.trigger is ENTITY_CHANGED and path[:2] == ("event", "data")
            meant = ("payload", *path[2:]) if of_change else None
            return Doubt("name-out-of-place", *misplaced, meant)
        if len(path) == 1:
            return None
        if root in _FIELDS:
            return _among(self.problems, path, 1, _FIELDS[root], quoted(root))
        if root == "steps":
            return self._step(path)
        if root == "inputs":
            hint = 'declare it under "inputs"'
            doubt = self._declared(
                path, self.inputs, "unknown-input", "no such input is declared", hint
            )
            # With none declared, a run by hand takes any.
            return doubt and doubt._replace(is_sure=bool(self.inputs))
        if root == "vars":
            return self._variable(path)
        return self._of_trigger(path) if root in ("trigger", "payload", "headers") else None

    def type_of(self, path: Path) -> str | None:
        match path:
            case ("trigger", "is_reply"):
                return "a boolean"
            case ("trigger", _, *_):
                return "text"
            case ("inputs", name) if name in self.inputs:
                return _INPUT_TYPES.get(self.inputs[name].type)
            case ("steps", name, "output", output) if name in self.outline.steps:
                return _OUTPUT_TYPES.get((self.outline.steps[name].action, output))
        return None

    def choices_of(self, path: Path) -> tuple[Any, ...]:
        match path:
            case ("inputs", name) if name in self.inputs:
                return self.inputs[name].choices
        return ()

    def is_always_set(self, path: Path) -> bool:
        own = self.trigger.variables if self.trigger else ()
        return len(path) == 2 and path[0] == "trigger" and path[1] in (*TRIGGER_FIELDS, *own)

    def is_always_empty(self, path: Path) -> bool:
        """Under a trigger with a body, whose own field of that name does not reach `trigger`."""
        spec = self.trigger
        if spec is None or not spec.has_payload or path[0] != "trigger":
            return False
        return path[1:] in (("message_id",), ("emoji",)) or (
            path[1:] == ("author",) and spec.name == "webhook"
        )

    def may_be_set(self, variable: str, but_by: str | None = None) -> bool:
        return not self.begun.isdisjoint(self.outline.variables[variable] - {but_by})

    def _variable(self, path: Path) -> Doubt | None:
        variables, hint = self.outline.variables, 'give it a value with an earlier "set" step'
        if path[1] in variables and not self.may_be_set(path[1]):
            return Doubt("later-step", "the step that sets it has not run by then", hint)
        return self._declared(path, variables, "unknown-variable", "no step sets it", hint)

    def _declared(
        self, path: Path, names: Collection[str], code: str, reason: str, hint: str
    ) -> Doubt | None:
        if path[1] in names:
            return None
        return Doubt(code, reason, hint, _corrected(self.problems, path, 1, names))

    def _of_trigger(self, path: Path) -> Doubt | None:
        spec, root = self.trigger, path[0]
        if spec is None:
            return None
        if root == "headers":
            return _of_headers(spec, path[1])
        if path[1] in self.inputs:
            return None
        if spec is ENTITY_CHANGED and root == "trigger" and path[1] in _OF_A_CHANGE:
            reason = f"an entity_changed trigger has no {quoted(path[1])}"
            return Doubt("unknown-name", reason, meant=(*_OF_A_CHANGE[path[1]], *path[2:]))
        if spec is MANUAL and self.inputs and path[:2] == ("trigger", "inputs"):
            return Doubt("unknown-name", 'a manual trigger has no "inputs"', meant=path[1:])
        # The body of a manual run is its inputs, and those that are not declared are refused.
        if spec.has_payload and not (spec is MANUAL and self.inputs):
            return None
        if root == "payload" and spec is MANUAL:
            return _among(self.problems, path, 1, self.inputs, "the payload of this workflow")
        if root == "payload":
            hint = 'read "trigger" instead, or declare it under "inputs"'
            return Doubt("unknown-name", f"a {spec.name} trigger has no payload", hint)
        fields = self._trigger_fields
        if path[1] in fields and len(path) > 2:
            return Doubt("unknown-name", f"trigger.{path[1]} has no fields", meant=path[:2])
        return _among(self.problems, path, 1, fields, f"a {spec.name} trigger")

    def _step(self, path: Path) -> Doubt | None:
        steps, name = self.outline.steps, quoted(path[1])
        if path[1] not in steps:
            return self._unknown_step(path)
        if path[1] in self.finished:
            return self._output(path)
        if path[1] not in self.repeated:
            hint = "only the outputs of earlier steps can be read"
            return Doubt("later-step", f"the step {name} has not run by then", hint)
        reason = f"at the loop's first item, the step {name} has not run by then"
        hint = 'read the previous item\'s output with "default" or "exists"'
        early = Doubt("later-step", reason, hint, is_sure=False, is_of_first_item=True)
        return self._output(path) or early

    def _output(self, path: Path) -> Doubt | None:
        steps, name = self.outline.steps, quoted(path[1])
        if len(path) > 2 and path[2] != "output":
            meant = _corrected(self.problems, path, 2, ["output"])
            reason = 'the results of a step are under "output"'
            return Doubt("unknown-name", reason, meant=meant or (*path[:2], "output", *path[2:]))
        outputs = steps[path[1]].outputs
        if len(path) < 4 or outputs is None:
            return None
        action = steps[path[1]].action
        if action == "call_webhook" and path[3] == "body" and len(path) > 4:
            meant = (*path[:3], "json", *path[4:])
            return Doubt("unknown-output", '"body" is text, and has no fields', meant=meant)
        if path[3] == "vars" and len(path) > 4 and not steps[path[1]].waits:
            reason = f"{name} does not wait for its workflow, so it gets none of its variables"
            return Doubt("unknown-variable", reason, 'remove "wait: false"')
        doubt = _among(self.problems, path, 3, outputs, f"the output of {name}")
        # Nothing holds a plug-in to the outputs that it declares.
        is_sure = not action or action in BUILT_IN_ACTIONS
        return doubt and doubt._replace(code="unknown-output", is_sure=is_sure)

    def _unknown_step(self, path: Path) -> Doubt:
        reason = f"there is no step {quoted(path[1])}"
        meant = _corrected(self.problems, path, 1, self.outline.steps)
        return Doubt("unknown-step", reason, "name an earlier step", meant)

    def _unknown_root(self, path: Path, scope: Scope) -> Doubt:
        hint = "a name starts with its source, such as trigger, payload, steps or vars"
        hint = _FOREIGN_WORDS.get(path[0].lower()) or look_alike(path[0]) or hint
        doubt = Doubt("unknown-name", "there is no such name", hint)
        if path[0].lower() in _FOREIGN_WORDS:
            return doubt
        if not all(map(_WORD.fullmatch, path)):
            return doubt
        flat = _FLAT_OUTPUT.fullmatch(path[0])
        if flat and self.canonical(path) == path and scope.in_run:
            return self._unknown_step(("steps", flat[1], "output", flat[2], *path[1:]))
        return doubt._replace(meant=self._meant(path))

    def _meant(self, path: Path) -> Path | None:
        """The likeliest name for one whose first part is left out, misspelt or joined by `_`."""
        spec, root = self.trigger, path[0]
        head, _, tail = root.partition("_")
        if spec is ENTITY_CHANGED and root == "data" and len(path) > 1:
            return ("payload", *path[1:])
        if root in self.outline.variables:
            return ("vars", *path)
        if root in self.inputs:
            return ("inputs", *path)
        if root in self.outline.steps and len(path) > 1:
            return ("steps", root, "output", *path[2 if path[1] == "output" else 1 :])
        if root in (*TRIGGER_FIELDS, *(spec.variables if spec else ())):
            return ("trigger", *path)
        if tail and (near := self.problems.nearest(head, ("trigger", "steps")) or head) in ROOTS:
            dotted = self.canonical((f"{near}_{tail}", *path[1:]))
            return dotted if dotted[0] in ROOTS else (near, tail, *path[1:])
        of_body = ("trigger", *path) if spec and spec.has_payload else None
        misspelt = _corrected(self.problems, path, 0, ROOTS)
        return (of_body or misspelt) if len(path) == 1 else (misspelt or of_body)


@dataclass
class EffectVocabulary:
    """A machine's effect sees the transition, and nothing of the run that asked for it."""

    problems: Problems

    def canonical(self, path: Path) -> Path:
        return path

    def type_of(self, path: Path) -> str | None:
        return None

    def choices_of(self, path: Path) -> tuple[Any, ...]:
        return ()

    def is_always_set(self, path: Path) -> bool:
        return False

    def is_always_empty(self, path: Path) -> bool:
        return False

    def doubt(self, path: Path, scope: Scope) -> Doubt | None:
        root = path[0]
        if root not in _EFFECT_ROOTS:
            hint = "an effect reads entity.*, data.*, event, actor and secrets.*"
            meant = _corrected(self.problems, path, 0, _EFFECT_ROOTS)
            # "date" is a slip away from "data", but nobody writes that without a field.
            slip = slip_of(root, (*_EFFECT_ROOTS, *ROOTS) if len(path) > 1 else ("event", "actor"))
            is_ours = root in ROOTS or slip is not None
            return Doubt("unknown-name", "an effect cannot read it", hint, meant, is_sure=is_ours)
        if len(path) > 1 and root in ("event", "actor"):
            return Doubt("unknown-name", f"{quoted(root)} has no fields", meant=(root,))
        if len(path) > 1 and root == "entity":
            return _among(self.problems, path, 1, _FIELDS[root], quoted(root))
        return None


def is_misspelt(path: Path, meant: Path, scope: Scope) -> bool:
    """Whether a name that is none of ours was surely meant as one, and not for another tool."""
    if meant[0] != "secrets" and scope.vocabulary.doubt(meant, scope):
        return False
    # Any name may be a field of a body, so "trigger_name" proves nothing.
    is_flat = path[0].startswith("steps_") or (
        path[0].startswith("trigger_") and scope.vocabulary.is_always_set(meant)
    )
    is_slip = len(path) > 1 and slip_of(path[0], ROOTS) == meant[0]
    return is_flat or is_slip or path[1:2] == ("output",) or (path[0], meant[0]) == _DATA


def _of_headers(spec: TriggerSpec, name: str) -> Doubt | None:
    if spec.name != "webhook":
        return Doubt("unknown-name", f"a {spec.name} trigger has no headers", "use a webhook")
    if is_credential(name):
        hint = 'read another header, or check the sender with "verify"'
        return Doubt("unknown-name", "a header that may hold a credential is not kept", hint)
    return None


def _misplaced(root: str, scope: Scope) -> tuple[str, str] | None:
    if not scope.in_run and root not in _BEFORE_THE_RUN:
        return "this is read before the run starts", "read the trigger here, or move it to a step"
    if root in ("item", "index") and not scope.in_loop:
        return "this is outside any loop", 'give the step a "for_each"'
    if root == "error" and not scope.after_failure:
        return "nothing has failed here", 'move the step under "on_failure"'
    if root == "event" and not scope.has_event:
        return 'only "match" has an event', "read trigger.*, or the output of a wait_for step"
    if root == "entity" and not scope.has_entity:
        return "there is no entity here", 'add "entity: {machine: ..., id: ...}"'
    return None


def _among(
    problems: Problems, path: Path, index: int, fields: Collection[str], owner: str
) -> Doubt | None:
    if path[index] in fields:
        return None
    reason = f"{owner} has no {quoted(path[index])}"
    hint = f"it has {listed(fields, 'and') if fields else 'no fields'}"
    return Doubt("unknown-name", reason, hint, _corrected(problems, path, index, fields))


def _corrected(problems: Problems, path: Path, index: int, options: Collection[str]) -> Path | None:
    near = problems.nearest(path[index], options)
    return (*path[:index], near, *path[index + 1 :]) if near else None
