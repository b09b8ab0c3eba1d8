"""The arcs of the steps that move an entity, or wait while others may."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from interlock.core.verifier.entities import Entity, edges_taken
from interlock.core.verifier.flow import Line, Moment, Point, say
from interlock.core.verifier.logic import Assign, all_of, any_of
from interlock.core.verifier.names import Names
from interlock.core.verifier.sites import Site
from interlock.core.verifier.turn import Turn
from interlock.definition.machine import Edge


def draw_transition(turn: Turn, at: Point, entity: Entity, site: Site) -> None:
    machine, event, to = entity.machine, turn.step.args["event"], turn.step.args["to"]
    if event not in (None, *machine.events) or to not in (None, *machine.states):
        # The name is reported. Assuming nothing keeps later steps from being blamed for it.
        turn.succeed(at, Assign(entity.standing, entity.standing.initial))
        return
    edges = edges_taken(machine, event, to)
    sources = [edge.source for edge in edges]
    probe = partial(turn.flow.probe, at)
    site.illegal_and_sure[probe(entity.is_outside(sources, sure=True))] = entity
    site.illegal_and_unsure[probe(entity.is_outside(sources, sure=False))] = entity
    site.legal.append(probe(entity.is_in(sources)))
    if site.by_edge:
        site.taken |= {probe(entity.is_in([edge.source])): edge for edge in edges}
    by_approval: dict[str | None, list[Edge]] = defaultdict(list)
    for edge in edges:
        by_approval[edge.event if edge.requires else None].append(edge)
    for approved_event, group in by_approval.items():
        _draw_edges(turn, at, entity, site, tuple(group), approved_event)
    # With `continue_on_error` its author expects that it can fail, so that path counts.
    doubted = turn.step.continue_on_error
    fallible = entity.is_in(edge.source for edge in edges if doubted or edge.effect or edge.actors)
    turn.fail(at, any_of(fallible, entity.is_in(machine.states, sure=False)))


def _draw_edges(
    turn: Turn, at: Point, entity: Entity, site: Site, edges: tuple[Edge, ...], needs: str | None
) -> None:
    legal = entity.is_in(edge.source for edge in edges)
    used = []
    if needs is not None:
        # The path goes on as if approved, so that one missing approval is one error.
        approvals = turn.names.approvals(turn.place.run, entity, needs)
        site.unapproved[turn.flow.probe(at, all_of(legal, approvals.equals(0)))] = entity
        used.append(approvals.take())

    def tell(moment: Moment) -> list[Line]:
        source = moment.before(entity.standing).state
        target = next(edge.target for edge in edges if edge.source == source)
        subject = describe(entity, turn.names)
        text = f'{turn.title} moves {subject} from "{source}" to "{target}"'
        return [Line(text, lands=(entity, target))]

    turn.succeed(at, *used, lambda: [entity.takes(edges)], when=legal, cost=1, tell=tell)


def draw_wait(turn: Turn, at: Point) -> Point:
    """Time passes: nothing happens, or others move any of the entities."""
    flow, entities = turn.flow, turn.names.users
    if turn.place.run.workflow.cancel_on:
        cancelled = say(f"the run is cancelled during {turn.title}")
        flow.arc(at, turn.block.cancelled, cost=1, tell=cancelled)

    def tell_still(_: Moment) -> list[Line]:
        return [Line(f"nothing moves during {turn.title}")]

    later = flow.arc(at, flow.point(), tell=tell_still)
    moves = partial(tell_moves, turn, "somebody else moves")
    return flow.arc(at, later, lambda: map(Entity.may_be_moved, entities), cost=1, tell=moves)


def tell_moves(turn: Turn, who: str, moment: Moment) -> Iterator[Line]:
    changes = moment.changes()
    for entity in turn.names.users:
        if entity.standing in changes:
            old, new = (standing.state for standing in changes[entity.standing])
            if old != new:
                subject = describe(entity, turn.names)
                text = f'{who} {subject} from "{old}" to "{new}" during {turn.title}'
                yield Line(text, text, (entity, new))


def draw_wait_for(turn: Turn, at: Point) -> None:
    args, entity = turn.step.args, turn.place.entity
    turn.fail(at)
    at = arrived = unanswered = draw_wait(turn, at)
    watched = set(args["to"]) if entity and args["on"] == "entity_changed" else set()
    if entity and (awaited := [state for state in entity.machine.states if state in watched]):
        arrived = turn.flow.then(at, entity.becomes_sure(), when=entity.is_in(awaited))
        if args["match"] is None:
            unanswered = turn.flow.then(at, when=entity.is_outside(awaited))
    turn.succeed(arrived, timed_out=False, tell=say(f"{turn.title} gets what it waits for"))
    if args["timeout"] is None:
        turn.fail(unanswered, how="gives up")
    else:
        text = f"{turn.title} times out"
        turn.succeed(unanswered, timed_out=True, tell=say(text, text))


def tell_start(names: Names, entities: Iterable[Entity], moment: Moment) -> Iterator[Line]:
    for entity in entities:
        if standing := moment.before(entity.standing):
            text = f'{describe(entity, names)} starts in "{standing.state}"'
            yield Line(text, lands=(entity, standing.state))


def describe(entity: Entity, names: Names) -> str:
    """`the order`, with its id if the workflow has several."""
    alike = sum(other.machine is entity.machine for other in names.users)
    return f"the {entity.machine.name}" + (f" {entity.written_id}" if alike > 1 else "")
