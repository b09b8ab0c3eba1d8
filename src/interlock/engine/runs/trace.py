"""The trace: one entry for each step and item of a run, with its input, output and notes."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from interlock.actions.registry import traits_of
from interlock.core.interpreter.messages import Close
from interlock.core.run_state import OpenStep
from interlock.definition.workflow import Step
from interlock.engine.kernel.work import Work
from interlock.store.runs import STEPS, StepRow

NOTES_KEPT = 20


def open_entry(work: Work, run: str, step: Step, opened: OpenStep) -> None:
    row = StepRow(
        run=run,
        seq=opened.entry,
        step=step.id,
        action=step.action,
        items=opened.items,
        status="pending",
        started_at=work.now,
        started_seq=work.tx.next_seq(),
    )
    STEPS.put(work.tx, row)


async def update(
    work: Work, run: str, entry: int, notes: Sequence[str | None] = (), **changes: Any
) -> StepRow:
    row = await STEPS.require(work.tx, run, entry)
    if notes and (added := [note for note in notes if note and note not in row.notes]):
        changes["notes"] = (*row.notes, *added)[-NOTES_KEPT:]
    return STEPS.put(work.tx, replace(row, **changes))


async def end_entry(work: Work, run: str, entry: int, note: str | None, **outcome: Any) -> StepRow:
    outcome.update(finished_at=work.now, finished_seq=work.tx.next_seq(), waiting_until=None)
    row = await update(work, run, entry, [note], **outcome)
    work.notify_observers(lambda observer, community: observer.step_ended(community, row))
    return row


async def record_attempt(work: Work, run: str, opened: OpenStep, args: Mapping[str, Any]) -> None:
    given = {name: value for name, value in args.items() if value is not None}
    changes = {"status": "running", "attempts": opened.attempt, "waiting_until": None}
    await update(work, run, opened.entry, (), input=given, **changes)


async def close_entry(work: Work, run: str, close: Close, output: Any) -> int:
    """Returns the size of the entry's input and output."""
    if close.is_new:
        open_entry(work, run, close.step, OpenStep(close.entry, close.step.id, close.items))
    outcome = {"status": close.status, "output": output, "error": close.failure}
    row = await end_entry(work, run, close.entry, close.note, **outcome)
    return len(msgspec.json.encode((row.input, row.output)))


def called_run(entry: StepRow) -> str | None:
    """The id of the run that a step waited for. After a retry, an earlier entry called that run."""
    is_call = traits_of(entry.action).calls_workflow
    return entry.output.get("run_id") if is_call and entry.output else None
