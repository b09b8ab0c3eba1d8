"""Loads everything that is stored about a run and the runs that it called."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from interlock.actions.registry import traits_of
from interlock.core.run_state import RunState
from interlock.definition.workflow import Step, Workflow
from interlock.engine.entities import lineage
from interlock.engine.kernel.work import Work
from interlock.engine.runs import memory
from interlock.store.approvals import ApprovalRow, approvals_of
from interlock.store.events import EventRow, events_of_run
from interlock.store.runs import RunRow, StepRow, children_of, trace_of
from interlock.store.workflows import VERSIONS


@dataclass(frozen=True, slots=True)
class Record:
    run: RunRow
    workflow: Workflow
    source: str
    state: RunState
    trace: list[StepRow]
    approvals: list[ApprovalRow]
    events: list[EventRow]
    # The runs that it called, by the `seq` of the calling step's trace entry.
    children: dict[int, "Record"]

    @property
    def roots(self) -> Mapping[str, Any]:
        return self.state.roots

    def with_called_runs(self) -> Iterator["Record"]:
        yield self
        for child in self.children.values():
            yield from child.with_called_runs()

    def all_steps(self) -> list[Step]:
        """The steps of its workflow, and of the workflows of the runs that it called."""
        return [s for each in self.with_called_runs() for s in each.workflow.all_steps.values()]

    def all_events(self) -> list[EventRow]:
        """What it and the runs that it called have posted, oldest first."""
        events = (event for each in self.with_called_runs() for event in each.events)
        return sorted(events, key=lambda event: event.seq)


def without_blanks(**values: Any) -> dict[str, Any]:
    """A map for a scenario file, without the keys that have no value."""
    return {key: value for key, value in values.items() if value}


def note_of_failed_attempt(entry: StepRow, number: int) -> str:
    """The trace's note on why that attempt at a call failed. Empty if there is none."""
    return next((note for note in entry.notes if note.startswith(f"attempt {number} failed")), "")


async def load_record(work: Work, run: RunRow) -> Record:
    tx, children = work.tx, {}
    trace = await trace_of(tx, run.id)
    if any(traits_of(entry.action).calls_workflow for entry in trace):
        for child in await children_of(work.tx, run.id):
            if (entry := lineage.calling_entry(child)) and not child.rerun:
                children[entry] = await load_record(work, child)
    return Record(
        run,
        await work.node.catalog.definition(tx, run),
        (await VERSIONS.require(tx, run.workflow, run.version)).source,
        await memory.load_state(work, run),
        trace,
        await approvals_of(tx, run.id),
        await events_of_run(tx, run.id, run.seq),
        children,
    )
