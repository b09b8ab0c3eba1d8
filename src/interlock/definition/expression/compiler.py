"""Compiles a tree to closures, so that an evaluation does not dispatch on the kind of node."""

import operator
from collections.abc import Callable
from typing import Any

from interlock.definition.expression import as_text
from interlock.definition.expression.as_text import Compiled as Compiled
from interlock.definition.expression.effort import spend_on_text
from interlock.definition.expression.errors import BadOperand, ExpressionError, UnknownName
from interlock.definition.expression.functions import FUNCTIONS, SEARCHES
from interlock.definition.expression.nodes import (
    ORDERINGS,
    Binary,
    Call,
    Constant,
    Name,
    Node,
    Sequence,
    Tuple,
    Unary,
    names_in,
)
from interlock.definition.expression.operators import (
    BINARY,
    UNARY,
    OfTwo,
    add_received,
    ordering_a_sum,
    ordering_quantities,
)
from interlock.definition.expression.patterns import compile_pattern
from interlock.definition.expression.values import SCALARS, a_type, from_json
from interlock.definition.scope import MISSING, Scope, canonical_path

# The value on the left for which each operator skips its right side.
_DECISIVE = {"&&": False, "||": True}


def asks_if_null(node: Node) -> bool:
    """`x == ()` and `x != ()`, which tell null from empty text."""
    match node:
        case Binary("==" | "!=", Constant(None), _) | Binary("==" | "!=", _, Constant(None)):
            return True
    return False


def refuses_amounts(*sides: Node) -> bool:
    """Whether an ordering has a dotted name. Buzz's flat names keep the order that Buzz gives."""
    return any(len(name.path) > 1 for side in sides for name in names_in(side))


def compile_node(node: Node, guarded: bool = False) -> Compiled:
    """A function that gives the node's value in a scope, or raises `ExpressionError`.

    A `guarded` node stands inside `exists`, or first in `default`.
    """
    match node:
        case Constant(value=value):
            return lambda scope: value
        case Name():
            return _name(node, guarded)
        case Unary():
            return _apply(UNARY[node.operator], compile_node(node.operand, guarded), node)
        case Binary():
            return _chain(node, guarded)
        case Call():
            return _call(node, guarded)
        case Tuple():
            return _tuple([compile_node(item, guarded) for item in node.items])
        case Sequence():
            items = _tuple([compile_node(item, guarded) for item in node.items])
            return lambda scope: items(scope)[-1]


def _tuple(items: list[Compiled]) -> Compiled:
    if len(items) == 2:
        # Most calls have two arguments, and this makes a typical filter a tenth faster.
        first, second = items
        return lambda scope: (first(scope), second(scope))
    return lambda scope: tuple([item(scope) for item in items])


def _name(node: Name, guarded: bool, *, required: bool = False, probed: bool = False) -> Compiled:
    """With `probed`, the expression only asks whether the name is null, or for its type."""
    path = node.path
    may_be_reply = path[-1] == "json" and not probed

    def read(scope: Scope) -> Any:
        value = scope.lookup(path)
        if type(value) is str:
            spend_on_text(len(value))
        elif value is None and may_be_reply and (why := scope.why_unusable(path)):
            raise (UnknownName if guarded else ExpressionError)(why, node.start, node.end)
        if type(value) in SCALARS:
            return value
        if value is not MISSING:
            return from_json(value)
        if why := scope.why_unreadable(path, guarded=guarded):
            raise ExpressionError(why, node.start, node.end)
        if not required and scope.is_optional(path):
            return None
        name = ".".join(path)
        hint = f"If it may be absent, write `exists({name})` or `default({name}, ...)`."
        raise UnknownName(f"`{name}` has no value here", node.start, node.end, hint)

    return read


def _apply(function: Callable[[Any], Any], operand: Compiled, node: Node) -> Compiled:
    def run(scope: Scope) -> Any:
        value = operand(scope)
        try:
            result = function(value)
            if type(result) is str:
                spend_on_text(len(result))
        except BadOperand as error:
            raise _error_at(error, node) from None
        return result

    return run


def _chain(last: Binary, guarded: bool) -> Compiled:
    """The tree of `a + b + c` is as deep as the chain is long, so it runs as a loop."""
    operations = [last]
    # A comparison that may make text of its left side needs that side by itself.
    while isinstance(node := operations[-1].left, Binary) and not _compares_as_text(operations[-1]):
        operations.append(node)
    first, links = _operand(node, operations[-1], guarded), []
    is_text = as_text.is_non_numeric_text(node)
    for link in reversed(operations):
        right = _operand(link.right, link, guarded)
        if _compares_as_text(link):
            first, right = as_text.compared(link.left, first, link.right, right)
        is_text = link.operator == "+" and (is_text or as_text.is_non_numeric_text(link.right))
        if is_text:
            first = as_text.body_number(link.left, first)
            right = as_text.body_number(link.right, right)
        links.append((_operation(link), right, _DECISIVE.get(link.operator, MISSING), link))

    def run(scope: Scope) -> Any:
        value = first(scope)
        for operate, operand, decisive, link in links:
            if value is not decisive:
                try:
                    value = operate(value, operand(scope))
                except BadOperand as error:
                    raise _error_at(error, link) from None
        return value

    return run


