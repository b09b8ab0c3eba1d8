"""Everything that is stored about a run and the runs that it called."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from interlock.definition.workflow import Workflow
from interlock.engine.runs import memory
from interlock.engine.tasks import step_task_id
from interlock.engine.work import Work
from interlock.store.approvals import ApprovalRow, approvals_of
from interlock.store.events import EVENTS, EventRow
from interlock.store.runs import RUNS, RunRow, StepRow, trace_of
from interlock.store.workflows import VERSIONS


@dataclass(frozen=True, slots=True)
class Record:
    run: RunRow
    workflow: Workflow
    source: str
    roots: Mapping[str, Any]
    trace: list[StepRow]
    approvals: list[ApprovalRow]
    events: list[EventRow]
    # By the trace entry that called each.
    children: dict[int, "Record"]

    def family(self) -> Iterator["Record"]:
        yield self
        for child in self.children.values():
            yield from child.family()


async def load_record(work: Work, run: RunRow) -> Record:
    tx, children = work.tx, {}
    trace = await trace_of(tx, run.id)
    if any(entry.action == "run_workflow" for entry in trace):
        entries = {f"run:{step_task_id(run.id, entry.seq)}": entry.seq for entry in trace}
        called = await RUNS.where(tx, "parent_run = ?", run.id)
        for child in sorted(called, key=lambda each: each.seq):
            children[entries[child.cause]] = await load_record(work, child)
    return Record(
        run,
        await work.node.catalog.definition(tx, run),
        (await VERSIONS.require(tx, run.workflow, run.version)).source,
        (await memory.load_state(work, run)).roots,
        trace,
        await approvals_of(tx, run.id),
        await EVENTS.where(tx, "seq > ? AND run = ? ORDER BY seq", run.seq, run.id),
        children,
    )
