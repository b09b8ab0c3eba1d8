"""What an expression's shape alone tells: that it is no condition, or mixes unlike things."""

import re
from collections.abc import Iterator

from interlock.definition.document import Problems, Scalar, quoted
from interlock.definition.emoji import to_glyph
from interlock.definition.expression import as_text, nodes, walk
from interlock.definition.expression.comparison import equal_values, number_value
from interlock.definition.expression.functions import SEARCHES
from interlock.definition.expression.quantities import Quantity, quantity_of
from interlock.definition.parse.arithmetic import slips_in_arithmetic
from interlock.definition.parse.expression_types import (
    BOOLEAN,
    COMPARISONS,
    LIST,
    NUMBER,
    TEXT,
    is_hyphenated_name,
    type_of,
)
from interlock.definition.parse.names import ROOTS, Scope, Vocabulary
from interlock.definition.parse.slips import Harm, Slip

_EQUALITIES = ("==", "!=")
_ARITHMETIC = ("-", "*", "/", "%", "^")
_TAKE_TEXT = (*SEARCHES, "matches")
_CASES = {"str::to_lowercase": str.lower, "str::to_uppercase": str.upper}
_HOLD_EMOJI = (("trigger", "emoji"), ("event", "emoji"))
_HOLD_KEYS = (("trigger", "author"), ("event", "author"))
_MAY_BE_A_KEY = re.compile(r"[0-9a-f]*")
_ONE_OF_SEVERAL = 'to ask for one of several, write contains(("a", "b"), name)'
_SLASHED = re.compile(r"/(.+)/([gimsu]{0,5})")
_PATTERN_LIKE = re.compile(r"\w+(?:\|\w+)+|(?:\(\?i\)|\^\w).*")
_PLACEHOLDER = re.compile(rf"\{{\{{ ?(?:{'|'.join(ROOTS)})\.[\w.-]+ ?\}}\}}")


def check_is_condition(tree: nodes.Node, scalar: Scalar, scope: Scope, problems: Problems) -> None:
    for part in _logical_parts(tree):
        if isinstance(part, nodes.Sequence):
            message = 'only what follows the last ";" counts'
            slip = Slip(message, "join conditions with && or ||", "not-a-condition")
        elif not _may_be_boolean(part, scope.vocabulary):
            message = "this is never true or false, so it fails whenever it is asked"
            hint = 'compare it with something, as in trigger.text == "go"'
            slip = Slip(message, hint, "not-a-condition", Harm.FAILS)
        else:
            continue
        _report(slip, part.start, part.end, scalar, scope, problems)


def check_comparisons(tree: nodes.Node, scalar: Scalar, scope: Scope, problems: Problems) -> None:
    finder = _Finder(scalar.text, scope.vocabulary)
    for node in walk(tree):
        if slip := finder.slip_in(node):
            _report(slip, node.start, node.end, scalar, scope, problems)
    for slip, start, end in slips_in_arithmetic(tree, scalar.text, scope.vocabulary):
        _report(slip, start, end, scalar, scope, problems)


def _report(
    slip: Slip, start: int, end: int, scalar: Scalar, scope: Scope, problems: Problems
) -> None:
    # A `filter` or a `match` that fails loses its event. Anywhere else, the run fails and says why.
    loses_events = not scope.in_run or scope.has_event
    is_error = slip.harm is Harm.WRONG or (slip.harm is Harm.FAILS and loses_events)
    span = scalar.span_of(start, end)
    problems.report(span, slip.code, slip.message, slip.hint, is_error=is_error)


