"""Later steps that misread what an earlier one left."""

import re
from collections.abc import Iterable, Sequence

from interlock.definition.document import Problems, quoted
from interlock.definition.expression import Expression, ExpressionError
from interlock.definition.parse.embedded import guarded_paths
from interlock.definition.parse.outcomes import check_outcome, makes_change
from interlock.definition.parse.placed import Placed, asks_about, place
from interlock.definition.scope import MISSING, Scope, canonical_path
from interlock.definition.template import Template
from interlock.definition.workflow import LOOP_NAMES, Path, Step, Workflow, reads_any, walk

_UP_TO_PATH = re.compile(r"\s*(?:https?://|\{\{)[^/?]*[/?]", re.IGNORECASE)
# Their values need no escaping.
_PLAIN_ROOTS = ("run", "workflow", "index")
_SETBACK = {"ok": False, "status": 503, "failed": True, "timed_out": True, "approved": False}
_SUCCESS = {"ok": True, "status": 200, "failed": False, "timed_out": False, "approved": True}
# After a loop, these outputs cover every item.
_OF_ALL_ITEMS = ("ok", "approved", "failed", "error", "timed_out", "count", "results")
_WAITING = ("delay", "wait_for", "request_approval")


def check_later_steps(problems: Problems, workflow: Workflow) -> None:
    for block in (workflow.steps, workflow.on_failure):
        placed = list(place(block))
        for position, each in enumerate(placed):
            later = placed[position + 1 :]
            check_outcome(problems, workflow, each, later)
            _check_previous_item(problems, workflow, each, later)
            _check_state_asked_once(problems, each.step)
            _check_last_item(problems, each, later)
            _check_earlier_try(problems, each, later)
            _check_skipped_transition(problems, workflow, each, later)
    _check_built_urls(problems, workflow)


def _check_previous_item(
    problems: Problems, workflow: Workflow, reader: Placed, later: Sequence[Placed]
) -> None:
    step = reader.step
    loops = [each for each, _ in reader.outer if each.for_each is not None]
    if step.condition is None or not loops:
        return
    paths = (canonical_path(path, workflow.all_steps) for path in guarded_paths(step.condition))
    read = {path[:2] for path in paths}
    for each in (reader, *later):
        if ("steps", each.step.id) not in read or not each.is_inside(loops[0]):
            continue
        if any(inner.condition for inner in each.below(loops[0])):
            message = (
                f"an item that skips {quoted(each.step.id)} erases its output, "
                'so at the next item this "if" reads as it did at the first'
            )
            hint = 'keep the result in vars, with a "set" step straight after it, and read that'
            problems.warn(step.spans["if"], "loop-condition", message, hint)
            return


def _check_state_asked_once(problems: Problems, loop: Step) -> None:
    if loop.for_each is None or loop.checks_each_item:
        return
    state, body = ("entity", "state"), list(walk([loop]))
    # A loop that moves the entity changes the state itself, and an inner `if` asks again.
    if state not in loop.condition_reads or any(
        each.action == "transition" or (each is not loop and state in each.condition_reads)
        for each in body
    ):
        return
    if any(each.action in _WAITING for each in body):
        message = (
            'the "if" of a loop is asked once, before the loop, '
            "so later items run even if the entity moves while the loop waits"
        )
        hint = 'move the "if" to a group of steps inside the loop'
        problems.warn(loop.spans["if"], "loop-condition", message, hint)


def _repeats(step: Step, loop: Step) -> bool:
    """Whether it is the same step for each item of a fixed list."""
    return bool(loop.for_each and not loop.for_each.reads) and not reads_any(
        step.reads, *LOOP_NAMES
    )


def _check_last_item(problems: Problems, source: Placed, later: Sequence[Placed]) -> None:
    """Reports an `if` after a loop that reads an output which only the last item gave."""
    step, loop = source.step, source.loop
    # A step that repeats polls, and its last output is the one that counts.
    if loop is None or step.action in (None, "set") or _repeats(step, loop):
        return
    # So does the last output of a step that follows the run's own entity.
    if step.acts_on_entity and step.entity is None:
        return
    # A wait's `status` is the sender's. That of any other step is the unsuccessful item's.
    covered = _OF_ALL_ITEMS if step.action == "wait_for" else (*_OF_ALL_ITEMS, "status")
    copies: set[Path] = set()

    def reads_last(paths: Iterable[Path]) -> bool:
        return any(p[:2] == ("steps", step.id) and p[3:] and p[3] not in covered for p in paths)

    # A condition inside the loop may pick the one item whose output is wanted.
    may_pick = loop.checks_each_item or any(each.condition for each in source.below(loop))
    is_sure = not may_pick and step.action in ("call_webhook", "run_workflow", "wait_for")
    for reader in (each.step for each in later if not each.is_inside(loop)):
        is_direct = reads_last(reader.condition_reads)
        if is_direct or any(path[:2] in copies for path in reader.condition_reads):
            message = f"after the loop, {quoted(step.id)} has only the reply to the last item"
            hint = 'judge each reply inside the loop, or keep what counts there with a "set" step'
            span = reader.spans["if"]
            problems.report(span, "last-item", message, hint, is_error=is_sure and is_direct)
        if reads_last(reader.reads):
            copies.update(("vars", name) for name in reader.variables)


