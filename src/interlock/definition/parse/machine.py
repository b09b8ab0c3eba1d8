"""The shape of a machine file. Whether its graph makes sense is for `core` to say."""

import re
from collections.abc import Iterator
from dataclasses import replace

from interlock.definition.actions import CALL_WEBHOOK
from interlock.definition.diagnostics import Parsed, Span
from interlock.definition.document import Entry, MapReader, Node, quoted
from interlock.definition.machine import WILDCARD, Edge, Effect, MachineDefinition, Requires, Rule
from interlock.definition.parse.args import check_groups, parse_args, spans_of
from interlock.definition.parse.context import Context
from interlock.definition.parse.http import (
    ANY_STATUS,
    check_content_type,
    parse_retry,
    parse_timeout,
)
from interlock.definition.parse.names import EffectVocabulary, Scope
from interlock.definition.workflow import Retry
from interlock.limits import DEFAULT_LIMITS, Limits

_KEYS = ("machine", "description", "initial", "final", "transitions", "rules")
_EDGE_KEYS = ("from", "to", "actors", "requires", "effect", "description")
_PROTECTIONS = ("actors", "requires", "effect")
# What people write for "required", "two people" or "everybody".
_NO_ROLE = re.compile(r"true|false|yes|no|[0-9]|\*", re.IGNORECASE)
_MOST_FROM_WILDCARDS = 20_000
_MACHINE_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}")


def parse_machine(
    source: str | bytes,
    file: str = "machine.yaml",
    *,
    limits: Limits = DEFAULT_LIMITS,
    stored: bool = False,
) -> Parsed[MachineDefinition]:
    """Checks the file's shape only, not its graph."""
    return Context(file, limits, stored=stored).parse(source, machine_of)


def machine_of(context: Context, root: Node) -> MachineDefinition | None:
    """As much of the machine as can be read; None if its errors hide part of the graph."""
    # A misspelt `requires` that was ignored would drop a protection.
    context.unknown_keys = "error"
    top = context.map(root, "a machine")
    if top is None:
        return None
    top.check_keys(_KEYS)
    name, initial = _name(context, top), top.name("initial", required=True)
    final, description = tuple(top.names("final")), top.text("description")
    edges, rules = tuple(_edges(context, top)), tuple(_rules(context, top))
    if not (name and initial and edges and context.intact):
        return None
    spans = spans_of(top, "final")
    machine = MachineDefinition(
        name, initial, edges, final, rules, description, context.file, spans
    )
    return replace(machine, edges=_expanded(context, machine))


def _expanded(context: Context, machine: MachineDefinition) -> tuple[Edge, ...]:
    """The edges, with one from each state that is not final in place of each from "*"."""
    edges = machine.edges
    named = [(machine.initial, machine.spans["initial"])]
    named += [(state, machine.spans[f"final.{state}"]) for state in machine.final]
    named += [(edge.target, edge.spans["to"]) for edge in edges]
    if misplaced := [span for state, span in named if state == WILDCARD]:
        message = '"*" stands for every state that is not final, and only in "from"'
        for span in misplaced:
            context.forbid(span, "bad-name", message, "name one state")
        return edges
    ends = (state for edge in edges for state in (edge.source, edge.target))
    left_out = {WILDCARD, *machine.final}
    states = [state for state in dict.fromkeys((machine.initial, *ends)) if state not in left_out]
    wildcards = [edge for edge in edges if edge.source == WILDCARD]
    if len(wildcards) * len(states) > _MOST_FROM_WILDCARDS:
        message = f'"*" stands for more than {_MOST_FROM_WILDCARDS:,} transitions in all'
        context.forbid(wildcards[0].spans["from"], "too-many-nodes", message, "list the states")
        return edges
    expanded: list[Edge] = []
    for edge in edges:
        if edge.source == WILDCARD and states:
            expanded += (replace(edge, source=state, is_wildcard=True) for state in states)
        else:
            expanded.append(edge)
    return tuple(expanded)


def _name(context: Context, top: MapReader) -> str | None:
    name = top.name("machine", required=True)
    if name and not _MACHINE_NAME.fullmatch(name):
        message = f"{quoted(name)} cannot be the name of a machine, which stands in URLs"
        hint = 'use up to 64 ASCII letters, digits, "_", "-" and ".", with no "-" or "." first'
        context.error(top.spans["machine"], "bad-name", message, hint)
    return name


def _edges(context: Context, top: MapReader) -> Iterator[Edge]:
    transitions = top.map("transitions", required=True)
    if transitions is None:
        return
    if not transitions.entries:
        hint = 'add one, as in "pay: {from: initiated, to: paid}"'
        context.error(transitions.span, "empty-value", '"transitions" is empty', hint)
    for entry in transitions.entries.values():
        context.name(entry.key, "the name of an event")
        _check_length(context, entry.key.text, entry.key.span)
        items = context.one_or_many(entry.value)
        if not items:
            message = f"the event {quoted(entry.key.text)} is empty"
            context.error(entry.value.span, "empty-value", message, "add {from: ..., to: ...}")
        for item in items:
            edges = _edges_of(context, entry, item)
            context.intact &= bool(edges)
            yield from edges


