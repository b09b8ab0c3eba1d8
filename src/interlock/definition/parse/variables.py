"""Reads of a value that the same step, or the same loop, gives: they see it as it was before."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from interlock.definition.diagnostics import Span
from interlock.definition.document import Map, MapReader, Node, Scalar, quoted
from interlock.definition.expression import Expression
from interlock.definition.parse.context import Context
from interlock.definition.parse.embedded import guarded_paths, has_default, texts_in
from interlock.definition.parse.names import WorkflowVocabulary
from interlock.definition.template import Template
from interlock.definition.workflow import Step

_REPEAT = (
    'looping until something holds needs "repeat", which this version does not have yet; for now,'
    ' keep the result in vars, and move the "if" to a group of steps inside the loop'
)


class _Read(NamedTuple):
    variable: str
    span: Span
    # Whether it is written so that it works with no value.
    is_guarded: bool


def check_loop_condition(
    context: Context, step: Step, fields: MapReader, vocabulary: WorkflowVocabulary
) -> None:
    scalar = fields.node("if")
    if step.for_each is None or step.condition is None or not isinstance(scalar, Scalar):
        return
    outline = vocabulary.outline
    inside = outline.within.get(step.id, set())
    for name in step.condition.names:
        match vocabulary.canonical(name.path):
            case ("vars", variable, *_) if not step.checks_each_item and inside.intersection(
                outline.variables.get(variable, ())
            ):
                why = "is asked once, before the loop, so it never sees what the loop sets in"
            case ("steps", inner, *_) if inner in inside and step.checks_each_item:
                why = "erases the loop's outputs when it skips an item, so it cannot rely on"
            case ("steps", inner, *_) if inner in inside:
                why = "is asked before the loop's steps, so it never sees"
            case _:
                continue

        message = f'the "if" of a loop {why} {quoted(scalar.text[name.start : name.end])}'
        context.forbid(scalar.span_of(name.start, name.end), "loop-condition", message, _REPEAT)


def check_set(
    context: Context, step: Step, fields: MapReader, vocabulary: WorkflowVocabulary, in_loop: bool
) -> None:
    """All the values of a `set` are worked out before any of them is stored."""
    written = dict(_reads_by_variable(fields, step.args))
    places = {variable: place for place, variable in enumerate(written)}
    for variable, reads in written.items():
        for read in (each for each in reads if each.variable in places):
            name = quoted(f"vars.{read.variable}")
            has_value = vocabulary.may_be_set(read.variable, but_by=step.id)
            has_value |= in_loop and (read.is_guarded or step.condition is not None)
            if read.variable != variable:
                # As in {previous: vars.latest, latest: item}, which means the same in any order.
                is_shift = has_value and places[read.variable] > places[variable]
                message = f"{name} is set by this same step, so this reads its value from before"
                hint = f"set {quoted(variable)} in a step of its own"
                context.report(read.span, "own-variable", message, hint, is_error=not is_shift)
            elif not (has_value or read.is_guarded):
                message = f"{name} has no value: no earlier step sets it"
                hint = f"set it in an earlier step, or read default(vars.{variable}, ...)"
                context.forbid(read.span, "own-variable", message, hint)


def _reads_by_variable(
    fields: MapReader, args: Mapping[str, Any]
) -> Iterator[tuple[str, list[_Read]]]:
    """In the order written."""
    for key, (_, named) in fields.entries.items():
        for variable, (_, node) in named.entries.items() if isinstance(named, Map) else ():
            if key == "values":
                yield variable, list(_template_reads(node))
            elif key == "compute" and args[key] and isinstance(node, Scalar):
                yield variable, list(_expression_reads(node, args[key][variable]))


def _template_reads(node: Node) -> Iterator[_Read]:
    for scalar in texts_in(node):
        for each in Template(scalar.text).placeholders:
            if each.path[0] == "vars" and len(each.path) > 1:
                yield _Read(each.path[1], scalar.span_of(each.start, each.end), has_default(each))


def _expression_reads(scalar: Scalar, expression: Expression) -> Iterator[_Read]:
    guarded = {path[:2] for path in guarded_paths(expression)}
    # As in if(index == 0, item, vars.total + item).
    spots_first_item = ("index",) in expression.reads
    for name in expression.names:
        if name.path[0] == "vars" and len(name.path) > 1:
            is_guarded = spots_first_item or name.path[:2] in guarded
            yield _Read(name.path[1], scalar.span_of(name.start, name.end), is_guarded)
