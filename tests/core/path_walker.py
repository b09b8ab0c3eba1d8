"""Follows every path of a small workflow through the real interpreter, one at a time.

It shares nothing with the verifier, whose verdicts it is compared with.
"""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

from interlock.core.interpreter import advance
from interlock.core.interpreter.messages import (
    Failed,
    Finish,
    Look,
    NotApproved,
    Pause,
    Perform,
    Proceed,
    Report,
    Seen,
    Stopped,
    Succeeded,
)
from interlock.core.interpreter.state import RunState

FAILED = Failed("broken", "it broke")


class World(NamedTuple):
    state: str
    sure: bool
    # The events for which this run holds an unused approval.
    approvals: tuple[str, ...] = ()


class Walker:
    """All the workflows are about one entity."""

    def __init__(self, machine, workflow, callees):
        self.machine, self.workflow, self.callees = machine, workflow, callees
        # What happened at each (own step, step or precondition of a workflow that it calls).
        self.facts = defaultdict(set)
        self.began = set()

    def verdicts(self, starts):
        """Each (step, code) but `never-runs`, for runs that start with any of these roots."""
        declared = self.workflow.entity.states
        for roots, state in product(starts, declared or self.machine.states):
            self.run(self.workflow, roots, World(state, bool(declared)), None)
        found = {(own, code) for (own, at), f in self.facts.items() for code in self.codes(at, f)}
        blamed = {step for step, code in found if code != "may-be-refused"}
        return {(s, code) for s, code in found if code != "may-be-refused" or s not in blamed}

    def codes(self, at, facts):
        if "unapproved" in facts:
            yield "approval-missing"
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
            state, effects, _ = advance(workflow, state, given)
            while isinstance(effects[-1], Pause):
                state, effects, _ = advance(workflow, state, Proceed())
            progress = state.progress
            key = repr((progress.frames, progress.ending, state.memory, world, type(effects[-1])))
            if key in seen:
                continue
            seen.add(key)
            match effects[-1]:
                case Finish(ending):
                    endings.add((ending.status, world))
                case Look(machine, entity_id):
                    todo.append((state, Seen(machine, entity_id, world.state), world))
                case Perform(opened):
                    step = workflow.all_steps[opened.step]
                    if call is None:
                        self.began.add(step.id)
                    for outcome, after in self.outcomes(step, world, call):
                        todo.append((state, Report(opened.entry, outcome), after))
                case other:
                    raise AssertionError(f"the walker cannot follow {other}")
        return endings

    def outcomes(self, step, world, call):
        match step.action:
            case "transition":
                yield from self.transition(step, world, self.facts[call or step.id, step.id])
            case "delay":
                yield from ((Succeeded({}), later) for later in self.wait(world))
            case "set":
                yield Succeeded({}, step.args["values"].value), world
            case "stop":
                yield Stopped(step.args["status"], None), world
            case "request_approval":
                yield FAILED, world
                yield from self.approval(step, world)
            case "wait_for":
                yield FAILED, world
                yield from self.wait_for(step, world)
            case "run_workflow":
                yield FAILED, world
                yield from self.call(step, world)
            case _:
                yield from ((FAILED, world), (Succeeded({}), world))

    def transition(self, step, world, facts):
        event, to = step.args["event"], step.args["to"]
        edges = [e for e in self.machine.edges if e.source == world.state]
        edge = next((e for e in edges if e.event == event or e.target == to), None)
        facts.add("legal" if edge else "illegal" if world.sure else "refused")
        if not world.sure or (edge and (edge.actors or edge.effect or step.continue_on_error)):
            yield FAILED, world
        if edge:
            approvals = list(world.approvals)
            if edge.event in approvals and edge.requires:
                approvals.remove(edge.event)
            elif edge.requires:
                facts.add("unapproved")
            yield Succeeded({}), World(edge.target, True, tuple(approvals))

    def wait(self, world):
        yield world
        moved = set()
        while (
            more := {e.target for e in self.machine.edges if e.source in {world.state, *moved}}
            - moved
        ):
            moved |= more
        yield from (World(state, False, world.approvals) for state in sorted(moved))

    def approval(self, step, world):
        for later in self.wait(world):
            held = tuple(sorted(filter(None, [*later.approvals, step.args["for"]])))
            yield Succeeded({"approved": True, "timed_out": False}), later._replace(approvals=held)
            for expired in (False, True):
                yield NotApproved({"approved": False, "timed_out": expired}, "no", expired), later

    def wait_for(self, step, world):
        for later in self.wait(world):
            if later.state in step.args["to"]:
                yield Succeeded({"timed_out": False}), later._replace(sure=True)
            else:
                yield Succeeded({"timed_out": True}) if step.args["timeout"] else FAILED, later

    def call(self, step, world):
        callee = self.callees[step.args["workflow"]]
        declared, inputs = callee.entity.states, {"op": step.args["inputs"].value["op"]}
        for start in self.wait(world):
            starts = not declared or start.state in declared
            if declared:
                fact = "legal" if starts else "illegal" if start.sure else "refused"
                self.facts[step.id, None].add(fact)
            endings = {("failed", start)}
            if starts:
                fresh = World(start.state, start.sure or bool(declared))
                endings = self.run(callee, {"inputs": inputs}, fresh, step.id)
            for status, end in endings:
                for later in self.wait(end._replace(approvals=world.approvals)):
                    yield Succeeded({}) if status == "completed" else FAILED, later
