"""One visit of a run to a node, and the arcs for the ways in which it can end."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from interlock.core.verifier import outputs
from interlock.core.verifier.flow import Flow, Later, Narrator, Point, say
from interlock.core.verifier.logic import ALWAYS, Formula, Update, Variable
from interlock.core.verifier.names import Names, Place
from interlock.definition.control import CAUGHT, Exit, Node
from interlock.definition.workflow import Step

Changes = Sequence[Update | Later]


class Surroundings(NamedTuple):
    """What the nodes of one block have in common."""

    # `place.entity` is the workflow's own.
    place: Place
    # Where the run goes when it leaves its phase, when an exit aborts it, and on `cancel_on`.
    end: Point
    aborted: Point
    cancelled: Point
    # The visits to the nodes that contain the block, outermost first.
    outer: tuple[Visit, ...] = ()
    # How many times the enclosing loops have been unrolled.
    copies: int = 1


@dataclass(frozen=True)
class Visit:
    """A step, or one item of it. `done` is where the run goes on."""

    flow: Flow
    names: Names
    node: Node
    around: Surroundings
    # Like `around.place`, but with the step's own entity if it has one.
    place: Place
    done: Point

    @property
    def step(self) -> Step:
        return self.node.step

    @property
    def title(self) -> str:
        run = self.place.run
        return f'"{self.node.id}"' + (f' of "{run.workflow.name}"' if run.caller else "")

    @property
    def inner_failure(self) -> Variable | None:
        """For a group whose `failed` is read: whether a step inside it has failed."""
        is_read = self.node.body and self.names.flags(self.place.run, self.node)
        return self.names.switch(self.place.run, self.node, "inner failure") if is_read else None

    def output(self, **flags: bool) -> Changes:
        """The step has a new output with these flags and no others. Its handlers have none."""
        absent = dict.fromkeys(self.names.flags(self.place.run, self.node))
        given = outputs.given(self.names, self.place, self.node, absent | flags)
        return [*self._forget_handlers(), *given]

    def forget(self, nodes: Iterable[Node]) -> Changes:
        """In a loop, these nodes lose the outputs that they gave for the previous item."""
        return [*outputs.forgotten(self.names, self.place.run, nodes if self.place.loop else ())]

    def succeed(
        self,
        at: Point,
        *changes: Update | Later,
        when: Formula = ALWAYS,
        cost: int = 0,
        narrate: Narrator | None = None,
        **flags: bool,
    ) -> None:
        output = self.output(**{**self.node.success_flags, **flags})
        self.flow.arc(at, self.done, *changes, *output, when=when, cost=cost, narrate=narrate)

    def fail(
        self, at: Point, when: Formula = ALWAYS, how: str = "fails", *, incidental: bool = False
    ) -> None:
        exit, text = self.node.failure, f"{self.title} {how}"
        if exit.resume_after is self.node:
            target, changes = self.done, [*self.output(**exit.flags), *self._fail_groups()]
        else:
            target, left = self.leave(exit)
            changes = [*self._forget_handlers(), *left]
        self.flow.arc(
            at, target, *changes, when=when, cost=1, narrate=say(text, text), incidental=incidental
        )

    def leave(self, exit: Exit) -> tuple[Point, Changes]:
        """Where an exit to an outer node or out of the phase leads, and what it changes."""
        names, run, node = self.names, self.place.run, self.node
        if exit.resume_after:
            catcher = self.around.outer[len(exit.resume_after.path) - 1]
            return catcher.done, [
                *outputs.forgotten(names, run, node.unfinished(exit)),
                *outputs.counted(names, catcher.place, node, exit.flags),
                *outputs.given(names, catcher.place, catcher.node, CAUGHT),
                *catcher._fail_groups(),
            ]
        if not (node.phase.decides_ending and run.program.has_later_phases):
            return self.around.aborted if exit.aborts else self.around.end, ()
        hidden = [*outputs.forgotten(names, run, node.unfinished(exit) if node.loops else ())]
        if not exit.aborts:
            return self.around.end, hidden
        flags = names.flags(run, node)
        shown = (flags[name].becomes(exit.flags[name]) for name in exit.flags if name in flags)
        return self.around.aborted, [*hidden, run.failed_step.becomes(node.id), *shown]

    def _forget_handlers(self) -> Changes:
        return self.forget(self.node.subtree[1:]) if self.node.handlers else ()

    def _fail_groups(self) -> Changes:
        noted = (visit.inner_failure for visit in self.around.outer)
        return [variable.becomes(True) for variable in noted if variable]
