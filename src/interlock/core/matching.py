"""Cheap ways to find the few waiting runs or filters, among many, that an event could match.

A `match` that demands `event.FIELD == something` is filed under that field and value. An event
is then looked up under each of its own fields, and `match` is evaluated only for what is found.
"""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from interlock.definition.expression import Expression, ExpressionError, walk
from interlock.definition.expression.functions import SEARCHES
from interlock.definition.expression.nodes import (
    Binary,
    Call,
    Constant,
    Name,
    Node,
    Tuple,
    operands,
)
from interlock.definition.scope import Scope, canonical_path
from interlock.definition.text import comparable

INDEXED_FIELDS = ("message_id", "reply_to", "thread", "text", "author")


def index_keys_of(event: Mapping[str, Any]) -> list[str]:
    # A wait that an earlier release stored is filed under the text as it was written.
    texts = ((field, event.get(field) or "") for field in INDEXED_FIELDS)
    return [_index_key(field, form) for field, text in texts for form in {text, comparable(text)}]


def index_key_for(
    match: Expression | None, scope: Scope, steady: Collection[str] | None = None
) -> str:
    """Return the key, or "". If some roots can change, `steady` names the others."""
    if match is None:
        return ""
    index_keys = {}
    for field, other in _equalities(match.tree):
        roots = {canonical_path(n.path, ())[0] for n in walk(other) if isinstance(n, Name)}
        if "event" in roots or (steady is not None and not roots <= set(steady)):
            continue
        try:
            value = match.evaluate_node(other, scope)
        except ExpressionError:
            continue
        if isinstance(value, str):
            index_keys[field] = _index_key(field, comparable(value))
    return next((index_keys[field] for field in INDEXED_FIELDS if field in index_keys), "")


def required_substring_of(condition: Expression | None) -> str:
    """Text that the `comparable` form of `trigger.text` must contain to pass a filter, or ""."""
    for node in operands(condition.tree, "&&") if condition else ():
        match node:
            case Call(function, Tuple((Name(path), Constant(str(text))))) if function in SEARCHES:
                pass
            case Binary("==", Name(path), Constant(str(text))):
                pass
            case _:
                continue
        if canonical_path(path, ()) == ("trigger", "text"):
            return comparable(text)
    return ""


def _equalities(tree: Node) -> Iterator[tuple[str, Node]]:
    for node in operands(tree, "&&"):
        if isinstance(node, Binary) and node.operator == "==":
            for one, other in ((node.left, node.right), (node.right, node.left)):
                if isinstance(one, Name) and len(one.path) == 2 and one.path[0] == "event":
                    yield one.path[1], other


def _index_key(field: str, value: str) -> str:
    return f"{field}:{hashlib.blake2b(value.encode(), digest_size=12).hexdigest()}"
