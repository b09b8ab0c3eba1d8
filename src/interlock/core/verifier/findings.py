"""Turns what a search has reached into diagnostics."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

from interlock.core.machine import IllegalTransition, Machine
from interlock.core.machine.analysis import edges_taken, start_states
from interlock.core.verifier.approvals import Loss
from interlock.core.verifier.drawing import Drawing
from interlock.core.verifier.entities import Entity
from interlock.core.verifier.flow import Line, Point
from interlock.core.verifier.search import Search
from interlock.core.verifier.sites import Site
from interlock.core.wording import one_of, with_article
from interlock.definition.control import Block, Node, lower
from interlock.definition.diagnostics import Diagnostic, FailingPath, Span
from interlock.definition.machine import Edge
from interlock.definition.workflow import Step, Workflow, span_of

# Later errors are reported without their paths, which cost more to find than the errors do.
MOST_PATHS = 10
# The work budgets for doubtful probes that cannot change the verdict.
_MORE_ERRORS_WORK = 1_500_000
_WARNINGS_WORK = 500_000
_MOST_LINES = 40
_MOST_STATES = 30
_MOST_CAUSES = 4

Code = Literal["illegal-transition", "never-legal", "approval-missing", "may-be-refused"]


@dataclass(frozen=True)
class _Finding:
    code: Code
    site: Site
    # The reached probes that show it.
    probes: Mapping[Point, Entity]
    # The transition is legal, and its approval is void.
    is_stale: bool = False


class Findings:
    """The constructor and the methods may raise TooComplex."""

    def __init__(self, workflow: Workflow, drawing: Drawing) -> None:
        self._workflow = workflow
        self._drawing = drawing
        self._search = Search(drawing.flow)

    def edges_taken(self) -> dict[Step, list[Edge]]:
        """The edges that each of the workflow's own transition steps can take."""
        return {
            site.own_step: [edge for at, edge in site.taken.items() if self._search.may_reach(at)]
            for site in self._drawing.sites.all.values()
            if site.run.caller is None
        }

    def diagnostics(self) -> Iterator[Diagnostic]:
        self._resolve_doubts()
        found: dict[tuple[Step, Code], _Finding] = {}
        for site in self._drawing.sites.all.values():
            for finding in self._judge(site):
                found.setdefault((site.own_step, finding.code), finding)
        errors = [finding for finding in found.values() if finding.code != "may-be-refused"]
        nearest = self._search.shorten([finding.probes for finding in errors[:MOST_PATHS]])
        for finding, probe in zip(errors, nearest, strict=False):
            yield self._error(finding, probe, with_path=True)
        for finding in errors[MOST_PATHS:]:
            yield self._error(finding, min(finding.probes), with_path=False)
        blamed = {finding.site.own_step for finding in errors}
        yield from (self._warning(f) for (step, _), f in found.items() if step not in blamed)
        for phase in lower(self._workflow).phases.values():
            # Any step can fail for a reason that no path shows, so a whole phase is never reported.
            if phase.phase.decides_ending or self._begins(phase):
                yield from self._never_run(phase)

    def _resolve_doubts(self) -> None:
        """Decide exactly whether there is an error. Other doubts are resolved within a budget."""
        search, sites = self._search, self._drawing.sites.all.values()
        errors: list[Point] = []
        others: list[Point] = []
        for site in sites:
            sure, unsure = (
                self._relevant(site.illegal_and_sure),
                self._relevant(site.illegal_and_unsure),
            )
            errors += [*(sure if site.step else ()), *self._relevant(site.unapproved)]
            if not any(map(search.may_reach, site.legal)):
                errors += [*sure, *unsure]
            elif sure or unsure:
                others += [*sure, *unsure, *site.legal]
            errors += self._relevant(site.stale[Loss.CERTAIN])
            if not any(map(search.may_reach, site.allowed)):
                errors += self._perhaps_stale(site)
            elif self._perhaps_stale(site):
                others += [*self._perhaps_stale(site), *site.allowed]
        if search.reaches_any(errors):
            search.resolve(errors, _MORE_ERRORS_WORK)
        others += chain.from_iterable(self._drawing.sites.begins.values())
        search.resolve(others, _WARNINGS_WORK)

    def _judge(self, site: Site) -> Iterator[_Finding]:
        sure, unsure = (
            self._relevant(site.illegal_and_sure),
            self._relevant(site.illegal_and_unsure),
        )
        illegal = self._proved(sure) or self._proved(unsure)
        if site.step and self._proved(sure):
            yield _Finding("illegal-transition", site, illegal)
        elif illegal and not any(map(self._search.may_reach, site.legal)):
            yield _Finding("never-legal", site, illegal)
        elif refused := unsure if site.step else sure:
            yield _Finding("may-be-refused", site, refused)
        if unapproved := self._proved(self._relevant(site.unapproved)):
            yield _Finding("approval-missing", site, unapproved)
        void = self._proved(self._relevant(site.stale[Loss.CERTAIN]))
        if not void and not any(map(self._search.may_reach, site.allowed)):
            void = self._proved(self._perhaps_stale(site))
        if void:
            yield _Finding("approval-missing", site, void, is_stale=True)
        elif likely := self._relevant(site.stale[Loss.LIKELY]):
            yield _Finding("may-be-refused", site, likely, is_stale=True)

    def _perhaps_stale(self, site: Site) -> dict[Point, Entity]:
        """These probes are an error only if no other path brings an approval that is still good."""
        return self._relevant(site.stale[Loss.LIKELY] | site.stale[Loss.BY_CHANCE])

    def _relevant(self, probes: Mapping[Point, Entity]) -> dict[Point, Entity]:
        """The probes that may be reached, except on entities that only a called workflow names."""
        home, may_reach = self._drawing.names.home, self._search.may_reach
        return {p: e for p, e in probes.items() if may_reach(p) and home[e].caller is None}

    def _proved(self, probes: Mapping[Point, Entity]) -> dict[Point, Entity]:
        return {probe: entity for probe, entity in probes.items() if self._search.does_reach(probe)}

    def _error(self, finding: _Finding, probe: Point, *, with_path: bool) -> Diagnostic:
        site, entity = finding.site, finding.probes[probe]
        known = self._search.value_at(probe, entity.known)
        path = self._search.path_to(probe, entity.known.equals(known)) if with_path else []
        explain = _unapproved if finding.code == "approval-missing" else _refusal
        explain = _stale if finding.is_stale else explain
        problem, hint = explain(site, entity.machine, known.state)
        message = _inside(site) + problem + _when(path)
        if finding.code == "never-legal":
            message = f"this step can never succeed: {message}"
        notes = _notes([*path, Line(_last_line(site, entity, known.state))]) if with_path else ()
        file, message = self._workflow.file, f"{message}; {hint}"
        failing = _failing_path(site, entity, path, known.state)
        error = Diagnostic(file, _span(site), "error", finding.code, message, hint, notes, failing)
        return replace(error, spares_stored=finding.is_stale)

    def _warning(self, finding: _Finding) -> Diagnostic:
        site, probe = finding.site, min(finding.probes)
        entity = finding.probes[probe]
        state = self._search.value_at(probe, entity.known).state
        problem, hint = (_stale if finding.is_stale else _refusal)(site, entity.machine, state)
        if site.step and not finding.is_stale:
            edges = edges_taken(entity.machine, site.step.args["event"], site.step.args["to"])
            guard = " || ".join(f'entity.state == "{edge.source}"' for edge in edges[:_MOST_STATES])
            guard += " || ..." if edges[_MOST_STATES:] else ""
            problem = f'the {entity.machine.name} may be "{state}" here, and {problem}'
            hint = f"the step then fails; to skip it instead, add `if: {guard}`"
            if self._workflow.entity and not self._workflow.entity.states:
                hint = f"declare the entity's `state`, or add `if: {guard}`"
                # An `if` would drop an early event, which `state` keeps.
                if self._workflow.trigger.on == "webhook" and site.step.entity is None:
                    hint = "declare the entity's `state`, so that an early event waits for it"
        message = f"this step may be refused: {_inside(site)}{problem}"
        return Diagnostic(self._workflow.file, _span(site), "warning", finding.code, message, hint)

    def _never_run(self, block: Block) -> Iterator[Diagnostic]:
        for node in block.nodes:
            step = node.step
            if self._begins(node):
                for inner in node.blocks.values():
                    yield from self._never_run(inner)
                continue
            hint = "every path stops, is refused or is illegal before it"
            if step.condition:
                hint = "its `if` is true on no path that gets this far"
            message = f'no path reaches the step "{step.id}"'
            span = span_of(step.spans, "if", "id")
            yield Diagnostic(self._workflow.file, span, "warning", "never-runs", message, hint)

    def _begins(self, start: Node | Block) -> bool:
        return any(map(self._search.may_reach, self._drawing.sites.begins[start]))


