"""A failed run, read for a retry: where it failed, and what was done about that."""

from collections.abc import Iterable, Set
from functools import cached_property

from interlock.actions.registry import traits_of
from interlock.core.interpreter.view import steps_of
from interlock.core.run_state import Checkpoint
from interlock.definition.workflow import Step
from interlock.engine.entities import lineage
from interlock.engine.entities.lineage import Traced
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


async def load_failed(work: Work, run: RunRow, checkpoint: Checkpoint) -> FailedRun:
    trace = await trace_of(work.tx, run.id)
    return await FailedRun.load(work, run.id, trace=trace, checkpoint=checkpoint)


def steps_around(ids: Set[str], steps: Iterable[Step]) -> list[Step]:
    """The steps that have one of these ids, or hold such a step at any depth."""
    return [step for step in steps if not ids.isdisjoint(step.subtree_ids)]


async def handling_of(failed: FailedRun) -> list[Traced]:
    """How the run, the runs that failed with it, and the runs that they called handled it."""
    work = failed.work
    own, *by_called_runs = await _by_failed_runs(failed)
    found = [own, *await _by_callers(work, failed.run), *by_called_runs]
    for run, entries in list(found):
        for child in await called_by(work, run, entries):
            found += await lineage.family(work, child)
    return found


async def called_by(work: Work, run: RunRow, entries: list[StepRow]) -> list[RunRow]:
    calls = [entry for entry in entries if traits_of(entry.action).calls_workflow]
    places, ids = {entry.seq for entry in calls}, set(map(called_run, calls))
    called = await children_of(work.tx, run.id) if calls else []
    return [each for each in called if lineage.calling_entry(each) in places or each.id in ids]


async def _by_failed_runs(failed: FailedRun) -> list[Traced]:
    """If the step failed because the run that it called did, that run's handling counts too."""
    found = [Traced(failed.run, [each for each in failed.trace if each.seq > failed.entry.seq])]
    for child in await called_by(failed.work, failed.run, [failed.entry]):
        if child.status == "failed" and (checkpoint := child.progress.retry_from):
            found += await _by_failed_runs(await load_failed(failed.work, child, checkpoint))
    return found


async def _by_callers(work: Work, run: RunRow) -> list[Traced]:
    caller, call, later = await _call_of(work, run)
    if run.rerun or caller is None or call is None or call.status == "completed":
        return []
    steps = (await work.node.catalog.definition(work.tx, caller)).all_steps.values()
    holders = steps_around({call.step}, steps)
    if not any(step.continue_on_error for step in holders):
        return [Traced(caller, later), *await _by_callers(work, caller)]
    # The caller went on, so only the steps whose `if` reads the call's outcome handle the failure.
    outputs = {("steps", step.id) for step in holders}
    readers = [step for step in steps if any(path[:2] in outputs for path in step.condition_reads)]
    handlers = {inner for step in readers for inner in step.subtree_ids}
    return [Traced(caller, [each for each in later if each.step in handlers])] if handlers else []


async def replacing_caller(work: Work, run: RunRow) -> RunRow | None:
    """A caller, at any depth, that does this run's work anew: a rerun, or one that was retried."""
    caller, call, later = await _call_of(work, run)
    if caller is None:
        return None
    if (latest := (await runs_of_event(work.tx, caller))[-1]).id != caller.id:
        return latest
    if call:
        is_repeated = any((each.step, each.items) == (call.step, call.items) for each in later)
        # After `--latest`, the step may have another id.
        steps = (await work.node.catalog.definition(work.tx, caller)).all_steps
        if is_repeated or call.step not in steps:
            return caller
    return await replacing_caller(work, caller)


async def _call_of(work: Work, run: RunRow) -> tuple[RunRow | None, StepRow | None, list[StepRow]]:
    """A run's caller, its last entry that called or waited for the run, and its later entries."""
    caller = await RUNS.get(work.tx, run.parent_run) if run.parent_run else None
    trace = await trace_of(work.tx, caller.id) if caller else []
    place = lineage.calling_entry(run)
    call = next((e for e in reversed(trace) if e.seq == place or called_run(e) == run.id), None)
    return caller, call, [each for each in trace if call and each.seq > call.seq]
