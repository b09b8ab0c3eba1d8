"""Follows every path of a small workflow through the real interpreter, one at a time.

It shares nothing with the verifier, whose verdicts it is compared with.
"""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from interlock.core.arguments import render_arguments
from interlock.core.inputs import check_inputs
from interlock.core.interpreter.advance import advance
from interlock.core.interpreter.messages import (
    EntityRead,
    Failed,
    Finish,
    NotApproved,
    Pause,
    Perform,
    Proceed,
    ReadEntity,
    Report,
    Skipped,
    Succeeded,
)
from interlock.core.interpreter.view import scope_of
from interlock.core.run_state import RunState
from interlock.errors import InterlockError

FAILED = Failed("broken", "it broke")


class TooManyPaths(Exception):
    pass


class World(NamedTuple):
    state: str
    sure: bool
    # The unused approvals of this run and of its caller: (event, "good" or what made it stale).
    approvals: tuple[tuple[str, str], ...] = ()
    callers: tuple[tuple[str, str], ...] = ()

    def voided(self, why):
        return self._replace(approvals=stale(self.approvals, why), callers=stale(self.callers, why))


def stale(approvals, why):
    """Of an event's stale approvals, only the newest is kept."""
    latest = dict(approvals) | {event: why for event, status in approvals if status == "good"}
    return tuple(sorted(latest.items()))


