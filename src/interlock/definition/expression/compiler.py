"""A tree to closures, so that evaluating does no dispatch on the kind of node."""

from collections.abc import Callable, Iterator
from typing import Any

from interlock.definition.expression.effort import spend_on_text
from interlock.definition.expression.errors import ExpressionError, Refusal, UnknownName
from interlock.definition.expression.functions import FUNCTIONS
from interlock.definition.expression.nodes import (
    Binary,
    Call,
    Constant,
    Name,
    Node,
    Sequence,
    Tuple,
    Unary,
)
from interlock.definition.expression.operators import BINARY, UNARY, OfTwo, ordering_a_sum
from interlock.definition.expression.patterns import compile_pattern
from interlock.definition.expression.values import SCALARS, a_type, from_json
from interlock.definition.scope import MISSING, Scope, field_of_text

Compiled = Callable[[Scope], Any]

# The value on the left that settles each operator.
_DECISIVE = {"&&": False, "||": True}


def walk(tree: Node) -> Iterator[Node]:
    """Every node, parents first and left to right. A long chain is too deep to recurse on."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        match node:
            case Binary():
                pending += (node.right, node.left)
            case Unary():
                pending.append(node.operand)
            case Call():
                pending.append(node.argument)
            case Tuple() | Sequence():
                pending += reversed(node.items)


def unguarded_names(tree: Node) -> list[Name]:
    """The names that stand neither inside `exists` nor first in `default`."""
    guarded: set[int] = set()
    for node in walk(tree):
        match node:
            case Call("exists", subject) | Call("default", Tuple((subject, _))):
                guarded.update(map(id, walk(subject)))
    return [node for node in walk(tree) if isinstance(node, Name) and id(node) not in guarded]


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
        first, second = items
        return lambda scope: (first(scope), second(scope))
    return lambda scope: tuple([item(scope) for item in items])


def _name(node: Name, guarded: bool, *, required: bool = False) -> Compiled:
    path = node.path

    def read(scope: Scope) -> Any:
        value = scope.lookup(path)
        if type(value) is str:
            spend_on_text(len(value))
        if type(value) in SCALARS:
            return value
        if value is not MISSING:
            return from_json(value)
        if text := scope.text_in_the_way(path, guarded=guarded):
            raise ExpressionError(field_of_text(path, text), node.start, node.end)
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
        except Refusal as refusal:
            raise _located(refusal, node) from None
        return result

    return run


def _chain(last: Binary, guarded: bool) -> Compiled:
    """`a + b + c` leans left as deep as it is long, so its spine runs as a loop."""
    links = []
    node: Node = last
    while isinstance(node, Binary):
        decisive = _DECISIVE.get(node.operator, MISSING)
        right = compile_node(node.right, guarded)
        links.append((_operation(node), right, decisive, node))
        node = node.left
    links.reverse()
    first = compile_node(node, guarded)

    def run(scope: Scope) -> Any:
        value = first(scope)
        for operate, operand, settled, link in links:
            if value is not settled:
                try:
                    value = operate(value, operand(scope))
                except Refusal as refusal:
                    raise _located(refusal, link) from None
        return value

    return run


def _operation(node: Binary) -> OfTwo:
    operate = BINARY[node.operator]
    if node.operator in ("<", "<=", ">", ">="):
        for side in (node.left, node.right):
            if isinstance(side, Binary) and side.operator == "+":
                operate = ordering_a_sum(operate, sum_is_left=side is node.left)
    return operate


def _call(node: Call, guarded: bool) -> Compiled:
    arguments = node.argument.items if isinstance(node.argument, Tuple) else (node.argument,)
    match node.function, arguments:
        case "exists", [subject]:
            present = _or_empty(compile_node(subject, guarded=True))
            return lambda scope: present(scope) is not None
        case "default", [subject, fallback]:
            given = _or_empty(compile_node(subject, guarded=True))
            otherwise = compile_node(fallback, guarded)
            return lambda scope: otherwise(scope) if (value := given(scope)) is None else value
        case (("exists" | "default"), _):
            usage = "exists(name)" if node.function == "exists" else "default(name, fallback)"
            raise _located(Refusal(f"write it as `{usage}`"), node)
        case "if", [_, _, _]:
            return _choice(node, *[compile_node(each, guarded) for each in arguments])
        case (("contains" | "contains_any"), [items, sought]):
            # A null list is empty, but one that is absent may well be misspelt.
            lists = (items, sought) if node.function == "contains_any" else (items,)
            sides = [
                _name(each, guarded, required=True)
                if isinstance(each, Name) and each in lists
                else compile_node(each, guarded)
                for each in arguments
            ]
            return _apply(FUNCTIONS[node.function], _tuple(sides), node)
        case "matches", [_, Constant(value=str(pattern)) as literal]:
            try:
                compile_pattern(pattern)
            except Refusal as refusal:
                message = f"In `matches`: {refusal}"
                raise ExpressionError(message, literal.start, literal.end) from None
    return _apply(FUNCTIONS[node.function], compile_node(node.argument, guarded), node)


def _or_empty(subject: Compiled) -> Compiled:
    def run(scope: Scope) -> Any:
        try:
            return subject(scope)
        except UnknownName:
            return None

    return run


def _choice(node: Call, condition: Compiled, yes: Compiled, no: Compiled) -> Compiled:
    def run(scope: Scope) -> Any:
        value = condition(scope)
        if type(value) is not bool:
            raise _located(Refusal(f"expected a boolean first, got {a_type(value)}"), node)
        return yes(scope) if value else no(scope)

    return run


def _located(refusal: Refusal, node: Node) -> ExpressionError:
    where = f"In `{node.function}`: " if isinstance(node, Call) else ""
    return ExpressionError(f"{where}{refusal}", node.start, node.end)
