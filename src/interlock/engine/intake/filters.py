"""Whether a trigger wants an event: its `filter`, and fields such as `emoji` and `to`.

A filter that reads `entity` is evaluated in full only once the entity has been read.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from interlock.definition.emoji import same_emoji
from interlock.definition.expression import Expression, ExpressionError, walk
from interlock.definition.expression.explain import explain
from interlock.definition.expression.nodes import Name, operands
from interlock.definition.scope import Scope
from interlock.definition.workflow import Workflow, reads_any
from interlock.engine.intake.decisions import Declined
from interlock.errors import Conflict
from interlock.store.causes import Cause

FALSE = "filter_false"


def reads_entity(definition: Workflow, cause: Cause) -> bool:
    condition = _filter(definition, cause)
    return condition is not None and reads_any(condition.reads, "entity")


def check_event(definition: Workflow, cause: Cause, scope: Scope) -> None:
    """Check the parts that do not read the entity, so that an unwanted event never waits for it."""
    if (condition := _filter(definition, cause)) is None:
        return
    if not reads_any(condition.reads, "entity"):
        _check(condition, scope)
        return
    for part in operands(condition.tree, "&&"):
        if any(isinstance(node, Name) and node.path[0] == "entity" for node in walk(part)):
            continue
        # An error counts only if the whole filter gets as far as this part.
        with suppress(ExpressionError):
            if condition.evaluate_node(part, scope) is False:
                why = explain(condition.source, part, lambda n: condition.evaluate_node(n, scope))
                raise Conflict(why, code=FALSE)


def check_entity(definition: Workflow, cause: Cause, scope: Scope) -> None:
    condition = _filter(definition, cause)
    if condition is not None and reads_any(condition.reads, "entity"):
        _check(condition, scope)


def passing_states(
    definition: Workflow, cause: Cause, roots: Mapping[str, Any], states: Iterable[str]
) -> list[str]:
    """The states in which the filter passes this event, if the state is what decides that."""
    condition, passing = _filter(definition, cause), []
    if condition is None or ("entity", "state") not in condition.reads:
        return []
    # No later `seq` can be known beforehand.
    for state in () if ("entity", "seq") in condition.reads else states:
        with suppress(ExpressionError):
            if condition.test(Scope({**roots, "entity": {**roots["entity"], "state": state}})):
                passing.append(state)
    return passing


def mismatch(definition: Workflow, on: str, fields: Mapping[str, Any]) -> Declined | None:
    """Why an event does not fit the trigger's fields other than `filter`, if it does not."""
    args = definition.trigger.args
    if on == "reaction_added" and args["emoji"] and not same_emoji(args["emoji"], fields["emoji"]):
        why = f"the reaction was {fields['emoji']}, and the workflow waits for {args['emoji']}"
        return Declined("other_emoji", why)
    if on == "entity_changed" and (difference := _other_change(args, fields)):
        return Declined("other_change", difference)
    return None


def _other_change(args: Mapping[str, Any], fields: Mapping[str, Any]) -> str | None:
    if fields["machine"] != args["machine"]:
        return f"a {fields['machine']} changed, and the workflow watches another machine"
    for name in ("to", "from", "event"):
        if args[name] and fields[name] not in args[name]:
            wanted = ", ".join(args[name])
            return f'`{name}` was "{fields[name]}", and the workflow waits for {wanted}'
    # An event that the trigger names is wanted whether or not it changes the state.
    if fields["from"] == fields["to"] and (args["to"] or args["from"]) and not args["event"]:
        return (
            f'"{fields["event"]}" left the state "{fields["to"]}" as it was; `to` and `from` match'
            " a change of state, and `event` matches any"
        )
    return None


def _filter(definition: Workflow, cause: Cause) -> Expression | None:
    trigger = definition.trigger
    return None if cause.is_requested and trigger.on != "manual" else trigger.filter


def _check(condition: Expression, scope: Scope) -> None:
    try:
        passed = condition.test(scope)
    except ExpressionError as error:
        raise Conflict(f"the filter failed: {error.message}", code="filter_error") from None
    if not passed:
        raise Conflict(condition.explain(scope), code=FALSE)
