"""The declared fields of an action or a trigger, each to the parsed form that its `Kind` names."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from interlock.definition.diagnostics import Span
from interlock.definition.document import Map, MapReader, Node, Scalar, quoted
from interlock.definition.expression import Expression
from interlock.definition.fields import Field, Kind
from interlock.definition.parse.context import Context
from interlock.definition.parse.embedded import (
    check_is_fixed,
    parse_condition,
    parse_expression,
    parse_json,
    parse_template,
)
from interlock.definition.parse.emoji_names import check_emoji
from interlock.definition.parse.http import parse_headers, parse_statuses, parse_url
from interlock.definition.parse.keys import is_condition, reads_as_condition
from interlock.definition.parse.names import Scope
from interlock.definition.template import JsonTemplate, Place, Template
from interlock.definition.template.places import OPENS_OBJECT

_LAST_LINE_IF = re.compile(r"""\sif: ['"]?([^\n]{1,500})\n*\Z""")
# What the verifier reasons from. A fault in any other kind of field leaves the steps intact.
_STRUCTURAL = (Kind.TEXT, Kind.NAMES, Kind.CONDITION, Kind.EXPRESSIONS, Kind.JSON_MAP)
# Left blank, each of these would pick something else than was meant, or everything.
_PICKING = ("to", "from", "event", "emoji", "channel", "reply_to", "message")
# Stand in for a required field that is wrong, so that a partial workflow keeps its types.
_BLANKS: dict[Kind, Any] = {
    Kind.BOOLEAN: False,
    Kind.INTEGER: 0,
    Kind.STATUSES: (),
    Kind.DURATION: 0,
    Kind.TEMPLATE: Template(""),
    Kind.TEMPLATES: (),
    Kind.URL: Template(""),
    Kind.BODY: Template(""),
    Kind.HEADERS: {},
    Kind.JSON: JsonTemplate(None),
}


def parse_args(
    context: Context, fields: MapReader, declared: Mapping[str, Field], scope: Scope
) -> dict[str, Any]:
    """One entry for each declared field. Lists of steps are left at their default."""
    args = {}
    for key, field in declared.items():
        node = fields.node(key, required=field.required)
        if key in _PICKING and not field.required:
            fields.forbid_blank(key)
        value = None
        if node is not None and field.kind is not Kind.STEPS:
            value = _parse_field(context, fields, key, field, scope)
            if key == "emoji":
                check_emoji(context, node)
        if value is None and (node or field.required) and field.kind in _STRUCTURAL:
            context.intact = False
        if value is None:
            value = _BLANKS.get(field.kind) if field.required else field.default
        args[key] = value
    return args


def spans_of(fields: MapReader, *name_lists: str) -> dict[str, Span]:
    """The spans of a map, with "key.name" for each name in the given lists."""
    spans = fields.spans
    for key in name_lists:
        spans.update({f"{key}.{name}": span for name, span in fields.names(key).items()})
    return spans


def declared_spans(fields: MapReader, declared: Mapping[str, Field]) -> dict[str, Span]:
    return spans_of(fields, *(key for key, field in declared.items() if field.kind is Kind.NAMES))


def check_groups(
    fields: MapReader,
    *,
    at_most_one: tuple[tuple[str, ...], ...] = (),
    exactly_one: tuple[tuple[str, ...], ...] = (),
) -> bool:
    results = [fields.at_most_one(keys) for keys in (*at_most_one, *exactly_one)]
    results += [fields.at_least_one(keys) for keys in exactly_one]
    return all(results)


def _parse_field(context: Context, fields: MapReader, key: str, field: Field, scope: Scope) -> Any:
    node, what = fields.entries[key].value, quoted(key)
    if field.kind is not Kind.CONDITION:
        _check_holds_no_condition(context, node, what)
    match field.kind:
        case Kind.TEXT:
            if key == "emoji" and isinstance(node, Scalar) and "," in node.text:
                message = f"{quoted(node.text)} is read as one emoji"
                context.forbid(node.span, "one-name", message, "name one, or leave it out for any")
            return _text(context, node, what, field)
        case Kind.NAMES:
            names = tuple(fields.names(key, required=field.required))
            return names if names or not context.one_or_many(node) else None
        case Kind.BOOLEAN:
            return context.boolean(node, what)
        case Kind.INTEGER:
            return context.integer(node, what, field.minimum)
        case Kind.STATUSES:
            return parse_statuses(context, node, what)
        case Kind.DURATION:
            return context.pause(fields, key, field.minimum)
        case Kind.JSON:
            _check_is_not_json_text(context, node, what)
            return parse_json(context, node, scope)
        case Kind.JSON_MAP:
            return parse_json(context, node, scope) if context.map(node, what) else None
        case Kind.CONDITION:
            return parse_condition(context, node, what, scope.but(has_event=True))
        case _:
            in_name = scope.in_name or field.place is Place.NAME
            place = scope.but(in_message=field.place is Place.MESSAGE, in_name=in_name)
            return _SCOPED[field.kind](context, node, what, place)


def _text(context: Context, node: Node, what: str, field: Field) -> str | None:
    if not field.choices:
        hint = 'write the value itself; to choose one, use a step for each with an "if"'
        check_is_fixed(context, node, what, hint)
        return context.text(node, what)
    # Choices that are spelt in capitals, as HTTP methods are, match in any case.
    if isinstance(node, Scalar) and node.text.isascii() and node.text.upper() in field.choices:
        return node.text.upper()
    return context.choice(node, what, field.choices)


def _check_holds_no_condition(context: Context, node: Node, what: str) -> None:
    """A step's `if` that is indented too far becomes part of the field above it."""
    span = None
    if isinstance(node, Map) and "if" in node.entries and is_condition(node.entries["if"].value):
        span = node.entries["if"].key.span
    elif isinstance(node, Scalar) and node.style in ("|", ">"):
        found = _LAST_LINE_IF.search(node.text)
        if found and reads_as_condition(found[1]):
            span = node.span_of(found.start(1), found.end(1))
    if span:
        message = f'this "if" is part of {what}, so the step runs whatever it says'
        context.forbid(span, "misplaced-key", message, 'line it up with "action"')


def _check_is_not_json_text(context: Context, node: Node, what: str) -> None:
    if isinstance(node, Scalar) and OPENS_OBJECT.match(node.text):
        message = f"{what} is text here, so it becomes one JSON string and not an object"
        hint = 'write it as a map, without the quotes or the "|", or send the text as "body"'
        context.forbid(node.span, "json-as-text", message, hint)


def _templates(context: Context, node: Node, what: str, scope: Scope) -> tuple[Template, ...]:
    items = context.some_names(node)
    if not items:
        context.error(node.span, "empty-value", f"{what} is empty", "add a name")
    parsed = (parse_template(context, item, what, scope) for item in items)
    return tuple(template for template in parsed if template is not None)


def _expressions(
    context: Context, node: Node, what: str, scope: Scope
) -> dict[str, Expression] | None:
    fields = context.map(node, what)
    if fields is None:
        return None
    parsed = {
        name: expression
        for name, entry in fields.entries.items()
        if (expression := parse_expression(context, entry.value, quoted(name), scope)) is not None
    }
    return parsed if len(parsed) == len(fields.entries) else None


_SCOPED: dict[Kind, Callable[[Context, Node, str, Scope], Any]] = {
    Kind.TEMPLATE: parse_template,
    Kind.BODY: parse_template,
    Kind.TEMPLATES: _templates,
    Kind.URL: parse_url,
    Kind.HEADERS: parse_headers,
    Kind.EXPRESSIONS: _expressions,
}
