"""Moves a run as far as it can go without the outside world.

Invariants:
- Nothing given is changed: the new state shares what it can with the old.
- A move that finds it needs an entity's state is abandoned before it has changed anything, and
  made again when `Seen` arrives.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

from msgspec.structs import replace

from interlock.core.arguments import render_identifier
from interlock.core.interpreter import outcomes
from interlock.core.interpreter.cursor import Cursor
from interlock.core.interpreter.messages import (
    Close,
    Effect,
    Finish,
    Input,
    Look,
    Pause,
    Perform,
    Report,
    Seen,
    TryAgain,
)
from interlock.core.interpreter.view import (
    FAILURE_BLOCK,
    build_scope,
    groups_asking_entity,
    is_handling_failure,
    item_indexes,
    says_ok,
    steps_of,
)
from interlock.core.run_state import Ending, Failure, Frame, Loop, OpenStep, RunState
from interlock.definition.expression import Expression
from interlock.definition.jsontext import compact_json
from interlock.definition.scope import Scope
from interlock.definition.template import MissingValue
from interlock.definition.workflow import Path, Step, Workflow, reads_any, walk
from interlock.errors import Invalid, NotFound, Refusal, TooLarge
from interlock.limits import DEFAULT_LIMITS, Limits

# Few, since a condition on a large value is slow and only the caller can watch the clock.
MOVES_BEFORE_PAUSE = 4


class Advance(NamedTuple):
    state: RunState
    effects: list[Effect]
    # The (section, name) of each value that was set or forgotten.
    changed: set[tuple[str, str]]


def advance(
    workflow: Workflow, state: RunState, given: Input, limits: Limits = DEFAULT_LIMITS
) -> Advance:
    run = Cursor(workflow, state)
    if isinstance(given, Report):
        outcomes.settle(run, given)
    elif isinstance(given, TryAgain) and run.retry_from:
        run.frames, run.ending = list(run.retry_from.frames), run.retry_from.ending
        run.retry_from = None
        run.values.take_back_failure()
    _Mover(run, limits, given if isinstance(given, Seen) else None).move_on()
    return Advance(run.state(), run.effects, run.values.changed)


class _NeedsEntity(Exception):
    def __init__(self, look: Look) -> None:
        self.look = look


class _Mover:
    def __init__(self, run: Cursor, limits: Limits, seen: Seen | None) -> None:
        self.run = run
        self.limits = limits
        self.seen = seen

    def move_on(self) -> None:
        run = self.run
        try:
            for _ in range(MOVES_BEFORE_PAUSE):
                if not run.frames:
                    run.effects.append(Finish(run.ending or Ending("completed")))
                    return
                if not self._move():
                    return
            if not self._must_wait():
                run.effects.append(Pause())
        except _NeedsEntity as need:
            run.effects.append(need.look)

    def _must_wait(self) -> bool:
        opened = self.run.open
        return bool(opened) and not self._has_room(self.run.workflow.all_steps[opened[0].step])

    def _has_room(self, step: Step) -> bool:
        # More could only queue, and each open step is stored again whenever one of them ends.
        return len(self.run.open) < min(step.parallel, self.limits.executing_runs)

    def _move(self) -> bool:
        """Make one move, unless there is nothing to do but wait for an open step."""
        run = self.run
        frame = run.frames[-1]
        steps = steps_of(run.workflow, frame)
        if frame.at >= len(steps):
            self._leave_block()
        elif failure := self._limit_reached(steps[frame.at]):
            if run.open:
                return False
            outcomes.halt(run, failure)
        elif frame.loop is not None:
            return self._move_in_loop(steps[frame.at], frame.loop)
        elif run.open:
            return False
        else:
            self._enter(steps[frame.at], frame.gates)
        return True

    def _limit_reached(self, step: Step) -> Failure | None:
        if self.run.entries >= self.limits.run_steps:
            message = f"the run has taken {self.run.entries} steps, which is the limit (run_steps)"
            return Failure("too_many_steps", message, step.id)
        if self.run.traced_bytes > self.limits.run_bytes:
            message = (
                f"the inputs and outputs of the run's steps have {self.run.traced_bytes} bytes;"
                f" the limit (run_bytes) is {self.limits.run_bytes}"
            )
            return Failure("run_too_large", message, step.id)
        return None

    def _enter(self, step: Step, gates: tuple[str, ...]) -> None:
        run = self.run
        items = item_indexes(run.frames)
        if gate := next((g for g in gates if not step.asks_whether_approved(g)), None):
            self._skip(step, items, f'"{gate}" was not approved')
            run.step_done()
            return
        try:
            if not step.checks_each_item and not self._is_wanted(step, items):
                run.step_done()
            elif step.for_each is not None:
                found = self._list_items(step, items)
                run.values.begin_loop(step, found)
                run.set_frame(loop=Loop(len(found)))
            else:
                self._begin(step, items)
        except Refusal as error:
            outcomes.fail_unbegun(run, step, items, error)

    def _move_in_loop(self, step: Step, loop: Loop) -> bool:
        run = self.run
        has_more = loop.failure is None and (loop.redo or loop.next < loop.count)
        if has_more and self._has_room(step):
            self._take_item(step, loop)
        elif run.open:
            return False
        elif loop.failure is not None:
            run.set_frame(loop=replace(loop, failure=None))
            outcomes.unwind(run, loop.failure)
        else:
            self._end_loop(step, loop)
        return True

    def _take_item(self, step: Step, loop: Loop) -> None:
        run = self.run
        if loop.redo:
            run.set_frame(loop=replace(loop, current=loop.redo[0], redo=loop.redo[1:]))
        else:
            run.set_frame(loop=replace(loop, current=loop.next, next=loop.next + 1))
        items = item_indexes(run.frames)
        try:
            if not step.checks_each_item or self._is_wanted(step, items):
                self._begin(step, items)
        except _NeedsEntity:
            run.set_frame(loop=loop)
            raise
        except Refusal as error:
            outcomes.fail_unbegun(run, step, items, error)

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
            if found is None and (absent := step.for_each.absent_names(scope)):
                raise MissingValue(f"for_each reads {absent[-1]}, which has no value")
        else:
            found = step.for_each.render(scope)
        # A list of approvers that is null must not pass for one that needs nobody.
        if found is None and all(each.action != "request_approval" for each in walk([step])):
            found = []
        if not isinstance(found, list):
            why = f"for_each needs a list, and got {compact_json(found):.80}"
            raise Invalid(why, code="not_a_list")
        approvers = step.args["from"] if step.action == "request_approval" else None
        if not found and any(reads_any(each.reads, "item") for each in approvers or ()):
            raise Invalid("for_each gives nobody who could approve", code="no_approver")
        if len(found) > self.limits.loop_items:
            raise TooLarge(
                f"for_each has {len(found)} items; the limit (loop_items) is"
                f" {self.limits.loop_items}",
                code="too_many_items",
            )
        return found

    def _begin(self, step: Step, items: tuple[int, ...]) -> None:
        run = self.run
        if step.spec is None:
            run.frames.append(Frame(step.id))
            return
        needs_entity = step.acts_on_entity or reads_any(step.reads, "entity")
        # A retry asks the `if` of each group round it again.
        needs_entity |= bool(step.retry and groups_asking_entity(run.workflow, run.frames))
        entity = self._entity(step, items) if needs_entity else None
        unsure = run.values.is_unsure(step, items)
        opened = OpenStep(run.next_entry(), step.id, items, entity=entity, maybe_happened=unsure)
        run.open.append(opened)
        run.effects.append(Perform(opened))

    def _end_loop(self, step: Step, loop: Loop) -> None:
        run, items = self.run, item_indexes(self.run.frames[:-1])
        added = run.values.loop_output(step, loop.count)
        if step.continue_on_error or step.spec is None:
            added["failed"] = loop.any_failed
        if step.action == "request_approval" and (loop.any_refused or loop.any_failed):
            added["approved"] = False
        if not loop.count:
            entry, note = run.next_entry(), "there were no items"
            run.effects.append(Close(entry, step, items, "completed", added, None, note, True))
            run.values.forget_outputs([step])
        # A loop that an expired approval has cut short is where a retry of the run goes on.
        is_final = run.retry_from is None or is_handling_failure(run.frames)
        is_cut_short = any(each.id in run.frames[-1].gates for each in walk([step]))
        for each in walk([step]):
            if is_cut_short and each is not step and not run.values.output_of(each):
                continue  # The refused item did not run it, so an earlier output would mislead.
            output = run.values.output_over_loop(step, each)
            if each is step:
                output = {**({"ok": True} if says_ok(step) else {}), **output, **added}
            if output:
                run.values.set_output(each, output)
                if is_final:
                    run.add_to_loop(each, items, output)
        if is_final:
            run.values.forget_loop(step)
        run.step_done()

    def _leave_block(self) -> None:
        run = self.run
        left = run.frames.pop()
        if left.owner is not None and left.block == "steps":
            outcomes.end_group(run, run.workflow.all_steps[left.owner], left.caught)
        elif left.owner is not None:
            run.item_done()
        elif left.block != FAILURE_BLOCK and run.ending and run.ending.status == "failed":
            run.frames = [Frame(block=FAILURE_BLOCK)]

    def _skip(self, step: Step, items: tuple[int, ...], why: str) -> None:
        run = self.run
        run.effects.append(Close(run.next_entry(), step, items, "skipped", note=why, is_new=True))
        run.values.forget_outputs([step])

    def _scope(self, step: Step, items: tuple[int, ...], reads: Collection[Path] = ()) -> Scope:
        run = self.run
        decides = ("entity", "state") in reads
        entity = self._entity(step, items, decides) if reads_any(reads, "entity") else None
        return build_scope(run.workflow, run.values.memory, run.frames, run.ending, items, entity)

    def _entity(
        self, step: Step, items: tuple[int, ...], decides: bool = False
    ) -> dict[str, Any] | None:
        if step.entity is not None:
            scope = self._scope(step, items)
            entity_id = render_identifier(step.entity.id, scope)
            look = Look(step.entity.machine, entity_id, decides)
        elif own := self.run.values.memory["start"]["roots"].get("entity"):
            look = Look(own["machine"], own["id"], decides)
        else:
            return None
        seen = self.seen
        if seen is None or (seen.machine, seen.id) != (look.machine, look.id):
            raise _NeedsEntity(look)
        if seen.state is None:
            raise NotFound(f'there is no {look.machine} "{look.id}"', code="unknown_entity")
        return {"machine": seen.machine, "id": seen.id, "state": seen.state, "seq": seen.seq}