class _Finder:
    def __init__(self, source: str, vocabulary: Vocabulary) -> None:
        self._source = source
        self._vocabulary = vocabulary

    def slip_in(self, node: nodes.Node) -> Slip | None:
        match node:
            case nodes.Binary(operator, left, right) if operator in COMPARISONS:
                return self._in_comparison(operator, left, right)
            case nodes.Binary("+", left, right):
                if {self._type(left), self._type(right)} == {TEXT, NUMBER}:
                    text = left if self._type(left) == TEXT else right
                    message = '"+" takes two numbers or two texts, and fails on one of each'
                    hint = f"to join them use str::from(number); to add them, {self._reading(text)}"
                    return Slip(message, hint, harm=Harm.FAILS)
                if self._in_body(left) and self._in_body(right):
                    message = 'both sides are text, so "+" does not add them'
                    hint = f"to add them, write {self._in_body(left)} + {self._in_body(right)}"
                    return Slip(message, hint, harm=Harm.DOUBTFUL)
            case nodes.Binary(operator, left, right) if operator in _ARITHMETIC:
                if is_hyphenated_name(node):
                    return None
                return self._in_arithmetic(left) or self._in_arithmetic(right)
            case nodes.Binary(
                "||",
                nodes.Binary("!=", nodes.Name() as name, nodes.Constant(one)),
                nodes.Binary("!=", same, nodes.Constant(other)),
            ) if name == same and not equal_values(one, other):
                message = "no value equals both, so this is always true"
                return Slip(
                    message,
                    'for "neither", join the two with &&',
                    "not-a-condition",
                )
            case nodes.Call("exists", subject) if self._always_exists(subject):
                message = "this always exists, even if it is empty"
                hint = 'compare the name with "", as in trigger.text != ""'
                return Slip(message, hint, "not-a-condition")
            case nodes.Constant(str(text)) if _PLACEHOLDER.search(text):
                message = "a placeholder inside an expression's quotes is not filled in"
                return Slip(
                    message,
                    'join the parts, as in "abort " + payload.tag',
                    "not-a-placeholder",
                )
            case nodes.Call("contains" | "contains_any" as function, nodes.Tuple((items, sought))):
                return self._in_search(function, items, sought)
            case nodes.Call(function, nodes.Tuple(arguments)) if function in _TAKE_TEXT:
                for found in filter(None, map(self._type, arguments)):
                    if found != TEXT:
                        message = f"{quoted(function)} takes text, and fails on {found}"
                        hint = "give it one text, in quotes or by str::from"
                        return Slip(message, hint, harm=Harm.FAILS)
                if function in SEARCHES and len(arguments) == 2:
                    return self._other_case(*arguments) or _pattern_as_text(arguments[1])
                if function == "matches" and len(arguments) == 2:
                    return _in_pattern(arguments[1])
        return None

    def _in_comparison(self, operator: str, left: nodes.Node, right: nodes.Node) -> Slip | None:
        subject, other = (right, left) if _is_literal(left) else (left, right)
        if _is_literal(subject):
            return None
        if slip := self._date_for_seconds(subject, other):
            return slip
        if operator in _EQUALITIES:
            if self._meets_as_text(subject, other) or self._meets_as_text(other, subject):
                return None
            return (
                self._unlike(subject, other)
                or self._name_for_key(subject, other)
                or self._name_for_glyph(subject, other)
                or self._other_case(subject, other)
                or self._body_for_input(subject, other)
                or self._not_a_choice(subject, other)
                or self._one_of_several(subject, other)
            )
        if {self._type(left), self._type(right)} == {TEXT, NUMBER}:
            match left if self._type(left) == TEXT else right:
                case nodes.Binary("+") as joined:
                    message = f"{self._written(joined)} joins texts, and does not add them"
                    return Slip(message, self._reading(joined.right), harm=Harm.FAILS)
                case nodes.Constant(text) if number_value(text) is None:
                    pass
                case _:
                    # The text may be a numeral.
                    return None
        slip = self._unlike(subject, other)
        return slip and slip._replace(harm=Harm.FAILS)

    def _meets_as_text(self, text: nodes.Node, other: nodes.Node) -> bool:
        path = self._path(text)
        return (
            isinstance(text, nodes.Name)
            and as_text.takes_as_text(text, other)
            and (path[0] == "inputs" or not self._vocabulary.is_always_set(path))
            and self._type(text) == TEXT
            and self._type(other) in (NUMBER, BOOLEAN)
        )

    def _date_for_seconds(self, subject: nodes.Node, other: nodes.Node) -> Slip | None:
        match self._path(subject), other:
            case ("trigger", "timestamp"), nodes.Constant(text):
                if quantity_of(text) is Quantity.DATE:
                    message = f"{self._written(subject)} is in Unix seconds, and is no date"
                    hint = 'write the date in seconds too, such as "1798761600" for 2027-01-01'
                    return Slip(message, hint)
        return None

    def _not_a_choice(self, subject: nodes.Node, other: nodes.Node) -> Slip | None:
        choices = self._vocabulary.choices_of(self._path(subject))
        if not choices or not isinstance(other, nodes.Constant):
            return None
        # An input that is left out equals "".
        if any(equal_values(other.value, choice) for choice in ("", *choices)):
            return None
        message = f"{self._written(other)} is none of the choices of {self._written(subject)}"
        return Slip(message, f"they are {', '.join(map(str, choices))}", harm=Harm.DOUBTFUL)

    def _body_for_input(self, subject: nodes.Node, other: nodes.Node) -> Slip | None:
        match self._path(subject):
            case ("payload", name) if (sought := self._type(other)) in (NUMBER, BOOLEAN):
                if declared := self._vocabulary.type_of(("inputs", name)):
                    message = f"{self._written(subject)} may be text, which never equals {sought}"
                    hint = f"read inputs.{name}, which is {declared} however it was sent"
                    return Slip(message, hint, harm=Harm.DOUBTFUL)
        return None

    def _one_of_several(self, subject: nodes.Node, other: nodes.Node) -> Slip | None:
        if not isinstance(other, nodes.Tuple) or self._type(subject) == LIST:
            return None
        if not all(_is_literal(item) and self._type(item) != LIST for item in other.items):
            return None
        message = f"{self._written(subject)} is compared with the whole list, not with each item"
        return Slip(message, _ONE_OF_SEVERAL, harm=Harm.DOUBTFUL)

    def _other_case(self, subject: nodes.Node, other: nodes.Node) -> Slip | None:
        match subject, other:
            case nodes.Call(function), nodes.Constant(str(text)) if function in _CASES:
                if (changed := _CASES[function](text)) != text:
                    message = f"what {quoted(function)} gives never holds {quoted(text)}"
                    return Slip(message, f"write {quoted(changed)}")
        return None

    def _name_for_glyph(self, subject: nodes.Node, other: nodes.Node) -> Slip | None:
        match other:
            case nodes.Constant(str(text)) if self._path(subject) in _HOLD_EMOJI:
                # The glyph may be asked for beside its name.
                if text.isascii() and (glyph := to_glyph(text)) not in self._source:
                    message = f"most apps send {glyph}, which does not equal its name"
                    hint = f'to take both, give the trigger or the wait "emoji: {text}"'
                    return Slip(message, hint, harm=Harm.DOUBTFUL)
        return None

    def _unlike(self, subject: nodes.Node, other: nodes.Node) -> Slip | None:
        own, others = self._type(subject), self._type(other)
        if not own or not others or own == others:
            return None
        is_input = self._path(subject)[0] == "inputs"
        if is_input and isinstance(other, nodes.Constant) and other.value == "":
            # An input that was not given is null, which equals "".
            return None
        if others == LIST:
            hint = _ONE_OF_SEVERAL
        elif own == BOOLEAN and isinstance(subject, nodes.Unary | nodes.Binary):
            hint = 'write "a < b && b < c" for a range, and "a != b" for "!a == b"'
        elif not _is_literal(other):
            hint = "make text of the side that is none, with str::from"
        elif own != TEXT:
            hint = f"write {own}, without quotes"
        else:
            hint = "compare it with quoted text"
            if in_body := self._in_body(subject):
                hint += f"; a body's own type is kept in {in_body}"
        message = f"{self._written(subject)} is always {own}, and is compared with {others}"
        return Slip(message, hint)

    def _name_for_key(self, subject: nodes.Node, other: nodes.Node) -> Slip | None:
        path = self._path(subject)
        match other:
            case nodes.Constant(str(text)) if path in _HOLD_KEYS:
                if not _MAY_BE_A_KEY.fullmatch(text):
                    message = (
                        f"{self._written(subject)} is a key of 64 hex digits, "
                        "so it never equals this"
                    )
                    hint = f"for the name, read {path[0]}.author_name"
                    # The event of a wait for a webhook is a body, whose author may be a name.
                    harm = Harm.WRONG if path[0] == "trigger" else Harm.DOUBTFUL
                    return Slip(message, hint, harm=harm)
        return None

    def _in_arithmetic(self, operand: nodes.Node) -> Slip | None:
        if self._type(operand) != TEXT:
            return None
        message = f"{self._written(operand)} is always text, and arithmetic fails on text"
        return Slip(message, self._reading(operand), harm=Harm.FAILS)

    def _in_search(self, function: str, items: nodes.Node, sought: nodes.Node) -> Slip | None:
        if self._type(items) == TEXT:
            message = f"{quoted(function)} searches a list, and fails on text"
            return Slip(message, "use str_contains", harm=Harm.FAILS)
        if function == "contains" and isinstance(items, nodes.Tuple):
            slips = [self._in_comparison("==", sought, item) for item in items.items]
            return slips[0] if all(slips) else None
        return None

    def _always_exists(self, node: nodes.Node) -> bool:
        if isinstance(node, nodes.Name):
            return self._vocabulary.is_always_set(self._path(node))
        return _is_literal(node) and self._type(node) is not None

    def _reading(self, text: nodes.Node) -> str:
        """How to get at the number in a text."""
        way = f"parse_json({self._source[text.start : text.end]:.80})"
        in_body = self._in_body(text)
        return f"read the number with {way}" + (f", or from {in_body}" if in_body else "")

    def _in_body(self, node: nodes.Node) -> str | None:
        root, *keys = self._path(node)
        is_own = self._vocabulary.is_always_set((root, *keys))
        return ".".join(("payload", *keys)) if root == "trigger" and not is_own else None

    def _path(self, node: nodes.Node) -> tuple[str, ...]:
        return self._vocabulary.canonical(node.path) if isinstance(node, nodes.Name) else ("",)

    def _type(self, node: nodes.Node) -> str | None:
        return type_of(node, self._vocabulary)

    def _written(self, node: nodes.Node) -> str:
        return quoted(self._source[node.start : node.end])


