"""Checks that need no paths: names of machines, events, states and workflows, and effects' URLs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from interlock.core.authority import ANYONE, name_key
from interlock.core.machine import Machine
from interlock.core.machine.analysis import CREATED, states_announced
from interlock.core.machine.endpoints import certainly_owning_edge
from interlock.core.verifier.passed_values import missing_data, unset_variables, wrong_inputs
from interlock.core.wording import MOST_SUGGESTIONS, did_you_mean_one_of, one_of
from interlock.definition.diagnostics import MOST_OF_A_LEVEL, Diagnostic, Span
from interlock.definition.expression import Expression, nodes, walk
from interlock.definition.scope import canonical_path
from interlock.definition.workflow import EntityRef, Path, Spans, Step, Workflow, span_of

FindWorkflow = Callable[[str], Workflow | None]

_STATE = ("entity", "state")
_MIGRATED = "migrated"


class References:
    def __init__(
        self, workflow: Workflow, machines: Mapping[str, Machine], find: FindWorkflow | None
    ) -> None:
        self._workflow = workflow
        self._machines = machines
        self._find = find
        self._unknown_names = 0

    def problems(self) -> list[Diagnostic]:
        found = [*self._start()]
        for step in self._workflow.all_steps.values():
            found += self._step(step)
        # Under entity_changed, the trigger and the entity may name their machine in one place.
        return list(dict.fromkeys(found))

    def _start(self) -> Iterator[Diagnostic]:
        workflow, trigger, entity = self._workflow, self._workflow.trigger, self._workflow.entity
        machine = self._machine_of(entity)
        if entity:
            yield from self._machine(entity.machine, entity.spans)
            yield from self._states(machine, entity.states, entity.spans, "state")
        if trigger.on == "entity_changed":
            named = trigger.args["machine"]
            if named and "machine" in trigger.spans:
                yield from self._machine(named, trigger.spans)
            changed = self._machines.get(named) if named else machine
            for key in ("to", "from"):
                yield from self._states(changed, trigger.args[key], trigger.spans, key)
            events = [event for event in trigger.args["event"] if event != CREATED]
            yield from self._events(changed, events, trigger.spans, "event")
            if changed and not self._unknown_names:
                yield from self._never_fires(changed)
        yield from self._compared(machine, trigger.filter, trigger.spans, "filter")
        for cancel_on in workflow.cancel_on:
            yield from self._awaited(machine, cancel_on.args, cancel_on.spans)

    def _never_fires(self, machine: Machine) -> Iterator[Diagnostic]:
        trigger = self._workflow.trigger
        if states_announced(trigger, machine):
            return
        error = self._error(
            span_of(trigger.spans, "from", "event", "to"),
            "never-fires",
            f'no transition of "{machine.name}" fits this trigger, so it never fires',
            '"from", "event" and "to" must all fit one transition; '
            'for one that stays in its state, name its "event"',
        )
        yield replace(error, spares_stored=True)

    def _step(self, step: Step) -> Iterator[Diagnostic]:
        machine, args, spans = (
            self._machine_of(self._workflow.entity_of(step)),
            step.args,
            step.spans,
        )
        if step.entity:
            yield from self._machine(step.entity.machine, step.entity.spans)
        yield from self._compared(machine, step.condition, spans, "if")
        traits = step.traits
        if traits.moves_entity:
            yield from self._events(machine, [args["event"]], spans, "event")
            yield from self._states(machine, [args["to"]], spans, "to")
            if machine:
                yield from missing_data(self._workflow, step, machine)
        if traits.asks_approval:
            yield from self._events(machine, [args["for"]], spans, "for")
            yield from self._overruled(machine, step)
        if traits.awaits_event:
            yield from self._awaited(machine, args, spans)
        if traits.sets_variables:
            for expression in (args["compute"] or {}).values():
                yield from self._compared(machine, expression, spans, "compute")
        if traits.sends_http:
            yield from self._bypass(step)
        if traits.calls_workflow:
            yield from self._callee(step)

    def _machine_of(self, entity: EntityRef | None) -> Machine | None:
        return self._machines.get(entity.machine) if entity else None

    def _machine(self, name: str, spans: Spans) -> Iterator[Diagnostic]:
        if name not in self._machines:
            hint = f"use {one_of(self._machines)}" if self._machines else "add its machine file"
            hint = did_you_mean_one_of(name, self._machines) or hint
            message = f'there is no machine "{name}"'
            yield self._error(span_of(spans, "machine"), "unknown-machine", message, hint)

    def _states(
        self, machine: Machine | None, names: Iterable[str | None], spans: Spans, key: str
    ) -> Iterator[Diagnostic]:
        for name in names:
            if machine and name is not None and not machine.has_state(name):
                yield from self._unknown("unknown-state", machine.no_such_state, name, spans, key)

    def _events(
        self, machine: Machine | None, names: Iterable[str | None], spans: Spans, key: str
    ) -> Iterator[Diagnostic]:
        for name in names:
            if machine and name is not None and not machine.has_event(name):
                yield from self._unknown("unknown-event", machine.no_such_event, name, spans, key)

    def _unknown(
        self, code: str, explain: Callable[..., tuple[str, str]], name: str, spans: Spans, key: str
    ) -> Iterator[Diagnostic]:
        self._unknown_names += 1
        if self._unknown_names <= MOST_OF_A_LEVEL:
            words = explain(name, suggest=self._unknown_names <= MOST_SUGGESTIONS)
            if name == "*":
                words = (words[0], "to mean any, leave the key out")
            yield self._error(span_of(spans, f"{key}.{name}", key), code, *words)

    def _awaited(
        self, machine: Machine | None, args: Mapping[str, Any], spans: Spans
    ) -> Iterator[Diagnostic]:
        if args["on"] == "entity_changed":
            yield from self._states(machine, args["to"], spans, "to")
            yield from self._change_compared(machine, "event", args["match"], spans, "match")
        yield from self._compared(machine, args["match"], spans, "match")

    def _compared(
        self, machine: Machine | None, expression: Expression | None, spans: Spans, key: str
    ) -> Iterator[Diagnostic]:
        if expression and _STATE in expression.reads:
            yield from self._states(machine, _compared_with(expression, _STATE), spans, key)
        if (trigger := self._workflow.trigger).on == "entity_changed":
            changed = self._machines.get(trigger.args["machine"])
            yield from self._change_compared(changed, "trigger", expression, spans, key)

    def _change_compared(
        self,
        machine: Machine | None,
        root: str,
        expression: Expression | None,
        spans: Spans,
        key: str,
    ) -> Iterator[Diagnostic]:
        if expression is None:
            return
        # A new entity comes from the state "".
        states = filter(None, _compared_with(expression, (root, "from"), (root, "to")))
        # A migration is an event for a wait, but not for a trigger.
        built_in = (CREATED, _MIGRATED) if root == "event" else (CREATED,)
        events = [e for e in _compared_with(expression, (root, "event")) if e not in built_in]
        found = (
            *self._states(machine, states, spans, key),
            *self._events(machine, events, spans, key),
        )
        yield from (replace(each, spares_stored=True) for each in found)

    def _overruled(self, machine: Machine | None, step: Step) -> Iterator[Diagnostic]:
        edges = machine.edges if machine and step.args["for"] else ()
        required = [e.requires for e in edges if e.requires and e.event == step.args["for"]]
        theirs = [name for each in required for name in each.approvers]
        ours = {name_key(each.source) for each in step.args["from"] or ()} - {ANYONE}
        ignored = {"from": ours - set(map(name_key, theirs)), "allow_self": step.args["allow_self"]}
        for key in filter(ignored.get, ignored) if required else ():
            is_partly = key == "from" and ignored[key] != ours
            what = f'{one_of(sorted(ignored[key]))} in "from"' if is_partly else f'"{key}"'
            yield Diagnostic(
                self._workflow.file,
                span_of(step.spans, key),
                "warning",
                "ignored-key",
                f"the machine has {one_of(theirs)} approve this, so {what} is ignored",
                'remove it; to ask others too, add an approval without "for"',
            )

    def _bypass(self, step: Step) -> Iterator[Diagnostic]:
        url = step.args["url"]
        if url and (owner := certainly_owning_edge(url, self._machines.values())):
            machine, event = owner[0].name, owner[1].event
            yield self._error(
                span_of(step.spans, "url"),
                "effect-bypass",
                f'this endpoint belongs to "{event}" of the machine "{machine}", '
                "and a call to it would get round the machine",
                f"use `action: transition` with `event: {event}`",
            )

    def _callee(self, step: Step) -> Iterator[Diagnostic]:
        name = step.args["workflow"]
        if self._find and (callee := self._find(name)):
            yield from wrong_inputs(self._workflow, step, callee)
            yield from unset_variables(self._workflow, step, callee)
        elif self._find:
            yield Diagnostic(
                self._workflow.file,
                span_of(step.spans, "workflow"),
                "warning",
                "unknown-workflow",
                f'there is no workflow "{name}", so what it does to entities cannot be checked',
                "check the name, or add that workflow",
            )

    def _error(self, span: Span, code: str, message: str, hint: str) -> Diagnostic:
        return Diagnostic(self._workflow.file, span, "error", code, message, hint)


def _compared_with(expression: Expression, *paths: Path) -> list[str]:
    return [text for node in walk(expression.tree) for text in _texts_compared(node, paths)]


def _texts_compared(node: nodes.Node, paths: tuple[Path, ...]) -> list[str]:
    """The texts that one operator or call compares with one of these names."""
    sides: tuple[nodes.Node, ...] = ()
    match node:
        case nodes.Binary("==" | "!=", left, right):
            sides = (left, right)
        case nodes.Call("contains", nodes.Tuple((nodes.Tuple(options), nodes.Name() as sought))):
            sides = (*options, sought)
    if not any(isinstance(s, nodes.Name) and canonical_path(s.path, ()) in paths for s in sides):
        return []
    return [s.value for s in sides if isinstance(s, nodes.Constant) and isinstance(s.value, str)]
