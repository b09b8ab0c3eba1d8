"""What an expression's shape alone tells: that it is no condition, or compares unlike things."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from interlock.definition.document import Problems, Scalar, quoted
from interlock.definition.expression import nodes, walk
from interlock.definition.expression.comparison import equal_values, number_value
from interlock.definition.parse.expression_types import (
    BOOLEAN,
    COMPARISONS,
    LIST,
    NUMBER,
    TEXT,
    is_hyphenated_name,
    type_of,
)
from interlock.definition.parse.names import ROOTS, Vocabulary

_EQUALITIES = ("==", "!=")
_ARITHMETIC = ("-", "*", "/", "%", "^")
_TAKE_TEXT = ("str_contains", "str_starts_with", "str_ends_with", "matches")
_HOLD_KEYS = (("trigger", "author"), ("event", "author"))
_MAY_BE_A_KEY = re.compile(r"[0-9a-f]*")
_PLACEHOLDER = re.compile(rf"\{{\{{ ?(?:{'|'.join(ROOTS)})\.[\w.-]+ ?\}}\}}")


class _Slip(NamedTuple):
    message: str
    hint: str
    code: str = "text-comparison"
    is_certain: bool = True


def check_is_condition(
    tree: nodes.Node, scalar: Scalar, vocabulary: Vocabulary, problems: Problems
) -> None:
    for part in _logical_parts(tree):
        if not _may_be_boolean(part, vocabulary):
            message = "this is never true or false, so it fails whenever it is asked"
            hint = 'compare it with something, as in trigger.text == "go"'
            problems.forbid(scalar.span_of(part.start, part.end), "not-a-condition", message, hint)


def check_comparisons(
    tree: nodes.Node, scalar: Scalar, vocabulary: Vocabulary, problems: Problems
) -> None:
    for node in walk(tree):
        if slip := _Finder(scalar.text, vocabulary).slip_in(node):
            report = problems.forbid if slip.is_certain else problems.warn
            report(scalar.span_of(node.start, node.end), slip.code, slip.message, slip.hint)


class _Finder:
    def __init__(self, source: str, vocabulary: Vocabulary) -> None:
        self._source = source
        self._vocabulary = vocabulary

    def slip_in(self, node: nodes.Node) -> _Slip | None:
        match node:
            case nodes.Binary(operator, left, right) if operator in COMPARISONS:
                return self._in_comparison(operator, left, right)
            case nodes.Binary("+", left, right):
                if {self._type(left), self._type(right)} == {TEXT, NUMBER}:
                    text = left if self._type(left) == TEXT else right
                    message = '"+" takes two numbers or two texts, and fails on one of each'
                    hint = f"to join them use str::from(number); to add them, {self._reading(text)}"
                    return _Slip(message, hint)
            case nodes.Binary(operator, left, right) if operator in _ARITHMETIC:
                if is_hyphenated_name(node):
                    return None
                return self._in_arithmetic(left) or self._in_arithmetic(right)
            case nodes.Binary(
                "||",
                nodes.Binary("!=", nodes.Name() as name, nodes.Constant(one)),
                nodes.Binary("!=", same, nodes.Constant(other)),
            ) if name == same and not equal_values(one, other):
                message = "no value equals both, so this is always true"
                return _Slip(
                    message,
                    'for "neither", join the two with &&',
                    "not-a-condition",
                )
            case nodes.Call("exists", subject) if self._always_exists(subject):
                message = "this always exists, even if it is empty"
                hint = 'compare the name with "", as in trigger.text != ""'
                return _Slip(message, hint, "not-a-condition")
            case nodes.Constant(str(text)) if _PLACEHOLDER.search(text):
                message = "a placeholder inside an expression's quotes is not filled in"
                return _Slip(
                    message,
                    'join the parts, as in "abort " + payload.tag',
                    "not-a-placeholder",
                )
            case nodes.Call("contains" | "contains_any" as function, nodes.Tuple((items, sought))):
                return self._in_search(function, items, sought)
            case nodes.Call(function, nodes.Tuple(arguments)) if function in _TAKE_TEXT:
                for found in filter(None, map(self._type, arguments)):
                    if found != TEXT:
                        message = f"{quoted(function)} takes text, and fails on {found}"
                        hint = "give it one text, in quotes or by str::from"
                        return _Slip(message, hint)
        return None

    def _in_comparison(self, operator: str, left: nodes.Node, right: nodes.Node) -> _Slip | None:
        subject, other = (right, left) if _is_literal(left) else (left, right)
        if _is_literal(subject):
            return None
        if operator in _EQUALITIES:
            return self._unlike(subject, other) or self._name_for_key(subject, other)
        if {self._type(left), self._type(right)} == {TEXT, NUMBER}:
            match left if self._type(left) == TEXT else right:
                case nodes.Binary("+") as joined:
                    message = f"{self._written(joined)} joins texts, and does not add them"
                    return _Slip(message, self._reading(joined.right))
                case nodes.Constant(text) if number_value(text) is None:
                    pass
                case _:
                    # The text may be a numeral.
                    return None
        return self._unlike(subject, other)

    def _unlike(self, subject: nodes.Node, other: nodes.Node) -> _Slip | None:
        own, others = self._type(subject), self._type(other)
        if not own or not others or own == others:
            return None
        is_input = self._path(subject)[0] == "inputs"
        if is_input and isinstance(other, nodes.Constant) and other.value == "":
            # An input that was not given is null, which equals "".
            return None
        if others == LIST:
            hint = 'to ask for one of several, write contains(("a", "b"), name)'
        elif own == BOOLEAN and isinstance(subject, nodes.Unary | nodes.Binary):
            hint = 'write "a < b && b < c" for a range, and "a != b" for "!a == b"'
        elif not _is_literal(other):
            hint = "make text of the side that is none, with str::from"
        elif own != TEXT:
            hint = f"write {own}, without quotes"
        else:
            hint = "compare it with quoted text"
            if in_body := self._in_body(subject):
                hint += f"; a body's own type is kept in {in_body}"
        message = f"{self._written(subject)} is always {own}, and is compared with {others}"
        return _Slip(message, hint)

    def _name_for_key(self, subject: nodes.Node, other: nodes.Node) -> _Slip | None:
        path = self._path(subject)
        match other:
            case nodes.Constant(str(text)) if path in _HOLD_KEYS:
                if not _MAY_BE_A_KEY.fullmatch(text):
                    message = (
                        f"{self._written(subject)} is a key of 64 hex digits, "
                        "so it never equals this"
                    )
                    hint = f"for the name, read {path[0]}.author_name"
                    # The event of a wait for a webhook is a body, whose author may be a name.
                    return _Slip(message, hint, is_certain=path[0] == "trigger")
        return None

    def _in_arithmetic(self, operand: nodes.Node) -> _Slip | None:
        if self._type(operand) != TEXT:
            return None
        message = f"{self._written(operand)} is always text, and arithmetic fails on text"
        return _Slip(message, self._reading(operand))

    def _in_search(self, function: str, items: nodes.Node, sought: nodes.Node) -> _Slip | None:
        if self._type(items) == TEXT:
            message = f"{quoted(function)} searches a list, and fails on text"
            return _Slip(message, "use str_contains")
        if function == "contains" and isinstance(items, nodes.Tuple):
            slips = [self._in_comparison("==", sought, item) for item in items.items]
            return slips[0] if all(slips) else None
        return None

    def _always_exists(self, node: nodes.Node) -> bool:
        if isinstance(node, nodes.Name):
            return self._vocabulary.is_always_set(self._path(node))
        return _is_literal(node) and self._type(node) is not None

    def _reading(self, text: nodes.Node) -> str:
        """How to get at the number in a text."""
        way = f"parse_json({self._source[text.start : text.end]:.80})"
        in_body = self._in_body(text)
        return f"read the number with {way}" + (f", or from {in_body}" if in_body else "")

    def _in_body(self, node: nodes.Node) -> str | None:
        root, *keys = self._path(node)
        is_own = self._vocabulary.is_always_set((root, *keys))
        return ".".join(("payload", *keys)) if root == "trigger" and not is_own else None

    def _path(self, node: nodes.Node) -> tuple[str, ...]:
        return self._vocabulary.canonical(node.path) if isinstance(node, nodes.Name) else ("",)

    def _type(self, node: nodes.Node) -> str | None:
        return type_of(node, self._vocabulary)

    def _written(self, node: nodes.Node) -> str:
        return quoted(self._source[node.start : node.end])


def _is_literal(node: nodes.Node) -> bool:
    match node:
        case nodes.Constant() | nodes.Tuple() | nodes.Unary("-", nodes.Constant()):
            return True
    return False


def _logical_parts(tree: nodes.Node) -> Iterator[nodes.Node]:
    pending = [tree]
    while pending:
        match pending.pop():
            case nodes.Binary("&&" | "||", left, right):
                pending += (right, left)
            case nodes.Unary("!", operand):
                pending.append(operand)
            case part:
                yield part


def _may_be_boolean(node: nodes.Node, vocabulary: Vocabulary) -> bool:
    match node:
        case nodes.Constant(None) | nodes.Binary("+") | nodes.Call("min" | "max"):
            return False
        case nodes.Sequence(items):
            return _may_be_boolean(items[-1], vocabulary)
    return type_of(node, vocabulary) in (None, BOOLEAN)
