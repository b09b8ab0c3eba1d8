"""Expressions and templates inside scalars: compiled, with every name checked at its place."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar, cast

from interlock.definition.diagnostics import Span
from interlock.definition.document import List, Map, Node, Problems, Scalar, quoted
from interlock.definition.document.problems import split_way_out
from interlock.definition.document.reader import OLD_BOOLEANS
from interlock.definition.expression import Expression, ExpressionError
from interlock.definition.expression.compiler import unguarded_names
from interlock.definition.parse.argument_counts import check_argument_counts
from interlock.definition.parse.conditions import check_comparisons, check_is_condition
from interlock.definition.parse.context import Context
from interlock.definition.parse.names import Doubt, Scope, is_misspelt
from interlock.definition.suggest import unseen_difference
from interlock.definition.template import ROOTS, JsonTemplate, Placeholder, Template
from interlock.definition.workflow import Path

T = TypeVar("T")
_Parser = Callable[[Context, Node, str, Scope], T]

_IN_JSON = "a value"
_ONLY_A_NAME = 'write an item as payload.items.0, and compute a value in a "set" step'
_ONE_FILTER = "write one filter at most, as in {{trigger.text | truncate(80)}}"
_BADLY_BRACED = re.compile(rf"[{{｛]{{1,2}} ?((?:{'|'.join(ROOTS)})\.[\w.-]+) ?[}}｝]{{0,2}}")
_HYPHENATED = re.compile(r"\w-")
_HYPHEN_SUBTRACTS = 'the "-" before it subtracts; in a header or a step\'s id, write "_"'
# Where a "$" before a placeholder is no price.
_NEVER_PRICES = ('"url"', "the header ")
_BARE_NAME = re.compile(
    r"(?P<name>(?:trigger|payload|headers|inputs|steps|vars|item|entity)(?:\.[\w-]+)+)"
    r"(?P<rest> (?:[+*/<>]|[=!<>]=|&&|\|\||-(?= [0-9])) [^{]+)?"
)
# As in {{ round(payload.n) }}, {{payload["id"]}} and {{{payload.id}}}.
_HOLDS_OUR_NAME = re.compile(rf"(?<![\w.$-])(?:{'|'.join(ROOTS)})(?:\.\w|\[)")
_JINJA_TAG = re.compile(r"\{%[^{}]{1,300}%\}")
_OUR_NAME = re.compile(rf"(?<![\w.$-])(?:{'|'.join(ROOTS)})(?:\.\w+)+")
_MATCHES_CALL = re.compile(r"(?<![\w.])matches\s*[(/]")
_MAY_MEAN_A_VALUE = re.compile(rf"[{{｛]|^{_BARE_NAME.pattern}$")
_COMPUTES = re.compile(r"""\[["']|\(\)| [+*=<>!?&]+ """)
# A form's fields may be called "items[0]" or "Yes or no".
_MAY_COMPUTE = re.compile(r"\[[0-9]+\]| (?:/|or|and) ")


def _once(parse: _Parser[T]) -> _Parser[T]:
    """Compile and check a node once for each kind of place, however many aliases repeat it."""

    def remembering(context: Context, node: Node, what: str, scope: Scope) -> T:
        key = (parse, node, scope)
        if key not in context.compiled:
            own = scope.afresh()
            context.compiled[key] = (parse(context, node, what, own), own.reads)
        value, reads = context.compiled[key]
        scope.reads.update(reads)
        return cast(T, value)

    return remembering


@_once
def parse_expression(context: Context, node: Node, what: str, scope: Scope) -> Expression | None:
    scalar = context.scalar(node, what)
    if scalar is None or not _may_compile_patterns(context, scalar):
        return None
    try:
        source = scalar.text.lower() if scalar.type == "boolean" else scalar.text
        expression = Expression(source, context.limits)
    except ExpressionError as error:
        span = scalar.span_of(error.start, error.end)
        context.refusal(span, "bad-expression", error, _way_out(error, scalar.text))
        return None
    guarded = guarded_paths(expression)
    for name in expression.names:
        path = scope.vocabulary.canonical(name.path)
        span, written = scalar.span_of(name.start, name.end), scalar.text[name.start : name.end]
        scope.reads.add(path)
        if path[0] == "secrets":
            _refuse_secret(context, span)
        elif doubt := _doubt(path, scope, is_guarded=name.path in guarded):
            if _HYPHENATED.fullmatch(scalar.text, max(name.start - 2, 0), name.start):
                doubt = doubt._replace(hint=_HYPHEN_SUBTRACTS, meant=None)
            is_error = _is_mistake(doubt, scope, is_guarded=name.path in guarded)
            _report(context, span, written, doubt, scope, is_error, flat=len(name.path) == 1)
    check_comparisons(expression.tree, scalar, scope, context)
    check_argument_counts(expression.tree, scalar, scope.vocabulary, context)
    return expression


def guarded_paths(expression: Expression) -> set[Path]:
    """The names that it asks about with `exists` or `default`."""
    unguarded = {name.start for name in unguarded_names(expression.tree)}
    return {name.path for name in expression.names if name.start not in unguarded}


def has_default(placeholder: Placeholder) -> bool:
    return (placeholder.filter or "").startswith("default")


def _may_compile_patterns(context: Context, scalar: Scalar) -> bool:
    """Counted from the text, since it is compiling them that takes the time."""
    calls = len(_MATCHES_CALL.findall(scalar.text))
    context.patterns += calls
    if calls == 0 or context.patterns <= (most := context.limits.definition_patterns):
        return True
    message = f'"matches" is used more than the limit of {most} times (definition_patterns)'
    context.error(scalar.span, "too-many-patterns", message, 'join patterns with "|"')
    return False


def parse_condition(context: Context, node: Node, what: str, scope: Scope) -> Expression | None:
    if isinstance(node, Scalar) and node.text.lower() in OLD_BOOLEANS:
        context.boolean(node, what)
        return None
    expression = parse_expression(context, node, what, scope)
    if expression is not None and not expression.source.strip():
        message = f"{what} is empty text, so it fails whenever it is asked"
        context.forbid(node.span, "blank-value", message, "write a condition, or remove it")
    elif expression is not None and isinstance(node, Scalar):
        check_is_condition(expression.tree, node, scope, context)
    return expression


@_once
def parse_template(context: Context, node: Node, what: str, scope: Scope) -> Template | None:
    scalar = context.scalar(node, what)
    if scalar is None:
        return None
    template = Template(scalar.text)
    for placeholder in template.placeholders:
        _check_placeholder(context, scalar, placeholder, scope)
        has_dollar = scalar.text.endswith("$", 0, placeholder.start)
        is_no_price = scope.in_name or what.startswith(_NEVER_PRICES)
        if has_dollar and placeholder.path[0] in (ROOTS if is_no_price else ("secrets",)):
            span = scalar.span_of(placeholder.start - 1, placeholder.end)
            message = 'the "$" is no part of the placeholder, so it stays before the value'
            context.forbid(span, "not-a-placeholder", message, 'remove the "$"')
    _check_braces(context, scalar, template, scope)
    _check_other_dialects(context, scalar, template, scope)
    _check_is_not_a_name(context, scalar, what, scope)
    return template


def check_is_fixed(problems: Problems, node: Node, what: str, hint: str) -> None:
    """For a field that is no template."""
    if isinstance(node, Scalar) and (reads := Template(node.text).reads):
        message = f"{what} is taken as written, so its placeholder is not filled in"
        is_ours = any(path[0] in ROOTS for path in reads)
        problems.report(node.span, "fixed-field", message, hint, is_error=is_ours)


def _check_is_not_a_name(context: Context, scalar: Scalar, what: str, scope: Scope) -> None:
    text = scalar.text
    found = _BARE_NAME.fullmatch(text)
    if found and not scope.vocabulary.doubt(tuple(found["name"].split(".")), scope):
        message = f"{quoted(text)} is taken as text here, and not as a name"
        hint = f"for its value, write {quoted('{{' + text + '}}')}"
        if found["rest"]:
            message = f"{quoted(text)} is taken as text here, and nothing is computed"
            hint = 'put it under "compute" in a "set" step'
        # In JSON, "item.created" may well be the name of an event.
        may_be_text = what == _IN_JSON and bool(scalar.style)
        hint += "; for the text, put it in quotes" if what == _IN_JSON and not may_be_text else ""
        context.report(scalar.span, "not-a-placeholder", message, hint, is_error=not may_be_text)


def _check_braces(context: Context, scalar: Scalar, template: Template, scope: Scope) -> None:
    starts = (0, *(each.end for each in template.placeholders))
    ends = (*(each.start for each in template.placeholders), len(scalar.text))
    for start, end in zip(starts, ends, strict=True):
        for found in _BADLY_BRACED.finditer(scalar.text, start, end):
            message = f"{quoted(found[0])} is no placeholder, so it stays as it is"
            hint = f"write {quoted('{{' + found[1] + '}}')}, with two plain braces on each side"
            # Text may quote code, such as JavaScript's `${item.name}` or an object left open.
            is_script = scalar.text.endswith("$", 0, found.start()) and " " in scalar.text.strip()
            may_be_code = is_script or (
                found[0][-1] not in "}｝" and (scope.in_message or found[0][1] not in "{｛")
            )
            is_slip = not (may_be_code or scope.vocabulary.doubt(tuple(found[1].split(".")), scope))
            span = scalar.span_of(*found.span())
            context.report(span, "not-a-placeholder", message, hint, is_error=is_slip)


def _check_other_dialects(
    context: Context, scalar: Scalar, template: Template, scope: Scope
) -> None:
    text = scalar.text
    has_code = scope.in_message and "`" in text
    for tag in _JINJA_TAG.finditer(text):
        paths = (tuple(name.split(".")) for name in _OUR_NAME.findall(tag[0]))
        if any(not scope.vocabulary.doubt(path, scope) for path in paths):
            message = "a template has no Jinja tags, so this stays, with all that it encloses"
            hint = 'choose the text with if(...) under "compute", or give steps an "if"'
            span = scalar.span_of(*tag.span())
            context.report(span, "not-a-placeholder", message, hint, is_error=not has_code)
    if text.startswith("={{") and template.placeholders:
        first = template.placeholders[0]
        if first.path[0] in ROOTS:
            message = 'the "=" is no part of the placeholder, so it stays before the value'
            # With more after it, this may be a spreadsheet's formula. In a message it does no harm.
            is_slip = first.end == len(text) and not scope.in_message
            span = scalar.span_of(0, first.end)
            context.report(span, "not-a-placeholder", message, 'remove the "="', is_error=is_slip)


def parse_json(context: Context, node: Node, scope: Scope) -> JsonTemplate:
    for scalar in texts_in(node):
        parse_template(context, scalar, _IN_JSON, scope)
    return JsonTemplate(context.value(node))


def texts_in(node: Node) -> Iterator[Scalar]:
    if isinstance(node, Map):
        for entry in node.entries.values():
            yield from texts_in(entry.key)
            yield from texts_in(entry.value)
    elif isinstance(node, List):
        for item in node.items:
            yield from texts_in(item)
    elif node.type == "text" and _MAY_MEAN_A_VALUE.search(node.text):
        yield node


def _check_placeholder(
    context: Context, scalar: Scalar, placeholder: Placeholder, scope: Scope
) -> None:
    span = scalar.span_of(placeholder.start, placeholder.end)
    # The flat spelling, `trigger_text`, belongs to expressions alone.
    path = placeholder.path
    path = scope.vocabulary.canonical(path) if path[0] == "steps" else path
    scope.reads.add(path)
    if path[0] == "secrets":
        _check_secret(context, span, placeholder, scope)
    elif path[0] not in ROOTS and _HOLDS_OUR_NAME.search(placeholder.name):
        message = "a placeholder holds one name and nothing else, so this would stay as it is"
        context.forbid(span, "not-a-placeholder", message, _ONLY_A_NAME)
    elif doubt := _doubt(path, scope, is_guarded=has_default(placeholder)):
        if path[0] in ROOTS:
            is_error = _is_mistake(doubt, scope, is_guarded=has_default(placeholder))
        else:
            # These braces stay as they are, which only a name can never mean.
            is_error = scope.in_name or bool(doubt.meant and is_misspelt(path, doubt.meant, scope))
            scope = scope.but(strict=scope.strict and doubt.is_sure)
        _report(context, span, placeholder.name, doubt, scope, is_error, flat=False)
    elif scope.in_name and scope.vocabulary.is_always_empty(path) and not has_default(placeholder):
        message = f"{quoted(placeholder.name)} is always empty under this trigger"
        context.forbid(span, "blank-value", message, f"for the body's own, read payload.{path[1]}")
    elif placeholder.problem:
        context.forbid(span, "bad-filter", *split_way_out(placeholder.problem, _ONE_FILTER))
    elif not (written := ".".join(path)).isprintable():
        message = f"this name holds a character that cannot be seen: {written!a}"
        context.forbid(span, "not-a-placeholder", message, "type the placeholder again")
    elif (computes := _COMPUTES.search(written)) or _MAY_COMPUTE.search(written):
        message = "a placeholder computes nothing, so all of this is taken for a name"
        is_slip = bool(computes) or path[0] not in ("payload", "trigger")
        context.report(span, "not-a-placeholder", message, _ONLY_A_NAME, is_error=is_slip)


def _check_secret(context: Context, span: Span, placeholder: Placeholder, scope: Scope) -> None:
    if not scope.has_secrets:
        _refuse_secret(context, span)
    elif len(placeholder.path) != 2:
        message = "a placeholder names exactly one secret"
        context.error(span, "bad-secret", message, "write {{secrets.NAME}}")
    elif placeholder.filter is not None or placeholder.problem:
        message = "a secret takes no filter, since a changed secret could not be hidden in traces"
        context.error(span, "secret-filter", message, "remove the filter")


def _refuse_secret(context: Context, span: Span) -> None:
    hint = "use {{secrets.NAME}} in the url, headers or body of an outside call"
    context.error(span, "secret-out-of-place", "a secret cannot be read here", hint)


def _doubt(path: Path, scope: Scope, *, is_guarded: bool) -> Doubt | None:
    doubt = scope.vocabulary.doubt(path, scope)
    return None if doubt and doubt.is_of_first_item and is_guarded else doubt


def _is_mistake(doubt: Doubt, scope: Scope, *, is_guarded: bool) -> bool:
    if not doubt.is_sure or doubt.meant:
        return doubt.is_sure
    if is_guarded:
        # The default would hide that the value comes too late.
        return doubt.code == "later-step"
    return not scope.in_message


def _report(
    context: Context,
    span: Span,
    written: str,
    doubt: Doubt,
    scope: Scope,
    is_error: bool,
    *,
    flat: bool,
) -> None:
    hint = doubt.hint
    if doubt.meant:
        meant = _spelt(doubt.meant, flat=flat)
        hint = f"did you mean {quoted(meant)}?{unseen_difference(written, meant)}"
    message = f"{quoted(written)} has no value: {doubt.reason}"
    context.report(span, doubt.code, message, hint, is_error=is_error or scope.strict)


def _spelt(path: Path, *, flat: bool) -> str:
    has_flat_form = (path[0], len(path)) in (("trigger", 2), ("steps", 4))
    return "_".join(path).replace("-", "_") if flat and has_flat_form else ".".join(path)


def _way_out(error: ExpressionError, source: str) -> str:
    if "{{" in source[max(error.start - 1, 0) : error.start + 2]:
        return error.hint or 'an expression names values without "{{" and "}}"'
    return (
        error.hint
        or 'an expression looks like: str_contains(trigger.text, "P1") && !trigger.is_reply'
    )
