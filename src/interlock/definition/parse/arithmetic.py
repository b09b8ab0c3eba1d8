"""Arithmetic that evaluates, but not to what it looks like."""

import re
from collections.abc import Iterator
from itertools import pairwise

from interlock.definition.document import quoted
from interlock.definition.expression import Expression, ExpressionError, nodes, walk
from interlock.definition.expression.lexer import tokenize
from interlock.definition.parse.expression_types import BOOLEAN, NUMBER, TEXT, type_of
from interlock.definition.parse.names import ROOTS, Vocabulary
from interlock.definition.parse.slips import Harm, Slip

_ROUNDINGS = ("floor", "ceil", "round")
_CODE = "misread-number"
_COMMENT = re.compile(r"[ \t]*//(.*)")
_DATE = re.compile(r"\d{4}([-/])\d\d\1\d\d|\d\d([-/])\d\d\2\d{4}")
_WRITTEN_WITH_COMMAS = re.compile(r"\d+,\d\d|\d{1,3}(?:,000)+")
_COMMA_IN_DIGITS = re.compile(r"\d,\d")

# A slip, and where it starts and ends.
_Found = Iterator[tuple[Slip, int, int]]


def slips_in_arithmetic(tree: nodes.Node, source: str, vocabulary: Vocabulary) -> _Found:
    if "//" in source:
        yield from _floor_divisions(tree, source, vocabulary)
    if isinstance(tree, nodes.Tuple) and _has_decimal_comma(tree, source):
        message = 'a "," makes a list, and is no part of a number'
        hint = "write a number as 1.19 or 1000, and a list in brackets, as (1, 19)"
        yield Slip(message, hint, _CODE), tree.start, tree.end
    passed: set[int] = set()
    for node in walk(tree):
        match node:
            case nodes.Call("floor", argument):
                passed.add(id(argument))
            case nodes.Binary() if date := _DATE.fullmatch(source, node.start, node.end):
                passed.add(id(node.left))
                message = f"without quotes, {date[0]} is arithmetic and not a date"
                yield Slip(message, f'write "{date[0]}"', _CODE), node.start, node.end
            case nodes.Binary("/") if id(node) not in passed and not _is_float(node):
                message = '"/" drops the fraction if both sides are whole numbers: 1999 / 100 is 19'
                hint = "to keep it, write 100.0 or a * 1.0 / b; to drop it, write floor(a / b)"
                yield Slip(message, hint, "whole-division", Harm.DOUBTFUL), node.start, node.end


def _floor_divisions(tree: nodes.Node, source: str, vocabulary: Vocabulary) -> _Found:
    for token in tokenize(source):
        ends_a_number = (
            token.kind == "name" or token.value == ")" or type(token.value) in (int, float)
        )
        comment = _COMMENT.match(source, token.end)
        if ends_a_number and comment and _is_divisor(comment[1], tree, vocabulary):
            message = f'"//" starts a comment, so {quoted(comment[1].strip())} is left out'
            hint = "to divide and round down, write floor(a / b); for a comment, use /* ... */"
            yield Slip(message, hint, _CODE), comment.start(1) - 2, comment.end()


def _is_divisor(comment: str, tree: nodes.Node, vocabulary: Vocabulary) -> bool:
    try:
        rest = Expression(comment)
    except ExpressionError:
        return False
    if not comment.strip() or any(vocabulary.canonical(p)[0] not in ROOTS for p in rest.reads):
        return False
    kind = type_of(rest.tree, vocabulary)
    if kind == BOOLEAN:
        # After a whole condition it is an older one, and after a number it is the rest of this one.
        return type_of(tree, vocabulary) != BOOLEAN
    return kind in (None, NUMBER) and type_of(tree, vocabulary) != TEXT


def _has_decimal_comma(tree: nodes.Tuple, source: str) -> bool:
    if source[: tree.start].strip():
        # It has brackets.
        return False
    return bool(_WRITTEN_WITH_COMMAS.fullmatch(source.strip())) or any(
        isinstance(one, nodes.Binary) or isinstance(other, nodes.Binary)
        for one, other in pairwise(tree.items)
        if _COMMA_IN_DIGITS.match(source, one.end - 1)
    )


def _is_float(node: nodes.Node) -> bool:
    """Whether any operand of this arithmetic is sure to be a float, which makes all of it one."""
    pending = [node]
    while pending:
        match pending.pop():
            case nodes.Constant(float()) | nodes.Binary("^"):
                return True
            case nodes.Unary("-", operand) | nodes.Call("math::abs", operand):
                pending.append(operand)
            case nodes.Call(function) if function in _ROUNDINGS or function.startswith("math::"):
                return True
            case nodes.Binary(_, left, right):
                pending += (left, right)
    return False
