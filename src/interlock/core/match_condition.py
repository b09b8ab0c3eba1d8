"""Evaluates a `match`, in which a blank value of the run's own matches no part of the event.

A value is blank if it is absent, null or empty text. Elsewhere null is empty text, so
`event.reply_to == payload.msg` would hold for every message that is no reply, and
`str_contains(event.text, inputs.ticket)` for every message.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from interlock.definition.expression import Expression, ExpressionError, walk
from interlock.definition.expression.nodes import Binary, Call, Name, Node, Tuple, Unary
from interlock.definition.scope import MISSING, Scope, canonical_path
from interlock.definition.workflow import Path

_TESTS = ("==", "!=", "<", "<=", ">", ">=", "&&", "||")


class _Lenient(Scope):
    """A `match` may be evaluated before the steps whose outputs it reads have run."""

    def is_optional(self, path: Path) -> bool:
        return _is_set_by_run(path) or super().is_optional(path)


def is_match(match: Expression, scope: Scope) -> bool:
    """`scope` has the event. Raises ExpressionError."""
    if any(_is_blank(path, scope) for path in match.reads):
        return _holds(match, match.tree, _Lenient(scope.roots))
    return match.test(scope)


def blanks_preventing(match: Expression, scope: Scope, steady: Collection[str] | None) -> list[str]:
    """The blank names that keep every event from matching, if it is certain that they do.

    `scope` has no event. If some roots can change, `steady` names the others.
    """
    if not any(_is_blank(path, scope) for path in match.reads):
        return []
    verdict, names = _constant_value(match, match.tree, _Lenient(scope.roots), steady)
    return list(dict.fromkeys(names)) if verdict is False else []


def _holds(match: Expression, node: Node, scope: Scope) -> bool:
    match node:
        case Binary("&&" | "||"):
            sides = (_holds(match, side, scope) for side in (node.left, node.right))
            return all(sides) if node.operator == "&&" else any(sides)
        case Unary("!", operand):
            return not _holds(match, operand, scope)
        case Call("if", Tuple((condition, then, otherwise))):
            return _holds(match, then if _holds(match, condition, scope) else otherwise, scope)
    if _reads_event(node):
        node = _without_blank_items(match, node, scope)
        if any(_blanks(match, node, scope)):
            return _is_inequality(node)
    elif any(_is_set_by_run(path) and scope.lookup(path) is MISSING for path in _paths(node)):
        return _value(match, node, scope) is True
    value = match.evaluate_node(node, scope)
    if not isinstance(value, bool):
        part = match.source[node.start : node.end]
        raise ExpressionError(f"`{part}` is not true or false", node.start, node.end)
    return value


def _constant_value(
    match: Expression, node: Node, scope: Scope, steady: Collection[str] | None
) -> tuple[bool | None, list[str]]:
    """The value that `node` has for every event, if known, and the blanks that make it so."""
    match node:
        case Binary("&&" | "||"):
            decisive = node.operator == "||"
            sides = [
                _constant_value(match, side, scope, steady) for side in (node.left, node.right)
            ]
            if deciding := [names for verdict, names in sides if verdict is decisive]:
                # A side with no blank to blame, such as `exists(x)`, shows that this is meant.
                return decisive, min(deciding, key=len)
            if any(verdict is None for verdict, _ in sides):
                return None, []
            return not decisive, [name for _, names in sides for name in names]
        case Unary("!", operand):
            verdict, names = _constant_value(match, operand, scope, steady)
            return (None if verdict is None else not verdict), names
        case Call("if"):
            return None, []
    roots = {canonical_path(path, ())[0] for path in _paths(node)}
    if steady is not None and not roots <= {"event", *steady}:
        return None, []
    if "event" not in roots:
        value = _value(match, node, scope)
        return (value if isinstance(value, bool) else None), []
    names = list(_blanks(match, _without_blank_items(match, node, scope), scope))
    return (_is_inequality(node) if names else None), names


def _blanks(match: Expression, tree: Node, scope: Scope) -> Iterator[str]:
    """The blank names whose values `tree` uses. A test of whether a name exists is not a use."""
    pending = [tree]
    while pending:
        match node := pending.pop():
            case Name(path) if _is_blank(path, scope):
                yield ".".join(path)
            case Call("exists"):
                pass
            case Call("if" | "default", Tuple((first, *_))) if (
                _reads_event(first) and "event" not in scope.roots
            ):
                pass
            case Call("default", Tuple((subject, fallback))):
                pending.append(fallback if _value(match, subject, scope) is None else subject)
            case Call("if", Tuple((condition, then, otherwise))):
                pending.append(then if _value(match, condition, scope) is True else otherwise)
                pending += [condition] if _reads_event(condition) else []
            case Binary(operator, left, right) if operator not in _TESTS or _reads_event(node):
                pending += (right, left)
            case Unary(_, inner) | Call(_, inner):
                pending.append(inner)
            case Tuple(items):
                pending += reversed(items)


def _without_blank_items(match: Expression, node: Node, scope: Scope) -> Node:
    """In `contains((payload.a, payload.b), event.author)`, one blank does not void the other."""

    def kept(side: Node) -> Node:
        if not isinstance(side, Tuple):
            return side
        items = tuple(each for each in side.items if not any(_blanks(match, each, scope)))
        return replace(side, items=items or side.items)

    match node:
        case Call("contains" | "contains_any", Tuple(sides) as argument):
            return replace(node, argument=replace(argument, items=tuple(map(kept, sides))))
    return node


def _value(match: Expression, node: Node, scope: Scope) -> object:
    try:
        return match.evaluate_node(node, scope)
    except ExpressionError:
        return None


def _is_blank(path: Path, scope: Scope) -> bool:
    if path[0] == "event":
        return False
    value = scope.lookup(path)
    # A field of what can have none is an error, which the evaluation reports.
    return value is None or value == "" or (value is MISSING and not scope.why_unreadable(path))


def _is_inequality(node: Node) -> bool:
    return isinstance(node, Binary) and node.operator == "!="


def _paths(node: Node) -> Iterator[Path]:
    return (each.path for each in walk(node) if isinstance(each, Name))


def _reads_event(node: Node) -> bool:
    return any(path[0] == "event" for path in _paths(node))


def _is_set_by_run(path: Path) -> bool:
    return path[0] in ("steps", "vars") or path[0].startswith("steps_")
