"""Calls with a number of arguments that their function always refuses."""

from interlock.definition.document import Problems, Scalar, quoted
from interlock.definition.expression import floats, nodes, walk
from interlock.definition.parse.expression_types import LIST, type_of
from interlock.definition.parse.names import Vocabulary

# Several arguments are one list, so functions that take a list, such as `len`, take any number.
_COUNTS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys((*floats.OF_ONE, "math::abs", "bitnot", "parse_json", "str_len"), (1,)),
    **dict.fromkeys(("str::to_lowercase", "str::to_uppercase", "str::trim"), (1,)),
    **dict.fromkeys((*floats.OF_TWO, "bitand", "bitor", "bitxor", "shl", "shr"), (2,)),
    **dict.fromkeys(("str_contains", "str_starts_with", "str_ends_with", "matches"), (2,)),
    **dict.fromkeys(("contains", "contains_any"), (2,)),
    "str::substring": (2, 3),
    "if": (3,),
}
_HINTS = {
    "round": "for two decimals, write round(x * 100.0) / 100",
    "contains": 'put a list in brackets of its own, as in contains(("a", "b"), name)',
}


def check_argument_counts(
    tree: nodes.Node, scalar: Scalar, vocabulary: Vocabulary, problems: Problems
) -> None:
    for call in walk(tree):
        if not isinstance(call, nodes.Call) or call.function not in _COUNTS:
            continue
        if isinstance(call.argument, nodes.Tuple):
            count = len(call.argument.items)
        elif type_of(call.argument, vocabulary) not in (None, LIST):
            count = 1
        else:
            continue
        if count not in (counts := _COUNTS[call.function]):
            wanted = " or ".join(map(str, counts)) + (" value" if counts == (1,) else " values")
            message = f"{quoted(call.function)} takes {wanted}, and fails on {count}"
            hint = _HINTS.get(call.function, f"give it {wanted}")
            problems.forbid(scalar.span_of(call.start, call.end), "argument-count", message, hint)
