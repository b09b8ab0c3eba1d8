"""The updates for a change in a step's output. They mirror `interpreter/values.py`.

Only the flags that say how a step ended are tracked. Any other field is an unknown, which is
renewed whenever the output changes.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from interlock.core.verifier.flow import Flow, Later, Point
from interlock.core.verifier.logic import (
    ALWAYS,
    Formula,
    Shift,
    Successors,
    Update,
    Variable,
    all_of,
    negate,
)
from interlock.core.verifier.names import FLAG_VALUES, Names, Place, Run
from interlock.definition.control import UNSUCCESSFUL, Node
from interlock.definition.scope import MISSING


def given(
    names: Names, place: Place, node: Node, flags: Mapping[str, bool | None]
) -> Iterator[Update | Later]:
    """The step's output gets these flags, and keeps its others."""
    yield names.renew(place.run, "steps", node.id)
    for flag, variable in names.flags(place.run, node).items():
        if flag in flags:
            yield variable.becomes(flags[flag])
    yield from counted(names, place, node, flags)


def counted(names: Names, place: Place, node: Node, flags: Mapping[str, Any]) -> Iterator[Update]:
    """These values count toward the step's flags after the loop that `place` is in."""
    for flag in names.flags(place.run, node):
        if place.loop and flags.get(flag, MISSING) is not MISSING:
            so_far = names.flag_so_far(place.run, place.loop, node, flag)
            yield Shift(so_far, _followed_by(flags[flag], flag))


def forgotten(names: Names, run: Run, nodes: Iterable[Node]) -> Iterator[Update | Later]:
    for node in nodes:
        if run.workflow.reads_part_of("steps", node.id):
            yield names.renew(run, "steps", node.id)
            yield from (flag.becomes(MISSING) for flag in names.flags(run, node).values())


def loop_begun(names: Names, run: Run, loop: Node) -> Iterator[Update]:
    for node, flag, _ in _flags_in(names, run, loop):
        yield names.flag_so_far(run, loop.id, node, flag).becomes(MISSING)


def draw_loop_end(
    flow: Flow, names: Names, place: Place, loop: Node, at: Point, is_whole: Formula
) -> Point:
    """Each step in the loop gets its last output, with any item's unsuccessful outcome.

    If a refusal has cut the loop short, a step that the refused item did not run gets none.
    """
    run, defaults = place.run, {**loop.loop_defaults, **loop.success_flags}
    at = flow.then(at, *(names.renew(run, "steps", node.id) for node in loop.subtree))
    for node, flag, variable in _flags_in(names, run, loop):
        so_far, merged = names.flag_so_far(run, loop.id, node, flag), flow.point()
        otherwise = defaults.get(flag) if node is loop else MISSING
        restored: Formula = ALWAYS
        if node is not loop and is_whole is not ALWAYS:
            restored = negate(all_of(negate(is_whole), variable.equals(MISSING)))
            flow.arc(at, merged, when=negate(restored))
        for earlier in FLAG_VALUES:
            shift = Shift(variable, _preceded_by(earlier, flag, otherwise))
            flow.arc(at, merged, shift, when=all_of(restored, so_far.equals(earlier)))
        at = merged
        if place.loop:
            at = flow.point()
            for value in FLAG_VALUES:
                outward = counted(names, place, node, {flag: value})
                flow.arc(merged, at, *outward, when=variable.equals(value))
    return at


def _flags_in(names: Names, run: Run, loop: Node) -> Iterator[tuple[Node, str, Variable]]:
    for node in loop.subtree:
        yield from ((node, *flag) for flag in names.flags(run, node).items())


def _merged(flag: str, earlier: Any, later: Any) -> Any:
    return earlier if earlier is UNSUCCESSFUL[flag] or later is MISSING else later


@cache
def _followed_by(later: Any, flag: str) -> Successors:
    return lambda earlier: [_merged(flag, earlier, later)]


@cache
def _preceded_by(earlier: Any, flag: str, otherwise: Any) -> Successors:
    return lambda later: [
        otherwise if (value := _merged(flag, earlier, later)) is MISSING else value
    ]
