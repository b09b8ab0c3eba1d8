"""Where a step's outcome takes its run: on, to another attempt, into a handler or to its end."""

from msgspec.structs import replace

from interlock.core.interpreter.cursor import Cursor
from interlock.core.interpreter.messages import (
    Close,
    Failed,
    NotApproved,
    Perform,
    Report,
    Stopped,
    Succeeded,
)
from interlock.core.interpreter.state import Checkpoint, Ending, Failure, Frame, OpenStep
from interlock.core.interpreter.values import Output
from interlock.core.interpreter.view import (
    FAILURE_BLOCK,
    is_handling_failure,
    item_indexes,
    steps_of,
)
from interlock.definition.workflow import Step
from interlock.errors import InterlockError

# A failure may quote any value, and `on_failure` must still be able to post it.
FAILURE_CHARACTERS = 4000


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
    elif isinstance(outcome, NotApproved):
        _refuse(run, step, opened, outcome)
    else:
        _stop(run, step, opened, outcome)


def fail_unbegun(run: Cursor, step: Step, items: tuple[int, ...], error: InterlockError) -> None:
    failure = _failure(step, error.code, error.message)
    run.effects.append(Close(run.next_entry(), step, items, "failed", None, failure, is_new=True))
    _fail(run, step, items, failure, {})


def unwind(run: Cursor, failure: Failure) -> None:
    """Hand a failure to the innermost enclosing step that has `continue_on_error`, if any."""
    for depth in reversed(range(len(run.frames) - 1)):
        holder = steps_of(run.workflow, run.frames[depth])[run.frames[depth].at]
        if holder.continue_on_error:
            # An approval keeps the answer that its handler was for.
            output = run.values.output_of(holder) if holder.spec else {}
            _abandon_frames(run, depth + 1)
            _carry_on(run, holder, item_indexes(run.frames), failure, output)
            return
    _fail_run(run, failure)


def _abandon_frames(run: Cursor, keep: int) -> None:
    """The step that failed, and those that it kept from running, have no output."""
    failed = run.frames[-1]
    run.values.forget_outputs([steps_of(run.workflow, failed)[failed.at]])
    for left in run.frames[keep:]:
        run.values.forget_outputs(steps_of(run.workflow, left)[left.at + 1 :])
    del run.frames[keep:]


def _succeed(run: Cursor, step: Step, opened: OpenStep, outcome: Succeeded) -> None:
    run.effects.append(Close(opened.entry, step, opened.items, "completed", outcome.output))
    run.values.set_variables(outcome.variables)
    run.remember(step, opened.items, _unfailed(step, outcome.output))
    run.item_done()


def _fail_or_retry(run: Cursor, step: Step, opened: OpenStep, outcome: Failed) -> None:
    failure = _failure(step, outcome.code, outcome.message)
    if outcome.retryable and step.retry and opened.attempt < step.retry.attempts:
        again, asked = replace(opened, attempt=opened.attempt + 1), outcome.retry_after
        pause = step.retry.pause(opened.attempt) if asked is None else asked
        run.open.append(again)
        run.effects.append(Perform(again, pause, failure))
        return
    run.effects.append(Close(opened.entry, step, opened.items, "failed", outcome.output, failure))
    _fail(run, step, opened.items, failure, outcome.output or {})


def _fail(
    run: Cursor, step: Step, items: tuple[int, ...], failure: Failure, output: Output
) -> None:
    if step.continue_on_error:
        _carry_on(run, step, items, failure, output)
    elif loop := run.frames[-1].loop:
        redo = (*loop.redo, items[-1])
        run.set_frame(loop=replace(loop, failure=loop.failure or failure, redo=redo))
    else:
        unwind(run, failure)


def _carry_on(
    run: Cursor, step: Step, items: tuple[int, ...], failure: Failure, output: Output
) -> None:
    if step.action == "request_approval":
        output = {"approved": False, "timed_out": False, **output}
    run.remember(step, items, {**output, "failed": True, "error": failure.to_json()})
    if loop := run.frames[-1].loop:
        run.set_frame(loop=replace(loop, any_failed=True))
    run.item_done()


def _fail_run(run: Cursor, failure: Failure) -> None:
    if is_handling_failure(run.frames):
        run.frames = []
        return
    run.retry_from = Checkpoint(tuple(run.frames), run.ending)
    run.ending = Ending("failed", failure)
    run.frames = [Frame(block=FAILURE_BLOCK)]


def _refuse(run: Cursor, step: Step, opened: OpenStep, outcome: NotApproved) -> None:
    code = "approval_expired" if outcome.expired else "approval_denied"
    failure = _failure(step, code, outcome.message)
    status, shown = ("failed", failure) if outcome.expired else ("completed", None)
    run.effects.append(Close(opened.entry, step, opened.items, status, outcome.output, shown))
    run.remember(step, opened.items, _unfailed(step, outcome.output))
    if not step.continue_on_error:
        if run.ending is None:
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
    if outcome.status == "failed":
        run.frames = list(_frames_redoing(run, opened))
        _fail_run(run, failure)
        return
    if run.ending is None and outcome.status == "cancelled":
        run.ending = Ending("cancelled", failure)
    outermost = run.frames[0]
    run.frames = [Frame(block=outermost.block, at=len(steps_of(run.workflow, outermost)))]


def _failure(step: Step, code: str, message: str) -> Failure:
    if len(message) > FAILURE_CHARACTERS:
        message = message[: FAILURE_CHARACTERS - 1] + "…"
    return Failure(code, message, step.id)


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
