"""The arcs of `run_workflow`. The callee is inlined if it may share an entity with its caller."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from interlock.core.machine.analysis import start_states
from interlock.core.verifier.entities import Entity
from interlock.core.verifier.goals import Goals
from interlock.core.verifier.graph import NOWHERE, Point, say
from interlock.core.verifier.moves import add_wait, narrate_moves
from interlock.core.verifier.references import FindWorkflow
from interlock.core.verifier.symbolic_state import Place, Run
from interlock.core.verifier.visit import Visit
from interlock.definition.workflow import Workflow
from interlock.limits import DEFAULT_LIMITS

# Adds a run, given its start, the point for a completed run and the point for any other ending.
AddRun = Callable[[Place, Point, Point, Point], None]


class Calls:
    def __init__(self, find_workflow: FindWorkflow, goals: Goals, add_run: AddRun) -> None:
        self._find = cache(find_workflow)
        self._goals = goals
        self._add_run = add_run
        self._movable = cache(self._machines_moved_by)

    def add(self, visit: Visit, at: Point) -> None:
        visit.fail(at)
        at = visit.render(at, visit.step.args["inputs"])
        if len(visit.place.run.lineage) > DEFAULT_LIMITS.chain_depth:
            return
        name, waits = visit.step.args["workflow"], visit.step.args["wait"]
        callee = self._run_to_inline(visit, self._find(name))
        if callee and waits:
            self._add_awaited(visit, at, callee)
            return
        if callee:
            self._add_callee(visit, add_wait(visit, at), callee, NOWHERE, NOWHERE)
        movable = self._movable(name)

        def affected() -> Iterator[Entity]:
            return (e for e in visit.entities if not movable or e.machine.name in movable)

        at = add_wait(visit, at) if waits else at
        if movable is None or movable:
            at = _add_unseen_moves(visit, at, affected)
        visit.succeed(at)
        if waits:
            visit.fail(at)

    def _run_to_inline(self, visit: Visit, workflow: Workflow | None) -> Run | None:
        """A run of the callee, if it or a workflow that it calls may name a caller's entity."""
        if workflow is None:
            return None
        run, steps = Run(workflow, visit.step, visit.place), workflow.all_steps.values()
        refs = filter(None, [workflow.entity, *(step.entity for step in steps)])
        if any(visit.entities.home_of(ref, Place(run)) is not run for ref in refs):
            return run
        onward = (step.args["workflow"] for step in steps if step.traits.calls_workflow)
        return run if any(map(self._movable, onward)) else None

    def _add_awaited(self, visit: Visit, at: Point, callee: Run) -> None:
        completed, unfinished = visit.graph.point(), visit.graph.point()
        self._add_callee(visit, add_wait(visit, at), callee, completed, unfinished)

        def affected() -> Iterator[Entity]:
            """An entity that only the callee names may be an alias of one of the caller's."""
            users = visit.entities.users
            its_own = [e for e in callee.moved if all(callee in run.lineage for run in users[e])]
            machines = {entity.machine for entity in its_own}
            return (e for e in users if e.machine in machines and e not in callee.moved)

        visit.succeed(_add_unseen_moves(visit, add_wait(visit, completed), affected))
        visit.fail(_add_unseen_moves(visit, add_wait(visit, unfinished), affected))

    def _add_callee(
        self, visit: Visit, at: Point, callee: Run, completed: Point, unfinished: Point
    ) -> None:
        graph, workflow = visit.graph, callee.workflow
        entity = visit.entities.named_by(workflow.entity, Place(callee))
        calls = say(f'{visit.title} calls "{workflow.name}"')
        at = graph.arc(at, graph.point(), callee.restart, narrate=calls, incidental=True)
        states = start_states(workflow, entity.machine) if entity else None
        if entity and states is not None:
            self._goals.check_of(callee, None).require(graph, at, entity, states)
            refused = say(f'"{workflow.name}" does not start')
            graph.arc(at, unfinished, when=entity.is_outside(states), narrate=refused)
            at = graph.then(at, entity.becomes_sure(), when=entity.is_in(states))
        self._add_run(Place(callee, entity), at, completed, unfinished)

    def _machines_moved_by(self, name: str) -> frozenset[str] | None:
        """Includes the workflows that it calls. None means any machine: a callee is not known."""
        machines: set[str] = set()
        names, seen = [name], {name}
        while names:
            if (workflow := self._find(names.pop())) is None:
                return None
            for step in workflow.all_steps.values():
                if step.traits.moves_entity and workflow.entity_of(step):
                    machines.add(workflow.machine_of(step))
                elif step.traits.calls_workflow and step.args["workflow"] not in seen:
                    seen.add(step.args["workflow"])
                    names.append(step.args["workflow"])
        return frozenset(machines)


def _add_unseen_moves(visit: Visit, at: Point, entities: Callable[[], Iterator[Entity]]) -> Point:
    """A workflow that is not inlined may move each of the entities any number of times."""
    at = visit.graph.then(at, lambda: (each.becomes_sure(False) for each in entities()))
    narrate = partial(narrate_moves, visit, "the called workflow moves")
    return visit.graph.arc(
        at, visit.graph.point(), lambda: map(Entity.may_be_moved, entities()), narrate=narrate
    )
