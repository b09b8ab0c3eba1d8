"""Records how a step ended, and follows the exit that `definition/control.py` gives for that."""

from msgspec.structs import replace

from interlock.core.interpreter.messages import (
    Close,
    Failed,
    NotApproved,
    Perform,
    Report,
    Skipped,
    Succeeded,
)
from interlock.core.interpreter.moving_run import MovingRun
from interlock.core.interpreter.values import Output
from interlock.core.interpreter.view import item_indexes
from interlock.core.run_state import Checkpoint, Ending, Failure, Frame, OpenStep
from interlock.definition.control import CAUGHT, REFUSALS, Exit, Node
from interlock.definition.workflow import Retry
from interlock.errors import Refusal
from interlock.formats.text import shorten

# A failure may quote any value, and `on_failure` must still be able to post it.
FAILURE_CHARACTERS = 4000
# The service is still working on an earlier attempt. Interlock may have repeated the call by
# itself, after a crash, so this failure is retried even if the step has no `retry`.
STILL_RUNNING = "call_in_progress"
HANDLER_FAILED = ". Then `on_failure` failed too, at "
EARLIER_ATTEMPT = "; an earlier attempt may have taken effect"


def record(run: MovingRun, report: Report) -> None:
    opened = next(each for each in run.open if each.entry == report.entry)
    run.open.remove(opened)
    node, outcome = run.program.nodes[opened.step], report.outcome
    if node.handlers:
        run.values.forget_outputs(node.subtree[1:])
    if isinstance(outcome, Succeeded):
        _succeed(run, node, opened, outcome.output)
    elif isinstance(outcome, Failed):
        _fail_or_retry(run, node, opened, outcome)
    elif isinstance(outcome, Skipped):
        _skip_retry(run, node, opened, outcome)
    else:
        _refuse(run, node, opened, outcome)


def end_group(run: MovingRun, group: Node, caught: Failure | None) -> None:
    """A group has failed if any step inside it has, even though the run went on."""
    if caught:
        _go_on_after_failure(run, group, item_indexes(run.frames), caught, CAUGHT)
    else:
        run.remember(group, item_indexes(run.frames), group.success_flags)
        run.item_done()


def fail_before_start(run: MovingRun, node: Node, items: tuple[int, ...], error: Refusal) -> None:
    failure = _failure(node, error.code, error.message)
    entry = run.next_entry()
    run.effects.append(Close(entry, node.step, items, "failed", None, failure, is_new=True))
    _fail(run, node, items, failure, {})


def halt(run: MovingRun, node: Node, failure: Failure) -> None:
    """End a run that can take no further step, not even in `on_failure`."""
    if node.phase.decides_ending:
        run.ending = Ending("failed", failure)
    else:
        _add_handler_failure(run, failure)
    run.frames, run.retry_from = [], None


def propagate(run: MovingRun, node: Node, failure: Failure) -> None:
    """Pass on the failure of a step that does not catch it, once none of its items is open."""
    exit = node.failure
    if (catcher := exit.resume_after) is None:
        _leave_phase(run, node, exit, failure)
        return
    # An approval keeps the answer that its handler was run for.
    output = run.values.output_of(catcher) if catcher.handlers else {}
    run.values.forget_outputs(node.unfinished(exit))
    run.values.forget_failed_output(node)
    del run.frames[len(catcher.path) :]
    items = item_indexes(run.frames)
    if exit.flags:
        run.values.add_to_loop(node, items, exit.flags)
    _go_on_after_failure(run, catcher, items, failure, {**output, **CAUGHT})


def _succeed(run: MovingRun, node: Node, opened: OpenStep, output: Output) -> None:
    step = node.step
    run.effects.append(Close(opened.entry, step, opened.items, "completed", output))
    if node.stop:
        reason = output["reason"] or f'step "{step.id}" stopped the run'
        run.frames = list(run.frames_to_repeat(opened))
        _leave_phase(run, node, node.stop, _failure(node, "stopped", reason))
        return
    if step.traits.sets_variables:
        unset = [name for name in step.args["compute"] or () if name not in output]
        run.values.set_variables(output, unset, is_final=run.retry_from is None)
    run.remember(node, opened.items, {**output, **node.success_flags})
    run.item_done()


def _fail_or_retry(run: MovingRun, node: Node, opened: OpenStep, outcome: Failed) -> None:
    step, failure = node.step, _failure(node, outcome.code, outcome.message)
    maybe_happened = opened.maybe_happened or outcome.maybe_happened
    retry = step.retry or (Retry() if outcome.code == STILL_RUNNING else None)
    if outcome.retryable and retry and opened.attempt < retry.attempts:
        again = replace(opened, attempt=opened.attempt + 1, maybe_happened=maybe_happened)
        pause = retry.pause(opened.attempt) if outcome.retry_after is None else outcome.retry_after
        run.open.append(again)
        run.effects.append(Perform(again, pause, failure))
        return
    failure = replace(failure, maybe_happened=maybe_happened)
    if maybe_happened and node.failure.resume_after is not node:
        run.values.note_unsure(node, opened.items)
    run.effects.append(Close(opened.entry, step, opened.items, "failed", outcome.output, failure))
    _fail(run, node, opened.items, failure, outcome.output or {})