class Walker:
    """All the workflows are about one entity."""

    def __init__(self, machine, workflow, callees, most_moves):
        self.machine, self.workflow, self.callees = machine, workflow, callees
        # What happened at each (own step, step or precondition of a workflow that it calls).
        self.facts = defaultdict(set)
        self.began = set()
        self.moves_left = most_moves

    def verdicts(self, starts):
        """Each (step, code) but `never-runs`, for runs that start with any of these roots."""
        declared = self.workflow.entity.states
        for roots, state in product(starts, declared or self.machine.states):
            self.run(self.workflow, roots, World(state, bool(declared)), None)
        found = {(own, code) for (own, at), f in self.facts.items() for code in self.codes(at, f)}
        blamed = {step for step, code in found if code != "may-be-refused"}
        return {(s, code) for s, code in found if code != "may-be-refused" or s not in blamed}

    def codes(self, at, facts):
        is_never_good = facts & {"awaited unsure", "by chance"} and "allowed" not in facts
        if facts & {"unapproved", "awaited", "called for"} or is_never_good:
            yield "approval-missing"
        if "awaited unsure" in facts:
            yield "may-be-refused"
        if at and "illegal" in facts:
            yield "illegal-transition"
        elif "legal" not in facts:
            yield "never-legal"
        elif ("refused" if at else "illegal") in facts:
            yield "may-be-refused"

    def run(self, workflow, roots, world, call):
        """Every (status, world) in which the run can end."""
        entity = {"machine": self.machine.name, "id": "e"}
        todo = [(RunState.start({**roots, "entity": entity}), Proceed(), world)]
        endings, seen = set(), set()
        while todo:
            state, given, world = todo.pop()
            self.moves_left -= 1
            if self.moves_left < 0:
                raise TooManyPaths
            state, effects, _ = advance(workflow, state, given)
            while isinstance(effects[-1], Pause):
                state, effects, _ = advance(workflow, state, Proceed())
            progress = state.progress
            ending = progress.ending and (progress.ending.status, progress.ending.failure.step)
            attempts = [each.attempt for each in progress.open]
            key = repr((progress.frames, ending, attempts, state.memory, world, type(effects[-1])))
            if key in seen:
                continue
            seen.add(key)
            match effects[-1]:
                case Finish(ending):
                    endings.add((ending.status, world))
                case ReadEntity(machine, entity_id):
                    todo.append((state, EntityRead(machine, entity_id, world.state), world))
                case Perform(opened):
                    step = workflow.all_steps[opened.step]
                    if call is None:
                        self.began.add(step.id)
                    for outcome, after in self.attempt(workflow, state, opened, world, call):
                        todo.append((state, Report(opened.entry, outcome), after))
                case other:
                    raise AssertionError(f"the walker cannot follow {other}")
        return endings

    def attempt(self, workflow, state, opened, world, call):
        step = workflow.all_steps[opened.step]
        for now in self.wait(world) if opened.attempt > 1 else [world]:
            entity = opened.entity and {**opened.entity, "state": now.state}
            scope = scope_of(workflow, state, replace(opened, entity=entity))
            try:
                if opened.attempt > 1 and not step.condition.test(scope):
                    yield Skipped("its `if` is false"), now
                    continue
                args = render_arguments(step.spec.fields, step.args, scope)
            except InterlockError:
                yield FAILED, now
            else:
                yield from self.outcomes(workflow, step, args, now, call)

    def outcomes(self, workflow, step, args, world, call):
        match step.action:
            case "transition":
                yield from self.transition(step, world, self.facts[call or step.id, step.id])
            case "delay":
                yield from ((Succeeded({}), later) for later in self.wait(world))
            case "set":
                yield Succeeded(args["values"]), world
            case "stop":
                yield Succeeded(args), world
            case "call_webhook":
                yield from ((outcome, world) for outcome in self.answers(workflow, step))
            case "request_approval":
                yield FAILED, world
                yield from self.approval(step, world)
            case "wait_for":
                yield FAILED, world
                yield from self.wait_for(step, world)
            case "run_workflow":
                yield FAILED, world
                yield from self.call(step, args["inputs"], world)
            case _:
                yield from ((FAILED, world), (Succeeded({}), world))

    def answers(self, workflow, step):
        yield FAILED
        # What others do during a call is left to the guard, unless a retry's `if` looks at it.
        if step.retry and ("entity", "state") in step.condition_reads:
            yield Failed("broken", "try again", retryable=True)
        expected = step.args["expect"]
        is_handled = step.id in workflow.handled_calls and not (expected or step.retry)
        for status in (200, 404):
            output = {"ok": status == 200, "status": status}
            passes = status in (expected or [200]) or is_handled
            yield Succeeded(output) if passes else Failed("http_status", "refused", output)

    def transition(self, step, world, facts):
        event, to = step.args["event"], step.args["to"]
        edges = [e for e in self.machine.edges if e.source == world.state]
        edge = next((e for e in edges if e.event == event or e.target == to), None)
        facts.add("legal" if edge else "illegal" if world.sure else "refused")
        is_guarded = edge and (edge.actors or edge.effect or edge.requires)
        if not world.sure or is_guarded or (edge and step.continue_on_error):
            yield FAILED, world
        if not edge:
            return
        approvals = list(world.approvals)
        held = [status for name, status in approvals if name == edge.event]
        if "good" in held:
            approvals.remove((edge.event, "good"))
            facts.add("allowed")
        elif held:
            facts.update(held)
            yield FAILED, world
            if held[0] in ("by chance", "awaited unsure"):
                return
        else:
            facts.add("unapproved" if edge.requires else "allowed")
        callers = stale(world.callers, "called for")
        yield Succeeded({}), World(edge.target, True, tuple(approvals), callers)

    def later_states(self, state):
        moved = set()
        while more := {e.target for e in self.machine.edges if e.source in {state, *moved}} - moved:
            moved |= more
        return sorted(moved)

    def wait(self, world):
        yield world
        for state in self.later_states(world.state):
            yield world.voided("by chance")._replace(state=state, sure=False)

    def approval(self, step, world):
        held = tuple(sorted([*world.approvals, (step.args["for"], "good")]))
        for later in self.wait(world._replace(approvals=held)):
            yield Succeeded({"approved": True, "timed_out": False}), later
        for later, expired in product(self.wait(world), (False, True)):
            yield NotApproved({"approved": False, "timed_out": expired}, "no", expired), later

    def wait_for(self, step, world):
        wanted = step.args["to"]
        gives_up = Succeeded({"timed_out": True}) if step.args["timeout"] else FAILED
        if world.state in wanted:
            yield Succeeded({"timed_out": False}), world._replace(sure=True)
        elif not set(wanted) & set(self.later_states(world.state)):
            yield from self.give_up(gives_up, wanted, world)
        else:
            voided = world.voided("awaited" if world.sure else "awaited unsure")
            for later in self.wait(world):
                if later.state in wanted:
                    arrived = voided._replace(state=later.state, sure=True)
                    yield Succeeded({"timed_out": False}), arrived
                else:
                    yield from self.give_up(gives_up, wanted, later)

    def give_up(self, outcome, wanted, world):
        yield outcome, world
        for state in wanted:
            after = set(self.later_states(state)) - {state}
            if world.state in after and not any(state in self.later_states(each) for each in after):
                yield FAILED, world

    def call(self, step, given, world):
        callee = self.callees[step.args["workflow"]]
        declared, inputs = callee.entity.states, check_inputs(callee.inputs, given)
        roots = {"trigger": {}, "payload": inputs, "inputs": inputs}
        for start in self.wait(world):
            starts = not declared or start.state in declared
            if declared:
                fact = "legal" if starts else "illegal" if start.sure else "refused"
                self.facts[step.id, None].add(fact)
            fresh = World(
                start.state, start.sure or (starts and bool(declared)), (), start.approvals
            )
            endings = self.run(callee, roots, fresh, step.id) if starts else {("failed", fresh)}
            for status, end in endings:
                for later in self.wait(World(end.state, end.sure, end.callers)):
                    yield Succeeded({}) if status == "completed" else FAILED, later
