"""The updates for a change in a step's output. They mirror `interpreter/values.py`.

Only the flags that say how a step ended are tracked. Any other field is an unknown, which is
renewed whenever the output changes.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from interlock.core.verifier.graph import Deferred, Graph, Point
from interlock.core.verifier.logic import (
    ALWAYS,
    Formula,
    Successors,
    Transform,
    Update,
    all_of,
    negate,
)
from interlock.core.verifier.symbolic_state import FLAG_VALUES, Place, Run
from interlock.definition.control import UNSUCCESSFUL, Node
from interlock.definition.scope import MISSING


def given(
    place: Place, node: Node, flags: Mapping[str, bool | None]
) -> Iterator[Update | Deferred]:
    """The step's output gets these flags, and keeps its others."""
    yield place.run.renew("steps", node.id)
    for flag, variable in place.run.flags(node).items():
        if flag in flags:
            yield variable.becomes(flags[flag])
    yield from counted(place, node, flags)


def counted(place: Place, node: Node, flags: Mapping[str, Any]) -> Iterator[Update]:
    """These values count toward the step's flags after the loop that `place` is in."""
    for flag in place.run.flags(node):
        if place.loop and flags.get(flag, MISSING) is not MISSING:
            so_far = place.run.flag_so_far(place.loop, node, flag)
            yield Transform(so_far, _followed_by(flags[flag], flag))


def forgotten(run: Run, nodes: Iterable[Node]) -> Iterator[Update | Deferred]:
    for node in nodes:
        if run.workflow.reads_part_of("steps", node.id):
            yield run.renew("steps", node.id)
            yield from (flag.becomes(MISSING) for flag in run.flags(node).values())


def loop_begun(run: Run, loop: Node) -> Iterator[Update]:
    for node, flag in _flags_in(run, loop):
        yield run.flag_so_far(loop.id, node, flag).becomes(MISSING)


def add_loop_end(graph: Graph, place: Place, loop: Node, at: Point, is_whole: Formula) -> Point:
    """Each step in the loop gets its last output, with any item's unsuccessful outcome.

    If a refusal has cut the loop short, a step that the refused item did not run gets none.
    """
    run, defaults = place.run, {**loop.loop_defaults, **loop.success_flags}
    at = graph.then(at, *(run.renew("steps", node.id) for node in loop.subtree))
    for node, flag in _flags_in(run, loop):
        variable, so_far = run.flags(node)[flag], run.flag_so_far(loop.id, node, flag)
        otherwise = defaults.get(flag) if node is loop else MISSING
        merged, restored = graph.point(), ALWAYS
        if node is not loop and is_whole is not ALWAYS:
            restored = negate(all_of(negate(is_whole), variable.equals(MISSING)))
            graph.arc(at, merged, when=negate(restored))
        for earlier in FLAG_VALUES:
            transform = Transform(variable, _preceded_by(earlier, flag, otherwise))
            graph.arc(at, merged, transform, when=all_of(restored, so_far.equals(earlier)))
        at = merged
        if place.loop:
            at = graph.point()
            for value in FLAG_VALUES:
                outward = counted(place, node, {flag: value})
                graph.arc(merged, at, *outward, when=variable.equals(value))
    return at


def _flags_in(run: Run, loop: Node) -> Iterator[tuple[Node, str]]:
    return ((node, flag) for node in loop.subtree for flag in run.flags(node))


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
