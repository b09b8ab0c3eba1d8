"""Checks a machine's graph and rules, once its file has parsed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from interlock.core.machine.paths import last_edges, path_to, states_leading_to
from interlock.core.wording import (
    MOST_SUGGESTIONS,
    did_you_mean_one_of,
    format_path,
    one_of,
    with_article,
)
from interlock.definition.diagnostics import Diagnostic, Level, Span, first_of
from interlock.definition.fields import as_written
from interlock.definition.machine import Edge, MachineDefinition, Rule
from interlock.definition.workflow import span_of
from interlock.formats.suggest import as_read, typo_of, unseen_difference


def check_machine(definition: MachineDefinition) -> list[Diagnostic]:
    """Every error and warning about the graph and its rules, in the order of the file."""
    checks = _Checks(definition)
    found = [*first_of(checks.errors()), *first_of(checks.warnings())]
    return sorted(found, key=lambda diagnostic: diagnostic.span)


class _Checks:
    def __init__(self, definition: MachineDefinition) -> None:
        self.machine = definition
        self.exits: dict[str, list[Edge]] = defaultdict(list)
        self.first_mention: dict[str, Span] = {}
        for edge in definition.edges:
            self.exits[edge.source].append(edge)
            if not edge.is_wildcard:
                self.first_mention.setdefault(edge.source, span_of(edge.spans, "from"))
            self.first_mention.setdefault(edge.target, span_of(edge.spans, "to"))
        # "*" also leads from the initial state, which only counts if it is not a typo of another.
        initial, entered = definition.initial, {edge.target for edge in definition.edges}
        never_entered = [state for state in self.first_mention if state not in entered]
        if self.exits[initial] and not _intended_state(initial, never_entered):
            self.first_mention.setdefault(initial, span_of(definition.spans, "initial"))
        self.suggestions = 0

    def errors(self) -> Iterator[Diagnostic]:
        yield from self._two_targets()
        yield from self._exits_from_final()
        yield from self._unmentioned()
        by_only_after: dict[str, list[Rule]] = defaultdict(list)
        for rule in self.machine.rules:
            yield from self._unknown_in(rule)
            by_only_after[rule.only_after].append(rule)
        for only_after, rules in by_only_after.items():
            if only_after in self.first_mention:
                yield from self._broken(only_after, rules)

    def warnings(self) -> Iterator[Diagnostic]:
        # From a mistyped initial state everything is unreachable, and saying so helps nobody.
        found = (
            [*first_of(self._unreachable())] if self.machine.initial in self.first_mention else []
        )
        found += first_of(self._dead_ends())
        yield from found
        blamed = {each.span for each in found}
        events = {edge.event: span_of(edge.spans) for edge in self.machine.edges}
        for kind, names in (("state", self.first_mention), ("event", events)):
            yield from (
                each for each in self._similar_names(kind, names) if each.span not in blamed
            )

    def _two_targets(self) -> Iterator[Diagnostic]:
        firsts: dict[tuple[str, str], Edge] = {}
        for edge in self.machine.edges:
            first = firsts.setdefault((edge.source, edge.event), edge)
            if first.target != edge.target:
                yield self._problem(
                    span_of(edge.spans, "to"),
                    "error",
                    "two-targets",
                    f'"{edge.event}" leads from "{edge.source}" to both "{first.target}" '
                    f'and "{edge.target}"',
                    _list_the_states(first, edge) or "give each outcome an event of its own",
                )
            elif first is not edge and edge_rules(first) != edge_rules(edge):
                yield self._problem(
                    span_of(edge.spans, "from"),
                    "error",
                    "two-rules",
                    f'"{edge.event}" from "{edge.source}" is listed already with other actors, '
                    "approvals or effect, and only the first would count",
                    _list_the_states(first, edge) or f'keep "{edge.source}" in one of the two',
                )

    def _exits_from_final(self) -> Iterator[Diagnostic]:
        for state in dict.fromkeys(self.machine.final):
            for edge in self.exits[state]:
                yield self._problem(
                    span_of(edge.spans, "from"),
                    "error",
                    "leaves-final",
                    f'"{state}" is final, but "{edge.event}" leads out of it',
                    f'remove this transition, or take "{state}" out of `final`',
                )

    def _unmentioned(self) -> Iterator[Diagnostic]:
        spans = self.machine.spans
        named = [("initial", self.machine.initial, span_of(spans, "initial"))]
        named += [("final", s, span_of(spans, f"final.{s}", "final")) for s in self.machine.final]
        for role, state, span in named:
            if state not in self.first_mention:
                yield self._unknown(
                    state, span, f'no transition mentions the {role} state "{state}"'
                )

    def _unknown_in(self, rule: Rule) -> Iterator[Diagnostic]:
        for key, state in (("reach", rule.reach), ("only_after", rule.only_after)):
            if state not in self.first_mention:
                message = f'the rule names "{state}", which no transition mentions'
                yield self._unknown(state, span_of(rule.spans, key), message)

    def _broken(self, only_after: str, rules: list[Rule]) -> Iterator[Diagnostic]:
        last = last_edges(self.exits.__getitem__, self.machine.initial, stop_at=only_after)
        for rule in rules:
            if rule.reach in last and rule.reach in self.first_mention:
                way = format_path(path_to(rule.reach, last)) or "it starts there"
                yield self._problem(
                    span_of(rule.spans),
                    "error",
                    "rule-broken",
                    f'{with_article(self.machine.name)} can reach "{rule.reach}" without having '
                    f'been "{only_after}": {way}',
                    "remove one of the transitions on that way, or change the rule",
                )

    def _as_misspelt(self, warning: Diagnostic, state: str) -> Diagnostic:
        """An error in place of the warning, if the isolated state looks like a typo of another."""
        other = self.suggestions <= MOST_SUGGESTIONS and _intended_state(state, self.first_mention)
        if not other:
            return warning
        hint = f'did you mean "{other}"?{unseen_difference(state, other)}'
        return replace(warning, level="error", hint=hint, spares_stored=True)

    def _similar_names(self, kind: str, names: dict[str, Span]) -> Iterator[Diagnostic]:
        firsts: dict[str, str] = {}
        for name, span in names.items():
            if (first := firsts.setdefault(as_read(name), name)) != name:
                message = f'"{name}" and "{first}" read alike, but are two {kind}s'
                hint = f'did you mean "{first}"?{unseen_difference(name, first)}'
                yield self._problem(span, "warning", "similar-names", message, hint)

    def _unreachable(self) -> Iterator[Diagnostic]:
        initial = self.machine.initial
        entered = {edge.target for edge in self.machine.edges}
        reached = last_edges(self.exits.__getitem__, initial)
        for state, span in self.first_mention.items():
            if state not in reached:
                message = f'nothing leads from "{initial}" to "{state}"'
                hint = self._suggest(state) or "add a transition to it, or remove it"
                warning = self._problem(span, "warning", "unreachable-state", message, hint)
                yield warning if state in entered else self._as_misspelt(warning, state)

    def _dead_ends(self) -> Iterator[Diagnostic]:
        finals = [state for state in self.machine.final if state in self.first_mention]
        if not finals:
            return
        can_finish = states_leading_to(self.machine.edges, finals)
        for state, span in self.first_mention.items():
            if state not in can_finish:
                message = f'no final state can be reached from "{state}"'
                hint = self._suggest(state) or "add a way out of it, or list it in `final`"
                warning = self._problem(span, "warning", "dead-end", message, hint)
                yield warning if self.exits[state] else self._as_misspelt(warning, state)

    def _unknown(self, state: str, span: Span, message: str) -> Diagnostic:
        hint = self._suggest(state) or f"use {one_of(self.first_mention)}"
        return self._problem(span, "error", "unknown-state", message, hint)

    def _suggest(self, state: str) -> str | None:
        self.suggestions += 1
        if self.suggestions > MOST_SUGGESTIONS:
            return None
        return did_you_mean_one_of(state, self.first_mention)

    def _problem(self, span: Span, level: Level, code: str, message: str, hint: str) -> Diagnostic:
        return Diagnostic(self.machine.file, span, level, code, message, hint)


def _intended_state(state: str, states: Iterable[str]) -> str | None:
    """The state that this is a typo of. A prefix ("inactive") or another digit is no typo."""
    digits = re.findall(r"\d", state)
    alike = (
        other
        for other in states
        if abs(len(as_read(other)) - len(as_read(state))) <= 1
        and re.findall(r"\d", other) == digits
    )
    return typo_of(state, alike)


def _list_the_states(*edges: Edge) -> str | None:
    if any(edge.is_wildcard for edge in edges):
        return f'"*" takes in "{edges[0].source}" too; list the other states in its place'
    return None


def edge_rules(edge: Edge) -> object:
    """A value that is equal for two edges with the same target, conditions and effect."""
    effect = edge.effect
    call = effect and (as_written(effect.args), effect.retry, effect.timeout_secs)
    return edge.target, edge.conditions, call
