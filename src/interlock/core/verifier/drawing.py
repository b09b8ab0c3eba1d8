"""Draws a workflow as a flow. The order of steps here must be the interpreter's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from interlock.core.machine import Machine
from interlock.core.verifier.calls import Calls
from interlock.core.verifier.conditions import Condition
from interlock.core.verifier.entities import start_states
from interlock.core.verifier.flow import NOWHERE, Flow, Later, Line, Moment, Point, say
from interlock.core.verifier.logic import (
    ALWAYS,
    Assign,
    Formula,
    Shift,
    Update,
    Variable,
    all_of,
    negate,
)
from interlock.core.verifier.moves import draw_transition, draw_wait, draw_wait_for, tell_start
from interlock.core.verifier.names import Names, Place, Run
from interlock.core.verifier.references import FindWorkflow
from interlock.core.verifier.sites import Sites
from interlock.core.verifier.turn import Block, Catch, Changes, Turn
from interlock.definition.scope import MISSING
from interlock.definition.template import JsonTemplate
from interlock.definition.workflow import Path, Step, Workflow, walk

# A literal list is written out item by item up to this many steps. Past it, it is "one or more".
MOST_UNROLLED_STEPS = 1000
_STEERING = ("transition", "delay", "request_approval", "wait_for", "run_workflow", "set", "stop")


class Drawing:
    """`flow` and `sites` are whole once it is made. Raises TooComplex."""

    def __init__(
        self,
        workflow: Workflow,
        machines: Mapping[str, Machine],
        find_workflow: FindWorkflow,
        *,
        by_edge: bool,
    ) -> None:
        self.flow, self.names, self.sites = Flow(), Names(machines), Sites(by_edge=by_edge)
        self._calls = Calls(find_workflow, self.sites, self._run)
        self._conditions: dict[tuple[str, Place], Condition] = {}
        run = Run(workflow)
        entity = self.names.entity(workflow.entity, Place(run))
        at = self.flow.arc(
            self.flow.start, self.flow.point(), self.names.restart(run), incidental=True
        )
        if entity:
            states = start_states(workflow, entity.machine)
            start = entity.standing.initial if states is None else entity.is_in(states, sure=True)
            at = self.flow.then(at, Assign(entity.standing, start))
            at = self.flow.arc(
                at, self.flow.point(), tell=partial(tell_start, self.names, [entity])
            )
        self._run(Place(run, entity), at, NOWHERE, NOWHERE)
        self.flow.finish()

    def _run(self, place: Place, at: Point, completed: Point, unfinished: Point) -> None:
        flow, run = self.flow, place.run
        end, failed = flow.point(), flow.point()
        abort = Catch(failed, lambda step: [run.failed_step.becomes(step.id)])
        flow.arc(
            self._block(run.workflow.steps, at, Block(place, abort, abort, end, unfinished)), end
        )
        for ending, target in ((None, completed), ("cancelled", unfinished), ("failed", failed)):
            flow.arc(end, target, when=run.ending.equals(ending))
        if run.workflow.on_failure:
            if run.caller is None:
                self.sites.begins[None].append(flow.probe(failed))
            last = Catch(unfinished)
            block = Block(place._replace(in_on_failure=True), last, last, unfinished, unfinished)
            handling = flow.arc(failed, flow.point(), tell=say("on_failure runs"))
            failed = self._block(run.workflow.on_failure, handling, block)
        flow.arc(failed, unfinished)

    def _block(self, steps: Sequence[Step], at: Point, block: Block) -> Point:
        gates: dict[str, Formula] = {}
        for step in steps:
            turn = self._turn(step, block)
            passes = all_of(*(gates[id_] for id_ in gates if not step.asks_whether_approved(id_)))
            if passes is not ALWAYS:
                skipped = say(f"{turn.title} is skipped") if _steers(step) else None
                self.flow.arc(at, turn.done, *self._skip(turn), when=negate(passes), tell=skipped)
                at = self.flow.then(at, when=passes)
            if not step.checks_each_item:
                at = self._ask(turn, at)
            if step.for_each is None:
                self._perform(turn, at)
            else:
                self._loop(turn, at)
            at = turn.done
            gates |= self._not_refused(turn)
        return at

    def _turn(self, step: Step, block: Block) -> Turn:
        place = block.place
        if step.entity:
            own_items = place._replace(loop=step.id) if step.for_each is not None else place
            place = place._replace(entity=self.names.entity(step.entity, own_items))
        return Turn(self.flow, self.names, step, block, place, self.flow.point())

    def _not_refused(self, turn: Turn) -> dict[str, Formula]:
        """For each approval in the step whose refusal cuts the run short, that it has not."""
        return {
            step.id: self.names.switch(turn.place.run, step, "refused").equals(False)
            for step in walk([turn.step])
            if step.action == "request_approval" and not step.continue_on_error
        }

    # Conditions

    def _ask(self, turn: Turn, at: Point) -> Point:
        """Draw the skip and the failure, and give the point at which the `if` has held."""
        expression = turn.step.condition
        if expression is None:
            return at
        key = (expression.source, turn.place)
        if key not in self._conditions:
            self._conditions[key] = Condition(expression, self.names, turn.place)
        condition, steers = self._conditions[key], _steers(turn.step)
        truth, text = condition.truth, " ".join(expression.source.split())

        def arc(target: Point, outcome: bool, *changes: Update | Later) -> Point:
            tell = partial(_tell_outcome, turn, text, condition, outcome) if steers else None
            when = truth.true if outcome else truth.false
            return self.flow.arc(at, target, *changes, when=when, tell=tell, incidental=not steers)

        arc(turn.done, False, *self._skip(turn))
        turn.fail(at, truth.error, f"cannot evaluate `{text}`", incidental=True)
        return arc(self.flow.point(), True)

    def _skip(self, turn: Turn) -> Iterator[Update | Later]:
        """In a loop, a skipped step and those inside it lose their outputs from the last item."""
        for step in walk([turn.step]) if turn.place.loop else ():
            yield self.names.renew(turn.place.run, "steps", step.id)
            yield from (f.becomes(MISSING) for f in self.names.flags(turn.place.run, step).values())

    # Loops

    def _loop(self, turn: Turn, at: Point) -> None:
        flow, step = self.flow, turn.step
        items = step.for_each.value if isinstance(step.for_each, JsonTemplate) else None
        any_failed = self.names.switch(turn.place.run, step, "an item failed")
        if not isinstance(items, list):
            turn.fail(at, how="is given no list")
        if not isinstance(items, list) or not items:
            text = f"{turn.title} has no items"
            turn.succeed(at, tell=say(text, text) if _steers(step) else None)
        if items == []:
            return
        notes = [any_failed, *self._any_refused(turn)]
        at, over = flow.then(at, *(note.becomes(False) for note in notes)), flow.point()
        goes_on = all_of(*self._not_refused(turn).values())
        size = turn.block.copies * sum(1 for _ in walk([step]))
        if isinstance(items, list) and len(items) * size <= MOST_UNROLLED_STEPS:
            for index, item in enumerate(items):
                at = self._item(turn, at, {"item": item, "index": index}, len(items))
                flow.arc(at, over, when=negate(goes_on))
                at = flow.then(at, when=goes_on)
        else:
            first = flow.then(at)
            at = self._item(turn, first, {}, 1)
            flow.arc(at, first, when=goes_on, cost=1)
        flow.arc(at, over)
        self._end_loop(turn, over, any_failed.equals(True))

    def _item(self, loop: Turn, at: Point, known: Mapping[str, Any], copies: int) -> Point:
        step, run = loop.step, loop.place.run
        place = loop.block.place._replace(loop=step.id)
        block = replace(loop.block, place=place, copies=loop.block.copies * copies)
        noted = [self.names.switch(run, step, "an item failed").becomes(True)]
        turn = replace(self._turn(step, block), on_passed_failure=noted)
        values: dict[Path, Any] = {("loop", step.id, name): value for name, value in known.items()}
        tell = say(f"{turn.title} takes an item") if _steers(step) else None
        renewed = self.names.renew(run, "loop", step.id, values)
        at = self.flow.arc(at, self.flow.point(), renewed, tell=tell)
        self._perform(turn, self._ask(turn, at) if step.checks_each_item else at)
        return turn.done

    def _end_loop(self, turn: Turn, at: Point, an_item_failed: Formula) -> None:
        """The loop's output is its last item's, if that ran, and says whether any failed."""
        kept: Changes = [
            self.names.renew(turn.place.run, "steps", turn.step.id),
            *(Shift(f, _present) for f in self.names.flags(turn.place.run, turn.step).values()),
        ]
        if not turn.step.continue_on_error:
            self.flow.arc(at, turn.done, *kept)
            return
        ended = self.flow.point() if self._any_refused(turn) else turn.done
        for failed, when in ((False, negate(an_item_failed)), (True, an_item_failed)):
            self.flow.arc(at, ended, *kept, *turn.mark_failed(failed), when=when)
        for refused in self._any_refused(turn):
            all_agreed = all_of(refused.equals(False), negate(an_item_failed))
            approved = self.names.flags(turn.place.run, turn.step)["approved"]
            self.flow.arc(ended, turn.done, when=all_agreed)
            self.flow.arc(ended, turn.done, approved.becomes(False), when=negate(all_agreed))

    def _any_refused(self, turn: Turn) -> list[Variable]:
        """The note, if the step is a loop of approvals that goes on after a refusal."""
        step = turn.step
        if step.action == "request_approval" and step.for_each and step.continue_on_error:
            return [self.names.switch(turn.place.run, step, "an item was refused")]
        return []

    # Actions

    def _perform(self, turn: Turn, at: Point) -> None:
        step, run, entity = turn.step, turn.place.run, turn.place.entity
        if run.caller is None:
            self.sites.begins[step].append(self.flow.probe(at))
        match step.action:
            case None:
                turn.succeed(self._inner(turn, step.steps, at))
            case "transition" if entity:
                for each in run.lineage:
                    each.moved.add(entity)
                draw_transition(turn, at, entity, self.sites.at(run, step))
            case "delay":
                turn.succeed(draw_wait(turn, at))
            case "wait_for":
                draw_wait_for(turn, at)
            case "request_approval":
                self._approval(turn, at)
            case "run_workflow":
                self._calls.draw(turn, at)
            case "set":
                self._set(turn, at)
            case "stop":
                self._stop(turn, at)
            case _:
                turn.fail(at)
                turn.succeed(at)

    def _inner(self, turn: Turn, steps: Sequence[Step], at: Point) -> Point:
        return self._block(steps, at, replace(turn.block, catch=turn.inner_catch()))

    def _approval(self, turn: Turn, at: Point) -> None:
        step, entity = turn.step, turn.place.entity
        turn.fail(at)
        at = draw_wait(turn, at)
        event, run = step.args["for"], turn.place.run
        given = [self.names.approvals(run, entity, event).give()] if entity and event else []
        turn.succeed(
            at, *given, approved=True, timed_out=False, tell=say(f"{turn.title} is approved")
        )
        for key, expired in (("on_denied", False), ("on_timeout", True)):
            text = f"{turn.title} {'expires' if expired else 'is denied'}"
            output = turn.output(approved=False, timed_out=expired, failed=False)
            output = [*output, *(note.becomes(True) for note in self._any_refused(turn))]
            refused = self.flow.arc(at, self.flow.point(), *output, cost=1, tell=say(text, text))
            if not step.continue_on_error:
                refused = self.flow.then(
                    refused, self.names.switch(turn.place.run, step, "refused").becomes(True)
                )
                refused = self._settle(turn, refused, "failed" if expired else "cancelled")
            self.flow.arc(self._inner(turn, step.blocks[key], refused), turn.done)

    def _settle(self, turn: Turn, at: Point, ending: str) -> Point:
        """The first refusal or cancellation decides how the run will end."""
        run = turn.place.run
        if turn.place.in_on_failure:
            return at
        blame = [run.failed_step.becomes(turn.step.id)] if ending == "failed" else []
        is_open = run.ending.equals(None)
        settled = self.flow.then(at, run.ending.becomes(ending), *blame, when=is_open)
        return self.flow.arc(at, settled, when=negate(is_open))

    def _set(self, turn: Turn, at: Point) -> None:
        run, values, computed = turn.place.run, turn.step.args["values"], turn.step.args["compute"]
        written = {**(values.value if values else {}), **dict.fromkeys(computed or (), MISSING)}
        if computed or (values and values.reads):
            turn.fail(at)
        changes = [self.names.renew(run, "vars", k, {("vars", k): v}) for k, v in written.items()]
        turn.succeed(at, *changes)

    def _stop(self, turn: Turn, at: Point) -> None:
        status, abort = turn.step.args["status"], turn.block.abort
        text = f"{turn.title} stops the run"
        if status == "failed":
            self.flow.arc(at, abort.target, *abort.changes(turn.step), tell=say(text, text))
            return
        at = self._settle(turn, at, status) if status == "cancelled" else at
        self.flow.arc(at, turn.block.end, tell=say(text, text))


def _steers(step: Step) -> bool:
    """Whether running the step, rather than skipping it, can matter to an entity."""
    return any(inner.action in _STEERING for inner in walk([step]))


def _present(flag: Any) -> list[Any]:
    return [None if flag is MISSING else flag]


def _tell_outcome(
    turn: Turn, text: str, condition: Condition, outcome: bool, moment: Moment
) -> list[Line]:
    cause = f"`{text}` is {str(outcome).lower()}"
    line = f"{turn.title} {'runs' if outcome else 'is skipped'}: {cause}"
    if len(condition.parts) > 1:
        values = {part: moment.holds(truth.true) for part, truth in condition.parts.items()}
        shown = [f"`{p}` is {str(v).lower()}" for p, v in values.items() if v is not None]
        line += f" ({', '.join(shown)})" if shown else ""
    return [Line(line, cause)]
