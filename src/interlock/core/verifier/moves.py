"""The arcs of the steps that move an entity, or wait while others may."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from interlock.core.machine.analysis import edges_taken, states_past_milestones
from interlock.core.verifier.approvals import Approvals, Loss
from interlock.core.verifier.entities import Entity, states_before
from interlock.core.verifier.flow import Line, Moment, Point, say
from interlock.core.verifier.logic import ALWAYS, NEVER, Assign, Formula, all_of, any_of, negate
from interlock.core.verifier.names import Names
from interlock.core.verifier.placeholders import draw_rendering
from interlock.core.verifier.sites import Site
from interlock.core.verifier.visit import Visit
from interlock.definition.machine import Edge


def draw_transition(visit: Visit, at: Point, entity: Entity, site: Site) -> None:
    machine, event, to = entity.machine, visit.step.args["event"], visit.step.args["to"]
    if event not in (None, *machine.events) or to not in (None, *machine.states):
        # The unknown name is reported elsewhere. Allow any state, so later steps are not blamed.
        visit.succeed(at, Assign(entity.known, entity.known.initial))
        return
    edges = edges_taken(machine, event, to)
    at = draw_rendering(visit, at, visit.step.args["data"])
    sources = [edge.source for edge in edges]
    probe = partial(visit.flow.probe, at)
    site.illegal_and_sure[probe(entity.is_outside(sources, sure=True))] = entity
    site.illegal_and_unsure[probe(entity.is_outside(sources, sure=False))] = entity
    site.legal.append(probe(entity.is_in(sources)))
    if site.by_edge:
        site.taken |= {probe(entity.is_in([edge.source])): edge for edge in edges}
    # An approval `for` an event is spent, or refused as stale, even if no edge requires one.
    asked = visit.place.run.events_asked_for
    groups: dict[tuple[str, bool] | None, list[Edge]] = defaultdict(list)
    for edge in edges:
        is_bound = edge.requires or edge.event in asked
        groups[(edge.event, edge.requires is not None) if is_bound else None].append(edge)
    for binding, group in groups.items():
        legal, used = entity.is_in(edge.source for edge in group), []
        if binding:
            approvals = visit.names.approvals(visit.place.run, entity, binding[0])
            legal = _draw_approval_check(visit, at, site, legal, approvals, is_required=binding[1])
            used.append(approvals.take())
        elif len(groups) > 1:
            site.allowed.append(probe(legal))
        narrate = partial(_narrate_move, visit, entity, group)
        move = partial(entity.takes, tuple(group), visit.place.run)
        visit.succeed(at, *used, move, when=legal, cost=1, narrate=narrate)
    # With `continue_on_error` its author expects that it can fail, so that path counts.
    is_expected = visit.step.continue_on_error
    fallible = entity.is_in(
        e.source for e in edges if is_expected or e.effect or e.actors or e.requires
    )
    visit.fail(at, any_of(fallible, entity.is_in(machine.states, sure=False)))


def _draw_approval_check(
    visit: Visit, at: Point, site: Site, legal: Formula, approvals: Approvals, *, is_required: bool
) -> Formula:
    """Add the probes, and return the condition under which the path goes on."""
    entity, probe = visit.place.entity, partial(visit.flow.probe, at)
    assert entity is not None
    lacking = approvals.none_left(None) if is_required else NEVER
    stale = {loss: all_of(legal, approvals.none_left(loss)) for loss in Loss}
    site.unapproved[probe(all_of(legal, lacking))] = entity
    for loss, where in stale.items():
        site.stale[loss][probe(where)] = entity
    site.allowed.append(probe(all_of(legal, negate(any_of(lacking, *stale.values())))))
    visit.fail(at, any_of(*stale.values()), "finds its approval stale")
    # After an error the path goes on as if approved, so that one mistake is one error.
    return all_of(legal, negate(stale[Loss.BY_CHANCE]), negate(stale[Loss.LIKELY]))


def _narrate_move(visit: Visit, entity: Entity, edges: list[Edge], moment: Moment) -> list[Line]:
    source = moment.before(entity.known).state
    target = next(edge.target for edge in edges if edge.source == source)
    text = f'{visit.title} moves {describe(entity, visit.names)} from "{source}" to "{target}"'
    return [Line(text, arrival=(entity, target))]


def draw_wait(visit: Visit, at: Point) -> Point:
    """Draw a wait, during which others may move any of the entities."""
    flow, entities = visit.flow, visit.names.users
    if visit.place.run.workflow.cancel_on:
        cancelled = say(f"the run is cancelled during {visit.title}")
        flow.arc(at, visit.around.cancelled, cost=1, narrate=cancelled)

    def narrate_still(_: Moment) -> list[Line]:
        return [Line(f"nothing moves during {visit.title}")]

    later = flow.arc(at, flow.point(), narrate=narrate_still)
    moves = partial(narrate_moves, visit, "somebody else moves")
    return flow.arc(at, later, lambda: map(Entity.may_be_moved, entities), cost=1, narrate=moves)


def narrate_moves(visit: Visit, who: str, moment: Moment) -> Iterator[Line]:
    changes = moment.changes()
    for entity in visit.names.users:
        if entity.known in changes:
            old, new = (known.state for known in changes[entity.known])
            if old != new:
                subject = describe(entity, visit.names)
                text = f'{who} {subject} from "{old}" to "{new}" during {visit.title}'
                yield Line(text, text, (entity, new))


def draw_wait_for(visit: Visit, at: Point) -> None:
    args, entity = visit.step.args, visit.place.entity
    visit.fail(at)
    watched = set(args["to"]) if entity and args["on"] == "entity_changed" else set()
    if entity and (awaited := tuple(state for state in entity.machine.states if state in watched)):
        arrived, unanswered = _wait_for_state(visit, at, entity, awaited)
        if passed := states_past_milestones(entity.machine, awaited):
            visit.fail(unanswered, entity.is_in(passed), "finds that its state has passed")
    else:
        arrived = unanswered = draw_wait(visit, at)
    if args["on"] == "webhook":
        visit.fail(arrived, how="gets a body that makes its output ambiguous")
    visit.succeed(arrived, timed_out=False, narrate=say(f"{visit.title} gets what it waits for"))
    if args["timeout"] is None:
        visit.fail(unanswered, how="gives up")
    else:
        text = f"{visit.title} times out"
        visit.succeed(unanswered, timed_out=True, narrate=say(text, text))


def _wait_for_state(
    visit: Visit, at: Point, entity: Entity, awaited: tuple[str, ...]
) -> tuple[Point, Point]:
    """The points at which the entity has arrived, and at which the wait ends without that."""
    flow, has_match = visit.flow, visit.step.args["match"] is not None
    inside, outside = entity.is_in(awaited), entity.is_outside(awaited)
    sources = states_before(entity.machine, awaited)
    can_arrive = entity.is_in(state for state in entity.machine.states if state in sources)
    # In an awaited state the wait ends at once, unless a `match` rejects the change that led there.
    waits = can_arrive if has_match else all_of(can_arrive, outside)

    # It can get there only if somebody else moves it, which voids the approvals given so far.
    coming = flow.arc(at, flow.point(), when=inside if has_match else NEVER)
    for sure, loss in ((True, Loss.CERTAIN), (False, Loss.LIKELY)):
        elsewhere = all_of(can_arrive, entity.is_outside(awaited, sure=sure))
        flow.arc(at, coming, partial(entity.voids_approvals, loss), when=elsewhere)
    arrived = flow.then(draw_wait(visit, coming), entity.becomes_sure(), when=inside)
    flow.arc(at, arrived, entity.becomes_sure(), when=NEVER if has_match else inside)

    waited = draw_wait(visit, flow.then(at, when=waits))
    unanswered = flow.then(waited, when=ALWAYS if has_match else outside)
    return arrived, flow.arc(at, unanswered, when=negate(can_arrive))


def narrate_start(names: Names, entities: Iterable[Entity], moment: Moment) -> Iterator[Line]:
    for entity in entities:
        if known := moment.before(entity.known):
            text = f'{describe(entity, names)} starts in "{known.state}"'
            yield Line(text, arrival=(entity, known.state))


def describe(entity: Entity, names: Names) -> str:
    """`the order`, with its id if the workflow has several."""
    alike = sum(other.machine is entity.machine for other in names.users)
    return f"the {entity.machine.name}" + (f" {entity.written_id}" if alike > 1 else "")
