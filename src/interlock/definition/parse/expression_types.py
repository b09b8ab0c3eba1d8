"""The type that a part of an expression has whenever it has a value, if its shape tells."""

from interlock.definition.expression import nodes
from interlock.definition.parse.names import Vocabulary
from interlock.definition.workflow import Path

# As a message words them.
TEXT, NUMBER, BOOLEAN, LIST = "text", "a number", "a boolean", "a list"
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

_OF_LITERALS: dict[type, str] = {str: TEXT, bool: BOOLEAN, int: NUMBER, float: NUMBER}
# By how a function's name starts. The first that fits counts.
_OF_FUNCTIONS = (
    (("str_len", "len", "floor", "ceil", "round", "shl", "shr", "bit"), NUMBER),
    (("str_", "contains", "matches", "exists", "math::is_"), BOOLEAN),
    (("math::",), NUMBER),
    (("str::", "typeof"), TEXT),
)
# A long sum is asked about at each of its links, so only its last terms are looked at.
_MOST_TERMS = 8


def type_of(node: nodes.Node, vocabulary: Vocabulary, terms: int = _MOST_TERMS) -> str | None:
    match node:
        case nodes.Constant(value):
            return _OF_LITERALS.get(type(value))
        case nodes.Name(path):
            path = vocabulary.canonical(path)
            return vocabulary.type_of(path) or _of_name(path)
        case nodes.Tuple():
            return LIST
        case nodes.Binary("+", left, right):
            sides = (type_of(side, vocabulary, terms - 1) for side in (right, left) if terms)
            return next((side for side in sides if side in (TEXT, NUMBER)), None)
        case nodes.Binary() if is_hyphenated_name(node):
            return None
        case nodes.Unary(operator) | nodes.Binary(operator):
            return BOOLEAN if operator in (*COMPARISONS, "!", "&&", "||") else NUMBER
        case nodes.Call(function):
            return next((of for starts, of in _OF_FUNCTIONS if function.startswith(starts)), None)
    return None


def is_hyphenated_name(node: nodes.Binary) -> bool:
    """`headers.x-kind` subtracts, but what is wrong with it is the unknown name `kind`."""
    right = node.right
    return (
        node.operator == "-"
        and isinstance(right, nodes.Name)
        and len(right.path) == 1
        and (node.left.end + 1 == right.start)
    )


def _of_name(path: Path) -> str | None:
    match path:
        case ("index",) | ("entity", "seq"):
            return NUMBER
        case ("error", "maybe_happened"):
            return BOOLEAN
        case ("headers" | "error" | "run" | "workflow", _) | ("entity", "machine" | "id" | "state"):
            return TEXT
    return None
