"""What an expression's shape alone tells: that it is no condition, or compares unlike things."""

import re
from collections.abc import Iterator

from interlock.definition.document import Problems, Scalar, quoted
from interlock.definition.expression import nodes, walk
from interlock.definition.parse.names import ROOTS, Vocabulary

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_NOT_BOOLEAN = ("str_len", "len", "min", "max", "floor", "ceil", "round", "typeof", "shl", "shr")
_LITERAL_TYPES: dict[type, str] = {
    str: "text",
    bool: "a boolean",
    int: "a number",
    float: "a number",
}
_TAKE_TEXT = ("str_contains", "str_starts_with", "str_ends_with", "matches")
_HOLD_KEYS = (("trigger", "author"), ("event", "author"))
_MAY_BE_A_KEY = re.compile(r"[0-9a-f]*")
_PLACEHOLDER = re.compile(rf"\{{\{{ ?(?:{'|'.join(ROOTS)})\.[\w.-]+ ?\}}\}}")

# A code, a message and a hint.
_Slip = tuple[str, str, str]


def check_is_condition(
    tree: nodes.Node, scalar: Scalar, vocabulary: Vocabulary, problems: Problems
) -> None:
    for part in _logical_parts(tree):
        if not _may_be_boolean(part, vocabulary):
            message = "this is never true or false, so it fails whenever it is asked"
            hint = 'compare it with something, as in trigger.text == "go"'
            problems.warn(scalar.span_of(part.start, part.end), "not-a-condition", message, hint)


def check_comparisons(
    tree: nodes.Node, scalar: Scalar, vocabulary: Vocabulary, problems: Problems
) -> None:
    for node in walk(tree):
        if slip := _slip_in(node, scalar.text, vocabulary):
            problems.warn(scalar.span_of(node.start, node.end), *slip)


def _slip_in(node: nodes.Node, source: str, vocabulary: Vocabulary) -> _Slip | None:
    match node:
        case nodes.Binary(operator, left, right) if operator in _COMPARISONS:
            forwards = _mismatch(left, right, source, vocabulary)
            return forwards or _mismatch(right, left, source, vocabulary)
        case nodes.Binary(
            "||",
            nodes.Binary("!=", nodes.Name() as name, nodes.Constant(one)),
            nodes.Binary("!=", same, nodes.Constant(other)),
        ) if name == same and one != other:
            message = "no value equals both, so this is always true"
            return "not-a-condition", message, 'for "neither", join the two with &&'
        case nodes.Call("exists", subject) if _always_exists(subject, vocabulary):
            message = "this always exists, even if it is empty"
            return "not-a-condition", message, 'compare the name with "", as in trigger.text != ""'
        case nodes.Constant(str(text)) if _PLACEHOLDER.search(text):
            message = "a placeholder inside an expression's quotes is not filled in"
            return "not-a-placeholder", message, 'join the parts, as in "abort " + payload.tag'
        case nodes.Call("contains" | "contains_any" as function, nodes.Tuple((searched, _))):
            if _type_of(searched, vocabulary) == "text":
                message = f"{quoted(function)} searches a list, and fails on text"
                return "text-comparison", message, "use str_contains"
        case nodes.Call(function, nodes.Tuple(arguments)) if function in _TAKE_TEXT:
            for each in arguments:
                if (found := _type_of(each, vocabulary) or _literal_type(each)) not in (
                    None,
                    "text",
                ):
                    message = f"{quoted(function)} takes text, and fails on {found}"
                    return "text-comparison", message, "give it one text, in quotes or by str::from"
    return None


def _always_exists(node: nodes.Node, vocabulary: Vocabulary) -> bool:
    if isinstance(node, nodes.Name):
        return vocabulary.is_always_set(vocabulary.canonical(node.path))
    return _literal_type(node) is not None


def _mismatch(
    subject: nodes.Node, literal: nodes.Node, source: str, vocabulary: Vocabulary
) -> _Slip | None:
    own, other = _type_of(subject, vocabulary), _literal_type(literal)
    written = quoted(source[subject.start : subject.end])
    path = vocabulary.canonical(subject.path) if isinstance(subject, nodes.Name) else ("",)
    if own and other and own != other:
        hint = "compare it with quoted text" if own == "text" else f"write {own}, without quotes"
        if other == "a list":
            hint = 'to ask for one of several, write contains(("a", "b"), name)'
        elif isinstance(subject, nodes.Unary | nodes.Binary):
            hint = 'write "a < b && b < c" for a range, and "a != b" for "!a == b"'
        elif own == "text" and path[0] == "trigger":
            hint += f"; a body's own type is kept in payload.{'.'.join(path[1:])}"
        return "text-comparison", f"{written} is always {own}, and is compared with {other}", hint
    is_name = isinstance(literal, nodes.Constant) and not _MAY_BE_A_KEY.fullmatch(
        str(literal.value)
    )
    if path in _HOLD_KEYS and other == "text" and is_name:
        message = f"{written} is a key of 64 hex digits, so it never equals this"
        return "text-comparison", message, f"for the name, read {path[0]}.author_name"
    return None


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
        case nodes.Constant(value=value):
            return isinstance(value, bool)
        case nodes.Name():
            return _type_of(node, vocabulary) in (None, "a boolean")
        case nodes.Unary(operator=operator) | nodes.Binary(operator=operator):
            return operator in (*_COMPARISONS, "!", "&&", "||")
        case nodes.Call(function=function):
            return function.startswith("math::is_") or not (
                function in _NOT_BOOLEAN or function.startswith(("str::", "math::", "bit"))
            )
        case nodes.Sequence(items=items):
            return _may_be_boolean(items[-1], vocabulary)
    return False


def _type_of(node: nodes.Node, vocabulary: Vocabulary) -> str | None:
    if isinstance(node, nodes.Name):
        return vocabulary.type_of(vocabulary.canonical(node.path))
    if isinstance(node, nodes.Unary | nodes.Binary) and node.operator in (*_COMPARISONS, "!"):
        return "a boolean"
    is_length = isinstance(node, nodes.Call) and node.function in ("len", "str_len")
    return "a number" if is_length else None


def _literal_type(node: nodes.Node) -> str | None:
    if isinstance(node, nodes.Unary) and node.operator == "-":
        return "a number"
    if isinstance(node, nodes.Tuple):
        return "a list"
    return _LITERAL_TYPES.get(type(node.value)) if isinstance(node, nodes.Constant) else None
