"""Where a step's outcome takes its run: on, to another attempt, into a handler or to its end."""

from msgspec.structs import replace

from interlock.core.interpreter.cursor import Cursor
from interlock.core.interpreter.messages import (
    Close,
    Failed,
    NotApproved,
    Perform,
    Report,
    Skipped,
    Stopped,
    Succeeded,
)
from interlock.core.interpreter.values import Output
from interlock.core.interpreter.view import (
    FAILURE_BLOCK,
    is_handling_failure,
    item_indexes,
    says_ok,
    steps_of,
    unfinished_steps,
)
from interlock.core.run_state import Checkpoint, Ending, Failure, Frame, OpenStep
from interlock.definition.text import shorten
from interlock.definition.workflow import Retry, Step
from interlock.errors import Refusal

# A failure may quote any value, and `on_failure` must still be able to post it.
FAILURE_CHARACTERS = 4000
# A repeat met the attempt before it. The repeat may be Interlock's own, so it needs no `retry`.
STILL_RUNNING = "call_in_progress"
HANDLER_FAILED = ". Then `on_failure` failed too, at "
EARLIER_ATTEMPT = "; an earlier attempt may have taken effect"


def settle(run: Cursor, report: Report) -> None:
    opened = next(each for each in run.open if each.entry == report.entry)
    run.open.remove(opened)
    step, outcome = run.workflow.all_steps[opened.step], report.outcome
    for handler in step.blocks.values():
        run.values.forget_outputs(handler)
    if isinstance(outcome, Succeeded):
        _succeed(run, step, opened, outcome)
    elif isinstance(outcome, Failed):
        _fail_or_retry(run, step, opened, outcome)
    elif isinstance(outcome, Skipped):
        _skip_retry(run, step, opened, outcome)
    elif isinstance(outcome, NotApproved):
        _refuse(run, step, opened, outcome)
    else:
        _stop(run, step, opened, outcome)


def fail_unbegun(run: Cursor, step: Step, items: tuple[int, ...], error: Refusal) -> None:
    failure = _failure(step, error.code, error.message)
    run.effects.append(Close(run.next_entry(), step, items, "failed", None, failure, is_new=True))
    _fail(run, step, items, failure, {})


def halt(run: Cursor, failure: Failure) -> None:
    """End a run that can take no further step, not even in `on_failure`."""
    if is_handling_failure(run.frames):
        _note_handler_failure(run, failure)
    else:
        run.ending = Ending("failed", failure)
    run.frames, run.retry_from = [], None


def unwind(run: Cursor, failure: Failure) -> None:
    """Hand a failure to the innermost enclosing step that has `continue_on_error`, if any."""
    for depth in reversed(range(len(run.frames) - 1)):
        holder = steps_of(run.workflow, run.frames[depth])[run.frames[depth].at]
        if holder.continue_on_error:
            # An approval keeps the answer that its handler was for.
            output = run.values.output_of(holder) if holder.spec else {}
            failed = steps_of(run.workflow, run.frames[-1])[run.frames[-1].at]
            run.values.forget_own_outputs(unfinished_steps(holder, failed))
            del run.frames[depth + 1 :]
            run.values.forget_failed_output(failed)
            if says_ok(failed):
                run.add_to_loop(failed, item_indexes(run.frames), {"ok": False})
            _carry_on(run, holder, item_indexes(run.frames), failure, output)
            return
    _fail_run(run, failure)


def end_group(run: Cursor, group: Step, caught: Failure | None) -> None:
    """A group has failed if any step inside it has, even though the run went on."""
    if caught:
        _carry_on(run, group, item_indexes(run.frames), caught, {})
    else:
        run.remember(group, item_indexes(run.frames), {"failed": False})
        run.item_done()


def _hide_earlier_items(run: Cursor) -> None:
    """`on_failure` must not take an earlier item's output for that of the item broken off."""
    path = [steps_of(run.workflow, frame)[frame.at] for frame in run.frames]
    run.values.hide_from_on_failure(unfinished_steps(path[0], path[-1]))


def _succeed(run: Cursor, step: Step, opened: OpenStep, outcome: Succeeded) -> None:
    run.effects.append(Close(opened.entry, step, opened.items, "completed", outcome.output))
    computed = step.args["compute"] if step.action == "set" else None
    unset = [name for name in computed or () if name not in outcome.variables]
    run.values.set_variables(outcome.variables, unset, is_final=run.retry_from is None)
    run.remember(step, opened.items, _unfailed(step, outcome.output))
    run.item_done()


def _fail_or_retry(run: Cursor, step: Step, opened: OpenStep, outcome: Failed) -> None:
    failure = _failure(step, outcome.code, outcome.message)
    maybe_happened = opened.maybe_happened or outcome.maybe_happened
    retry = step.retry or (Retry() if outcome.code == STILL_RUNNING else None)
    if outcome.retryable and retry and opened.attempt < retry.attempts:
        again = replace(opened, attempt=opened.attempt + 1, maybe_happened=maybe_happened)
        pause = retry.pause(opened.attempt) if outcome.retry_after is None else outcome.retry_after
        run.open.append(again)
        run.effects.append(Perform(again, pause, failure))
        return
    failure = replace(failure, maybe_happened=maybe_happened)
    if maybe_happened and not step.continue_on_error:
        run.values.note_unsure(step, opened.items)
    run.effects.append(Close(opened.entry, step, opened.items, "failed", outcome.output, failure))
    _fail(run, step, opened.items, failure, outcome.output or {})


