"""Searches of a directed graph, such as the states and edges of a machine."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from interlock.definition.machine import Edge

T = TypeVar("T")


def last_edges(
    exits: Callable[[str], Iterable[Edge]], start: str, stop_at: str | None = None
) -> dict[str, Edge | None]:
    """The last edge of a shortest path to each reachable state, nearest first.

    Whole paths would take quadratic space in a long machine. `path_to` gives one of them.
    A path may end in `stop_at` but not pass it, which is how a rule's `only_after` is checked.
    """
    last: dict[str, Edge | None] = {start: None}
    frontier = deque([start])
    while frontier:
        state = frontier.popleft()
        for edge in () if state == stop_at else exits(state):
            if edge.target not in last:
                last[edge.target] = edge
                frontier.append(edge.target)
    return last


def path_to(state: str, last: Mapping[str, Edge | None]) -> tuple[Edge, ...]:
    path = []
    while edge := last[state]:
        path.append(edge)
        state = edge.source
    return tuple(reversed(path))


def reachable(neighbours: Mapping[T, set[T]], starts: Iterable[T]) -> frozenset[T]:
    """The starts, and everything that can be reached from them."""
    seen = set(starts)
    frontier = list(seen)
    while frontier:
        found = neighbours.get(frontier.pop(), set()) - seen
        seen |= found
        frontier += found
    return frozenset(seen)


def states_leading_to(edges: Iterable[Edge], wanted: Iterable[str]) -> frozenset[str]:
    """The wanted states, and every state from which one of them can be reached."""
    sources: dict[str, set[str]] = {}
    for edge in edges:
        sources.setdefault(edge.target, set()).add(edge.source)
    return reachable(sources, wanted)