def _in_pattern(pattern: nodes.Node) -> Slip | None:
    match pattern:
        case nodes.Constant(str(text)) if "\b" in text:
            message = r"inside YAML's double quotes \b is a backspace, and no edge of a word"
            return Slip(message, r"put the whole condition in single quotes, and write \\b")
        case nodes.Constant(str(text)) if found := _SLASHED.fullmatch(text):
            inner, flags = found.groups()
            # "/api/" and "/users/ids" are paths.
            if flags in ("i", "g", "gi", "ig") or inner.startswith("^") or inner.endswith("$"):
                prefix = "(?i)" if "i" in flags else ""
                message = "a pattern has no slashes round it, so these are searched for"
                hint = f"write {quoted(prefix + inner)}"
                return Slip(message, hint, harm=Harm.DOUBTFUL)
    return None


def _pattern_as_text(part: nodes.Node) -> Slip | None:
    match part:
        case nodes.Constant(str(text)) if _PATTERN_LIKE.fullmatch(text):
            message = f"{quoted(text)} is searched for as it is written, and not as a pattern"
            return Slip(message, "for a pattern, use matches", harm=Harm.DOUBTFUL)
    return None


def _is_literal(node: nodes.Node) -> bool:
    match node:
        case nodes.Constant() | nodes.Tuple() | nodes.Unary("-", nodes.Constant()):
            return True
    return False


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
        case nodes.Constant(None) | nodes.Binary("+") | nodes.Call("min" | "max"):
            return False
    return type_of(node, vocabulary) in (None, BOOLEAN)
