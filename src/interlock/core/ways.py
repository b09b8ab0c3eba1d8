"""Paths through a machine's graph, which messages call ways, and helpers for those messages."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence

from interlock.definition.machine import Edge, MachineDefinition
from interlock.definition.suggest import did_you_mean, unseen_difference

_MOST_LISTED = 20
# The limit for one file. Each suggestion compares a name with every state or event.
MOST_SUGGESTIONS = 20


def states_of(definition: MachineDefinition) -> tuple[str, ...]:
    ends = [state for edge in definition.edges for state in (edge.source, edge.target)]
    return tuple(dict.fromkeys([definition.initial, *ends, *definition.final]))


def last_edges(exits: Callable[[str], Iterable[Edge]], start: str) -> dict[str, Edge | None]:
    """The last edge of a shortest way to each reachable state, nearest first.

    Whole ways would take quadratic space in a long machine. `way_to` gives one of them.
    """
    last: dict[str, Edge | None] = {start: None}
    frontier = deque([start])
    while frontier:
        for edge in exits(frontier.popleft()):
            if edge.target not in last:
                last[edge.target] = edge
                frontier.append(edge.target)
    return last


def way_to(state: str, last: Mapping[str, Edge | None]) -> tuple[Edge, ...]:
    way = []
    while edge := last[state]:
        way.append(edge)
        state = edge.source
    return tuple(reversed(way))


def reachable(neighbours: Mapping[str, set[str]], starts: Iterable[str]) -> frozenset[str]:
    """The starts, and every state that can be reached from them."""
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


def format_way(way: Sequence[Edge]) -> str:
    """`initiated -pay-> paid -deliver-> delivered`, without the middle of a very long one."""
    if len(way) > 2 * _MOST_LISTED:
        return f"{format_way(way[:_MOST_LISTED])} ... {format_way(way[-_MOST_LISTED:])}"
    if not way:
        return ""
    return way[0].source + "".join(f" -{edge.event}-> {edge.target}" for edge in way)


def with_article(noun: str) -> str:
    word = noun.lower()
    vowel_sound = word.startswith(tuple("aeiou")) and not word.startswith(("uni", "use", "eu"))
    return f"an {noun}" if vowel_sound else f"a {noun}"


def one_of(names: Iterable[str]) -> str:
    """`"a", "b" or "c"`, without repeats."""
    distinct = list(dict.fromkeys(names))
    quoted = [f'"{name}"' for name in distinct[:_MOST_LISTED]]
    if len(distinct) > _MOST_LISTED:
        quoted.append(f"{len(distinct) - _MOST_LISTED} more")
    return " or ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def did_you_mean_one_of(name: str, known: Iterable[str]) -> str | None:
    """The hint, if one of `known` is near."""
    near = did_you_mean(name, known)
    return near and f'did you mean "{near}"?{unseen_difference(name, near)}'
