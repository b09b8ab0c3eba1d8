"""Everything that is stored about a run and the runs that it called."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from interlock.core.run_state import RunState
from interlock.definition.workflow import Workflow
from interlock.engine.entities import lineage
from interlock.engine.kernel.work import Work
from interlock.engine.runs import memory
from interlock.store.approvals import ApprovalRow, approvals_of
from interlock.store.events import EVENTS, EventRow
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
    # By the trace entry that called each.
    children: dict[int, "Record"]

    @property
    def roots(self) -> Mapping[str, Any]:
        return self.state.roots

    def family(self) -> Iterator["Record"]:
        yield self
        for child in self.children.values():
            yield from child.family()


async def load_record(work: Work, run: RunRow) -> Record:
    tx, children = work.tx, {}
    trace = await trace_of(tx, run.id)
    if any(entry.action == "run_workflow" for entry in trace):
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
        await EVENTS.where(tx, "seq > ? AND run = ? ORDER BY seq", run.seq, run.id),
        children,
    )
