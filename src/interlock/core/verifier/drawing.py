"""Draws a workflow as a flow. The order of steps here must be the interpreter's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from interlock.core.interpreter.view import unfinished_steps
from interlock.core.machine import Machine
from interlock.core.verifier import outputs
from interlock.core.verifier.calls import Calls
from interlock.core.verifier.conditions import Condition
from interlock.core.verifier.entities import start_states
from interlock.core.verifier.flow import NOWHERE, Flow, Later, Line, Moment, Point, say
from interlock.core.verifier.logic import (
    ALWAYS,
    Assign,
    Formula,
    Update,
    all_of,
    negate,
)
from interlock.core.verifier.moves import draw_transition, draw_wait, draw_wait_for, tell_start
from interlock.core.verifier.names import Names, Place, Run
from interlock.core.verifier.placeholders import draw_rendering
from interlock.core.verifier.references import FindWorkflow
from interlock.core.verifier.sites import Sites
from interlock.core.verifier.turn import Block, Catch, Changes, Turn
from interlock.definition.scope import MISSING
from interlock.definition.template import JsonTemplate
from interlock.definition.workflow import Path, Step, Workflow, reads_any, walk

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

        def blame(step: Step) -> Changes:
            ok = self.names.flags(run, step).get("ok")
            blamed = [run.failed_step.becomes(step.id), *([ok.becomes(False)] if ok else [])]
            return [*self._hide_earlier_items(run, step), *blamed]

        abort = Catch(failed, blame)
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

    def _hide_earlier_items(self, run: Run, last: Step) -> Changes:
        """In `on_failure`, the steps that a loop's last item did not finish have no output."""
        steps = walk(run.workflow.steps) if run.workflow.on_failure else ()
        loop = next((s for s in steps if s.for_each is not None and last in walk([s])), None)
        return [*outputs.forgotten(self.names, run, unfinished_steps(loop, last) if loop else ())]

    def _block(self, steps: Sequence[Step], at: Point, block: Block) -> Point:
        gates: dict[str, Formula] = {}
        for step in steps:
            turn = self._turn(step, block)
            passes = all_of(*(gates[id_] for id_ in gates if not step.asks_whether_approved(id_)))
            if passes is not ALWAYS:
                skipped = say(f"{turn.title} is skipped") if _steers(step) else None
                self.flow.arc(
                    at, turn.done, *turn.forget([turn.step]), when=negate(passes), tell=skipped
                )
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

        _look_up(turn, at, turn.step.condition_reads)
        arc(turn.done, False, *turn.forget([turn.step]))
        turn.fail(at, truth.error, f"cannot evaluate `{text}`", incidental=True)
        return arc(self.flow.point(), True)

    # Loops

    def _loop(self, turn: Turn, at: Point) -> None:
        flow, step = self.flow, turn.step
        items = None
        if isinstance(step.for_each, JsonTemplate) and isinstance(step.for_each.value, list):
            items, at = step.for_each.value, draw_rendering(turn, at, step.for_each)
        else:
            turn.fail(at, how="is given no list")
        over = flow.point()
        at = flow.then(at, *outputs.loop_begun(self.names, turn.place.run, step))
        if not items:
            text = f"{turn.title} has no items"
            flow.arc(
                at, over, *turn.forget([step]), tell=say(text, text) if _steers(step) else None
            )
        goes_on = all_of(*self._not_refused(turn).values())
        size = turn.block.copies * sum(1 for _ in walk([step]))
        if items is not None and len(items) * size <= MOST_UNROLLED_STEPS:
            for index, item in enumerate(items):
                at = self._item(turn, at, {"item": item, "index": index}, len(items))
                flow.arc(at, over, when=negate(goes_on))
                at = flow.then(at, when=goes_on)
        else:
            first = flow.then(at)
            at = self._item(turn, first, {}, 1)
            flow.arc(at, first, when=goes_on, cost=1)
        if items != []:
            flow.arc(at, over)
        at = outputs.draw_loop_end(flow, self.names, turn.place, step, over, goes_on)
        flow.arc(at, turn.done)

    def _item(self, loop: Turn, at: Point, known: Mapping[str, Any], copies: int) -> Point:
        step, run = loop.step, loop.place.run
        place = loop.block.place._replace(loop=step.id)
        block = replace(loop.block, place=place, copies=loop.block.copies * copies)
        turn = self._turn(step, block)
        values: dict[Path, Any] = {("loop", step.id, name): value for name, value in known.items()}
        tell = say(f"{turn.title} takes an item") if _steers(step) else None
        renewed = self.names.renew(run, "loop", step.id, values)
        at = self.flow.arc(at, self.flow.point(), renewed, tell=tell)
        self._perform(turn, self._ask(turn, at) if step.checks_each_item else at)
        return turn.done

    # Actions

    def _perform(self, turn: Turn, at: Point) -> None:
        step, run, entity = turn.step, turn.place.run, turn.place.entity
        if run.caller is None:
            self.sites.begins[step].append(self.flow.probe(at))
        if step.spec:
            _look_up(turn, at, step.reads)
        match step.action:
            case None:
                self._group(turn, at)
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
                self._attempts(turn, at)

    def _attempts(self, turn: Turn, at: Point) -> None:
        step = turn.step
        is_retried = step.retry and step.retry.attempts > 1 and step.spec and step.spec.outside
        if is_retried and reads_any(step.condition_reads, "entity"):
            # Each retry asks the `if` again, and only the entity can have changed by then.
            text = f"{turn.title} is to be tried again"
            again = self.flow.arc(at, self.flow.point(), cost=1, tell=say(text, text))
            at = self.flow.arc(at, self._ask(turn, draw_wait(turn, again)))
        turn.fail(at)
        for ok in _answers(turn):
            text = f"{turn.title} is answered outside 2xx"
            turn.succeed(at, ok=ok, tell=None if ok else say(text, text))

    def _group(self, turn: Turn, at: Point) -> None:
        step, run = turn.step, turn.place.run
        if not self.names.flags(run, step):
            turn.succeed(self._inner(turn, step.steps, at))
            return
        failed = self.names.switch(run, step, "inner failure")
        block = replace(turn.block, groups_failed=(*turn.block.groups_failed, failed))
        at = self.flow.then(at, failed.becomes(False))
        at = self._inner(replace(turn, block=block), step.steps, at)
        for value in (False, True):
            turn.succeed(at, when=failed.equals(value), failed=value)

    def _inner(self, turn: Turn, steps: Sequence[Step], at: Point) -> Point:
        return self._block(steps, at, replace(turn.block, catch=turn.inner_catch()))

    def _approval(self, turn: Turn, at: Point) -> None:
        step, entity = turn.step, turn.place.entity
        turn.fail(at)
        asked, event = at, step.args["for"]
        at = approved = draw_wait(turn, asked)
        if entity and event:
            # It counts from when it is asked for, so a move during its own wait voids it too.
            given = self.names.approvals(turn.place.run, entity, event).give()
            approved = draw_wait(turn, self.flow.then(asked, given))
        turn.succeed(
            approved, approved=True, timed_out=False, tell=say(f"{turn.title} is approved")
        )
        for key, expired in (("on_denied", False), ("on_timeout", True)):
            text = f"{turn.title} {'expires' if expired else 'is denied'}"
            output = turn.output(approved=False, timed_out=expired, failed=False)
            output = [*turn.forget_handlers(), *output]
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
        at = draw_rendering(turn, at, values)
        if computed:
            turn.fail(at)
        changes = [self.names.renew(run, "vars", k, {("vars", k): v}) for k, v in written.items()]
        turn.succeed(at, *changes)

    def _stop(self, turn: Turn, at: Point) -> None:
        status, abort = turn.step.args["status"], turn.block.abort
        at, text = draw_rendering(turn, at, turn.step.args["reason"]), f"{turn.title} stops the run"
        if status == "failed":
            self.flow.arc(at, abort.target, *abort.changes(turn.step), tell=say(text, text))
            return
        at = self._settle(turn, at, status) if status == "cancelled" else at
        hidden = self._hide_earlier_items(turn.place.run, turn.step)
        self.flow.arc(at, turn.block.end, *hidden, tell=say(text, text))


def _steers(step: Step) -> bool:
    """Whether running the step, rather than skipping it, can matter to an entity."""
    return any(inner.action in _STEERING for inner in walk([step]))


def _look_up(turn: Turn, at: Point, reads: Iterable[Path]) -> None:
    """Until the step's own entity has been found once, its id may be missing or name none."""
    entity = turn.place.entity
    if entity and entity is not turn.block.place.entity and reads_any(reads, "entity"):
        turn.fail(at, entity.is_outside([], sure=False), "finds no entity", incidental=True)


def _answers(turn: Turn) -> list[bool]:
    """Each value of `ok` with which a step can succeed, if that is followed."""
    step, run = turn.step, turn.place.run
    if "ok" not in turn.names.flags(run, step):
        return [True]
    if expected := step.args["expect"]:
        return sorted({status in range(200, 300) for status in expected}, reverse=True)
    is_handled = step.retry is None and step.id in run.workflow.handled_calls
    return [True, False] if is_handled else [True]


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
