"""Which steps and transitions the scenarios took, and which they did not."""

from dataclasses import dataclass, field

from interlock.definition.diagnostics import Span
from interlock.definition.machine import Edge
from interlock.engine.kernel.work import Work
from interlock.scenarios.stage import ALL, Stage
from interlock.store.entities import COMMITTED, ENTITY_EVENTS
from interlock.store.runs import RUNS, trace_of


@dataclass(frozen=True, slots=True, order=True)
class Part:
    """A step of a workflow, or a transition of a machine."""

    file: str
    line: int
    kind: str
    name: str


@dataclass
class Coverage:
    known: set[Part] = field(default_factory=set)
    taken: set[Part] = field(default_factory=set)

    def missed(self, kind: str) -> list[Part]:
        return sorted(part for part in self.known - self.taken if part.kind == kind)

    def total(self, kind: str) -> int:
        return sum(part.kind == kind for part in self.known)

    async def add(self, stage: Stage, work: Work) -> None:
        await self._add_steps(stage, work)
        committed = await ENTITY_EVENTS.page(work.tx, ALL, kind=COMMITTED)
        moves = {(event.machine, event.event, event.from_state) for event in committed}
        for machine in stage.sources.project.machines.values():
            for edge in machine.edges:
                part = _transition(machine.definition.file, edge)
                self._note(part, (machine.name, edge.event, edge.source) in moves)

    async def _add_steps(self, stage: Stage, work: Work) -> None:
        ran = {
            (stage.workflows[run.workflow].file, entry.step)
            for run in await RUNS.page(work.tx, ALL)
            for entry in await trace_of(work.tx, run.id)
            if entry.status != "skipped"
        }
        for workflow in stage.sources.workflows:
            # A group does nothing of its own.
            for step in (each for each in workflow.all_steps.values() if each.spec):
                part = Part(workflow.file, step.spans.get("", Span()).line, "step", step.id)
                self._note(part, (workflow.file, step.id) in ran)

    def _note(self, part: Part, was_taken: bool) -> None:
        self.known.add(part)
        if was_taken:
            self.taken.add(part)


def _transition(file: str, edge: Edge) -> Part:
    name = f"{edge.source} -{edge.event}-> {edge.target}"
    return Part(file, edge.spans.get("", Span()).line, "transition", name)
