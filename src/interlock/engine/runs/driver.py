"""Feeds the interpreter and carries out its effects, inside one transaction.

Inside steps are done on the spot, so a run that has only those starts and ends in one commit.
Everything else becomes a task, and the driver is gone until that task comes due.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from random import Random
from typing import Any

from msgspec.structs import replace

from interlock.core.arguments import Arguments, render_arguments
from interlock.core.interpreter import advance
from interlock.core.interpreter.messages import (
    Close,
    Effect,
    Failed,
    Finish,
    Input,
    Look,
    Outcome,
    Pause,
    Perform,
    Proceed,
    Report,
    Seen,
)
from interlock.core.interpreter.view import scope_of
from interlock.core.redaction import Redactor
from interlock.core.run_state import Ending, OpenStep, RunState
from interlock.definition.workflow import Workflow
from interlock.engine.authority import owners
from interlock.engine.entities import queue, waitlists
from interlock.engine.kernel.call_slots import service_of
from interlock.engine.kernel.tasks import (
    CallTask,
    PerformTask,
    StepTask,
    WaitTask,
    add_task,
    advance_at,
    advance_soon,
    step_task_id,
)
from interlock.engine.kernel.work import Work
from interlock.engine.runs import memory, trace
from interlock.engine.runs.action import InsideAction, StepContext, Waiting, WaitingAction
from interlock.engine.runs.finalizer import finish
from interlock.errors import Refusal
from interlock.store.entities import ENTITIES
from interlock.store.runs import RUNS, RunRow
from interlock.store.signals import Settled
from interlock.store.tasks import NEVER, TASKS, TaskRow, tasks_of_run

_JITTER = 0.2


class Driver:
    def __init__(
        self, work: Work, run: RunRow, workflow: Workflow, state: RunState, *, is_new: bool = False
    ) -> None:
        self.work = work
        self.run = run
        self.workflow = workflow
        self.state = state
        self._is_new = is_new
        self._has_looked = False
        self._status = run.status
        self._changed: set[tuple[str, str]] = set()
        self._inputs: deque[Input] = deque()
        self._ending: Ending | None = None
        resume_url = state.roots["run"].get("resume_url")
        self.redactor = Redactor([resume_url.rpartition("/")[2]] if resume_url else [])

    @classmethod
    async def load(cls, work: Work, run_id: str) -> Driver:
        run = await RUNS.require(work.tx, run_id)
        workflow = await work.node.catalog.definition(work.tx, run)
        return cls(work, run, workflow, await memory.load_state(work, run))

    def open_step(self, entry: int) -> OpenStep:
        return next(opened for opened in self.state.progress.open if opened.entry == entry)

    async def feed(self, given: Input) -> RunRow:
        """Go as far as possible, save, and return the run as it then stands."""
        self._inputs.append(given)
        return await self._drive()

    async def report(self, task: TaskRow, outcome: Outcome) -> RunRow:
        """End a call's task with the outcome of its step."""
        TASKS.delete(self.work.tx, task.id)
        return await self.feed(Report(StepTask.of(task).entry, outcome))

    async def perform(self, entry: int) -> RunRow:
        opened = self.open_step(entry)
        if await self._needs_host(opened):
            self.work.require_fresh_rosters()
        await self._begin(opened)
        return await self._drive()

    async def resume(self, task: TaskRow) -> RunRow:
        opened = self.open_step(StepTask.of(task).entry)
        if await self._needs_host(opened) and not isinstance(task.signal, Settled):
            self.work.require_fresh_rosters()
        await self._take(opened, self._resume_action(opened, task))
        return await self._drive()

    async def _drive(self) -> RunRow:
        while self._inputs and self._ending is None:
            # A step can end its own run, by starting one that replaces it.
            if (stored := await RUNS.require(self.work.tx, self.run.id)).finished_at is not None:
                return stored
            moved = advance(self.workflow, self.state, self._inputs.popleft(), self.work.limits)
            self.state = moved.state
            self._changed |= moved.changed
            for effect in moved.effects:
                await self._apply(effect)
        return await self._save()

    async def _apply(self, effect: Effect) -> None:
        work = self.work
        if isinstance(effect, Perform):
            await self._schedule(effect)
        elif isinstance(effect, Close):
            await self._close(effect)
        elif isinstance(effect, Finish):
            self._ending = effect.ending
        elif isinstance(effect, Pause) and work.spend_step():
            self._inputs.append(Proceed())
        # The first is always answered, or a job with no turns left would get nowhere.
        elif isinstance(effect, Look) and (not self._has_looked or work.spend_step()):
            self._has_looked = True
            await self._look(effect)
        else:
            advance_soon(work, self.run.id)
            self._status = "pending"

    async def _look(self, look: Look) -> None:
        work = self.work
        entity = await ENTITIES.get(work.tx, look.machine, look.id)
        if look.decides and entity and entity.hold:
            task = advance_at(work, self.run.id, NEVER)
            await queue.join(work, look.machine, look.id, self.run.id, task.id)
            self._status = "waiting"
        else:
            found = (entity.state, entity.last_seq) if entity else (None,)
            self._inputs.append(Seen(look.machine, look.id, *found))

    async def _close(self, close: Close) -> None:
        shown = self.redactor.value(close.output)
        size = await trace.close_entry(self.work, self.run.id, close, shown)
        progress, values = self.state
        self.state = RunState(replace(progress, traced_bytes=progress.traced_bytes + size), values)

    async def _schedule(self, perform: Perform) -> None:
        work, opened = self.work, perform.open
        step = self.workflow.all_steps[opened.step]
        outside = bool(step.spec and step.spec.outside)
        if opened.attempt == 1:
            trace.open_entry(work, self.run.id, step, opened)
        at_once = not outside and not perform.pause and self._has_turn(opened)
        if at_once and not (work.node.host and await self._needs_host(opened)):
            await self._begin(opened)
            return
        due_at = work.now + self._pause_ms(perform)
        kind = CallTask if outside else PerformTask
        service = service_of(step, scope_of(self.workflow, self.state, opened)) if outside else None
        self._add_task(kind(opened.entry), due_at, service)
        if perform.failure:
            note = f"attempt {opened.attempt - 1} failed: {perform.failure.message}"
            await self._show_waiting(opened, Waiting(due_at, note))
        else:
            self._status = "pending"

    def _has_turn(self, opened: OpenStep) -> bool:
        """A step shares the turn of the look at its entity, so no writer comes between the two."""
        return self.work.spend_step() if opened.entity is None else self.work.takes_steps

    def _pause_ms(self, perform: Perform) -> int:
        """Runs that failed together spread out, and the same run always pauses alike."""
        if not perform.pause:
            return 0
        chance = Random(f"{self.run.seq}:{perform.open.entry}:{perform.open.attempt}")
        seconds = perform.pause * (1 + chance.random() * _JITTER)
        return int(min(seconds, self.work.limits.wait_seconds) * 1000)

    async def _needs_host(self, opened: OpenStep) -> bool:
        """A transition may make an outside call, so it too waits for the host's member lists."""
        step, entity = self.workflow.all_steps[opened.step], opened.entity
        if not (self.work.host and step.action == "transition" and entity):
            return False
        machine = (await self.work.node.catalog.loadable_machines(self.work.tx)).get(
            entity["machine"]
        )
        return machine is not None and any(edge.effect for edge in machine.edges)

    async def _begin(self, opened: OpenStep) -> None:
        # If the step ends its own run, the finalizer must find it open.
        stored = await RUNS.require(self.work.tx, self.run.id)
        RUNS.put(self.work.tx, replace(stored, progress=self.state.progress))
        await self._take(opened, self._begin_action(opened))

    async def _begin_action(self, opened: OpenStep) -> Outcome | Waiting:
        await self.require_authority(outside=False)
        action, context = self._prepare(opened, render_arguments)
        shown = self.redactor.value(context.args)
        await trace.record_attempt(self.work, self.run.id, opened, shown)
        return await action.begin(context)

    async def _resume_action(self, opened: OpenStep, task: TaskRow) -> Outcome | Waiting:
        # What has happened already is recorded, whatever has become of the owner since.
        if not isinstance(task.signal, Settled):
            await self.require_authority(outside=False)
        # The step has begun, so a field that it does not read again cannot fail it.
        action, context = self._prepare(opened, Arguments)
        assert isinstance(action, WaitingAction)
        return await action.resume(context, WaitTask.of(task).own, task.signal)

    async def require_authority(self, *, outside: bool) -> None:
        await owners.require_authority(self.work, self.run.owner, self.run.channel, outside=outside)

    def _prepare(
        self, opened: OpenStep, render: Callable[..., Mapping[str, Any]]
    ) -> tuple[InsideAction, StepContext]:
        step = self.workflow.all_steps[opened.step]
        assert step.spec is not None
        action = self.work.node.actions[step.spec.name]
        assert isinstance(action, InsideAction)
        scope = scope_of(self.workflow, self.state, opened)
        args = render(step.spec.fields, step.args, scope)
        task_id = step_task_id(self.run.id, opened.entry)
        context = StepContext(
            self.work, self.run, self.workflow, step, opened, scope, args, task_id
        )
        return action, context

    async def _take(self, opened: OpenStep, attempt: Awaitable[Outcome | Waiting]) -> None:
        try:
            result = await attempt
        except Refusal as error:
            result = Failed(error.code, self.redactor.text(error.message))
        if not isinstance(result, Waiting):
            self._inputs.append(Report(opened.entry, result))
        elif (await RUNS.require(self.work.tx, self.run.id)).finished_at is None:
            self._add_task(WaitTask(opened.entry, result.data), result.until)
            await self._show_waiting(opened, result)

    def _add_task(self, data: StepTask, due_at: int, service: str | None = None) -> None:
        task_id = step_task_id(self.run.id, data.entry)
        add_task(self.work, task_id, due_at, data, run=self.run.id, service=service)

    async def _show_waiting(self, opened: OpenStep, waiting: Waiting) -> None:
        self._status = waiting.status
        until = None if waiting.until == NEVER else waiting.until
        changes = {"status": waiting.status, "waiting_until": until, "output": waiting.output}
        await trace.update(self.work, self.run.id, opened.entry, [waiting.note], **changes)

    async def _save(self) -> RunRow:
        work, values = self.work, self.state.memory
        stored = await RUNS.require(work.tx, self.run.id)
        if stored.finished_at is not None:
            return stored
        memory.put_away(work, stored)
        opened = self.state.progress.open
        if opened and self.workflow.all_steps[opened[0].step].parallel > 1:
            self._status = await _status_of_calls(work, stored.id)
        run = replace(stored, status=self._status, progress=self.state.progress)
        # Only a failed run is ever taken up again.
        if self._changed and (self._ending is None or self._ending.status == "failed"):
            memory.save_values(work, run.id, values, self._changed)
            run = replace(run, revision=work.tx.next_seq())
        if self._ending is not None:
            variables = values.get("vars", {})
            return await finish(work, run, self._ending, variables, never_waited=self._is_new)
        if run.status in ("pending", "running") and any(f.loop for f in run.progress.frames):
            memory.keep_at_hand(work, run, values)
        if not self._is_new:
            run = replace(run, moved_seq=work.tx.next_seq())
        if self.workflow.entity and not self._is_new and run.status.startswith("waiting"):
            await waitlists.move_on(work, run.id)
        return RUNS.put(work.tx, run)


async def _status_of_calls(work: Work, run: str) -> str:
    """Of several calls at once, the busiest gives the run its status."""
    tasks = await tasks_of_run(work.tx, run)
    if any(task.holder for task in tasks):
        return "running"
    return "pending" if any(task.due_at <= work.now for task in tasks) else "waiting"
