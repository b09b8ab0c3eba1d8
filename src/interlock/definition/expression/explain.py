"""Explains in one line why a condition had its result."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from interlock.definition.expression.errors import ExpressionError
from interlock.definition.expression.nodes import Binary, Name, Node, operands, walk
from interlock.definition.expression.values import preview
from interlock.definition.text import shorten

Evaluate = Callable[[Node], Any]

_MOST_PARTS = 3
_MOST_NAMES = 4
_LONGEST_QUOTE = 160
_LONGEST_ANSWER = 600


def explain(source: str, tree: Node, evaluate: Evaluate) -> str:
    try:
        value = evaluate(tree)
        parts = (
            list(islice(_false_parts(tree, evaluate), _MOST_PARTS + 1)) if value is False else []
        )
    except ExpressionError as error:
        answer = f"{_quote(source[error.start : error.end])} failed: {error.message}"
        return shorten(answer, _LONGEST_ANSWER)
    lines = [
        f"{_quote(source[part.start : part.end])} was {preview(value)}{_values(part, evaluate)}"
        for part in parts[:_MOST_PARTS] or [tree]
    ]
    more = "; and more" if parts[_MOST_PARTS:] else ""
    return shorten("; ".join(lines) + more, _LONGEST_ANSWER)


def _false_parts(tree: Node, evaluate: Evaluate) -> Iterator[Node]:
    """The parts that make a tree false: the first false side of `&&`, and all sides of `||`."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, Binary) and node.operator == "||":
            pending += (node.right, node.left)
        elif isinstance(node, Binary) and node.operator == "&&":
            pending.append(next(side for side in operands(node, "&&") if not evaluate(side)))
        else:
            yield node


def _values(part: Node, evaluate: Evaluate) -> str:
    if isinstance(part, Name):
        return ""
    names = dict.fromkeys(node for node in walk(part) if isinstance(node, Name))
    facts = [
        f"{'.'.join(name.path)} is {_shown(name, evaluate)}" for name in islice(names, _MOST_NAMES)
    ]
    return f": {', '.join(facts)}" if facts else ""


def _shown(name: Name, evaluate: Evaluate) -> str:
    if name.path[0] == "secrets" or name.path in (("run",), ("run", "resume_url")):
        return "hidden"
    try:
        value = evaluate(name)
        return "empty" if value is None else preview(value)
    except ExpressionError:
        return "not set"
    except (ValueError, TypeError, RecursionError):
        return "not JSON"


def _quote(text: str) -> str:
    return shorten(text.replace("\n", " ").strip(), _LONGEST_QUOTE) or "()"
