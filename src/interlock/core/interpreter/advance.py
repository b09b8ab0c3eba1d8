"""Moves a run as far as it can go without the outside world.

Invariants:
- The last frame points at the step being worked on; each earlier one at the step that holds it.
- Open steps all belong to that step. There are several only under `parallel`.
- Nothing given is changed: the new state shares what it can with the old.
- A move that finds it needs an entity's state is abandoned before it has changed anything, and
  made again when `Seen` arrives.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from interlock.core.arguments import render_identifier
from interlock.core.interpreter.messages import (
    Close,
    Effect,
    Failed,
    Finish,
    Input,
    Look,
    NotApproved,
    Outcome,
    Pause,
    Perform,
    Report,
    Seen,
    Stopped,
    Succeeded,
    TryAgain,
)
from interlock.core.interpreter.state import (
    Checkpoint,
    Ending,
    Failure,
    Frame,
    Loop,
    OpenStep,
    Progress,
    RunState,
)
from interlock.core.interpreter.view import (
    FAILURE_BLOCK,
    build_scope,
    is_handling_failure,
    item_indexes,
    steps_of,
)
from interlock.definition.expression import Expression
from interlock.definition.scope import Scope
from interlock.definition.workflow import Path, Step, Workflow, reads_any, walk
from interlock.errors import InterlockError, Invalid, NotFound, TooLarge
from interlock.limits import DEFAULT_LIMITS, Limits

MOVES_BEFORE_PAUSE = 500


class Advance(NamedTuple):
    state: RunState
    effects: list[Effect]
    # The (section, name) of each value that was set or forgotten.
    changed: set[tuple[str, str]]


def advance(
    workflow: Workflow, state: RunState, given: Input, limits: Limits = DEFAULT_LIMITS
) -> Advance:
    mover = _Mover(workflow, state, limits)
    mover.take(given)
    mover.move_on()
    return mover.result()


class _NeedsEntity(Exception):
    def __init__(self, look: Look) -> None:
        self.look = look


class _Mover:
    def __init__(self, workflow: Workflow, state: RunState, limits: Limits) -> None:
        self.workflow = workflow
        self.limits = limits
        self.frames = list(state.progress.frames)
        self.open = list(state.progress.open)
        self.entries = state.progress.entries
        self.ending = state.progress.ending
        self.retry_from = state.progress.retry_from
        self.memory = dict(state.memory)
        self.seen: Seen | None = None
        self.effects: list[Effect] = []
        self.changed: set[tuple[str, str]] = set()

    def result(self) -> Advance:
        frames, opened = tuple(self.frames), tuple(self.open)
        progress = Progress(frames, opened, self.entries, self.ending, self.retry_from)
        return Advance(RunState(progress, self.memory), self.effects, self.changed)

    def take(self, given: Input) -> None:
        if isinstance(given, Seen):
            self.seen = given
        elif isinstance(given, Report):
            opened = next(each for each in self.open if each.entry == given.entry)
            self.open.remove(opened)
            self._settle(opened, given.outcome)
        elif isinstance(given, TryAgain) and self.retry_from:
            self.frames, self.ending = list(self.retry_from.frames), self.retry_from.ending
            self.retry_from = None

    def move_on(self) -> None:
        try:
            for _ in range(MOVES_BEFORE_PAUSE):
                if not self.frames:
                    self.effects.append(Finish(self.ending or Ending("completed")))
                    return
                if not self._move():
                    return
            self.effects.append(Pause())
        except _NeedsEntity as need:
            self.effects.append(need.look)

    # Going forward

    def _move(self) -> bool:
        """Make one move, unless there is nothing to do but wait for an open step."""
        frame = self.frames[-1]
        steps = steps_of(self.workflow, frame)
        if frame.at >= len(steps):
            self._leave_block()
        elif self.entries >= self.limits.run_steps and not self.open:
            message = f"the run has taken {self.entries} steps, which is the limit (run_steps)"
            failure = Failure("too_many_steps", message, steps[frame.at].id)
            self.ending, self.frames, self.retry_from = Ending("failed", failure), [], None
        elif frame.loop is not None:
            return self._move_in_loop(steps[frame.at], frame.loop)
        elif self.open:
            return False
        else:
            self._enter(steps[frame.at], frame.gates)
        return True

    def _enter(self, step: Step, gates: tuple[str, ...]) -> None:
        items = item_indexes(self.frames)
        if gate := next((g for g in gates if not step.asks_whether_approved(g)), None):
            self._skip(step, items, f'"{gate}" was not approved')
            self._step_done()
            return
        try:
            if not step.checks_each_item and not self._is_wanted(step, items):
                self._step_done()
            elif step.for_each is not None:
                self._set_frame(loop=Loop(len(self._list_items(step, items))))
            else:
                self._begin(step, items)
        except InterlockError as error:
            self._fail_unbegun(step, items, error)

    def _move_in_loop(self, step: Step, loop: Loop) -> bool:
        has_more = loop.failure is None and (loop.redo or loop.next < loop.count)
        if has_more and len(self.open) < step.parallel:
            self._take_item(step, loop)
        elif self.open:
            return False
        elif loop.failure is not None:
            self._set_frame(loop=replace(loop, failure=None))
            self._unwind(loop.failure)
        else:
            self._end_loop(step, loop)
        return True

    def _take_item(self, step: Step, loop: Loop) -> None:
        if loop.redo:
            self._set_frame(loop=replace(loop, current=loop.redo[0], redo=loop.redo[1:]))
        else:
            self._set_frame(loop=replace(loop, current=loop.next, next=loop.next + 1))
        items = item_indexes(self.frames)
        try:
            if not step.checks_each_item or self._is_wanted(step, items):
                self._begin(step, items)
        except _NeedsEntity:
            self._set_frame(loop=loop)
            raise
        except InterlockError as error:
            self._fail_unbegun(step, items, error)

    def _is_wanted(self, step: Step, items: tuple[int, ...]) -> bool:
        if step.condition is None:
            return True
        scope = self._scope(step, items, step.condition_reads)
        if step.condition.test(scope):
            return True
        self._skip(step, items, step.condition.explain(scope))
        return False

    def _list_items(self, step: Step, items: tuple[int, ...]) -> list[Any]:
        assert step.for_each is not None
        scope = self._scope(step, items, step.for_each.reads)
        if isinstance(step.for_each, Expression):
            found = step.for_each.evaluate_json(scope)
        else:
            found = step.for_each.render(scope)
        found = [] if found is None else found
        if not isinstance(found, list):
            raise Invalid(f"for_each needs a list, and got {found!r:.80}", code="not_a_list")
        if len(found) > self.limits.loop_items:
            raise TooLarge(
                f"for_each has {len(found)} items; the limit (loop_items) is"
                f" {self.limits.loop_items}",
                code="too_many_items",
            )
        self._store("items", step.id, found)
        return found

    def _begin(self, step: Step, items: tuple[int, ...]) -> None:
        if step.spec is None:
            self.frames.append(Frame(step.id))
            return
        needs_entity = step.acts_on_entity or reads_any(step.reads, "entity")
        entity = self._entity(step, items) if needs_entity else None
        opened = OpenStep(self._next_entry(), step.id, items, entity=entity)
        self.open.append(opened)
        self.effects.append(Perform(opened))

    def _end_loop(self, step: Step, loop: Loop) -> None:
        output: dict[str, Any] = {"count": loop.count}
        if self._keeps_results(step):
            sections = [_results_section(step, i) for i in range(loop.count)]
            output["results"] = [self.memory.get(s, {}).get(str(i)) for i, s in enumerate(sections)]
            for section in set(sections):
                self._forget(section, list(self.memory.get(section, {})))
        if step.continue_on_error:
            output["failed"] = loop.any_failed
        if loop.count:
            output = {**self._output_of(step), **output}
        else:
            items, entry = item_indexes(self.frames[:-1]), self._next_entry()
            note = "there were no items"
            self.effects.append(Close(entry, step, items, "completed", output, None, note, True))
        self._remember(step, output)
        self._forget("items", [step.id])
        self._step_done()

    def _leave_block(self) -> None:
        left = self.frames.pop()
        if left.owner is not None:
            if left.block == "steps":
                self._remember(self.workflow.all_steps[left.owner], {"failed": False})
            self._item_done()
        elif left.block != FAILURE_BLOCK and self.ending and self.ending.status == "failed":
            self.frames = [Frame(block=FAILURE_BLOCK)]

    def _item_done(self) -> None:
        if self.frames[-1].loop is None:
            self._step_done()

    def _step_done(self) -> None:
        self._set_frame(at=self.frames[-1].at + 1, loop=None)

    def _skip(self, step: Step, items: tuple[int, ...], why: str) -> None:
        entry = self._next_entry()
        self.effects.append(Close(entry, step, items, "skipped", note=why, is_new=True))
        # In a loop, an output from the previous item must not pass for this one's.
        self._forget("steps", [inner.id for inner in walk([step])])

    # Outcomes

    def _settle(self, opened: OpenStep, outcome: Outcome) -> None:
        step = self.workflow.all_steps[opened.step]
        if isinstance(outcome, Succeeded):
            self._succeed(step, opened, outcome)
        elif isinstance(outcome, Failed):
            self._fail_or_retry(step, opened, outcome)
        elif isinstance(outcome, NotApproved):
            self._refuse(step, opened, outcome)
        else:
            self._stop(step, opened, outcome)

    def _succeed(self, step: Step, opened: OpenStep, outcome: Succeeded) -> None:
        self.effects.append(Close(opened.entry, step, opened.items, "completed", outcome.output))
        for name, value in outcome.variables.items():
            self._store("vars", name, value)
        flag = {"failed": False} if step.continue_on_error else {}
        self._remember_item(step, opened.items, {**outcome.output, **flag})
        self._item_done()

    def _fail_or_retry(self, step: Step, opened: OpenStep, outcome: Failed) -> None:
        failure = Failure(outcome.code, outcome.message, step.id)
        if outcome.retryable and step.retry and opened.attempt < step.retry.attempts:
            again = replace(opened, attempt=opened.attempt + 1)
            pause = outcome.retry_after
            self.open.append(again)
            self.effects.append(
                Perform(
                    again, step.retry.pause(opened.attempt) if pause is None else pause, failure
                )
            )
            return
        self.effects.append(
            Close(opened.entry, step, opened.items, "failed", outcome.output, failure)
        )
        self._fail(step, opened.items, failure, outcome.output or {})

    def _fail_unbegun(self, step: Step, items: tuple[int, ...], error: InterlockError) -> None:
        failure = Failure(error.code, error.message, step.id)
        entry = self._next_entry()
        self.effects.append(Close(entry, step, items, "failed", None, failure, is_new=True))
        self._fail(step, items, failure, {})

    def _fail(
        self, step: Step, items: tuple[int, ...], failure: Failure, output: Mapping[str, Any]
    ) -> None:
        loop = self.frames[-1].loop
        if step.continue_on_error:
            self._carry_on(step, items, failure, output)
        elif loop is not None:
            redo = (*loop.redo, items[-1])
            self._set_frame(loop=replace(loop, failure=loop.failure or failure, redo=redo))
        else:
            self._unwind(failure)

    def _carry_on(
        self, step: Step, items: tuple[int, ...], failure: Failure, output: Mapping[str, Any]
    ) -> None:
        if step.action == "request_approval":
            output = {"approved": False, "timed_out": False, **output}
        self._remember_item(step, items, {**output, "failed": True, "error": failure.to_json()})
        if loop := self.frames[-1].loop:
            self._set_frame(loop=replace(loop, any_failed=True))
        self._item_done()

    def _unwind(self, failure: Failure) -> None:
        for depth in reversed(range(len(self.frames) - 1)):
            frame = self.frames[depth]
            holder = steps_of(self.workflow, frame)[frame.at]
            if holder.continue_on_error:
                del self.frames[depth + 1 :]
                self._carry_on(holder, item_indexes(self.frames), failure, self._output_of(holder))
                return
        self._fail_run(failure)

    def _fail_run(self, failure: Failure) -> None:
        if is_handling_failure(self.frames):
            self.frames = []
            return
        self.retry_from = Checkpoint(tuple(self.frames), self.ending)
        self.ending = Ending("failed", failure)
        self.frames = [Frame(block=FAILURE_BLOCK)]

    def _refuse(self, step: Step, opened: OpenStep, outcome: NotApproved) -> None:
        code = "approval_expired" if outcome.expired else "approval_denied"
        failure = Failure(code, outcome.message, step.id)
        status, shown = ("failed", failure) if outcome.expired else ("completed", None)
        self.effects.append(Close(opened.entry, step, opened.items, status, outcome.output, shown))
        flag = {"failed": False} if step.continue_on_error else {}
        self._remember_item(step, opened.items, {**outcome.output, **flag})
        if not step.continue_on_error:
            if self.ending is None:
                self.retry_from = Checkpoint(self._frames_redoing(opened))
                self.ending = Ending("failed" if outcome.expired else "cancelled", failure)
            self.frames = [_gated(frame, step.id) for frame in self.frames]
        self.frames.append(Frame(step.id, "on_timeout" if outcome.expired else "on_denied"))

    def _stop(self, step: Step, opened: OpenStep, outcome: Stopped) -> None:
        output = {"status": outcome.status, "reason": outcome.reason}
        self.effects.append(Close(opened.entry, step, opened.items, "completed", output))
        failure = Failure("stopped", outcome.reason or f'step "{step.id}" stopped the run', step.id)
        if outcome.status == "failed":
            self.frames = list(self._frames_redoing(opened))
            self._fail_run(failure)
            return
        if self.ending is None and outcome.status == "cancelled":
            self.ending = Ending("cancelled", failure)
        outermost = self.frames[0]
        self.frames = [Frame(block=outermost.block, at=len(steps_of(self.workflow, outermost)))]

    def _frames_redoing(self, opened: OpenStep) -> tuple[Frame, ...]:
        *outer, last = self.frames
        if last.loop:
            last = replace(last, loop=replace(last.loop, redo=(opened.items[-1], *last.loop.redo)))
        return (*outer, last)

    # Names and values

    def _scope(self, step: Step, items: tuple[int, ...], reads: Collection[Path] = ()) -> Scope:
        entity = self._entity(step, items) if reads_any(reads, "entity") else None
        return build_scope(self.workflow, self.memory, self.frames, self.ending, items, entity)

    def _entity(self, step: Step, items: tuple[int, ...]) -> dict[str, Any] | None:
        if step.entity is not None:
            scope = self._scope(step, items)
            entity_id = render_identifier(step.entity.id, scope, "entity's id", "unknown_entity")
            look = Look(step.entity.machine, entity_id)
        elif own := self.memory["start"]["roots"].get("entity"):
            look = Look(own["machine"], own["id"])
        else:
            return None
        seen = self.seen
        if seen is None or Look(seen.machine, seen.id) != look:
            raise _NeedsEntity(look)
        if seen.state is None:
            raise NotFound(f'there is no {look.machine} "{look.id}"', code="unknown_entity")
        return {"machine": seen.machine, "id": seen.id, "state": seen.state, "seq": seen.seq}

    def _next_entry(self) -> int:
        self.entries += 1
        return self.entries

    def _set_frame(self, **changes: Any) -> None:
        self.frames[-1] = replace(self.frames[-1], **changes)

    def _output_of(self, step: Step) -> Mapping[str, Any]:
        output: Mapping[str, Any] = self.memory.get("steps", {}).get(step.id, {}).get("output", {})
        return output

    def _keeps_results(self, step: Step) -> bool:
        return self.workflow.reads_part_of("steps", step.id, "output", "results")

    def _remember_item(self, step: Step, items: tuple[int, ...], output: Mapping[str, Any]) -> None:
        self._remember(step, output)
        if self.frames[-1].loop and self._keeps_results(step):
            self._store(_results_section(step, items[-1]), str(items[-1]), output)

    def _remember(self, step: Step, output: Mapping[str, Any]) -> None:
        # The trace has every output; the run's memory needs only those that something reads.
        if self.workflow.reads_part_of("steps", step.id):
            self._store("steps", step.id, {"output": output})

    def _store(self, section: str, name: str, value: Any) -> None:
        self.memory[section] = {**self.memory.get(section, {}), name: value}
        self.changed.add((section, name))

    def _forget(self, section: str, names: list[str]) -> None:
        held = self.memory.get(section, {})
        if gone := {name for name in names if name in held}:
            self.memory[section] = {name: held[name] for name in held if name not in gone}
            self.changed.update((section, name) for name in gone)


def _results_section(step: Step, index: int) -> str:
    # A section is copied whenever it changes, so a long loop's results are spread over many.
    return f"results/{step.id}/{index // 100}"


def _gated(frame: Frame, approval: str) -> Frame:
    loop = frame.loop and replace(frame.loop, next=frame.loop.count, redo=())
    return replace(frame, gates=(*frame.gates, approval), loop=loop)