def _operand(node: Node, parent: Binary, guarded: bool) -> Compiled:
    if isinstance(node, Name) and asks_if_null(parent):
        return _name(node, guarded, probed=True)
    return compile_node(node, guarded)


def _compares_as_text(node: Binary) -> bool:
    return node.operator in ("==", "!=") and as_text.are_compared(node.left, node.right)


def _operation(node: Binary) -> OfTwo:
    if asks_if_null(node):
        return operator.is_ if node.operator == "==" else operator.is_not
    operate = BINARY[node.operator]
    if node.operator == "+" and as_text.is_received(node):
        return add_received
    if node.operator in ORDERINGS:
        if refuses_amounts(node.left, node.right):
            operate = ordering_quantities(operate)
        for side in (node.left, node.right):
            if isinstance(side, Binary) and side.operator == "+":
                operate = ordering_a_sum(operate, sum_is_left=side is node.left)
    return operate


def _call(node: Call, guarded: bool) -> Compiled:
    arguments = node.argument.items if isinstance(node.argument, Tuple) else (node.argument,)
    match node.function, arguments:
        case "exists", [subject]:
            present = _none_if_unknown(compile_node(subject, guarded=True))
            return lambda scope: present(scope) is not None
        case "default", [subject, fallback]:
            given = _none_if_unknown(compile_node(subject, guarded=True))
            otherwise = compile_node(fallback, guarded)
            return lambda scope: otherwise(scope) if (value := given(scope)) is None else value
        case (("exists" | "default"), _):
            usage = "exists(name)" if node.function == "exists" else "default(name, fallback)"
            raise _error_at(BadOperand(f"write it as `{usage}`"), node)
        case "if", [_, _, _]:
            return _if(node, *[compile_node(each, guarded) for each in arguments])
        case (("contains" | "contains_any"), [items, sought]):
            # A null list is empty, but one that is absent may well be misspelt.
            lists = (items, sought) if node.function == "contains_any" else (items,)
            sides = [
                _name(each, guarded, required=True)
                if isinstance(each, Name) and each in lists
                else compile_node(each, guarded)
                for each in arguments
            ]
            if as_text.are_compared(items, sought):
                sides = [*as_text.compared(items, sides[0], sought, sides[1])]
            return _apply(FUNCTIONS[node.function].call, _tuple(sides), node)
        case function, [text, part] if function in SEARCHES:
            sought_text = as_text.body_number(part, compile_node(part, guarded))
            sides = [compile_node(text, guarded), sought_text]
            return _apply(FUNCTIONS[function].call, _tuple(sides), node)
        case "typeof", [Name() as name]:
            return _apply(FUNCTIONS["typeof"].call, _name(name, guarded, probed=True), node)
        case "len", [Name() as name]:
            return _apply(FUNCTIONS["len"].call, _name_for_len(name, guarded), node)
        case "matches", [_, Constant(value=str(pattern)) as literal]:
            try:
                compile_pattern(pattern)
            except BadOperand as error:
                message = f"In `matches`: {error}"
                raise ExpressionError(message, literal.start, literal.end) from None
    return _apply(FUNCTIONS[node.function].call, compile_node(node.argument, guarded), node)


def _name_for_len(name: Name, guarded: bool) -> Compiled:
    """`len(trigger.items)` counts the body's list, and not the bytes of its JSON."""
    read = _name(name, guarded)

    def run(scope: Scope) -> Any:
        value = scope.body_value(name.path)
        return from_json(value) if isinstance(value, list | dict) else read(scope)

    return run if canonical_path(name.path, ())[0] == "trigger" else read


def _none_if_unknown(subject: Compiled) -> Compiled:
    def run(scope: Scope) -> Any:
        try:
            return subject(scope)
        except UnknownName:
            return None

    return run


def _if(node: Call, condition: Compiled, yes: Compiled, no: Compiled) -> Compiled:
    def run(scope: Scope) -> Any:
        value = condition(scope)
        if type(value) is not bool:
            raise _error_at(BadOperand(f"expected a boolean first, got {a_type(value)}"), node)
        return yes(scope) if value else no(scope)

    return run


def _error_at(error: BadOperand, node: Node) -> ExpressionError:
    where = f"In `{node.function}`: " if isinstance(node, Call) else ""
    return ExpressionError(f"{where}{error}", node.start, node.end)
