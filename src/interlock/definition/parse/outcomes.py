"""Transitions and writing calls that a refusal, a timeout, a denial or an expiry goes on to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple

from interlock.definition.document import Problems, quoted
from interlock.definition.expression import ExpressionError
from interlock.definition.parse.placed import Placed, asks_about
from interlock.definition.scope import Scope
from interlock.definition.workflow import Path, Step, Workflow, reads_any, walk


class _Setback(NamedTuple):
    """One way for a step to go badly while its run goes on."""

    name: str
    output: Mapping[str, Any]
    # The step's own block that then runs.
    handler: str = ""
    # An output that is the same as after a success, so that to read it tells nothing.
    unchanged: str = ""


# A `stop` that is taken for all of these is held to cover every refusal.
_REFUSALS = tuple(
    _Setback(f"a {status}", {"status": status, "ok": False})
    for status in (503, 500, 429, 409, 404, 402, 400)
)
_FAILURE = _Setback("a failure", {"failed": True, "ok": False})
_UNASKED = _Setback("a failure that skips its approval", {"failed": True})
_TIMEOUT = _Setback("a timeout", {"timed_out": True})
_DENIAL = _Setback("a denial", {"approved": False, "timed_out": False}, "on_denied", "timed_out")
_EXPIRY = _Setback("an expiry", {"approved": False, "timed_out": True}, "on_timeout")


class _Reached(NamedTuple):
    step: Step
    after: _Setback
    # Those of the step and of the steps round it that decide whether it runs.
    guards: list[Step]
    # Whether an earlier `if` has read the call's status, or has kept a change from the setback.
    is_status_read: bool
    follows_guarded_change: bool


def check_outcome(
    problems: Problems, workflow: Workflow, source: Placed, later: Sequence[Placed]
) -> None:
    """Reports the first such step after `source`, and the first that is an error."""
    setbacks, has_warned = _setbacks(workflow, source.step), False
    for reached in _Aftermath(source, setbacks).reached(later) if setbacks else ():
        # To make the next call all the same is what `continue_on_error` is for.
        if reached.after is _FAILURE and reached.step.action != "transition":
            continue
        is_error = _is_error(workflow, source.step, reached)
        if is_error or not has_warned:
            span = reached.step.spans["action"]
            message, hint = _explain(source.step, reached.after)
            problems.report(span, "unchecked-outcome", message, hint, is_error=is_error)
        if is_error:
            return
        has_warned = True


def _setbacks(workflow: Workflow, step: Step) -> tuple[_Setback, ...]:
    """Those that do not end the run, unless the step says that going on is meant."""
    if step.continue_on_error:
        if step.action == "request_approval":
            return _DENIAL, _EXPIRY
        if _from_approval_on(step):
            return (_UNASKED,)
        return (_FAILURE,) if makes_change(step) and step.action != "transition" else ()
    if step.action == "call_webhook" and step.id in workflow.handled_calls:
        return () if step.retry or step.args["expect"] else _REFUSALS
    return (_TIMEOUT,) if step.action == "wait_for" and step.args["timeout"] is not None else ()


def _from_approval_on(group: Step) -> list[Step]:
    """The first approval in a group whose refusal would end the run, and the steps after it."""
    return list(
        dropwhile(
            lambda step: step.action != "request_approval" or step.continue_on_error,
            walk(group.steps),
        )
    )


def _is_error(workflow: Workflow, source: Step, reached: _Reached) -> bool:
    is_move = reached.step.action == "transition"
    if reached.after is _FAILURE:
        return False
    if reached.after is _UNASKED:
        # If the approval guards a change in its own group, a later one may be there to tidy up.
        guarded = any(map(makes_change, _from_approval_on(source)))
        return not (guarded or reached.follows_guarded_change or reached.guards)
    if source.action == "call_webhook":
        return is_move and not reached.is_status_read
    if source.action == "request_approval":
        # After the change that the approval guards, a call may be there to tidy up.
        return is_move or not reached.follows_guarded_change
    # "Wait up to an hour, then call" may be just what is meant.
    if not is_move or workflow.reads_part_of("steps", source.id):
        return False
    return all(each.condition_reads <= {("entity", "state")} for each in reached.guards)


def _explain(source: Step, after: _Setback) -> tuple[str, str]:
    name, output = quoted(source.id), f"steps.{source.id.replace('-', '_')}.output"
    if after is _FAILURE or after is _UNASKED:
        cause, guard = f'{name} has "continue_on_error"', f"'!{output}.failed'"
        if_meant = f'write "if: exists({output}.failed)"'
    elif source.action == "call_webhook":
        cause = f'an "if" reads the status of {name}, so a refusal does not fail it'
        guard, if_meant = f"{output}.ok", f'give {name} "expect: any"'
    elif source.action == "wait_for":
        cause = f"{name} does not fail when its time is up"
        guard, if_meant = f"'!{output}.timed_out'", f'give {name} "continue_on_error: true"'
    else:
        cause, guard = f'{name} has "continue_on_error"', f"{output}.approved"
        either = f"{guard} || {output}.timed_out" if after is _EXPIRY else f"exists({guard})"
        if_meant = f'write "if: {either}"'
    return (
        f"{cause}, and this step runs after {after.name} too",
        f'give this step "if: {guard}", or stop before it unless that holds; '
        f"if it is meant, {if_meant}",
    )


class _Aftermath:
    """Follows one step's setbacks through the steps after it."""

    def __init__(self, source: Placed, setbacks: Sequence[_Setback]) -> None:
        self._source = source
        self._step = source.step
        self._open = list(setbacks)
        self._awaits_entity = self._step.action == "wait_for" and self._step.acts_on_entity
        # What tells of the outcome, by the first parts of its name.
        self._telling: set[Path] = {("steps", self._step.id)}
        for inner in _from_approval_on(self._step):
            self._telling.update(_results_of(inner, is_guarded=True))
        if self._awaits_entity:
            self._telling.add(("entity", "state"))
            self._telling.add(("entity", "seq"))

    def reached(self, later: Sequence[Placed]) -> Iterator[_Reached]:
        is_call = self._step.action == "call_webhook"
        is_status_read = follows_guarded_change = False
        for each in filter(self._may_follow, later):
            step = each.step
            *around, _ = apart = each.apart_from(self._source)
            guards = [g for g in apart if g.condition or (g.spec and g in around)]
            informed = [guard for guard in guards if self._knows_outcome(guard, each)]
            is_status_read |= asks_about(step, self._step, "status", "ok", "results")
            if step.action == "stop" and self._splits_on_timeout(informed):
                return
            if step.action == "stop" or step.action == "request_approval":
                # Another approval ends the run unless people agree, or is checked by itself.
                may_end = step.action == "stop" or is_status_read or not is_call
                if not guards or (informed and may_end):
                    self._open = [s for s in self._open if not self._may_run(each, informed, s)]
            elif step.action == "transition" and self._awaits_entity:
                if not guards:
                    return  # The machine judges it, and a refusal fails the run.
            elif makes_change(step):
                unchecked = [s for s in self._open if not self._is_checked(each, informed, s)]
                if unchecked:
                    yield _Reached(
                        step, unchecked[0], guards, is_status_read, follows_guarded_change
                    )
                follows_guarded_change |= bool(informed)
            if not self._open:
                return
            if informed or self._tells(step.reads):
                self._telling.update(_results_of(step, is_guarded=bool(informed)))

    def _splits_on_timeout(self, guards: Sequence[Step]) -> bool:
        """Whether these conditions read only a wait's `timed_out`, in either sense."""
        is_wait = self._step.action == "wait_for"
        return is_wait and any(self._reads_only(guard, ["timed_out"]) for guard in guards)

    def _may_follow(self, later: Placed) -> bool:
        if self._step.spec is None and later.is_inside(self._step):
            return False
        if any(key != "steps" and (s, key) not in later.outer for s, key in self._source.outer):
            return False
        # Two different conditions on one value are most likely two branches.
        return not any(
            mine.condition.source != theirs.condition.source
            and not mine.condition_reads.isdisjoint(theirs.condition_reads)
            for mine in self._source.apart_from(later)
            if mine.condition
            for theirs in later.apart_from(self._source)
            if theirs.condition and not self._tells(theirs.condition_reads)
        )

    def _tells(self, paths: Iterable[Path]) -> bool:
        return any(path[:2] in self._telling or path in (("steps",), ("vars",)) for path in paths)

    def _knows_outcome(self, guard: Step, later: Placed) -> bool:
        if guard is self._step or self._tells(guard.condition_reads):
            return True
        loops = (each for each in later.chain if each.for_each is not None)
        return reads_any(guard.condition_reads, "item") and any(self._tells(e.reads) for e in loops)

    def _is_checked(self, later: Placed, informed: Sequence[Step], setback: _Setback) -> bool:
        if not informed:
            return self._passes_outcome_on(later.step)
        is_blind = all(
            guard is not self._step and self._reads_only(guard, [setback.unchanged])
            for guard in informed
        )
        return not (is_blind and self._may_run(later, informed, setback))

    def _passes_outcome_on(self, step: Step) -> bool:
        """Whether what the step sends says how it went, or has no value after a timeout."""
        if self._step.spec is None:
            return self._tells(step.reads)
        outputs = {p[3] if p[3:] else "" for p in step.reads if p[:2] == ("steps", self._step.id)}
        if self._step.action == "wait_for":
            return bool(outputs)
        if self._step.action == "call_webhook" and step.action == "transition":
            return False
        return not outputs.isdisjoint(("", "status", "ok", "approved", "timed_out"))

    def _reads_only(self, guard: Step, outputs: Iterable[str]) -> bool:
        known = {("steps", self._step.id, "output", name) for name in outputs}
        telling = {path for path in guard.condition_reads if self._tells([path])}
        return bool(telling) and telling <= known

    def _may_run(self, later: Placed, informed: Sequence[Step], setback: _Setback) -> bool:
        if later.is_inside(self._step) and (self._step, setback.handler) not in later.outer:
            return False
        scope = Scope({"steps": {self._step.id: {"output": dict(setback.output)}}})
        try:
            return all(
                guard.condition.test(scope)
                for guard in informed
                if guard.condition and self._reads_only(guard, setback.output)
            )
        except ExpressionError:
            return True


def makes_change(step: Step) -> bool:
    is_outside = bool(step.spec and step.spec.outside)
    writes = is_outside and step.args.get("method") not in ("GET", "HEAD")
    # A called workflow may do either, now or after its next edit.
    return writes or step.action in ("transition", "run_workflow")


def _results_of(step: Step, *, is_guarded: bool) -> Iterator[Path]:
    yield "steps", step.id
    yield from (("vars", name) for name in step.variables)
    if is_guarded and step.action in ("transition", "run_workflow"):
        yield from (("entity", "state"), ("entity", "seq"))
