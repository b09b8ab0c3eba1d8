"""The calls and transitions that runs made, or may have made, as their traces tell."""

from collections.abc import Iterable
from dataclasses import dataclass

from interlock.definition.actions import BUILT_IN_ACTIONS, TRANSITION
from interlock.engine.runs import lineage
from interlock.engine.work import Work
from interlock.store.runs import RunRow, StepRow, trace_of

# An attempt that ends with one of these sent nothing.
_NOT_SENT = frozenset(
    {
        "connection_failed",
        "effect_bypass",
        "egress_denied",
        "invalid_request",
        "missing_value",
        "secret_host_not_allowed",
        "secret_not_shared",
        "secret_not_trusted",
        "unknown_secret",
    }
)


@dataclass(frozen=True, slots=True)
class SideEffect:
    run: RunRow
    entry: StepRow

    @property
    def kind(self) -> str:
        return "transition" if self.entry.action == TRANSITION.name else "call"

    @property
    def is_certain(self) -> bool:
        return self.entry.status == "completed"

    @property
    def was_refused(self) -> bool:
        """Whether the service answered its one attempt with a failure."""
        entry, error = self.entry, self.entry.error
        is_answer = error is not None and error.code in ("http_status", "effect_refused")
        return is_answer and entry.attempts == 1

    def __str__(self) -> str:
        return f'the {self.kind} of step "{self.entry.step}"'


async def of_family(work: Work, run: RunRow) -> list[SideEffect]:
    """Those of a run and of the runs that it called."""
    found = []
    for each in await lineage.family(work, run):
        found += among(each, await trace_of(work.tx, each.id))
    return found


def among(run: RunRow, entries: Iterable[StepRow]) -> list[SideEffect]:
    return [SideEffect(run, entry) for entry in entries if _has_side_effect(entry)]


def called_effect(entry: StepRow) -> bool:
    """Whether a `transition` step reserved its entity for the machine's call."""
    return any("effect is called" in note for note in entry.notes)


def _has_side_effect(entry: StepRow) -> bool:
    if entry.action == TRANSITION.name:
        return entry.status == "completed" or entry.finished_at is None or called_effect(entry)
    spec = BUILT_IN_ACTIONS.get(entry.action or "")
    if entry.action is None or (spec and not spec.outside):
        return False
    if entry.attempts == 0:
        return entry.finished_at is None
    # A note may tell of an attempt that was cut short, which is not counted.
    is_only_attempt = entry.attempts == 1 and not entry.notes
    return not (is_only_attempt and entry.error and entry.error.code in _NOT_SENT)
