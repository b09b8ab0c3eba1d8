"""Cheaply leaves out the workflows whose trigger clearly does not want a chat event.

A channel may hold a thousand workflows, and most events are for none of them. So one row records
the event, and each workflow's reason is worked out from that row only when somebody asks.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from interlock.core.matching import required_substring_of
from interlock.definition.emoji import same_emoji
from interlock.definition.expression import ExpressionError
from interlock.definition.scope import Scope
from interlock.definition.text import comparable
from interlock.definition.workflow import Workflow
from interlock.engine.intake import filters
from interlock.engine.intake.decisions import Declined
from interlock.engine.kernel.catalog import Candidate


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


def select_candidates(
    candidates: Sequence[Candidate], fields: Mapping[str, Any]
) -> list[Candidate]:
    """The candidates that go on to admission. One that is off or broken does, to record why."""
    scope, text = _EventScope(fields), comparable(fields["text"])
    return [
        candidate
        for candidate in candidates
        if candidate.required_substring in text
        if not (candidate.row.enabled and isinstance(definition := candidate.definition, Workflow))
        or not _rejects(definition, scope)
    ]


def explain(definition: Workflow, fields: Mapping[str, Any]) -> Declined | None:
    """Why `select_candidates` leaves a workflow out, if it does."""
    trigger, scope = definition.trigger, _EventScope(fields)
    if declined := filters.mismatch(definition, trigger.on, fields):
        return declined
    has_substring = required_substring_of(trigger.filter_on_event) in comparable(fields["text"])
    if trigger.filter and (_rejects(definition, scope) or not has_substring):
        return Declined(filters.FALSE, trigger.filter.explain(scope))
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
