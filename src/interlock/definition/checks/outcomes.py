"""Finds transitions and writing calls that still run after an earlier step has not succeeded."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple

from interlock.definition.checks.flow import (
    FlowSite,
    blocks_around,
    condition_reads,
    flow_sites,
    handlers_around,
    is_inside,
    makes_change,
    steps_apart,
)
from interlock.definition.control import CAUGHT, REFUSALS, Node
from interlock.definition.diagnostics import Finding, Findings
from interlock.definition.document import quoted
from interlock.definition.expression import ExpressionError
from interlock.definition.scope import Scope
from interlock.definition.workflow import Path, Step, Workflow, reads_any, walk

_STATE = ("entity", "state")
_OF_ENTITY = (_STATE, ("entity", "seq"))


class _Outcome(NamedTuple):
    """One way for a step to be unsuccessful while its run goes on.

    In the texts, `{step}` stands for the step's id and `{output}` for the path of its output.
    """

    name: str
    output: Mapping[str, Any]
    # Why the run goes on, the condition that would guard a later step, and how to say it is meant.
    cause: str
    guard: str
    if_meant: str
    # The key of the step's own block that then runs.
    handler: str = ""
    # An output that is the same as after a success, so that reading it is no check.
    unchanged: str = ""
    # The step has received no event or reply, so the outputs that would hold one are absent.
    is_empty: bool = False

    def lacks(self, name: str) -> bool:
        return self.is_empty and name not in (*self.output, "error", "count", "results")


_CONTINUES = '{step} has "continue_on_error"'
# A `stop` that is taken for all of these statuses is held to cover every error status.
_ERROR_STATUSES = tuple(
    _Outcome(
        f"a {status}",
        {"status": status, "ok": False},
        'an "if" reads the status of {step}, so a refusal does not fail it',
        "{output}.ok",
        'give {step} "expect: any"',
    )
    for status in (503, 500, 429, 409, 404, 402, 400)
)
_FAILURE = _Outcome(
    "a failure",
    {**CAUGHT, "ok": False},
    _CONTINUES,
    "'!{output}.failed'",
    'write "if: exists({output}.failed)"',
    is_empty=True,
)
_SKIPPED_APPROVAL = _FAILURE._replace(name="a failure that skips its approval", output=CAUGHT)
_TIMEOUT = _Outcome(
    "a timeout",
    {"timed_out": True},
    "{step} does not fail when its time is up",
    "'!{output}.timed_out'",
    'give {step} "continue_on_error: true"',
    is_empty=True,
)
_DENIAL = _Outcome(
    "a denial",
    REFUSALS["on_denied"].flags,
    _CONTINUES,
    "{output}.approved",
    'write "if: exists({output}.approved)"',
    handler="on_denied",
    unchanged="timed_out",
)
_EXPIRY = _Outcome(
    "an expiry",
    REFUSALS["on_timeout"].flags,
    _CONTINUES,
    "{output}.approved",
    'write "if: {output}.approved || {output}.timed_out"',
    handler="on_timeout",
)


class _Reached(NamedTuple):
    """A step that makes a change, and can run after an unsuccessful outcome."""

    step: Step
    after: _Outcome
    # The step and the steps around it that decide whether it runs.
    guards: list[Step]
    # An earlier `if` has read the call's status.
    is_status_read: bool
    # An earlier change has an `if` that depends on the outcome.
    follows_guarded_change: bool


def check_unsuccessful_outcome(site: FlowSite) -> Findings:
    """Report the first change that follows the outcome, and the first that is an error."""
    source, has_warned = site.node.step, False
    outcomes = _outcomes_of(site.workflow, source)
    for reached in _Follower(site.node, outcomes).changes_among(site.later) if outcomes else ():
        after = reached.after
        # Making the next call all the same is the purpose of `continue_on_error`.
        if after is _FAILURE and not reached.step.traits.moves_entity:
            continue
        is_error = _is_error(site.workflow, source, reached)
        if is_error or not has_warned:
            output = f"steps.{source.id.replace('-', '_')}.output"
            words = {"step": quoted(source.id), "output": output}
            message = f"{after.cause}, and this step runs after {after.name} too".format(**words)
            hint = (
                f'give this step "if: {after.guard}", or stop before it unless that holds; '
                f"if it is meant, {after.if_meant}"
            ).format(**words)
            span = reached.step.spans["action"]
            yield Finding(span, "unchecked-outcome", message, hint, is_error)
        if is_error:
            return
        has_warned = True


def timeouts_in_called_workflows(
    workflow: Workflow, find: Callable[[str], Workflow | None]
) -> Findings:
    """Report the first change after a called workflow that completes although a wait timed out."""

    def follow(site: FlowSite, wait: Step) -> _Follower:
        return _Follower(site.node, [_TIMEOUT._replace(is_empty=wait is site.node.step)], wait)

    def waits_behind(step: Step, seen: set[str]) -> Iterator[Step]:
        """The waits that can time out while this step succeeds."""
        if step.traits.awaits_event and _outcomes_of(workflow, step):
            yield step
        if not (step.traits.calls_workflow and step.args["wait"]) or step.args["workflow"] in seen:
            return
        seen.add(step.args["workflow"])
        callee = find(step.args["workflow"])
        for site in flow_sites(callee) if callee else ():
            if site.node.path[0].block.phase.decides_ending:
                waits = waits_behind(site.node.step, seen)
                yield from (wait for wait in waits if follow(site, wait).may_complete(site.later))

    for site in (each for each in flow_sites(workflow) if each.node.step.traits.calls_workflow):
        wait = next(waits_behind(site.node.step, set()), None)
        if wait and (reached := next(follow(site, wait).changes_among(site.later), None)):
            message = (
                f"{quoted(site.node.id)} succeeds even if the called workflow's wait "
                f"{quoted(wait.id)} times out, and this step runs then too"
            )
            hint = (
                'after a timeout, stop that workflow with "status: failed"; '
                'if it is meant, give the wait "continue_on_error: true"'
            )
            yield Finding(reached.step.spans["action"], "unchecked-outcome", message, hint, False)


def check_skipped_transition(site: FlowSite) -> Findings:
    """Report a change that runs although the transition before it was skipped for its state."""
    move = site.node.step
    if not move.traits.moves_entity or _STATE not in move.condition_reads:
        return
    handlers = handlers_around(site.node)
    for node in (each for each in site.later if handlers <= blocks_around(each)):
        step, traits = node.step, node.step.traits
        # These judge the entity again, or are another branch of the same choice.
        if traits.ends_run or traits.moves_entity or traits.awaits_event:
            return
        if makes_change(step) and not any(each.condition for each in steps_apart(node, site.node)):
            message = f"this step runs even if {quoted(move.id)} is skipped"
            hint = 'put both in a group that has the "if", or stop unless the entity has moved'
            # The event that people approved did not happen, and the call does not say so.
            approved = {each.args.get("for") for each in site.workflow.all_steps.values()} - {None}
            is_error = move.args["event"] in approved and _STATE not in step.reads
            yield Finding(step.spans["action"], "unchecked-outcome", message, hint, is_error)
            return


def _outcomes_of(workflow: Workflow, step: Step) -> tuple[_Outcome, ...]:
    """The unsuccessful outcomes that do not end the run, unless the step says that is meant."""
    traits = step.traits
    if step.continue_on_error:
        if traits.asks_approval:
            return _DENIAL, _EXPIRY
        if _from_approval_on(step):
            return (_SKIPPED_APPROVAL,)
        return (_FAILURE,) if makes_change(step) and not traits.moves_entity else ()
    if traits.sends_http and step.id in workflow.handled_calls:
        return () if step.retry or step.args["expect"] else _ERROR_STATUSES
    return (_TIMEOUT,) if traits.awaits_event and step.args["timeout"] is not None else ()


def _from_approval_on(group: Step) -> list[Step]:
    """The first approval in a group whose refusal would end the run, and the steps after it."""
    steps = walk(group.steps)
    return list(dropwhile(lambda s: not s.traits.asks_approval or s.continue_on_error, steps))


def _is_error(workflow: Workflow, source: Step, reached: _Reached) -> bool:
    is_move = reached.step.traits.moves_entity
    if reached.after is _FAILURE:
        return False
    if reached.after is _SKIPPED_APPROVAL:
        # If the approval guards a change in its own group, a later one may be there to tidy up.
        guards_change = any(map(makes_change, _from_approval_on(source)))
        return not (guards_change or reached.follows_guarded_change or reached.guards)
    if source.traits.sends_http:
        return is_move and not reached.is_status_read
    if source.traits.asks_approval:
        # After the change that the approval guards, a call may be there to tidy up.
        return is_move or not reached.follows_guarded_change
    # "Wait up to an hour, then call" may be just what is meant.
    if not is_move or workflow.reads_part_of("steps", source.id):
        return False
    return all(each.condition_reads <= {_STATE} for each in reached.guards)


class _Follower:
    """Follows the unsuccessful outcomes of one step through the steps after it."""

    def __init__(
        self, source: Node, outcomes: Sequence[_Outcome], wait: Step | None = None
    ) -> None:
        """`wait` is the step that times out, if that is in a workflow which `source` calls."""
        self._source = source
        self._step = step = source.step
        self._awaits_entity = (wait or step).traits.awaits_event and (wait or step).acts_on_entity
        # The outcomes after which the run can still be going.
        self._open = list(outcomes)
        # The first two parts of each name whose value depends on the outcome.
        self._dependent: set[Path] = {("steps", step.id)}
        for inner in _from_approval_on(step):
            self._dependent.update(_results_of(inner, is_guarded=True))
        if self._awaits_entity:
            self._dependent.update(_OF_ENTITY)

    def changes_among(self, later: Sequence[Node]) -> Iterator[_Reached]:
        source = self._step
        is_status_read = follows_guarded_change = False
        for node in filter(self._may_follow, later):
            step, traits = node.step, node.step.traits
            apart = steps_apart(node, self._source)
            guards = [each for each in apart if each.condition or (each.spec and each is not step)]
            informed = [guard for guard in guards if self._depends_on_outcome(guard, node)]
            is_status_read |= condition_reads(step, source, "status", "ok", "results")
            if traits.ends_run and self._splits_on_timeout(informed):
                self._open = []
            elif traits.ends_run or traits.asks_approval:
                # Another approval ends the run unless people agree, or is checked by itself.
                may_end = traits.ends_run or is_status_read or not source.traits.sends_http
                if not guards or (informed and may_end):
                    self._open = [o for o in self._open if not self._may_run(node, informed, o)]
            elif traits.moves_entity and self._awaits_entity:
                if not guards:
                    self._open = []  # The machine judges it, and a refusal fails the run.
            elif makes_change(step):
                unchecked = (o for o in self._open if not self._is_checked(node, informed, o))
                if after := next(unchecked, None):
                    yield _Reached(step, after, guards, is_status_read, follows_guarded_change)
                follows_guarded_change |= bool(informed)
            if not self._open:
                return
            if informed or self._reads_outcome(step.reads):
                self._dependent.update(_results_of(step, is_guarded=bool(informed)))

    def may_complete(self, later: Sequence[Node]) -> bool:
        """Whether the run can complete after an outcome, so that a caller takes it for success."""
        others = [node for node in later if node.step.args.get("status") != "completed"]
        list(self.changes_among(others))
        return bool(self._open)

    def _splits_on_timeout(self, guards: Sequence[Step]) -> bool:
        """Whether one of these conditions reads only a wait's `timed_out`, in either sense."""
        is_wait = self._step.traits.awaits_event
        return is_wait and any(self._outputs_tested(guard) == {"timed_out"} for guard in guards)

    def _may_follow(self, later: Node) -> bool:
        if self._source.body and is_inside(later, self._source):
            return False
        if not handlers_around(self._source) <= blocks_around(later):
            return False
        # Two different conditions on one value are most likely two branches.
        return not any(
            mine.condition.source != theirs.condition.source
            and not mine.condition_reads.isdisjoint(theirs.condition_reads)
            for mine in steps_apart(self._source, later)
            if mine.condition
            for theirs in steps_apart(later, self._source)
            if theirs.condition and not self._reads_outcome(theirs.condition_reads)
        )

    def _reads_outcome(self, paths: Iterable[Path]) -> bool:
        return any(p[:2] in self._dependent or p in (("steps",), ("vars",)) for p in paths)

    def _depends_on_outcome(self, guard: Step, later: Node) -> bool:
        if guard is self._step or self._reads_outcome(guard.condition_reads):
            return True
        loops_over_outcome = any(self._reads_outcome(loop.step.reads) for loop in later.loops)
        return loops_over_outcome and reads_any(guard.condition_reads, "item")

    def _is_checked(self, later: Node, informed: Sequence[Step], outcome: _Outcome) -> bool:
        if not informed:
            return self._passes_outcome_on(later.step)
        cannot_tell = all(
            guard is not self._step and self._reads_only(guard, outcome, [outcome.unchanged])
            for guard in informed
        )
        return not (cannot_tell and self._may_run(later, informed, outcome))

    def _passes_outcome_on(self, step: Step) -> bool:
        """Whether the values that a step sends show the outcome, or are missing after a timeout."""
        source = self._step
        if source.spec is None:
            return self._reads_outcome(step.reads)
        outputs = {p[3] if p[3:] else "" for p in step.reads if p[:2] == ("steps", source.id)}
        if source.traits.awaits_event:
            return bool(outputs)
        if source.traits.sends_http and step.traits.moves_entity:
            return False
        return not outputs.isdisjoint(("", "status", "ok", "approved", "timed_out"))

    def _outputs_tested(self, guard: Step) -> set[str]:
        """The step's outputs that an `if` reads. Empty if it reads the outcome in other ways."""
        paths = [path for path in guard.condition_reads if self._reads_outcome([path])]
        is_direct = all(path[:2] == ("steps", self._step.id) and path[3:] for path in paths)
        return {path[3] for path in paths} if is_direct else set()

    def _reads_only(self, guard: Step, outcome: _Outcome, outputs: Container[str]) -> bool:
        """Whether an `if` reads the outcome only through these outputs and absent ones."""
        names = self._outputs_tested(guard)
        return bool(names) and all(name in outputs or outcome.lacks(name) for name in names)

    def _may_run(self, later: Node, informed: Sequence[Step], outcome: _Outcome) -> bool:
        handler = self._source.blocks.get(outcome.handler)
        if is_inside(later, self._source) and handler not in blocks_around(later):
            return False
        scope = Scope({"steps": {self._step.id: {"output": dict(outcome.output)}}})
        try:
            return all(
                guard.condition.test(scope)
                for guard in informed
                if guard.condition and self._reads_only(guard, outcome, outcome.output)
            )
        except ExpressionError:
            return not makes_change(later.step)  # The run fails here, as if it had been stopped.


def _results_of(step: Step, *, is_guarded: bool) -> Iterator[Path]:
    yield "steps", step.id
    yield from (("vars", name) for name in step.variables)
    if is_guarded and (step.traits.moves_entity or step.traits.calls_workflow):
        yield from _OF_ENTITY