def _skip_retry(run: MovingRun, node: Node, opened: OpenStep, outcome: Skipped) -> None:
    note = f"it is not tried again: {outcome.why}"
    note += EARLIER_ATTEMPT if opened.maybe_happened else ""
    run.effects.append(Close(opened.entry, node.step, opened.items, "skipped", note=note))
    run.values.forget_outputs(node.subtree)
    run.item_done()


def _fail(
    run: MovingRun, node: Node, items: tuple[int, ...], failure: Failure, output: Output
) -> None:
    exit, loop = node.failure, run.frames[-1].loop
    output = {**output, **exit.flags}
    if exit.resume_after is node:
        _go_on_after_failure(run, node, items, failure, output)
        return
    if exit.flags and loop:
        run.values.set_result(node, items[-1], output)
    if exit.flags and not (loop and loop.failure):
        run.values.set_failed_output(node, output)
    if loop is None:
        propagate(run, node, failure)
        return
    first = loop.failure or failure
    if failure.maybe_happened and not first.maybe_happened:
        message = f"{first.message}; item {items[-1]} may have taken effect: {failure.message}"
        first = replace(_failure(node, first.code, message), maybe_happened=True)
    run.set_frame(loop=replace(loop, failure=first, redo=(*loop.redo, items[-1])))


def _go_on_after_failure(
    run: MovingRun, node: Node, items: tuple[int, ...], failure: Failure, output: Output
) -> None:
    run.remember(node, items, {**output, "error": failure.to_json()})
    if loop := run.frames[-1].loop:
        run.set_frame(loop=replace(loop, any_failed=True))
    for depth, frame in enumerate(run.frames):
        is_read = frame.owner is not None and run.workflow.reads_part_of("steps", frame.owner)
        # A call that may have happened is not hidden by a later failure.
        if is_read and not (frame.caught and frame.caught.maybe_happened):
            run.frames[depth] = replace(frame, caught=failure)
    run.item_done()


def _refuse(run: MovingRun, node: Node, opened: OpenStep, outcome: NotApproved) -> None:
    key = "on_timeout" if outcome.expired else "on_denied"
    exit, failure = node.refusals[key], _failure(node, REFUSALS[key].code, outcome.message)
    status, shown = ("failed", failure) if outcome.expired else ("completed", None)
    run.effects.append(Close(opened.entry, node.step, opened.items, status, outcome.output, shown))
    output = {**outcome.output, **node.success_flags}
    run.remember(node, opened.items, output, is_final=not exit.closes_gate)
    if exit.closes_gate:
        if run.ending is None:
            run.retry_from = Checkpoint(run.frames_to_repeat(opened))
        _decide_ending(run, node, exit, failure)
        run.frames = [_behind_gate(frame, node) for frame in run.frames]
    elif loop := run.frames[-1].loop:
        run.set_frame(loop=replace(loop, any_refused=True))
    assert exit.handler is not None
    run.enter(exit.handler)


def _leave_phase(run: MovingRun, node: Node, exit: Exit, failure: Failure) -> None:
    if node.phase.decides_ending and (exit.aborts or run.ending):
        run.values.hide_from_on_failure(node.unfinished(exit))
    if node.phase.decides_ending and exit.aborts:
        run.retry_from = Checkpoint(tuple(run.frames), run.ending)
        run.values.keep_variables()
        for each, frame in zip(node.path, run.frames, strict=True):
            if frame.loop:
                run.values.show_results_so_far(each, frame.loop.next)
    _decide_ending(run, node, exit, failure)
    run.phase_done(node.phase)


def _decide_ending(run: MovingRun, node: Node, exit: Exit, failure: Failure) -> None:
    if not node.phase.decides_ending:
        if exit.ending == "failed":
            _add_handler_failure(run, failure)
    elif exit.ending and (run.ending is None or exit.aborts):
        if run.ending and (earlier := run.ending.failure):
            message = f"{failure.message}. Before that, at {_describe(earlier)}"
            failure = replace(failure, message=message)
        run.ending = Ending(exit.ending, failure)


def _add_handler_failure(run: MovingRun, failure: Failure) -> None:
    if run.ending and (first := run.ending.failure):
        message = f"{first.message}{HANDLER_FAILED}{_describe(failure)}"
        run.ending = Ending(run.ending.status, replace(first, message=message), failure)


def _describe(failure: Failure) -> str:
    return f'step "{failure.step}" [{failure.code}]: {failure.message}'


def _failure(node: Node, code: str, message: str) -> Failure:
    return Failure(code, shorten(message, FAILURE_CHARACTERS), node.id)


def _behind_gate(frame: Frame, gate: Node) -> Frame:
    loop = frame.loop and replace(frame.loop, next=frame.loop.count, redo=())
    return replace(frame, gates=(*frame.gates, gate.id), loop=loop)
