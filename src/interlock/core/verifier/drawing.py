"""Draws the constructs of `definition/control.py` as a flow: phases, blocks, nodes and exits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from interlock.core.machine import Machine
from interlock.core.machine.analysis import start_states
from interlock.core.verifier import outputs
from interlock.core.verifier.calls import Calls
from interlock.core.verifier.conditions import Condition
from interlock.core.verifier.flow import NOWHERE, Flow, Later, Line, Moment, Point, say
from interlock.core.verifier.logic import ALWAYS, Assign, Formula, Update, all_of, negate
from interlock.core.verifier.moves import draw_transition, draw_wait, draw_wait_for, narrate_start
from interlock.core.verifier.names import Names, Place, Run
from interlock.core.verifier.placeholders import draw_rendering
from interlock.core.verifier.references import FindWorkflow
from interlock.core.verifier.sites import Sites
from interlock.core.verifier.visit import Surroundings, Visit
from interlock.definition.control import REFUSALS, Block, Exit, Node
from interlock.definition.expression import Expression
from interlock.definition.scope import MISSING
from interlock.definition.template import JsonTemplate
from interlock.definition.workflow import Path, Workflow, reads_any

# A literal list is unrolled up to this many steps. A longer one counts as "one or more items".
MOST_UNROLLED_STEPS = 1000


class Drawing:
    """`flow` and `sites` are complete when the constructor returns. It may raise TooComplex."""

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
            start = entity.known.initial if states is None else entity.is_in(states, sure=True)
            at = self.flow.then(at, Assign(entity.known, start))
            at = self.flow.arc(
                at, self.flow.point(), narrate=partial(narrate_start, self.names, [entity])
            )
        self._run(Place(run, entity), at, NOWHERE, NOWHERE)
        self.flow.finish()

    def _run(self, place: Place, at: Point, completed: Point, unfinished: Point) -> None:
        flow, run = self.flow, place.run
        for block in run.program.phases.values():
            phase = block.phase
            if not block.nodes:
                continue
            end, aborted = flow.point(), flow.point()
            if not phase.decides_ending:
                is_due = run.ending.among(phase.runs_after)
                flow.arc(at, end, when=negate(is_due))
                at = flow.arc(at, flow.point(), when=is_due, narrate=say(f"{phase.key} runs"))
                place, aborted = place._replace(in_on_failure=True), end
                if run.caller is None:
                    self.sites.begins[block].append(flow.probe(at))
            at = self._block(block, at, Surroundings(place, end, aborted, unfinished))
            # Of two equally short paths the one drawn first is shown, and a failure is the simpler.
            if phase.decides_ending:
                flow.arc(aborted, end, run.ending.becomes("failed"))
            at = flow.arc(at, end)
        flow.arc(at, completed, when=run.ending.equals("completed"))
        flow.arc(at, unfinished, when=negate(run.ending.equals("completed")))

    def _block(self, block: Block, at: Point, around: Surroundings) -> Point:
        gates: dict[str, Formula] = {}
        for node in block.nodes:
            visit = self._visit(node, around)
            passes = all_of(*(gates[id_] for id_ in gates if not node.passes_gate(id_)))
            if passes is not ALWAYS:
                skipped = say(f"{visit.title} is skipped") if _matters(node) else None
                self.flow.arc(
                    at,
                    visit.done,
                    *visit.forget(node.subtree),
                    when=negate(passes),
                    narrate=skipped,
                )
                at = self.flow.then(at, when=passes)
            at = self._test(visit, node.condition, at)
            if node.step.for_each is None:
                self._perform(visit, at)
            else:
                self._loop(visit, at)
            at = visit.done
            gates |= self._open_gates(visit)
        return at

    def _inner(self, visit: Visit, block: Block, at: Point) -> Point:
        return self._block(block, at, visit.around._replace(outer=(*visit.around.outer, visit)))

    def _visit(self, node: Node, around: Surroundings) -> Visit:
        step, place = node.step, around.place
        if step.entity:
            own_items = place._replace(loop=step.id) if step.for_each is not None else place
            place = place._replace(entity=self.names.entity(step.entity, own_items))
        return Visit(self.flow, self.names, node, around, place, self.flow.point())

    def _open_gates(self, visit: Visit) -> dict[str, Formula]:
        """For each gate inside the node, the formula which says that it has not been closed."""
        return {
            gate.id: self.names.switch(visit.place.run, gate, "closed").equals(False)
            for gate in visit.node.gates
        }

    # Conditions

    def _test(self, visit: Visit, expression: Expression | None, at: Point) -> Point:
        """Draw the skip and the failure, and return the point at which the `if` has held."""
        if expression is None:
            return at
        key = (expression.source, visit.place)
        if key not in self._conditions:
            self._conditions[key] = Condition(expression, self.names, visit.place)
        condition, matters = self._conditions[key], _matters(visit.node)
        truth, text = condition.truth, " ".join(expression.source.split())

        def arc(target: Point, outcome: bool, *changes: Update | Later) -> Point:
            narrate = (
                partial(_narrate_outcome, visit, text, condition, outcome) if matters else None
            )
            when = truth.true if outcome else truth.false
            return self.flow.arc(
                at, target, *changes, when=when, narrate=narrate, incidental=not matters
            )

        _read_entity(visit, at, visit.step.condition_reads)
        arc(visit.done, False, *visit.forget(visit.node.subtree))
        visit.fail(at, truth.error, f"cannot evaluate `{text}`", incidental=True)
        return arc(self.flow.point(), True)

    # Loops

    def _loop(self, visit: Visit, at: Point) -> None:
        flow, node, listed = self.flow, visit.node, visit.step.for_each
        items = None
        if isinstance(listed, JsonTemplate) and isinstance(listed.value, list):
            items, at = listed.value, draw_rendering(visit, at, listed)
        else:
            visit.fail(at, how="is given no list")
        over = flow.point()
        at = flow.then(at, *outputs.loop_begun(self.names, visit.place.run, node))
        if not items:
            text = f"{visit.title} has no items"
            narrate = say(text, text) if _matters(node) else None
            flow.arc(at, over, *visit.forget(node.subtree), narrate=narrate)
        goes_on = all_of(*self._open_gates(visit).values())
        size = visit.around.copies * len(node.subtree)
        if items is not None and len(items) * size <= MOST_UNROLLED_STEPS:
            for index, item in enumerate(items):
                at = self._item(visit, at, {"item": item, "index": index}, len(items))
                flow.arc(at, over, when=negate(goes_on))
                at = flow.then(at, when=goes_on)
        else:
            first = flow.then(at)
            at = self._item(visit, first, {}, 1)
            flow.arc(at, first, when=goes_on, cost=1)
        if items != []:
            flow.arc(at, over)
        at = outputs.draw_loop_end(flow, self.names, visit.place, node, over, goes_on)
        flow.arc(at, visit.done)

    def _item(self, loop: Visit, at: Point, known: Mapping[str, Any], copies: int) -> Point:
        node, around = loop.node, loop.around
        place = around.place._replace(loop=node.id)
        visit = self._visit(node, around._replace(place=place, copies=around.copies * copies))
        values: dict[Path, Any] = {("loop", node.id, name): value for name, value in known.items()}
        narrate = say(f"{visit.title} takes an item") if _matters(node) else None
        renewed = self.names.renew(place.run, "loop", node.id, values)
        at = self.flow.arc(at, self.flow.point(), renewed, narrate=narrate)
        self._perform(visit, self._test(visit, node.item_condition, at))
        return visit.done

    # Actions

    def _perform(self, visit: Visit, at: Point) -> None:
        node, run, entity = visit.node, visit.place.run, visit.place.entity
        traits = node.step.traits
        if run.caller is None:
            self.sites.begins[node].append(self.flow.probe(at))
        if node.body:
            self._group(visit, node.body, at)
            return
        _read_entity(visit, at, node.step.reads)
        if node.stop:
            self._stop(visit, node.stop, at)
        elif traits.moves_entity and entity:
            for each in run.lineage:
                each.moved.add(entity)
            draw_transition(visit, at, entity, self.sites.at(run, node.step))
        elif traits.awaits_event:
            draw_wait_for(visit, at)
        elif traits.asks_approval:
            self._approval(visit, at)
        elif traits.calls_workflow:
            self._calls.draw(visit, at)
        elif traits.sets_variables:
            self._set(visit, at)
        else:
            self._other_action(visit, at)

    def _group(self, visit: Visit, body: Block, at: Point) -> None:
        if (failed := visit.inner_failure) is None:
            visit.succeed(self._inner(visit, body, at))
            return
        at = self._inner(visit, body, self.flow.then(at, failed.becomes(False)))
        for value in (False, True):
            visit.succeed(at, when=failed.equals(value), failed=value)

    def _other_action(self, visit: Visit, at: Point) -> None:
        step = visit.step
        is_retried = step.retry and step.retry.attempts > 1 and step.spec and step.spec.outside
        if is_retried and reads_any(step.condition_reads, "entity"):
            # Each retry tests the `if` again, and only the entity can have changed by then.
            text = f"{visit.title} is to be tried again"
            again = self.flow.arc(at, self.flow.point(), cost=1, narrate=say(text, text))
            at = self.flow.arc(at, self._test(visit, step.condition, draw_wait(visit, again)))
        if step.traits.waits:
            at = draw_wait(visit, at)
        if not step.traits.never_fails:
            visit.fail(at)
        for ok in _values_of_ok(visit):
            text = f"{visit.title} is answered outside 2xx"
            visit.succeed(at, ok=ok, narrate=None if ok else say(text, text))

    def _approval(self, visit: Visit, at: Point) -> None:
        node, run, entity = visit.node, visit.place.run, visit.place.entity
        visit.fail(at)
        asked, event = at, node.step.args["for"]
        at = approved = draw_wait(visit, asked)
        if entity and event:
            # It counts from when it is asked for, so a move during its own wait voids it too.
            given = self.names.approvals(run, entity, event).give()
            approved = draw_wait(visit, self.flow.then(asked, given))
        visit.succeed(
            approved, approved=True, timed_out=False, narrate=say(f"{visit.title} is approved")
        )
        for key, exit in node.refusals.items():
            text = f"{visit.title} {REFUSALS[key].verb}"
            output = visit.output(**exit.flags, **node.success_flags)
            refused = self.flow.arc(at, self.flow.point(), *output, cost=1, narrate=say(text, text))
            if exit.closes_gate:
                closed = self.names.switch(run, node, "closed").becomes(True)
                refused = self._decide_ending(visit, exit, self.flow.then(refused, closed))
            assert exit.handler is not None
            self.flow.arc(self._inner(visit, exit.handler, refused), visit.done)

    def _set(self, visit: Visit, at: Point) -> None:
        run, args = visit.place.run, visit.step.args
        values, computed = args["values"], args["compute"]
        written = {**(values.value if values else {}), **dict.fromkeys(computed or (), MISSING)}
        at = draw_rendering(visit, at, values)
        if computed:
            visit.fail(at)
        changes = [self.names.renew(run, "vars", k, {("vars", k): v}) for k, v in written.items()]
        visit.succeed(at, *changes)

    def _stop(self, visit: Visit, exit: Exit, at: Point) -> None:
        at = self._decide_ending(visit, exit, draw_rendering(visit, at, visit.step.args["reason"]))
        (target, changes), text = visit.leave(exit), f"{visit.title} stops the run"
        self.flow.arc(at, target, *changes, narrate=say(text, text))

    def _decide_ending(self, visit: Visit, exit: Exit, at: Point) -> Point:
        """The first ending counts. That of an exit which aborts is set at `aborted` instead."""
        run = visit.place.run
        if exit.ending is None or exit.aborts or not visit.node.phase.decides_ending:
            return at
        blame = [run.failed_step.becomes(visit.node.id)] if exit.ending == "failed" else []
        is_open = run.ending.equals("completed")
        decided = self.flow.then(at, run.ending.becomes(exit.ending), *blame, when=is_open)
        return self.flow.arc(at, decided, when=negate(is_open))


def _matters(node: Node) -> bool:
    """Whether running the node, rather than skipping it, can matter to an entity."""
    inside = (each.step.traits for each in node.subtree)
    return any(t.moves_entity or t.waits or t.sets_variables or t.ends_run for t in inside)


def _read_entity(visit: Visit, at: Point, reads: Iterable[Path]) -> None:
    """Until the step's own entity has been found once, its id may be missing or name no entity."""
    entity = visit.place.entity
    if entity and entity is not visit.around.place.entity and reads_any(reads, "entity"):
        visit.fail(at, entity.is_outside([], sure=False), "finds no entity", incidental=True)


def _values_of_ok(visit: Visit) -> list[bool]:
    """Each value of `ok` with which the step can succeed, if that flag is tracked."""
    step, run = visit.step, visit.place.run
    if not (step.traits.sends_http and "ok" in visit.names.flags(run, visit.node)):
        return [True]
    if expected := step.args["expect"]:
        return sorted({status in range(200, 300) for status in expected}, reverse=True)
    is_handled = step.retry is None and step.id in run.workflow.handled_calls
    return [True, False] if is_handled else [True]


def _narrate_outcome(
    visit: Visit, text: str, condition: Condition, outcome: bool, moment: Moment
) -> list[Line]:
    cause = f"`{text}` is {str(outcome).lower()}"
    line = f"{visit.title} {'runs' if outcome else 'is skipped'}: {cause}"
    if len(condition.parts) > 1:
        values = {part: moment.holds(truth.true) for part, truth in condition.parts.items()}
        shown = [f"`{p}` is {str(v).lower()}" for p, v in values.items() if v is not None]
        line += f" ({', '.join(shown)})" if shown else ""
    return [Line(line, cause)]
