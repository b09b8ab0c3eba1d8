"""The values that a run remembers, while one call of `advance` changes them."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from interlock.core.run_state import Memory
from interlock.definition.workflow import Step, Workflow, walk

Output = Mapping[str, Any]
UNSURE = "unsure"

# What one item of a loop says for all of them, with the fields that give the details.
_SETBACKS = (
    ("ok", False, ("status",)),
    ("approved", False, ("approver", "approver_name", "approvers", "note")),
    ("failed", True, ("error",)),
    ("timed_out", True, ()),
    ("redacted", True, ()),
)


class Values:
    """The memory that it is given stays as it was: a section is copied when it changes."""

    def __init__(self, workflow: Workflow, memory: Memory) -> None:
        self._workflow = workflow
        self.memory = dict(memory)
        # The (section, name) of each value that was set or forgotten.
        self.changed: set[tuple[str, str]] = set()

    def set_variables(
        self, variables: Mapping[str, Any], unset: Collection[str], *, is_final: bool
    ) -> None:
        """What is set while a failure is handled is not final: a retry of the run takes it back."""
        if not is_final:
            now, kept = self.memory.get("vars", {}), self.memory.get("vars_before", {})
            names = [name for name in (*variables, *unset) if name not in kept]
            before = {name: [now[name]] if name in now else [] for name in names}
            self._store("vars_before", before)
        self._store("vars", variables)
        if unset:
            self._forget("vars", unset)

    def keep_variables(self) -> None:
        self._forget("vars_before", self.memory.get("vars_before", {}))

    def take_back_failure(self) -> None:
        self._forget("failed", self.memory.get("failed", {}))
        before = self.memory.get("vars_before", {})
        self._forget("vars", [name for name, old in before.items() if not old])
        self._store("vars", {name: old[0] for name, old in before.items() if old})
        self.keep_variables()

    def output_of(self, step: Step) -> Output:
        output: Output = self.memory.get("steps", {}).get(step.id, {}).get("output", {})
        return output

    def set_output(self, step: Step, output: Output) -> None:
        # The trace has every output; the run's memory needs only those that something reads.
        if self._workflow.reads_part_of("steps", step.id):
            self._store("steps", {step.id: {"output": output}})

    def set_failed_output(self, step: Step, output: Output) -> None:
        """Only `on_failure` sees it, so that a retry finds the step's output as it was."""
        if self._workflow.reads_part_of("steps", step.id):
            self._store("failed", {step.id: {"output": output}})

    def show_results_so_far(self, step: Step, taken: int) -> None:
        """For `on_failure`, which may have to undo the items of a loop that it broke off."""
        if self._keeps_results(step):
            output = self.memory.get("failed", {}).get(step.id, {}).get("output", {})
            self.set_failed_output(step, {**output, **self.loop_output(step, taken)})

    def hide_from_on_failure(self, steps: Iterable[Step]) -> None:
        """Hide the outputs that these steps gave for an earlier item. A retry sees them again."""
        stale = self.memory.get("steps", {}).keys() - self.memory.get("failed", {}).keys()
        self._store("failed", {step.id: {} for step in steps if step.id in stale})

    def note_unsure(self, step: Step, items: tuple[int, ...]) -> None:
        """A retry of the run makes the call under the same key, and inherits the doubt."""
        self._store(UNSURE, {f"{step.id}{list(items)}": True})

    def is_unsure(self, step: Step, items: tuple[int, ...]) -> bool:
        return UNSURE in self.memory and f"{step.id}{list(items)}" in self.memory[UNSURE]

    def forget_failed_output(self, step: Step) -> None:
        self._forget("failed", [step.id])

    def forget_outputs(self, steps: Iterable[Step]) -> None:
        """In a loop, an output from the previous item must not pass for this one's."""
        self._forget("steps", [step.id for step in walk(steps)])

    def forget_own_outputs(self, steps: Iterable[Step]) -> None:
        """Like `forget_outputs`, but the steps inside these keep theirs."""
        self._forget("steps", [step.id for step in steps])

    def begin_loop(self, step: Step, items: list[Any]) -> None:
        # A loop that a failure cut short has left its results behind.
        self._forget_results(step)
        self._store("items", {step.id: items})

    def add_to_loop(self, loop: Step, index: int, step: Step, output: Output) -> None:
        """Keep what a step gave for one item, for after the loop. Items may end out of order."""
        if not self._workflow.reads_part_of("steps", step.id):
            return
        section = _so_far_section(loop)
        if so_far := self.memory.get(section, {}).get(step.id):
            pair = (so_far["output"], output)
            output = _covering(*pair) if index >= so_far["index"] else _covering(*pair[::-1])
            index = max(index, so_far["index"])
        self._store(section, {step.id: {"index": index, "output": output}})

    def output_over_loop(self, loop: Step, step: Step) -> Output:
        """The last output that a step gave in a loop, with any item's setback."""
        so_far = self.memory.get(_so_far_section(loop), {}).get(step.id, {}).get("output")
        # Of calls made side by side, the one that ended last need not be the last item's.
        latest = {} if so_far and loop.parallel > 1 else self.output_of(step)
        return _covering(so_far, latest) if so_far and latest else so_far or latest

    def set_result(self, step: Step, index: int, output: Output) -> None:
        if self._keeps_results(step):
            self._store(_results_section(step, index), {str(index): output})

    def loop_output(self, step: Step, count: int) -> dict[str, Any]:
        """What a loop adds to its step's output."""
        added: dict[str, Any] = {"count": count}
        if self._keeps_results(step):
            added["results"] = [
                self.memory.get(_results_section(step, i), {}).get(str(i)) for i in range(count)
            ]
        return added

    def forget_loop(self, step: Step) -> None:
        self._forget_results(step)
        self._forget("items", [step.id])

    def _keeps_results(self, step: Step) -> bool:
        return self._workflow.reads_part_of("steps", step.id, "output", "results")

    def _forget_results(self, step: Step) -> None:
        for section, held in list(self.memory.items()):
            if section.startswith(f"results/{step.id}/") or section == _so_far_section(step):
                self._forget(section, held)

    def _store(self, section: str, values: Mapping[str, Any]) -> None:
        if values:
            self.memory[section] = {**self.memory.get(section, {}), **values}
            self.changed.update((section, name) for name in values)

    def _forget(self, section: str, names: Iterable[str]) -> None:
        held = self.memory.get(section, {})
        if gone := {name for name in names if name in held}:
            self.memory[section] = {name: held[name] for name in held if name not in gone}
            self.changed.update((section, name) for name in gone)


def _covering(earlier: Output, later: Output) -> Output:
    output = dict(later)
    for flag, setback, details in _SETBACKS:
        if earlier.get(flag) is setback and later.get(flag) is not setback:
            output[flag] = setback
            output.update((name, earlier[name]) for name in details if name in earlier)
    # A call that may have happened is not hidden by a later refusal.
    if earlier.get("failed") is True and _is_unsure(earlier.get("error")):
        output["error"] = earlier["error"]
    return output


def _is_unsure(error: Any) -> bool:
    return isinstance(error, dict) and error.get("maybe_happened") is True


def _so_far_section(loop: Step) -> str:
    return f"so_far/{loop.id}"


def _results_section(step: Step, index: int) -> str:
    # A section is copied whenever it changes, so a long loop's results are spread over many.
    return f"results/{step.id}/{index // 100}"
