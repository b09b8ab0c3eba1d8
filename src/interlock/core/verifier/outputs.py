"""How the outputs of steps change, as the interpreter keeps them.

Only the flags that say how a step ended are followed. Any other field is an unknown, renewed
whenever the output changes.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from interlock.core.verifier.flow import Flow, Later, Point
from interlock.core.verifier.logic import ALWAYS, Formula, Shift, Update, Variable, all_of, negate
from interlock.core.verifier.names import FLAG_VALUES, Names, Place, Run
from interlock.definition.scope import MISSING
from interlock.definition.workflow import Step, walk

# The value of each flag that one item of a loop gives for all of them.
_SETBACKS = {"ok": False, "approved": False, "failed": True, "timed_out": True}
# What the flags of a loop's own step are if none of its items gave them.
_WITHOUT_ITEMS = {"ok": True, "failed": False}


def given(
    names: Names, place: Place, step: Step, flags: Mapping[str, bool | None]
) -> Iterator[Update | Later]:
    """The step's output has these flags, and keeps its others."""
    yield names.renew(place.run, "steps", step.id)
    for flag, variable in names.flags(place.run, step).items():
        if flag in flags:
            yield variable.becomes(flags[flag])
            yield from counted(names, place, step, flag, flags[flag])


def counted(names: Names, place: Place, step: Step, flag: str, value: Any) -> Iterator[Update]:
    """The value counts toward what the step's flag will be after the loop that `place` is in."""
    if place.loop and value is not MISSING and flag in names.flags(place.run, step):
        so_far = names.flag_so_far(place.run, place.loop, step, flag)
        yield Shift(so_far, _Followed(_SETBACKS[flag], value))


def forgotten(names: Names, run: Run, steps: Iterable[Step]) -> Iterator[Update | Later]:
    for step in steps:
        if run.workflow.reads_part_of("steps", step.id):
            yield names.renew(run, "steps", step.id)
            yield from (flag.becomes(MISSING) for flag in names.flags(run, step).values())


def loop_begun(names: Names, run: Run, loop: Step) -> Iterator[Update]:
    for step, flag, _ in _flags_in(names, run, loop):
        yield names.flag_so_far(run, loop.id, step, flag).becomes(MISSING)


def draw_loop_end(
    flow: Flow, names: Names, place: Place, loop: Step, at: Point, is_whole: Formula
) -> Point:
    """Each step in the loop gets the last output that there was, with any item's setback.

    If a refusal has cut the loop short, a step that the refused item did not run gets none.
    """
    run = place.run
    at = flow.then(at, *(names.renew(run, "steps", step.id) for step in walk([loop])))
    for step, flag, variable in _flags_in(names, run, loop):
        so_far, merged = names.flag_so_far(run, loop.id, step, flag), flow.point()
        otherwise = _WITHOUT_ITEMS.get(flag) if step is loop else MISSING
        restored: Formula = ALWAYS
        if step is not loop and is_whole is not ALWAYS:
            restored = negate(all_of(negate(is_whole), variable.equals(MISSING)))
            flow.arc(at, merged, when=negate(restored))
        for earlier in FLAG_VALUES:
            shift = Shift(variable, _Preceded(_SETBACKS[flag], earlier, otherwise))
            flow.arc(at, merged, shift, when=all_of(restored, so_far.equals(earlier)))
        at = merged
        if place.loop:
            at = flow.point()
            for value in FLAG_VALUES:
                outward = counted(names, place, step, flag, value)
                flow.arc(merged, at, *outward, when=variable.equals(value))
    return at


def _flags_in(names: Names, run: Run, loop: Step) -> Iterator[tuple[Step, str, Variable]]:
    for step in walk([loop]):
        yield from ((step, *flag) for flag in names.flags(run, step).items())


def _covering(setback: bool, earlier: Any, later: Any) -> Any:
    return earlier if earlier is setback or later is MISSING else later


# These are values rather than closures, so that the copies of a loop's body share their diagrams.


@dataclass(frozen=True)
class _Followed:
    setback: bool
    later: Any

    def __call__(self, earlier: Any) -> list[Any]:
        return [_covering(self.setback, earlier, self.later)]


@dataclass(frozen=True)
class _Preceded:
    setback: bool
    earlier: Any
    otherwise: Any

    def __call__(self, later: Any) -> list[Any]:
        value = _covering(self.setback, self.earlier, later)
        return [self.otherwise if value is MISSING else value]
