"""One visit of a run to a node, and the arcs for the ways in which it can end."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from interlock.core.verifier import outputs
from interlock.core.verifier.aliases import Entities
from interlock.core.verifier.graph import Deferred, Graph, Narrator, Point, say
from interlock.core.verifier.logic import ALWAYS, Formula, Update, Variable, all_of, negate
from interlock.core.verifier.symbolic_state import Place
from interlock.definition.control import CAUGHT, Exit, Node
from interlock.definition.roots import ROOTS
from interlock.definition.template import JsonTemplate, Template
from interlock.definition.workflow import Path, Step

Changes = Sequence[Update | Deferred]


class BlockContext(NamedTuple):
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

    graph: Graph
    entities: Entities
    node: Node
    context: BlockContext
    # Like `context.place`, but with the step's own entity if it has one.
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
        run, node = self.place.run, self.node
        return run.switch(node, "inner failure") if node.body and run.flags(node) else None

    def output(self, **flags: bool) -> Changes:
        """The step has a new output with these flags and no others. Its handlers have none."""
        absent = dict.fromkeys(self.place.run.flags(self.node))
        given = outputs.given(self.place, self.node, absent | flags)
        return [*self._forget_handlers(), *given]

    def forget(self, nodes: Iterable[Node]) -> Changes:
        """In a loop, these nodes lose the outputs that they gave for the previous item."""
        return [*outputs.forgotten(self.place.run, nodes if self.place.loop else ())]

    def succeed(
        self,
        at: Point,
        *changes: Update | Deferred,
        when: Formula = ALWAYS,
        cost: int = 0,
        narrate: Narrator | None = None,
        **flags: bool,
    ) -> None:
        output = self.output(**{**self.node.success_flags, **flags})
        self.graph.arc(at, self.done, *changes, *output, when=when, cost=cost, narrate=narrate)

    def fail(
        self, at: Point, when: Formula = ALWAYS, how: str = "fails", *, incidental: bool = False
    ) -> None:
        exit, narrate = self.node.failure, say(f"{self.title} {how}", is_cause=True)
        if exit.resume_after is self.node:
            target, changes = self.done, [*self.output(**exit.flags), *self._fail_groups()]
        else:
            target, left = self.leave(exit)
            changes = [*self._forget_handlers(), *left]
        self.graph.arc(
            at, target, *changes, when=when, cost=1, narrate=narrate, incidental=incidental
        )

    def render(self, at: Point, written: Template | JsonTemplate | None) -> Point:
        """Fail for each placeholder that has no value. Returns the point at which all have one."""
        if written is None:
            return at
        templates = written.templates if isinstance(written, JsonTemplate) else (written,)
        placeholders = (each for template in templates for each in template.placeholders)
        needed = (each.path for each in placeholders if not each.has_default)
        filled = []
        for path in dict.fromkeys(path for path in needed if path[0] in ROOTS):
            present = _has_value(self.place, path)
            missing = ALWAYS if present is None else negate(present)
            self.fail(at, missing, f"finds no value for {'.'.join(path)}", incidental=True)
            filled.append(present or ALWAYS)
        if (when := all_of(*filled)) is ALWAYS:
            return at
        return self.graph.arc(at, self.graph.point(), when=when, incidental=True)

    def leave(self, exit: Exit) -> tuple[Point, Changes]:
        """Where an exit to an outer node or out of the phase leads, and what it changes."""
        run, node = self.place.run, self.node
        if exit.resume_after:
            catcher = self.context.outer[len(exit.resume_after.path) - 1]
            return catcher.done, [
                *outputs.forgotten(run, node.unfinished(exit)),
                *outputs.counted(catcher.place, node, exit.flags),
                *outputs.given(catcher.place, catcher.node, CAUGHT),
                *catcher._fail_groups(),
            ]
        if not (node.phase.decides_ending and run.program.has_later_phases):
            return self.context.aborted if exit.aborts else self.context.end, ()
        hidden = [*outputs.forgotten(run, node.unfinished(exit) if node.loops else ())]
        if not exit.aborts:
            return self.context.end, hidden
        flags = run.flags(node)
        shown = (flags[name].becomes(exit.flags[name]) for name in exit.flags if name in flags)
        return self.context.aborted, [*hidden, run.failed_step.becomes(node.id), *shown]

    def _forget_handlers(self) -> Changes:
        return self.forget(self.node.subtree[1:]) if self.node.handlers else ()

    def _fail_groups(self) -> Changes:
        noted = (visit.inner_failure for visit in self.context.outer)
        return [variable.becomes(True) for variable in noted if variable]


def _has_value(place: Place, path: Path) -> Formula | None:
    """The condition under which a placeholder has a value. None means that this is not tracked."""
    name = place.name(path)
    root, *keys = name.path
    if root in ROOTS and (fields := ROOTS[root].fields):
        is_set = {"entity": place.entity is not None, "error": place.in_on_failure}.get(root, True)
        if is_set and keys in ([], *([key] for key in fields)):
            return ALWAYS
    # No run starts without the parts of its entity's id.
    elif (own := place.run.workflow.entity) and any(
        place.name(each.path) == name for each in own.id.placeholders if not each.filter
    ):
        return ALWAYS
    if root == "steps" and (flag := place.tracked(name)):
        return flag.among([False, True])
    if root == "entity" or (unknown := name.value()).assumes_type:
        return None
    return unknown.is_present()