def _check_earlier_try(problems: Problems, tried: Placed, later: Sequence[Placed]) -> None:
    """In a loop that tries until it succeeds, a setback is no news."""
    step, loop = tried.step, tried.loop
    if loop is None or step.spec is None:
        return
    asks_vars = any(reads_any(each.condition_reads, "vars") for each in tried.below(loop))
    again = [_tries_again(tried, loop, later, output) for output in (_SETBACK, _SUCCESS)]
    # A wait for a state that is reached finds it again at each later item.
    awaits_state = step.action == "wait_for" and step.args["to"] and _repeats(step, loop)
    is_retry = again == [True, False] or bool(awaits_state)
    if not (is_retry or _repeats(step, loop) or asks_vars):
        return
    for each in later:
        if not each.is_inside(loop) and asks_about(each.step, step, *_SUCCESS):
            message = (
                f"after the loop, {quoted(step.id)} shows a setback of any item, "
                "even if a later one succeeded"
            )
            hint = 'keep the latest result with a "set" step inside the loop, and read that'
            # A message may well tell of the earlier setback.
            guarded = (inner.step for inner in place([each.step]))
            is_sure = is_retry and any(makes_change(s) or s.action == "stop" for s in guarded)
            problems.report(each.step.spans["if"], "last-item", message, hint, is_error=is_sure)


def _tries_again(tried: Placed, loop: Step, later: Sequence[Placed], output: object) -> bool | None:
    """Whether the next item runs the step after that output. None if more than that decides."""
    kept: dict[str, object] = {}
    scope = Scope({"steps": {tried.step.id: {"output": output}}, "vars": kept, "index": 1})

    def value_of(expression: Expression) -> object:
        if any(scope.lookup(path) is MISSING for path in expression.reads if path[0] != "vars"):
            raise LookupError
        return expression.evaluate(scope)

    def runs(guards: Sequence[Step]) -> bool:
        return all(value_of(guard.condition) for guard in guards if guard.condition)

    try:
        for each in later:
            args = each.step.args
            if each.step.action == "set" and each.is_inside(loop) and runs(each.apart_from(tried)):
                kept |= args["values"].value if args["values"] else {}
                kept |= {name: value_of(value) for name, value in (args["compute"] or {}).items()}
        return runs(tried.below(loop))
    except (ExpressionError, LookupError):
        return None


def _check_skipped_transition(
    problems: Problems, workflow: Workflow, move: Placed, later: Sequence[Placed]
) -> None:
    if move.step.action != "transition" or ("entity", "state") not in move.step.condition_reads:
        return
    handlers = {outer for outer in move.outer if outer[1] != "steps"}
    for each in (each for each in later if handlers <= set(each.outer)):
        step, is_guarded = each.step, any(outer.condition for outer in each.apart_from(move))
        # These judge the entity again, or make another branch of the same choice.
        if step.action in ("stop", "transition", "wait_for"):
            return
        if makes_change(step) and not is_guarded:
            message = f"this step runs even if {quoted(move.step.id)} is skipped"
            hint = 'put both in a group that has the "if", or stop unless the entity has moved'
            # What people approved did not happen, and the call does not say so.
            approved = {each.args.get("for") for each in workflow.all_steps.values()} - {None}
            is_sure = move.step.args["event"] in approved and ("entity", "state") not in step.reads
            span = step.spans["action"]
            problems.report(span, "unchecked-outcome", message, hint, is_error=is_sure)
            return


def _check_built_urls(problems: Problems, workflow: Workflow) -> None:
    steps = workflow.all_steps.values()
    leading: set[Path] = {
        url.placeholders[0].path
        for step in steps
        if step.action == "call_webhook" and (url := step.args["url"]).source.startswith("{{")
        if url.placeholders
    }
    for step in steps if leading else ():
        values = step.args["values"].value if step.action == "set" and step.args["values"] else {}
        for name, text in values.items():
            is_url = not leading.isdisjoint({("vars", name), ("steps", step.id, "output", name)})
            if is_url and isinstance(text, str) and _fills_path(text):
                message = (
                    f"{quoted(name)} is used as a URL, but values are not escaped here, "
                    "so one could change which address is called"
                )
                hint = 'keep only the fixed start here, and write the rest under "url"'
                problems.forbid(step.spans["values"], "unescaped-url", message, hint)


def _fills_path(text: str) -> bool:
    host = _UP_TO_PATH.match(text)
    return host is not None and any(
        each.start >= host.end() and each.path[0] not in _PLAIN_ROOTS
        for each in Template(text).placeholders
    )
