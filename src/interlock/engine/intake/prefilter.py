"""Passes over, cheaply, the workflows that a chat event plainly is not for.

A channel may hold a thousand workflows, and most events are for none. So one row records the
event, and each workflow's reason is worked out from it only when somebody asks.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from interlock.core.matching import required_substring_of
from interlock.definition.diagnostics import DefinitionError
from interlock.definition.emoji import same_emoji
from interlock.definition.expression import ExpressionError
from interlock.definition.scope import Scope
from interlock.definition.text import comparable
from interlock.definition.workflow import Trigger, Workflow
from interlock.engine.kernel.catalog import Candidate
from interlock.engine.kernel.work import Work
from interlock.store.intake import DecisionRow, PassedOverRow
from interlock.store.workflows import VERSIONS, WorkflowRow


class _EventScope(Scope):
    """Many filters read the same few names."""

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
    """Those that are left for intake to judge."""
    scope, text = _EventScope(fields), comparable(fields["text"])
    return [
        candidate
        for candidate in candidates
        if candidate.required_substring in text
        if not (candidate.row.enabled and isinstance(definition := candidate.definition, Workflow))
        or not _reason(definition, scope)
    ]


async def reasons_for(
    work: Work, workflow: WorkflowRow, events: Sequence[PassedOverRow]
) -> list[DecisionRow]:
    """Why each of these events, newest first, passed by the version that was in force then."""
    reasons = []
    version = await VERSIONS.get(work.tx, workflow.id, workflow.version)
    for event in events:
        while version and version.position > event.seq:
            version = await VERSIONS.get(work.tx, workflow.id, version.seq - 1)
        if version is None:
            break
        try:
            definition = await work.node.catalog.version(work.tx, workflow.id, version.seq)
        except DefinitionError:
            continue
        trigger, scope = definition.trigger, _EventScope(event.fields)
        lacks_required_substring = required_substring_of(trigger.filter_on_event) not in comparable(
            event.fields["text"]
        )
        reason = _reason(definition, scope) or (
            "filter_false" if lacks_required_substring else None
        )
        if trigger.on == event.trigger_on and reason:
            why = _explain(trigger, scope, reason)
            reasons.append(DecisionRow(workflow.id, event.seq, event.at, event.cause, reason, why))
    return reasons


def _reason(definition: Workflow, scope: Scope) -> str | None:
    trigger = definition.trigger
    wanted = trigger.args.get("emoji")
    if wanted and not same_emoji(wanted, scope.roots["trigger"]["emoji"]):
        return "other_emoji"
    # `trigger.NAME` may be an input's default, which this scope lacks.
    condition = None if definition.inputs else trigger.filter_on_event
    try:
        return None if condition is None or condition.test(scope) else "filter_false"
    except ExpressionError:
        return None


def _explain(trigger: Trigger, scope: Scope, reason: str) -> str:
    if trigger.filter and reason == "filter_false":
        return trigger.filter.explain(scope)
    given = scope.roots["trigger"]["emoji"]
    return f"the reaction was {given}, and the workflow waits for {trigger.args['emoji']}"
