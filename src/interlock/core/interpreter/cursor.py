"""Where a run stands, while one call of `advance` moves it.

Invariants:
- The last frame points at the step being worked on; each earlier one at the step that holds it.
- Open steps all belong to that step. There are several only under `parallel`.
"""

from typing import Any

from msgspec.structs import replace

from interlock.core.interpreter.messages import Effect
from interlock.core.interpreter.values import Output, Values
from interlock.core.interpreter.view import looping_step
from interlock.core.run_state import Progress, RunState
from interlock.definition.workflow import Step, Workflow


class Cursor:
    def __init__(self, workflow: Workflow, state: RunState) -> None:
        self.workflow = workflow
        self.frames = list(state.progress.frames)
        self.open = list(state.progress.open)
        self.entries = state.progress.entries
        self.ending = state.progress.ending
        self.retry_from = state.progress.retry_from
        self.traced_bytes = state.progress.traced_bytes
        self.values = Values(workflow, state.memory)
        self.effects: list[Effect] = []

    def state(self) -> RunState:
        place = (tuple(self.frames), tuple(self.open), self.entries)
        progress = Progress(*place, self.ending, self.retry_from, self.traced_bytes)
        return RunState(progress, self.values.memory)

    def next_entry(self) -> int:
        self.entries += 1
        return self.entries

    def set_frame(self, **changes: Any) -> None:
        self.frames[-1] = replace(self.frames[-1], **changes)

    def remember(
        self, step: Step, items: tuple[int, ...], output: Output, *, is_final: bool = True
    ) -> None:
        """Keep the output of the step that is being worked on, or of one of its items.

        One that a retry of the run would replace is not final, and does not count for its loop.
        """
        self.values.set_output(step, output)
        if self.frames[-1].loop:
            self.values.set_result(step, items[-1], output)
        if is_final:
            self.add_to_loop(step, items, output)

    def add_to_loop(self, step: Step, items: tuple[int, ...], output: Output) -> None:
        if items:
            loop = looping_step(self.workflow, self.frames, items)
            self.values.add_to_loop(loop, items[-1], step, output)

    def item_done(self) -> None:
        if self.frames[-1].loop is None:
            self.step_done()

    def step_done(self) -> None:
        self.set_frame(at=self.frames[-1].at + 1, loop=None)
