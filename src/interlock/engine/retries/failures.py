"""A failed run, read for a retry: where it failed, and what was done about that."""

from functools import cached_property

from msgspec import Struct

from interlock.actions.registry import traits_of
from interlock.core.interpreter.view import steps_of
from interlock.core.run_state import Checkpoint
from interlock.definition.workflow import Step
from interlock.engine.entities import lineage
from interlock.engine.kernel.work import Work
from interlock.engine.runs.memory import LoadedRun
from interlock.engine.runs.trace import called_run
from interlock.store.runs import RUNS, RunRow, StepRow, children_of, runs_of_event, trace_of


class FailedRun(LoadedRun, dict=True):
    trace: list[StepRow]
    checkpoint: Checkpoint

    @cached_property
    def step(self) -> Step:
        """The step that a retry begins with."""
        frame = self.checkpoint.frames[-1]
        return steps_of(self.workflow, frame)[frame.at]

    @cached_property
    def entry(self) -> StepRow:
        """That step's latest entry. All later entries handle the failure."""
        return next(each for each in reversed(self.trace) if each.step == self.step.id)

    @property
    def position(self) -> int:
        """The value of the community's counter when the step failed."""
        return self.entry.finished_seq

    @property
    def handling(self) -> "Handling":
        return Handling(self.run, [each for each in self.trace if each.seq > self.entry.seq])


class Handling(Struct, frozen=True):
    """The entries of one run's trace that handled a failure."""

    run: RunRow
    entries: list[StepRow]
    is_under_way: bool = False


async def load_failed(work: Work, run: RunRow, checkpoint: Checkpoint) -> FailedRun:
    trace = await trace_of(work.tx, run.id)
    return await FailedRun.load(work, run.id, trace=trace, checkpoint=checkpoint)


async def handling_of(work: Work, failed: FailedRun) -> list[Handling]:
    """How the run, the runs that failed with it, and the runs that they called handled it."""
    found = [failed.handling]
    found += await _by_callers(work, failed.run)
    found += await _in_called_runs(work, failed.run, failed.entry)
    for handling in list(found):
        for child in await called_by(work, handling.run, handling.entries):
            for each in await lineage.family(work, child):
                trace = await trace_of(work.tx, each.id)
                found.append(Handling(each, trace, each.finished_at is None))
    return found


async def called_by(work: Work, run: RunRow, entries: list[StepRow]) -> list[RunRow]:
    calls = [entry for entry in entries if traits_of(entry.action).calls_workflow]
    places, ids = {entry.seq for entry in calls}, set(map(called_run, calls))
    called = await children_of(work.tx, run.id) if calls else []
    return [each for each in called if lineage.calling_entry(each) in places or each.id in ids]


async def _in_called_runs(work: Work, run: RunRow, entry: StepRow) -> list[Handling]:
    """If the step failed because the run that it called did, that run's handling counts too."""
    found = []
    for child in await called_by(work, run, [entry]):
        if child.status == "failed" and child.progress.retry_from:
            failed = await load_failed(work, child, child.progress.retry_from)
            found += [failed.handling, *await _in_called_runs(work, child, failed.entry)]
    return found


async def _by_callers(work: Work, run: RunRow) -> list[Handling]:
    caller = await RUNS.get(work.tx, run.parent_run) if run.parent_run else None
    if caller is None or run.rerun:
        return []
    trace = await trace_of(work.tx, caller.id)
    entry = _last_entry_for(run, trace)
    if entry is None or entry.status == "completed":
        return []
    later = [each for each in trace if each.seq > entry.seq]
    workflow = await work.node.catalog.definition(work.tx, caller)
    holders = [step for step in workflow.all_steps.values() if entry.step in step.subtree_ids]
    if not any(step.continue_on_error for step in holders):
        own = Handling(caller, later, caller.finished_at is None)
        return [own, *await _by_callers(work, caller)]
    # The caller went on, so only the steps whose `if` reads the call's outcome handle the failure.
    outputs = {("steps", step.id) for step in holders}
    handlers = {
        inner
        for step in workflow.all_steps.values()
        if any(path[:2] in outputs for path in step.condition_reads)
        for inner in step.subtree_ids
    }
    entries = [each for each in later if each.step in handlers]
    return [Handling(caller, entries, bool(handlers) and caller.finished_at is None)]


async def replacing_caller(work: Work, run: RunRow) -> RunRow | None:
    """A caller, at any depth, that does this run's work anew: a rerun, or one that was retried."""
    caller = await RUNS.get(work.tx, run.parent_run) if run.parent_run else None
    if caller is None:
        return None
    if (latest := (await runs_of_event(work.tx, caller))[-1]).id != caller.id:
        return latest
    trace = await trace_of(work.tx, caller.id)
    if entry := _last_entry_for(run, trace):
        later = {(each.step, each.items) for each in trace if each.seq > entry.seq}
        # After `--latest`, the step may have another id.
        steps = (await work.node.catalog.definition(work.tx, caller)).all_steps
        if (entry.step, entry.items) in later or entry.step not in steps:
            return caller
    return await replacing_caller(work, caller)


def _last_entry_for(run: RunRow, trace: list[StepRow]) -> StepRow | None:
    """The last entry of its caller's trace that called a run or waited for it."""
    place = lineage.calling_entry(run)
    return next((e for e in reversed(trace) if e.seq == place or called_run(e) == run.id), None)
