"""Whether a trigger wants an event: its `filter`, and fields such as `emoji` and `to`.

A filter that reads `entity` is evaluated in full only once the entity has been read.

The prefilter cheaply leaves out the workflows that clearly do not want a chat event. A channel may
hold a thousand workflows, and most events are for none of them. So one row records the event, and
each workflow's reason is worked out from that row only when somebody asks.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from interlock.core.matching import required_substring_of
from interlock.definition.expression import Expression, ExpressionError, walk
from interlock.definition.expression.nodes import Name, operands
from interlock.definition.scope import Scope
from interlock.definition.workflow import Workflow, reads_any
from interlock.engine.kernel.catalog import Candidate
from interlock.errors import Conflict
from interlock.formats.emoji import same_emoji
from interlock.formats.text import comparable
from interlock.store.causes import Cause

FALSE = "filter_false"
# The codes that say that a trigger does not want an event.
UNWANTED = (FALSE, "other_emoji", "other_change")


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
                raise Conflict(condition.explain(scope, part), code=FALSE)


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


def mismatch(definition: Workflow, on: str, fields: Mapping[str, Any]) -> Conflict | None:
    """Why an event does not fit the trigger's fields other than `filter`, if it does not."""
    args = definition.trigger.args
    if on == "reaction_added" and args["emoji"] and not same_emoji(args["emoji"], fields["emoji"]):
        why = f"the reaction was {fields['emoji']}, and the workflow waits for {args['emoji']}"
        return Conflict(why, code="other_emoji")
    if on == "entity_changed" and (difference := _other_change(args, fields)):
        return Conflict(difference, code="other_change")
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


class _EventScope(Scope):
    """Remembers what it has looked up, since many filters read the same few names."""

    __slots__ = ("_found",)

    def __init__(self, fields: Mapping[str, Any]) -> None:
        super().__init__({"trigger": fields})
        self._found: dict[tuple[str, ...], Any] = {}

    def lookup(self, path: tuple[str, ...]) -> Any:
        try:
            return self._found[path]
        except KeyError:
            return self._found.setdefault(path, super().lookup(path))


def prefilter(candidates: Sequence[Candidate], fields: Mapping[str, Any]) -> list[Candidate]:
    """The candidates that go on to admission. One that is off or broken does, to record why."""
    scope, text = _EventScope(fields), comparable(fields["text"])
    return [
        candidate
        for candidate in candidates
        if candidate.required_substring in text
        if not (candidate.row.enabled and isinstance(definition := candidate.definition, Workflow))
        or not _rejects(definition, scope)
    ]


def why_left_out(definition: Workflow, fields: Mapping[str, Any]) -> Conflict | None:
    """Why `prefilter` leaves a workflow out, if it does."""
    trigger, scope = definition.trigger, _EventScope(fields)
    if why := mismatch(definition, trigger.on, fields):
        return why
    has_substring = required_substring_of(trigger.filter_on_event) in comparable(fields["text"])
    if trigger.filter and (_rejects(definition, scope) or not has_substring):
        return Conflict(trigger.filter.explain(scope), code=FALSE)
    return None


def _rejects(definition: Workflow, scope: Scope) -> bool:
    trigger = definition.trigger
    wanted = trigger.args.get("emoji")
    if wanted and not same_emoji(wanted, scope.roots["trigger"]["emoji"]):
        return True
    # `trigger.NAME` may be an input's default, which this scope lacks.
    condition = None if definition.inputs else trigger.filter_on_event
    try:
        return condition is not None and not condition.test(scope)
    except ExpressionError:
        return False
