"""Later steps that act as if an earlier one had gone well, or misread what it left."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interlock.definition.document import Problems, quoted
from interlock.definition.expression import ExpressionError
from interlock.definition.scope import Scope
from interlock.definition.template import Template
from interlock.definition.workflow import LOOP_NAMES, Path, Step, Workflow, reads_any, walk

_CODE = "unchecked-outcome"
# A `stop` that is taken for all of these is held to cover every failure.
_REFUSALS = (400, 402, 404, 409, 429, 500, 503)
_UP_TO_PATH = re.compile(r"\s*(?:https?://|\{\{)[^/?]*[/?]", re.IGNORECASE)
# Their values need no escaping.
_PLAIN_ROOTS = ("run", "workflow", "index")


class _Placed(NamedTuple):
    step: Step
    # The steps round it, outermost first, each with the key of the block that holds it.
    outer: tuple[tuple[Step, str], ...]

    def apart_from(self, other: "_Placed") -> list[Step]:
        """This step, and those round it that are not round the other too."""
        return [step for step, key in self.outer if (step, key) not in other.outer] + [self.step]

    def always_follows(self, earlier: "_Placed") -> bool:
        *between, step = self.apart_from(earlier)
        in_handler = any(
            key != "steps" and (each, key) not in self.outer for each, key in earlier.outer
        )
        return not (
            in_handler or step.condition or any(each.condition or each.spec for each in between)
        )


def check_later_steps(problems: Problems, workflow: Workflow) -> None:
    for block in (workflow.steps, workflow.on_failure):
        placed = list(_placed(block))
        for position, each in enumerate(placed):
            step, later = each.step, placed[position + 1 :]
            if step.action == "call_webhook":
                _check_refusal(problems, workflow, each, later)
                _check_last_reply(problems, each, later)
            elif step.action == "wait_for":
                _check_timeout(problems, workflow, each, later)
            elif step.action == "request_approval":
                _check_denial(problems, workflow, each, later)
    _check_built_urls(problems, workflow)


def _placed(steps: Sequence[Step], outer: tuple[tuple[Step, str], ...] = ()) -> Iterator[_Placed]:
    for step in steps:
        yield _Placed(step, outer)
        for key, block in step.blocks.items():
            yield from _placed(block, (*outer, (step, key)))


def _asks_about(step: Step, earlier: Step, *outputs: str) -> bool:
    """Whether its `if` reads one of those outputs; with none named, any."""
    return any(
        path[:2] == ("steps", earlier.id) and (not outputs or (path[3:] and path[3] in outputs))
        for path in step.condition_reads
    )


def _changes_outside(step: Step) -> bool:
    return bool(step.spec and step.spec.outside) and step.args.get("method") not in ("GET", "HEAD")


def _sure_steps(earlier: _Placed, later: Sequence[_Placed]) -> Iterator[Step]:
    """The steps that follow whatever its outcome, up to one that may end the run because of it."""
    for each in later:
        step = each.step
        if each.always_follows(earlier):
            if step.action in ("stop", "request_approval"):
                return
            yield step
        elif step.action == "stop" and any(
            reads_any(guard.condition_reads, "vars", "entity") for guard in each.apart_from(earlier)
        ):
            return


def _check_refusal(
    problems: Problems, workflow: Workflow, call: _Placed, later: Sequence[_Placed]
) -> None:
    step = call.step
    is_meant = step.retry or step.args["expect"] or step.continue_on_error
    if is_meant or step.id not in workflow.handled_calls:
        return
    sure, is_asked, passing = set(_sure_steps(call, later)), False, set(_REFUSALS)
    for each in later:
        is_asked |= _asks_about(each.step, step, "status", "ok", "results")
        if each.step.action == "stop":
            passing -= _stopped_by(each.apart_from(call), step)
        if not passing:
            return
        is_move = each.step.action == "transition"
        if each.step in sure and (is_move or (is_asked and _changes_outside(each.step))):
            name = quoted(step.id)
            message = (
                f'an "if" reads the status of {name}, so a refusal does not fail it, '
                f"and this step runs after a {max(passing)} too"
            )
            hint = (
                f'give this step "if: steps.{step.id.replace("-", "_")}.output.ok", or stop before '
                f'it unless that holds; if it is meant, give {name} "expect: any"'
            )
            problems.report(each.step.spans["action"], _CODE, message, hint, is_error=not is_asked)
            return


def _stopped_by(guards: Sequence[Step], call: Step) -> set[int]:
    """The refusals at which a `stop` under these conditions may be taken."""
    asking = [each.condition for each in guards if each.condition and _asks_about(each, call)]
    if any(_asks_about(each, call, "json", "body", "headers", "results") for each in guards):
        return set(_REFUSALS)

    def holds(status: int) -> bool:
        scope = Scope({"steps": {call.id: {"output": {"status": status, "ok": False}}}})
        try:
            return all(condition.test(scope) for condition in asking)
        except ExpressionError:
            return True

    return set(filter(holds, _REFUSALS)) if asking else set()


def _check_timeout(
    problems: Problems, workflow: Workflow, wait: _Placed, later: Sequence[_Placed]
) -> None:
    step = wait.step
    if step.args["timeout"] is None or step.continue_on_error or _is_read(workflow, step):
        return
    if any(reads_any(each.step.condition_reads, "entity") for each in later):
        return
    for each in _sure_steps(wait, later):
        if each.action == "transition" and step.acts_on_entity:
            return  # The machine judges it, and a refusal fails the run.
        if _changes_outside(each):
            message = (
                f"nothing reads the output of {quoted(step.id)}, "
                "so this call is made also if the wait times out"
            )
            hint = (
                f"give this step \"if: '!steps.{step.id.replace('-', '_')}.output.timed_out'\"; "
                'if it is meant, give the wait "continue_on_error: true"'
            )
            problems.forbid(each.spans["action"], _CODE, message, hint)
            return


def _check_denial(
    problems: Problems, workflow: Workflow, approval: _Placed, later: Sequence[_Placed]
) -> None:
    step = approval.step
    stops = any(each.action == "stop" for each in walk(step.blocks["on_denied"]))
    if not step.continue_on_error or stops or _is_read(workflow, step):
        return
    for each in _sure_steps(approval, later):
        if each.action == "transition" or _changes_outside(each):
            message = (
                f'{quoted(step.id)} has "continue_on_error" and nothing reads its output, '
                "so this step runs after a denial too"
            )
            hint = (
                f'give this step "if: steps.{step.id.replace("-", "_")}.output.approved", '
                'or remove "continue_on_error"'
            )
            problems.forbid(each.spans["action"], _CODE, message, hint)
            return


def _is_read(workflow: Workflow, step: Step) -> bool:
    return workflow.reads_part_of("steps", step.id)


def _check_last_reply(problems: Problems, call: _Placed, later: Sequence[_Placed]) -> None:
    step = call.step
    around = [each for each, _ in call.outer] + [step]
    loops = [each for each in around if each.for_each is not None]
    if not loops:
        return
    loop = loops[-1]
    # The same call over a fixed list polls, and its last answer is the one that counts.
    if loop.for_each and not loop.for_each.reads and not reads_any(step.reads, *LOOP_NAMES):
        return
    # A condition inside the loop may pick the one item whose reply is wanted.
    may_pick = loop.checks_each_item or any(e.condition for e in around[around.index(loop) + 1 :])
    for each in later:
        is_after = all(outer is not loop for outer, _ in each.outer)
        if is_after and _asks_about(each.step, step, "json", "body"):
            message = f"after the loop, {quoted(step.id)} has only the reply to the last item"
            hint = 'judge each reply inside the loop, or keep what counts there with a "set" step'
            problems.report(
                each.step.spans["if"], "last-item", message, hint, is_error=not may_pick
            )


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
