"""Ways through a machine's graph, and the words for them."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence

from interlock.definition.machine import Edge, MachineDefinition

_MOST_LISTED = 20


def states_of(definition: MachineDefinition) -> tuple[str, ...]:
    ends = [state for edge in definition.edges for state in (edge.source, edge.target)]
    return tuple(dict.fromkeys([definition.initial, *ends, *definition.final]))


def shortest_ways(
    exits: Callable[[str], Iterable[Edge]], start: str
) -> dict[str, tuple[Edge, ...]]:
    """A shortest way to each state that can be reached. The way to `start` is empty."""
    ways: dict[str, tuple[Edge, ...]] = {start: ()}
    frontier = deque([start])
    while frontier:
        state = frontier.popleft()
        for edge in exits(state):
            if edge.target not in ways:
                ways[edge.target] = (*ways[state], edge)
                frontier.append(edge.target)
    return ways


def format_way(way: Sequence[Edge]) -> str:
    """`initiated -pay-> paid -deliver-> delivered`."""
    if not way:
        return ""
    return way[0].source + "".join(f" -{edge.event}-> {edge.target}" for edge in way)


def with_article(noun: str) -> str:
    word = noun.lower()
    vowel_sound = word.startswith(tuple("aeiou")) and not word.startswith(("uni", "use", "eu"))
    return f"an {noun}" if vowel_sound else f"a {noun}"


def one_of(names: Iterable[str]) -> str:
    """`"a", "b" or "c"`, without repeats."""
    quoted = [f'"{name}"' for name in dict.fromkeys(names)]
    if len(quoted) > _MOST_LISTED:
        quoted[_MOST_LISTED:] = [f"{len(quoted) - _MOST_LISTED} more"]
    return " or ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
