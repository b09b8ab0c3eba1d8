"""Evaluates a `match`, which may be asked before the outputs and variables that it reads are there.

Such a name is null, except that no part of the event matches it. Otherwise, since null is empty
text, `event.reply_to == steps.ask.output.event_id` would hold for every message that is no reply.
"""

from interlock.definition.expression import Expression, ExpressionError, walk
from interlock.definition.expression.errors import UnknownName
from interlock.definition.expression.nodes import Binary, Name, Node, Unary
from interlock.definition.scope import MISSING, Scope
from interlock.definition.workflow import Path


class _Strict(Scope):
    def is_optional(self, path: Path) -> bool:
        return not _is_set_by_run(path) and super().is_optional(path)


class _Lenient(Scope):
    def is_optional(self, path: Path) -> bool:
        return _is_set_by_run(path) or super().is_optional(path)


def is_match(match: Expression, scope: Scope) -> bool:
    """`scope` has the event. Raises ExpressionError."""
    if any(_is_absent(path, scope) for path in match.reads):
        return _holds(match, match.tree, scope)
    return match.test(scope)


def _holds(match: Expression, node: Node, scope: Scope) -> bool:
    if isinstance(node, Binary) and node.operator in ("&&", "||"):
        sides = (_holds(match, side, scope) for side in (node.left, node.right))
        return all(sides) if node.operator == "&&" else any(sides)
    if isinstance(node, Unary) and node.operator == "!":
        return not _holds(match, node.operand, scope)
    try:
        value = match.evaluate_node(node, _Strict(scope.roots))
    except UnknownName:
        paths = [each.path for each in walk(node) if isinstance(each, Name)]
        if not any(_is_absent(path, scope) for path in paths):
            raise
        if any(path[0] == "event" for path in paths):
            return isinstance(node, Binary) and node.operator == "!="
        try:
            return match.evaluate_node(node, _Lenient(scope.roots)) is True
        except ExpressionError:
            return False
    if not isinstance(value, bool):
        part = match.source[node.start : node.end]
        raise ExpressionError(f"`{part}` is not true or false", node.start, node.end)
    return value


def _is_absent(path: Path, scope: Scope) -> bool:
    return _is_set_by_run(path) and scope.lookup(path) is MISSING


def _is_set_by_run(path: Path) -> bool:
    return path[0] in ("steps", "vars") or path[0].startswith("steps_")
