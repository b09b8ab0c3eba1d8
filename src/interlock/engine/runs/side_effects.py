"""The calls and transitions that runs made, or may have made, as their traces tell."""

from collections.abc import Iterable
from dataclasses import dataclass

from interlock.definition.actions import BUILT_IN_ACTIONS, TRANSITION
from interlock.engine.entities import lineage
from interlock.engine.kernel.work import Work
from interlock.engine.runs.trace import called_run
from interlock.store.runs import RunRow, StepRow, trace_of

# An attempt that ends with one of these sent nothing.
_NOT_SENT = frozenset(
    {
        "connection_failed",
        "effect_bypass",
        "egress_denied",
        "invalid_request",
        "missing_value",
        "redacted_value",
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
        return self.entry.status == "completed" and self.entry.action != "run_workflow"

    @property
    def was_refused(self) -> bool:
        """Whether it is certain that the service turned it down."""
        entry, code = self.entry, self.entry.error and self.entry.error.code
        if code == "http_status" and entry.output:
            return entry.attempts == 1 and 400 <= entry.output["status"] < 500
        return code == "effect_refused"

    def __str__(self) -> str:
        return f'the {self.kind} of step "{self.entry.step}"'


async def of_family(work: Work, run: RunRow) -> list[SideEffect]:
    """Those of a run and of the runs that it called."""
    found, family = [], await lineage.family(work, run)
    known = {None, *(each.id for each in family)}
    for each in family:
        trace = await trace_of(work.tx, each.id)
        found += among(each, trace)
        # A called run that has been removed for its age may have done anything.
        found += [SideEffect(each, entry) for entry in trace if called_run(entry) not in known]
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