def _refusal(site: Site, machine: Machine, state: str) -> tuple[str, str]:
    if site.step is None:
        workflow = site.run.workflow
        states = one_of(start_states(workflow, machine) or ()) or "no state"
        problem = f'"{workflow.name}" does not start for {with_article(machine.name)} in "{state}"'
        return problem, f"it starts in {states}"
    try:
        machine.edge(state, event=site.step.args["event"], to=site.step.args["to"])
    except IllegalTransition as refusal:
        return refusal.problem, refusal.hint or ""
    raise AssertionError(f'"{site.step.id}" is legal from "{state}"')


def _unapproved(site: Site, machine: Machine, state: str) -> tuple[str, str]:
    event = _event(site, machine, state)
    return (
        f'"{event}" needs an approval, and there is no unused one',
        f"put a request_approval step with `for: {event}` before it, on every path",
    )


def _stale(site: Site, machine: Machine, state: str) -> tuple[str, str]:
    return (
        f'"{_event(site, machine, state)}" needs an approval, and a move of the {machine.name} '
        "by anyone but this run voids the one that was asked for (approval_stale)",
        "ask for the approval after the step that waits for that move, or calls for it",
    )


def _event(site: Site, machine: Machine, state: str) -> str:
    assert site.step is not None
    return machine.edge(state, event=site.step.args["event"], to=site.step.args["to"]).event


