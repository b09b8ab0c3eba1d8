"""One step being drawn into the flow, and the ways in which it can end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from interlock.core.verifier.flow import Flow, Later, Point, Teller, say
from interlock.core.verifier.logic import ALWAYS, Formula, Update
from interlock.core.verifier.names import Names, Place
from interlock.definition.workflow import Step

Changes = Sequence[Update | Later]


class Catch(NamedTuple):
    """Where a failure goes, and what is noted there about the step that failed."""

    target: Point
    changes: Callable[[Step], Changes] = lambda _: ()


@dataclass(frozen=True)
class Block:
    """What the steps of one list have in common."""

    # `place.entity` is the workflow's own.
    place: Place
    # The nearest `continue_on_error`, or else the same as `abort`.
    catch: Catch
    # Where the run goes when it fails, when its steps are over, and when it is cancelled.
    abort: Catch
    end: Point
    cancelled: Point
    # How many times enclosing loops have been written out.
    copies: int = 1


@dataclass(frozen=True)
class Turn:
    """A step, or one item of it. `done` is where the run goes on."""

    flow: Flow
    names: Names
    step: Step
    block: Block
    # As `block.place`, with the step's own entity if it has one.
    place: Place
    done: Point
    # What else to note when `continue_on_error` lets a failure pass.
    on_passed_failure: Changes = ()

    @property
    def title(self) -> str:
        run = self.place.run
        return f'"{self.step.id}"' + (f' of "{run.workflow.name}"' if run.caller else "")

    def output(self, **flags: bool | None) -> Changes:
        """The step has a new output, in which the flags not given are absent."""
        variables = self.names.flags(self.place.run, self.step)
        assigns = [variable.becomes(flags.get(name)) for name, variable in variables.items()]
        return [self.names.renew(self.place.run, "steps", self.step.id), *assigns]

    def mark_failed(self, failed: bool) -> Changes:
        """The output keeps its other flags."""
        flag = self.names.flags(self.place.run, self.step)["failed"]
        return [self.names.renew(self.place.run, "steps", self.step.id), flag.becomes(failed)]

    def succeed(
        self,
        at: Point,
        *changes: Update | Later,
        when: Formula = ALWAYS,
        cost: int = 0,
        tell: Teller | None = None,
        **flags: bool,
    ) -> None:
        output = self.output(failed=False, **flags)
        self.flow.arc(at, self.done, *changes, *output, when=when, cost=cost, tell=tell)

    def fail(
        self, at: Point, when: Formula = ALWAYS, how: str = "fails", *, incidental: bool = False
    ) -> None:
        if self.step.continue_on_error:
            refused = False if self.step.action == "request_approval" else None
            output = self.output(failed=True, approved=refused, timed_out=refused)
            target, changes = self.done, [*output, *self.on_passed_failure]
        else:
            target, changes = self.block.catch.target, [*self.block.catch.changes(self.step)]
        text = f"{self.title} {how}"
        self.flow.arc(
            at, target, *changes, when=when, cost=1, tell=say(text, text), incidental=incidental
        )

    def inner_catch(self) -> Catch:
        """Where the failure of a step inside this one goes."""
        if not self.step.continue_on_error:
            return self.block.catch
        return Catch(self.done, lambda _: [*self.mark_failed(True), *self.on_passed_failure])
