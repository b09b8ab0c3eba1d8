"""Conditions and computed values: evalexpr's language, with dotted names and more functions."""

from collections.abc import Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any

from interlock.definition.expression import effort
from interlock.definition.expression.compiler import Compiled, compile_node
from interlock.definition.expression.errors import BadOperand, ExpressionError
from interlock.definition.expression.explain import explain
from interlock.definition.expression.functions import ADDED_FUNCTIONS
from interlock.definition.expression.nodes import Call, Name, Node, Tuple, walk
from interlock.definition.expression.parser import parse
from interlock.definition.expression.values import a_type, to_json
from interlock.definition.scope import MISSING, Scope
from interlock.limits import DEFAULT_LIMITS, Limits

__all__ = ["Expression", "ExpressionError", "walk"]

Variables = Mapping[str, Any] | Scope

_NO_VARIABLES: Mapping[str, Any] = MappingProxyType({})


class Expression:
    """Parsed once, evaluated often. Every failure, at either time, is an `ExpressionError`."""

    __slots__ = ("_run", "names", "nodes", "reads", "source", "tree")

    def __init__(self, source: str, limits: Limits = DEFAULT_LIMITS) -> None:
        if not isinstance(source, str):
            raise ExpressionError(f"An expression is text, not {a_type(source)}")
        self.source = source
        try:
            self.tree: Node = parse(source, limits)
            self.nodes = tuple(walk(self.tree))
            self.names = tuple(node for node in self.nodes if isinstance(node, Name))
            self.reads = frozenset(name.path for name in self.names)
            self._run = compile_node(self.tree)
        except RecursionError:
            raise self._error("The expression nests too deeply") from None

    def __repr__(self) -> str:
        return f"Expression({self.source!r})"

    @property
    def is_beyond_buzz(self) -> bool:
        """Whether it has a dotted name or a function that Buzz lacks."""
        calls = {node.function for node in self.nodes if isinstance(node, Call)}
        return bool(calls & ADDED_FUNCTIONS) or any(len(path) > 1 for path in self.reads)

    def guarded_reads(self) -> set[tuple[str, ...]]:
        """The names that stand inside `exists`, or in the first argument of `default`."""
        guarded: set[tuple[str, ...]] = set()
        for node in self.nodes:
            match node:
                case Call("exists", subject) | Call("default", Tuple((subject, _))):
                    guarded.update(each.path for each in walk(subject) if isinstance(each, Name))
        return guarded

    def evaluate(self, variables: Variables = _NO_VARIABLES) -> Any:
        """A string, int, float, boolean, tuple or map; None is the empty value."""
        return self._evaluate(self._run, variables)

    def test(self, scope: Variables) -> bool:
        """The value of a condition, which must be a boolean."""
        value = self._evaluate(self._run, scope)
        if type(value) is not bool:
            raise self._error(f"A condition must be true or false, but this is {a_type(value)}")
        return value

    def evaluate_json(self, scope: Variables) -> Any:
        """The value with tuples as lists. NaN and infinity are errors."""
        return self._evaluate(lambda names: to_json(self._run(names)), scope)

    def evaluate_node(self, node: Node, variables: Variables = _NO_VARIABLES) -> Any:
        """The value of a part of `tree`."""
        return self._evaluate(lambda names: compile_node(node)(names), variables)

    def absent_names(self, scope: Scope) -> list[str]:
        """The names that an evaluation reads outside `exists` and `default`, and that are absent.

        A name that is null is not absent, and a side that is skipped reads no names.
        """
        watched = _WatchedScope(scope)
        with suppress(ExpressionError):
            self._evaluate(self._run, watched)
        return list(dict.fromkeys(watched.absent))

    def explain(self, scope: Variables) -> str:
        """One short line on which part decided the outcome, and on what values. Never raises."""
        return explain(self.source, self.tree, lambda node: self.evaluate_node(node, scope))

    def _evaluate(self, run: Compiled, variables: Variables) -> Any:
        effort.begin()
        try:
            return run(variables if isinstance(variables, Scope) else _PlainScope(variables))
        except BadOperand as error:
            raise self._error(str(error)) from None
        except RecursionError:
            raise self._error("The expression or a value nests too deeply") from None
        except (OverflowError, ValueError, TypeError) as error:
            # A variable that is no JSON value, or an integer past the range of a float.
            raise self._error(f"A variable cannot be used: {error}") from None

    def _error(self, message: str) -> ExpressionError:
        return ExpressionError(message, 0, len(self.source))


class _WatchedScope(Scope):
    """Records the absent names, for each of which an evaluation calls `why_unreadable`."""

    __slots__ = ("absent",)

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope.roots)
        self.absent: list[str] = []

    def why_unreadable(self, path: tuple[str, ...], *, guarded: bool = False) -> str | None:
        why = super().why_unreadable(path, guarded=guarded)
        if why is None and not guarded:
            self.absent.append(".".join(path))
        return why


class _PlainScope(Scope):
    """A caller's own mapping, where `a.b` may also be one key, `a.b` or `a_b`."""

    __slots__ = ()

    def lookup(self, path: tuple[str, ...]) -> Any:
        for key in (".".join(path), "_".join(path)):
            value = self.roots.get(key, MISSING)
            if value is not MISSING:
                return value
        return super().lookup(path)
