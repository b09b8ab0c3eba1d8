"""The arcs of `run_workflow`. The callee is drawn in place if it may share an entity with us."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial

from interlock.core.machine.analysis import start_states
from interlock.core.verifier.entities import Entity
from interlock.core.verifier.flow import NOWHERE, Point, say
from interlock.core.verifier.moves import draw_wait, narrate_moves
from interlock.core.verifier.names import Place, Run, home_of
from interlock.core.verifier.placeholders import draw_rendering
from interlock.core.verifier.references import FindWorkflow
from interlock.core.verifier.sites import Sites
from interlock.core.verifier.visit import Visit
from interlock.definition.workflow import Workflow
from interlock.limits import DEFAULT_LIMITS

# Draws a run, given its start, the point for a completed run and the point for any other ending.
DrawRun = Callable[[Place, Point, Point, Point], None]


class Calls:
    def __init__(self, find_workflow: FindWorkflow, sites: Sites, draw_run: DrawRun) -> None:
        self._find = cache(find_workflow)
        self._sites = sites
        self._draw_run = draw_run
        self._movable = cache(self._machines_moved_by)

    def draw(self, visit: Visit, at: Point) -> None:
        visit.fail(at)
        at = draw_rendering(visit, at, visit.step.args["inputs"])
        if len(visit.place.run.lineage) > DEFAULT_LIMITS.chain_depth:
            return
        name, waits = visit.step.args["workflow"], visit.step.args["wait"]
        callee = self._follow(visit, self._find(name))
        if callee and waits:
            self._draw_awaited(visit, at, callee)
            return
        if callee:
            self._draw_callee(visit, draw_wait(visit, at), callee, NOWHERE, NOWHERE)
        movable = self._movable(name)

        def affected() -> Iterator[Entity]:
            return (e for e in visit.names.users if not movable or e.machine.name in movable)

        at = draw_wait(visit, at) if waits else at
        if movable is None or movable:
            at = _draw_unseen_moves(visit, at, affected)
        visit.succeed(at)
        if waits:
            visit.fail(at)

    def _follow(self, visit: Visit, workflow: Workflow | None) -> Run | None:
        """A run of the callee, if it or a workflow that it calls may name a caller's entity."""
        if workflow is None:
            return None
        run, steps = Run(workflow, visit.step, visit.place), workflow.all_steps.values()
        refs = filter(None, [workflow.entity, *(step.entity for step in steps)])
        if any(home_of(visit.names.identity(ref.id, Place(run)), run) is not run for ref in refs):
            return run
        onward = (step.args["workflow"] for step in steps if step.traits.calls_workflow)
        return run if any(map(self._movable, onward)) else None

    def _draw_awaited(self, visit: Visit, at: Point, callee: Run) -> None:
        completed, unfinished = visit.flow.point(), visit.flow.point()
        self._draw_callee(visit, draw_wait(visit, at), callee, completed, unfinished)

        def affected() -> Iterator[Entity]:
            """An entity that only the callee names may be any of ours under another name."""
            users = visit.names.users
            its_own = [e for e in callee.moved if all(callee in run.lineage for run in users[e])]
            machines = {entity.machine for entity in its_own}
            return (e for e in users if e.machine in machines and e not in callee.moved)

        visit.succeed(_draw_unseen_moves(visit, draw_wait(visit, completed), affected))
        visit.fail(_draw_unseen_moves(visit, draw_wait(visit, unfinished), affected))

    def _draw_callee(
        self, visit: Visit, at: Point, callee: Run, completed: Point, unfinished: Point
    ) -> None:
        flow, names, workflow = visit.flow, visit.names, callee.workflow
        entity = names.entity(workflow.entity, Place(callee))
        calls = say(f'{visit.title} calls "{workflow.name}"')
        at = flow.arc(at, flow.point(), names.restart(callee), narrate=calls, incidental=True)
        states = start_states(workflow, entity.machine) if entity else None
        if entity and states is not None:
            site = self._sites.at(callee, None)
            site.legal.append(flow.probe(at, entity.is_in(states)))
            site.illegal_and_sure[flow.probe(at, entity.is_outside(states, sure=True))] = entity
            site.illegal_and_unsure[flow.probe(at, entity.is_outside(states, sure=False))] = entity
            refused = say(f'"{workflow.name}" does not start')
            flow.arc(at, unfinished, when=entity.is_outside(states), narrate=refused)
            at = flow.then(at, entity.becomes_sure(), when=entity.is_in(states))
        self._draw_run(Place(callee, entity), at, completed, unfinished)

    def _machines_moved_by(self, name: str) -> frozenset[str] | None:
        """Includes the workflows that it calls. None means any machine: a callee is not known."""
        machines: set[str] = set()
        names, seen = [name], {name}
        while names:
            if (workflow := self._find(names.pop())) is None:
                return None
            for step in workflow.all_steps.values():
                if step.traits.moves_entity and (ref := workflow.entity_of(step)):
                    machines.add(ref.machine)
                elif step.traits.calls_workflow and step.args["workflow"] not in seen:
                    seen.add(step.args["workflow"])
                    names.append(step.args["workflow"])
        return frozenset(machines)


def _draw_unseen_moves(visit: Visit, at: Point, entities: Callable[[], Iterator[Entity]]) -> Point:
    """A workflow that is not drawn may move each of the entities any number of times."""
    at = visit.flow.then(at, lambda: map(Entity.becomes_unsure, entities()))
    narrate = partial(narrate_moves, visit, "the called workflow moves")
    return visit.flow.arc(
        at, visit.flow.point(), lambda: map(Entity.may_be_moved, entities()), narrate=narrate
    )
