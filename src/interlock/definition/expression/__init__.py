"""Conditions and computed values: evalexpr's language, with dotted names and three functions."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from interlock.definition.expression import effort
from interlock.definition.expression.compiler import Compiled, compile_node, walk
from interlock.definition.expression.errors import ExpressionError, Refusal
from interlock.definition.expression.explain import explain
from interlock.definition.expression.functions import ADDED_FUNCTIONS
from interlock.definition.expression.nodes import Call, Name, Node
from interlock.definition.expression.parser import parse
from interlock.definition.expression.values import a_type, to_json
from interlock.definition.scope import MISSING, Scope
from interlock.limits import DEFAULT_LIMITS, Limits

__all__ = ["Expression", "ExpressionError", "walk"]

Variables = Mapping[str, Any] | Scope

_NO_VARIABLES: Mapping[str, Any] = MappingProxyType({})


class Expression:
    """Parsed once, evaluated often. Every failure, at either time, is an `ExpressionError`."""

    __slots__ = ("_run", "names", "reads", "short_circuits", "source", "tree")

    def __init__(self, source: str, limits: Limits = DEFAULT_LIMITS) -> None:
        if not isinstance(source, str):
            raise ExpressionError(f"An expression is text, not {a_type(source)}")
        self.source = source
        try:
            self.tree: Node = parse(source, limits)
            nodes = list(walk(self.tree))
            self.names = tuple(node for node in nodes if isinstance(node, Name))
            self.reads = frozenset(name.path for name in self.names)
            self.short_circuits = any(map(_is_beyond_buzz, nodes))
            self._run = compile_node(self.tree, self.short_circuits)
        except RecursionError:
            raise self._error("The expression nests too deeply") from None

    def __repr__(self) -> str:
        return f"Expression({self.source!r})"

    def evaluate(self, variables: Variables = _NO_VARIABLES) -> Any:
        """A string, int, float, boolean, tuple or map; None is the empty value."""
        return self._guarded(self._run, variables)

    def test(self, scope: Variables) -> bool:
        """The value of a condition, which must be a boolean."""
        value = self._guarded(self._run, scope)
        if type(value) is not bool:
            raise self._error(f"A condition must be true or false, but this is {a_type(value)}")
        return value

    def evaluate_json(self, scope: Variables) -> Any:
        """The value with tuples as lists. NaN and infinity are errors."""
        return self._guarded(lambda names: to_json(self._run(names)), scope)

    def evaluate_node(self, node: Node, variables: Variables = _NO_VARIABLES) -> Any:
        """The value of a part of `tree`, under the whole expression's short-circuit rule."""
        return self._guarded(
            lambda names: compile_node(node, self.short_circuits)(names), variables
        )

    def explain(self, scope: Variables) -> str:
        """One short line on which part decided the outcome, and on what values. Never raises."""
        return explain(self.source, self.tree, lambda node: self.evaluate_node(node, scope))

    def _guarded(self, run: Compiled, variables: Variables) -> Any:
        effort.begin()
        try:
            return run(variables if isinstance(variables, Scope) else _PlainScope(variables))
        except Refusal as refusal:
            raise self._error(str(refusal)) from None
        except RecursionError:
            raise self._error("The expression or a value nests too deeply") from None
        except (OverflowError, ValueError, TypeError) as error:
            # A variable that is no JSON value, or an integer past the range of a float.
            raise self._error(f"A variable cannot be used: {error}") from None

    def _error(self, message: str) -> ExpressionError:
        return ExpressionError(message, 0, len(self.source))


class _PlainScope(Scope):
    """A caller's own mapping, where `a.b` may also be one key, `a.b` or `a_b`."""

    __slots__ = ()

    def lookup(self, path: tuple[str, ...]) -> Any:
        for key in (".".join(path), "_".join(path)):
            value = self.roots.get(key, MISSING)
            if value is not MISSING:
                return value
        return super().lookup(path)


def _is_beyond_buzz(node: Node) -> bool:
    if isinstance(node, Name):
        return len(node.path) > 1
    return isinstance(node, Call) and node.function in ADDED_FUNCTIONS
