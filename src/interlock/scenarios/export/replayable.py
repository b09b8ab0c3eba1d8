"""The runs that no scenario can replay."""

from interlock.engine.entities import waitlists
from interlock.engine.kernel.work import Work
from interlock.engine.runs.trace import called_run
from interlock.errors import Conflict
from interlock.scenarios.export.record import Record
from interlock.scenarios.export.timeline import INTERRUPTIONS
from interlock.store.workflows import VERSIONS


async def require_replayable(work: Work, record: Record) -> None:
    if why := await _obstacle(work, record):
        raise Conflict(why, code="not_exportable")


async def _obstacle(work: Work, record: Record) -> str | None:
    run = record.run
    if run.status in ("pending", "running") and not await waitlists.awaited_entity(work, run):
        return "the run is queued or in the middle of a step; export it once it waits or ends"
    if (await VERSIONS.require(work.tx, run.workflow, run.version)).position > run.seq:
        return "the run began on an earlier version, and a scenario has one; export a rerun"
    if any(called_run(each) and each.seq not in record.children for each in record.trace):
        return "a run that it called was retried with it, or has been removed for its age"
    if run.error and run.error.code in INTERRUPTIONS and not _was_at_rest(record):
        return "the run was cancelled while queued or in a call, which cannot be replayed"
    return None


def _was_at_rest(record: Record) -> bool:
    if not record.trace:
        return False
    last = record.trace[-1]
    spec = record.workflow.all_steps[last.step].spec
    is_paused = any(note.startswith(f"attempt {last.attempts} failed") for note in last.notes)
    return is_paused or not (spec and spec.outside)
