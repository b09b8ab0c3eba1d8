"""One step being drawn into the flow, and the ways in which it can end."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from interlock.core.interpreter.view import unfinished_steps
from interlock.core.verifier import outputs
from interlock.core.verifier.flow import Flow, Later, Point, Teller, say
from interlock.core.verifier.logic import ALWAYS, Formula, Update, Variable
from interlock.core.verifier.names import Names, Place
from interlock.definition.workflow import Step, walk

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
    # For each enclosing group whose `failed` is read: whether a step inside it has failed.
    groups_failed: tuple[Variable, ...] = ()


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

    @property
    def title(self) -> str:
        run = self.place.run
        return f'"{self.step.id}"' + (f' of "{run.workflow.name}"' if run.caller else "")

    def output(self, **flags: bool | None) -> Changes:
        """The step has a new output, in which the flags not given are absent."""
        absent = dict.fromkeys(self.names.flags(self.place.run, self.step))
        return [*outputs.given(self.names, self.place, self.step, absent | flags)]

    def forget(self, steps: Iterable[Step]) -> Changes:
        """In a loop, these steps and those inside them lose their outputs from the last item."""
        lost = walk(steps) if self.place.loop else ()
        return [*outputs.forgotten(self.names, self.place.run, lost)]

    def forget_handlers(self) -> Changes:
        """Each outcome of an action clears the outputs of its `on_denied` and `on_timeout`."""
        blocks = self.step.blocks.values() if self.step.spec else ()
        return self.forget(chain.from_iterable(blocks))

    def succeed(
        self,
        at: Point,
        *changes: Update | Later,
        when: Formula = ALWAYS,
        cost: int = 0,
        tell: Teller | None = None,
        **flags: bool,
    ) -> None:
        output = [*self.forget_handlers(), *self.output(**{"failed": False, **flags})]
        self.flow.arc(at, self.done, *changes, *output, when=when, cost=cost, tell=tell)

    def fail(
        self, at: Point, when: Formula = ALWAYS, how: str = "fails", *, incidental: bool = False
    ) -> None:
        if self.step.continue_on_error:
            timed_out = False if self.step.action == "request_approval" else None
            output = self.output(failed=True, ok=False, approved=False, timed_out=timed_out)
            target, changes = self.done, [*self.forget_handlers(), *output, *self._fail_groups()]
        else:
            catch = self.block.catch
            target, changes = catch.target, [*self.forget_handlers(), *catch.changes(self.step)]
        text = f"{self.title} {how}"
        self.flow.arc(
            at, target, *changes, when=when, cost=1, tell=say(text, text), incidental=incidental
        )

    def inner_catch(self) -> Catch:
        """Where the failure of a step inside this one goes."""
        if not self.step.continue_on_error:
            return self.block.catch
        return Catch(self.done, self._caught)

    def _caught(self, failed: Step) -> Changes:
        """The step that failed, and those that it kept from running, have no output."""
        return [
            *outputs.forgotten(self.names, self.place.run, unfinished_steps(self.step, failed)),
            *outputs.counted(self.names, self.place, failed, "ok", False),
            *outputs.given(self.names, self.place, self.step, {"failed": True}),
            *self._fail_groups(),
        ]

    def _fail_groups(self) -> Changes:
        return [each.becomes(True) for each in self.block.groups_failed]
