"""A trigger's `filter`. One that reads `entity` is asked in full only once the entity is there."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from interlock.core.matching import conjuncts
from interlock.definition.expression import Expression, ExpressionError, walk
from interlock.definition.expression.explain import explain
from interlock.definition.expression.nodes import Name
from interlock.definition.scope import Scope
from interlock.definition.workflow import Workflow, reads_any
from interlock.engine.intake.occurrence import BY_HAND
from interlock.errors import Conflict

FALSE = "filter_false"


def reads_entity(definition: Workflow, on: str) -> bool:
    condition = _filter(definition, on)
    return condition is not None and reads_any(condition.reads, "entity")


def check_event(definition: Workflow, on: str, scope: Scope) -> None:
    """Ask all that does not need the entity, so that an unwanted event never waits for one."""
    if (condition := _filter(definition, on)) is None:
        return
    if not reads_any(condition.reads, "entity"):
        _check(condition, scope)
        return
    for part in conjuncts(condition.tree):
        if any(isinstance(node, Name) and node.path[0] == "entity" for node in walk(part)):
            continue
        # An error counts only if the whole filter gets as far as this part.
        with suppress(ExpressionError):
            if condition.evaluate_node(part, scope) is False:
                why = explain(condition.source, part, lambda n: condition.evaluate_node(n, scope))
                raise Conflict(why, code=FALSE)


def check_entity(definition: Workflow, on: str, scope: Scope) -> None:
    condition = _filter(definition, on)
    if condition is not None and reads_any(condition.reads, "entity"):
        _check(condition, scope)


def passing_states(
    definition: Workflow, on: str, roots: Mapping[str, Any], states: Iterable[str]
) -> list[str]:
    """The states in which the filter passes this event, if the state is what decides that."""
    condition, passing = _filter(definition, on), []
    if condition is None or ("entity", "state") not in condition.reads:
        return []
    # No later `seq` can be known beforehand.
    for state in () if ("entity", "seq") in condition.reads else states:
        with suppress(ExpressionError):
            if condition.test(Scope({**roots, "entity": {**roots["entity"], "state": state}})):
                passing.append(state)
    return passing


def _filter(definition: Workflow, on: str) -> Expression | None:
    trigger = definition.trigger
    return None if on in BY_HAND and trigger.on != "manual" else trigger.filter


def _check(condition: Expression, scope: Scope) -> None:
    try:
        passed = condition.test(scope)
    except ExpressionError as error:
        raise Conflict(f"the filter failed: {error.message}", code="filter_error") from None
    if not passed:
        raise Conflict(condition.explain(scope), code=FALSE)
