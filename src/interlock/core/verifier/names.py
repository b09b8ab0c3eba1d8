"""What each name in a workflow stands for, and which variables a change of it renews."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from interlock.core.inputs import inputs_from
from interlock.core.machine import Machine
from interlock.core.verifier.approvals import Approvals
from interlock.core.verifier.entities import Entity
from interlock.core.verifier.flow import Later
from interlock.core.verifier.logic import Assign, Update, Variable
from interlock.core.verifier.roots import unknown_at
from interlock.core.verifier.unknowns import SCALAR_TYPES, Unknown
from interlock.definition.control import Node, Program, lower
from interlock.definition.scope import MISSING, canonical_path
from interlock.definition.template import Placeholder, Template
from interlock.definition.template.filters import as_text
from interlock.definition.workflow import LOOP_NAMES, EntityRef, Input, Path, Step, Workflow

V = TypeVar("V", bound=Variable)

# The parts of `trigger` that Interlock fills in itself, whatever the payload holds.
_BUILT_IN = ("author", "channel_id", "timestamp", "emoji", "message_id", "is_reply")
# MISSING: the step has no output. None: its output lacks the field.
FLAG_VALUES = (MISSING, None, False, True)


@dataclass(eq=False)
class Run:
    """A run of the workflow being verified, or of a workflow that it calls."""

    workflow: Workflow
    # The calling step, and its place.
    call: Step | None = None
    caller: Place | None = None
    moved: set[Entity] = field(default_factory=set)

    @cached_property
    def program(self) -> Program:
        return lower(self.workflow)

    @cached_property
    def lineage(self) -> tuple[Run, ...]:
        """Its callers, outermost first, and then itself."""
        return (*self.caller.run.lineage, self) if self.caller else (self,)

    @cached_property
    def passed(self) -> Mapping[str, Any]:
        inputs = self.call.args["inputs"] if self.call else None
        return inputs.value if inputs and isinstance(inputs.value, dict) else {}

    @cached_property
    def events_asked_for(self) -> frozenset[str | None]:
        steps = self.workflow.all_steps.values()
        return frozenset(step.args["for"] for step in steps if step.traits.asks_approval)

    @cached_property
    def ending(self) -> Variable:
        return Variable(("completed", "cancelled", "failed"), initial=["completed"])

    @cached_property
    def failed_step(self) -> Variable:
        return Variable(tuple(self.workflow.all_steps))


class Place(NamedTuple):
    """Where a name is read."""

    run: Run
    entity: Entity | None = None
    # The step whose items `item` and `index` are.
    loop: str | None = None
    in_on_failure: bool = False


class Name(NamedTuple):
    run: Run
    # The dotted form. `item` and `index` are under ("loop", the id of their step).
    path: Path


class Slot(NamedTuple):
    name: Name
    filter: str | None


# An id as text and slots, so that two spellings of one id are equal.
Identity = tuple[str | Slot, ...]


class Names:
    def __init__(self, machines: Mapping[str, Machine]) -> None:
        self._machines = machines
        self._variables: dict[Hashable, Any] = {}
        self._of_run: dict[Run, list[Variable]] = defaultdict(list)
        self._readers: dict[Name, list[Variable]] = defaultdict(list)
        self._entities: dict[tuple[str, Identity], Entity] = {}
        self._identities: dict[Entity, Identity] = {}
        # For each entity, the runs that name it, and the run in whose terms its id is given.
        self.users: dict[Entity, set[Run]] = defaultdict(set)
        self.home: dict[Entity, Run] = {}

    # Entities

    def entity(self, ref: EntityRef | None, place: Place) -> Entity | None:
        if ref is None or ref.machine not in self._machines:
            return None
        identity = self.identity(ref.id, place)
        if (entity := self._entities.get((ref.machine, identity))) is None:
            entity = Entity(self._machines[ref.machine], ref.id.source)
            self._entities[ref.machine, identity] = entity
            self._identities[entity] = identity
            self.home[entity] = home_of(identity, place.run)
            self._register(entity.known, self.home[entity], _slots(identity))
        self.users[entity].add(place.run)
        return entity

    def approvals(self, run: Run, entity: Entity, event: str) -> Approvals:
        """Each run has its own approvals: a called workflow shares none with its caller."""
        key = (run, entity, "approvals", event)
        if key not in self._variables:
            approvals = self._keep(key, Approvals(), run, _slots(self._identities[entity]))
            entity.approvals[approvals] = run
        found: Approvals = self._variables[key]
        return found

    def identity(self, template: Template, place: Place) -> Identity:
        parts: list[str | Slot] = []
        at = 0
        for placeholder in template.placeholders:
            parts += [template.source[at : placeholder.start], *self._fill(placeholder, place)]
            at = placeholder.end
        parts.append(template.source[at:])
        joined: list[str | Slot] = []
        for part in filter(None, parts):
            if isinstance(part, str) and joined and isinstance(joined[-1], str):
                joined[-1] += part
            else:
                joined.append(part)
        return tuple(joined)

    def _fill(self, placeholder: Placeholder, place: Place) -> Identity:
        name = self.name(placeholder.path, place)
        if placeholder.filter is None:
            if name.path == ("entity", "id") and place.entity:
                return self._identities[place.entity]
            passed = _passed(name)
            if isinstance(passed, str | int) and place.run.caller:
                return self.identity(Template(as_text(passed)), place.run.caller)
        if name.path[0] == "trigger" and _is_from_payload(name):
            name = Name(name.run, ("payload", *name.path[1:]))
        return (Slot(name, placeholder.filter),)

    # Values

    def name(self, path: Path, place: Place) -> Name:
        path = canonical_path(path, place.run.workflow.all_steps)
        if path[0] in LOOP_NAMES and place.loop:
            path = ("loop", place.loop, *path)
        return Name(place.run, path)

    def tracked(self, name: Name, place: Place) -> Variable | None:
        """The variable for a name whose every value is known, and set as the run goes."""
        match name.path:
            case ("entity", "state") if place.entity:
                return place.entity.known
            case ("error", "step") if place.in_on_failure:
                return name.run.failed_step
            case ("steps", step, "output", flag) if step in name.run.program.nodes:
                return self.flags(name.run, name.run.program.nodes[step]).get(flag)
        return None

    def value(self, name: Name) -> Unknown:
        """The variable for any other name."""
        if name not in self._variables:
            passed = _passed(name)
            if (same := self._passed_on(name, passed)) is not None:
                return self.value(same)
            unknown = self._keep(name, unknown_at(name.path, name.run.workflow), name.run, [name])
            if is_literal(passed):
                unknown.initial = unknown.equals(passed)
        found: Unknown = self._variables[name]
        return found

    def _passed_on(self, name: Name, passed: Any) -> Name | None:
        """The caller's name for a text that it hands over unchanged."""
        caller, declared = name.run.caller, name.run.workflow.inputs.get(name.path[-1], Input())
        is_unchanged = declared.type == "string" and declared.default is None
        if caller is None or not isinstance(passed, str) or not is_unchanged:
            return None
        if (only := Template(passed).whole) and only.filter is None:
            source = self.name(only.path, caller)
            return source if _is_text(source) else None
        return None

    def term(self, shape: Hashable, reads: Iterable[Name], place: Place) -> Unknown:
        """The variable for a sub-expression that the verifier does not analyse."""
        names = list(reads)
        entity = place.entity if any(name.path[0] == "entity" for name in names) else None
        key = (place.run, entity, shape)
        if key not in self._variables:
            id_reads = _slots(self._identities[entity]) if entity else []
            unknown = self._keep(key, Unknown(assumes_type=True), place.run, [*names, *id_reads])
            if entity and any(map(changes_with_entity, names)):
                entity.readers.append(unknown)
        found: Unknown = self._variables[key]
        return found

    def flags(self, run: Run, node: Node) -> Mapping[str, Variable]:
        """A variable for each of the step's flags that the workflow reads."""
        key = (run, node)
        if key not in self._variables:
            is_read = partial(run.workflow.reads_part_of, "steps", node.id, "output")
            read = filter(is_read, node.flag_names)
            self._variables[key] = {name: Variable(FLAG_VALUES, [MISSING]) for name in read}
            self._of_run[run] += self._variables[key].values()
        found: Mapping[str, Variable] = self._variables[key]
        return found

    def flag_so_far(self, run: Run, loop: str, node: Node, flag: str) -> Variable:
        """The value that the items of a loop have given so far to a flag of a step in it."""
        key = (run, loop, node, flag)
        if key not in self._variables:
            so_far = self._keep(key, Variable(FLAG_VALUES, [MISSING]), run, [])
            so_far.neighbour = self.flags(run, node)[flag]
        found: Variable = self._variables[key]
        return found

    def switch(self, run: Run, node: Node, purpose: str) -> Variable:
        """A boolean, at first false, for a fact that the interpreter keeps in its frames."""
        key = (run, node, purpose)
        if key not in self._variables:
            self._keep(key, Variable((False, True), [False]), run, [])
        found: Variable = self._variables[key]
        return found

    def _keep(self, key: Hashable, variable: V, run: Run, reads: Iterable[Name]) -> V:
        self._variables[key] = variable
        self._register(variable, run, reads)
        return variable

    def _register(self, variable: Variable, run: Run, reads: Iterable[Name]) -> None:
        self._of_run[run].append(variable)
        for name in reads:
            self._readers[Name(name.run, name.path[:2])].append(variable)

    # Changes

    def restart(self, run: Run) -> Later:
        return lambda: (Assign(v, v.initial) for v in (*self._of_run[run], run.ending))

    def renew(
        self, run: Run, root: str, key: str, known: Mapping[Path, Any] | None = None
    ) -> Later:
        """`root.key` has changed. `known` holds the new values that are literals, by path."""

        def updates() -> Iterator[Update]:
            for name in (Name(run, (root, key)), Name(run, (root,))):
                yield from (Assign(v, v.renewed) for v in self._readers.get(name, ()))
            for path, value in (known or {}).items():
                if is_literal(value) and (variable := self._variables.get(Name(run, path))):
                    yield variable.becomes(value)

        return updates