def _span(site: Site) -> Span:
    return span_of(site.own_step.spans, "event", "to", "workflow")


def _inside(site: Site) -> str:
    if site.run.caller is None or site.step is None:
        return ""
    return f'at "{site.step.id}" of "{site.run.workflow.name}", '


def _when(path: Sequence[Line]) -> str:
    causes = list(dict.fromkeys(line.cause for line in path if line.cause))
    if not causes:
        return ""
    more = ", among other things," if len(causes) > _MOST_CAUSES else ""
    return f" when{more} {' and '.join(causes[-_MOST_CAUSES:])}"


def _last_line(site: Site, entity: Entity, state: str) -> str:
    who = site.step.id if site.step else site.run.workflow.name
    return f'"{who}" finds the {entity.machine.name} in "{state}"'


def _failing_path(site: Site, entity: Entity, path: Sequence[Line], last: str) -> FailingPath:
    states = [line.arrival[1] for line in path if line.arrival and line.arrival[0] is entity]
    if states[-1:] != [last]:
        states.append(last)
    event, to = (site.step.args["event"], site.step.args["to"]) if site.step else (None, None)
    return FailingPath(entity.machine.name, tuple(states), site.own_step.id, event, to)


def _notes(path: Sequence[Line]) -> tuple[str, ...]:
    lines = [f"{number}. {line.text}" for number, line in enumerate(path, 1)]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES // 2 : -_MOST_LINES // 2] = ["..."]
    return tuple(lines)