def _edges_of(context: Context, event: Entry, node: Node) -> list[Edge]:
    fields = context.map(node, f"the event {quoted(event.key.text)}")
    if fields is None:
        return []
    fields.check_keys(_EDGE_KEYS)
    fields.text("description")
    for key in _PROTECTIONS:
        # Left blank, it would protect nothing while seeming to.
        if key in fields.entries:
            fields.at_least_one([key])
    sources, target = fields.names("from", required=True), fields.name("to", required=True)
    actors, requires, effect = _actors(context, fields), _requires(fields), _effect(context, fields)
    if target is None:
        return []
    for state, span in {**sources, target: fields.spans["to"]}.items():
        _check_length(context, state, span)
    spans = {key: span for key, span in fields.spans.items() if key in _EDGE_KEYS}
    spans[""] = event.key.span
    return [
        Edge(event.key.text, source, target, actors, requires, effect, {**spans, "from": span})
        for source, span in sources.items()
    ]


def _check_length(context: Context, name: str, span: Span) -> None:
    if len(name) > (most := context.limits.state_name_length):
        message = f"the name is longer than the limit of {most} characters (state_name_length)"
        context.error(span, "name-too-long", message, "shorten it")


def _actors(context: Context, edge: MapReader) -> tuple[str, ...]:
    written = edge.names("actors", required="actors" in edge)
    if "@" in written:
        context.error(written["@"], "empty-value", '"@" names no role', "write the role after it")
    for name, span in written.items():
        if _NO_ROLE.fullmatch(name) or name.removeprefix("@").lower() == "any":
            _refuse_role(edge, name, span, 'name a role, or leave "actors" out to let anyone')
    return tuple(dict.fromkeys(name.removeprefix("@") for name in written))


def _refuse_role(fields: MapReader, name: str, span: Span, hint: str) -> None:
    message = f"{quoted(name)} is read as the name of a role or a member"
    fields.reader.forbid(span, "bad-name", message, hint)


def _requires(edge: MapReader) -> Requires | None:
    fields = edge.map("requires")
    if fields is None:
        return None
    fields.check_keys(("approval", "quorum"))
    approvers = fields.names("approval", required=True)
    for name in filter(_NO_ROLE.fullmatch, approvers):
        hint = 'name who approves, such as "@finance" or any; "quorum" says how many'
        _refuse_role(fields, name, approvers[name], hint)
    return Requires(tuple(approvers), fields.integer("quorum", 1) or 1)


def _effect(context: Context, edge: MapReader) -> Effect | None:
    fields = edge.map("effect")
    if fields is None:
        return None
    fields.check_keys((*CALL_WEBHOOK.fields, "retry", "timeout_secs"))
    check_groups(fields, at_most_one=CALL_WEBHOOK.at_most_one)
    scope = Scope(EffectVocabulary(context), strict=True, has_secrets=True)
    args = parse_args(context, fields, CALL_WEBHOOK.fields, scope)
    if "url" in fields and args["url"].picks_host:
        message = "a placeholder cannot pick the host of an effect"
        hint = 'write the host out, up to the first "/" after it'
        context.error(fields.spans["url"], "effect-host", message, hint)
    if args["expect"] == ANY_STATUS:
        message = 'with "expect: any", a refusal or an outage would commit the transition'
        hint = "list the statuses which mean that it happened, as in [200, 201]"
        context.forbid(fields.spans["expect"], "effect-expects-any", message, hint)
    elif 409 in (args["expect"] or ()):
        message = (
            "a service may answer 409 while an earlier attempt is still running, "
            "and that would commit the transition"
        )
        hint = "remove 409, unless this service answers it only for what is done already"
        context.warn(fields.spans["expect"], "effect-expects-conflict", message, hint)
    check_content_type(context, fields, args)
    secrets = frozenset(path[-1] for path in scope.reads if path[0] == "secrets")
    retry, timeout = parse_retry(context, fields) or Retry(), parse_timeout(context, fields)
    return Effect(args, retry, secrets, fields.spans, timeout)


def _rules(context: Context, top: MapReader) -> Iterator[Rule]:
    node = top.node("rules")
    for item in context.one_or_many(node) if node else ():
        if fields := context.map(item, "a rule"):
            fields.check_keys(("reach", "only_after"))
            reach = fields.name("reach", required=True)
            only_after = fields.name("only_after", required=True)
            if reach and only_after:
                yield Rule(reach, only_after, fields.spans)