def is_literal(value: Any) -> bool:
    return type(value) in SCALAR_TYPES and not (isinstance(value, str) and "{{" in value)


def changes_with_entity(name: Name) -> bool:
    return name.path[0] == "entity" and name.path[1:] not in (("id",), ("machine",))


def home_of(identity: Identity, run: Run) -> Run:
    """The innermost run whose values the id reads."""
    runs = [name.run for name in _slots(identity)]
    return max(runs, key=lambda each: len(each.lineage), default=run.lineage[0])


def _slots(identity: Identity) -> list[Name]:
    return [part.name for part in identity if isinstance(part, Slot)]


def _is_from_payload(name: Name) -> bool:
    spec = name.run.workflow.trigger.spec
    return len(name.path) > 1 and name.path[1] not in (*_BUILT_IN, *spec.variables)


def _is_text(name: Name) -> bool:
    match name.path:
        case ("trigger", key, *_):
            return key != "is_reply"
        case ("inputs", key) if key in name.run.workflow.inputs:
            return name.run.workflow.inputs[key].type == "string"
    return False


def _passed(name: Name) -> Any:
    """The value that the calling step wrote for a name in the called workflow, or MISSING."""
    run, (root, *keys) = name
    if run.call is None or len(keys) != 1 or any("{{" in key for key in run.passed):
        return MISSING
    if root not in ("inputs", "payload") and not (root == "trigger" and _is_from_payload(name)):
        return MISSING
    passed = run.passed.get(keys[0], MISSING)
    if keys[0] in run.workflow.inputs and (passed is MISSING or is_literal(passed)):
        given = {} if passed is MISSING else {keys[0]: passed}
        passed = inputs_from(run.workflow.inputs, given).get(keys[0], MISSING)
        # A default is never rendered, whatever braces it holds.
        passed = passed if is_literal(passed) else MISSING
    if root == "trigger" and passed is not None:
        return as_text(passed) if type(passed) in SCALAR_TYPES else MISSING
    return passed
