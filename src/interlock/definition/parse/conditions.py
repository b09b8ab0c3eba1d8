"""What an expression's shape alone tells: that it is no condition, or compares unlike things."""

from interlock.definition.document import Problems, Scalar, quoted
from interlock.definition.expression import nodes, walk
from interlock.definition.parse.names import Vocabulary

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_NOT_BOOLEAN = ("str_len", "len", "min", "max", "floor", "ceil", "round", "typeof", "shl", "shr")


def check_is_condition(
    tree: nodes.Node, scalar: Scalar, vocabulary: Vocabulary, problems: Problems
) -> None:
    if not _may_be_boolean(tree, vocabulary):
        message = "this is never true or false, so it fails whenever it is asked"
        hint = 'compare it with something, as in trigger.text == "go"'
        problems.warn(scalar.span_of(tree.start, tree.end), "not-a-condition", message, hint)


def check_comparisons(
    tree: nodes.Node, scalar: Scalar, vocabulary: Vocabulary, problems: Problems
) -> None:
    for node in walk(tree):
        if not (isinstance(node, nodes.Binary) and node.operator in _COMPARISONS):
            continue
        for name, other in ((node.left, node.right), (node.right, node.left)):
            if (field := _text_field(name, vocabulary)) and (kind := _literal_kind(other)):
                written = quoted(scalar.text[name.start : name.end])
                message = f"{written} is always text, and is compared with {kind}"
                hint = f"compare it with quoted text; a body's own type is kept in payload.{field}"
                problems.warn(
                    scalar.span_of(node.start, node.end), "text-comparison", message, hint
                )


def _may_be_boolean(node: nodes.Node, vocabulary: Vocabulary) -> bool:
    match node:
        case nodes.Constant(value=value):
            return isinstance(value, bool)
        case nodes.Name():
            return _text_field(node, vocabulary) is None
        case nodes.Unary(operator=operator) | nodes.Binary(operator=operator):
            return operator in (*_COMPARISONS, "!", "&&", "||")
        case nodes.Call(function=function):
            return function.startswith("math::is_") or not (
                function in _NOT_BOOLEAN or function.startswith(("str::", "math::", "bit"))
            )
        case nodes.Sequence(items=items):
            return _may_be_boolean(items[-1], vocabulary)
    return False


def _text_field(node: nodes.Node, vocabulary: Vocabulary) -> str | None:
    """X, if the node is `trigger.X` and so is text."""
    if not isinstance(node, nodes.Name):
        return None
    root, *rest = vocabulary.canonical(node.path)
    return ".".join(rest) if root == "trigger" and rest and rest != ["is_reply"] else None


def _literal_kind(node: nodes.Node) -> str | None:
    if isinstance(node, nodes.Unary) and node.operator == "-":
        return "a number"
    if not isinstance(node, nodes.Constant) or not isinstance(node.value, int | float):
        return None
    return "a boolean" if isinstance(node.value, bool) else "a number"