def _skip_retry(run: Cursor, step: Step, opened: OpenStep, outcome: Skipped) -> None:
    note = f"it is not tried again: {outcome.why}"
    note += EARLIER_ATTEMPT if opened.maybe_happened else ""
    run.effects.append(Close(opened.entry, step, opened.items, "skipped", note=note))
    run.values.forget_outputs([step])
    run.item_done()


def _fail(
    run: Cursor, step: Step, items: tuple[int, ...], failure: Failure, output: Output
) -> None:
    if step.continue_on_error:
        _carry_on(run, step, items, failure, output)
        return
    loop = run.frames[-1].loop
    if says_ok(step):
        output = {**output, "ok": False}
        if loop:
            run.values.set_result(step, items[-1], output)
        if not (loop and loop.failure):
            run.values.set_failed_output(step, output)
    if loop:
        redo = (*loop.redo, items[-1])
        first = loop.failure or failure
        if failure.maybe_happened and not first.maybe_happened:
            message = f"{first.message}; item {items[-1]} may have taken effect: {failure.message}"
            first = replace(_failure(step, first.code, message), maybe_happened=True)
        run.set_frame(loop=replace(loop, failure=first, redo=redo))
    else:
        unwind(run, failure)


def _carry_on(
    run: Cursor, step: Step, items: tuple[int, ...], failure: Failure, output: Output
) -> None:
    if step.action == "request_approval":
        output = {"approved": False, "timed_out": False, **output}
    elif says_ok(step):
        output = {**output, "ok": False}
    run.remember(step, items, {**output, "failed": True, "error": failure.to_json()})
    if loop := run.frames[-1].loop:
        run.set_frame(loop=replace(loop, any_failed=True))
    for depth, frame in enumerate(run.frames):
        is_read = frame.owner is not None and run.workflow.reads_part_of("steps", frame.owner)
        # A call that may have happened is not hidden by a later failure.
        if is_read and not (frame.caught and frame.caught.maybe_happened):
            run.frames[depth] = replace(frame, caught=failure)
    run.item_done()


def _fail_run(run: Cursor, failure: Failure) -> None:
    if is_handling_failure(run.frames):
        _note_handler_failure(run, failure)
        run.frames = []
        return
    run.retry_from = Checkpoint(tuple(run.frames), run.ending)
    run.values.keep_variables()
    _hide_earlier_items(run)
    for frame in run.frames:
        if frame.loop:
            run.values.show_results_so_far(steps_of(run.workflow, frame)[frame.at], frame.loop.next)
    if run.ending and (refusal := run.ending.failure):
        failure = replace(failure, message=f"{failure.message}. Before that, at {_told(refusal)}")
    run.ending = Ending("failed", failure)
    run.frames = [Frame(block=FAILURE_BLOCK)]


def _note_handler_failure(run: Cursor, failure: Failure) -> None:
    assert run.ending is not None
    if first := run.ending.failure:
        message = f"{first.message}{HANDLER_FAILED}{_told(failure)}"
        run.ending = Ending("failed", replace(first, message=message), failure)


def _told(failure: Failure) -> str:
    return f'step "{failure.step}" [{failure.code}]: {failure.message}'


def _refuse(run: Cursor, step: Step, opened: OpenStep, outcome: NotApproved) -> None:
    code = "approval_expired" if outcome.expired else "approval_denied"
    failure = _failure(step, code, outcome.message)
    status, shown = ("failed", failure) if outcome.expired else ("completed", None)
    run.effects.append(Close(opened.entry, step, opened.items, status, outcome.output, shown))
    output = _unfailed(step, outcome.output)
    run.remember(step, opened.items, output, is_final=step.continue_on_error)
    if not step.continue_on_error:
        if outcome.expired and is_handling_failure(run.frames):
            _note_handler_failure(run, failure)
        elif run.ending is None:
            run.retry_from = Checkpoint(_frames_redoing(run, opened))
            run.ending = Ending("failed" if outcome.expired else "cancelled", failure)
        run.frames = [_gated(frame, step.id) for frame in run.frames]
    elif loop := run.frames[-1].loop:
        run.set_frame(loop=replace(loop, any_refused=True))
    run.frames.append(Frame(step.id, "on_timeout" if outcome.expired else "on_denied"))


def _stop(run: Cursor, step: Step, opened: OpenStep, outcome: Stopped) -> None:
    output = {"status": outcome.status, "reason": outcome.reason}
    run.effects.append(Close(opened.entry, step, opened.items, "completed", output))
    failure = _failure(step, "stopped", outcome.reason or f'step "{step.id}" stopped the run')
    if outcome.status == "failed" and not is_handling_failure(run.frames):
        run.frames = list(_frames_redoing(run, opened))
        _fail_run(run, failure)
        return
    if run.ending is None and outcome.status == "cancelled":
        run.ending = Ending("cancelled", failure)
    elif run.ending and not is_handling_failure(run.frames):
        _hide_earlier_items(run)
    outermost = run.frames[0]
    run.frames = [Frame(block=outermost.block, at=len(steps_of(run.workflow, outermost)))]


def _failure(step: Step, code: str, message: str) -> Failure:
    return Failure(code, shorten(message, FAILURE_CHARACTERS), step.id)


def _unfailed(step: Step, output: Output) -> Output:
    return {**output, "failed": False} if step.continue_on_error else output


def _frames_redoing(run: Cursor, opened: OpenStep) -> tuple[Frame, ...]:
    *outer, last = run.frames
    if last.loop:
        last = replace(last, loop=replace(last.loop, redo=(opened.items[-1], *last.loop.redo)))
    return (*outer, last)


def _gated(frame: Frame, approval: str) -> Frame:
    loop = frame.loop and replace(frame.loop, next=frame.loop.count, redo=())
    return replace(frame, gates=(*frame.gates, approval), loop=loop)
