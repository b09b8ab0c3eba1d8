"""Phrases for messages about machines and workflows."""

from collections.abc import Iterable, Sequence

from interlock.definition.machine import Edge
from interlock.formats.suggest import did_you_mean, unseen_difference

_MOST_LISTED = 20
# The limit for one file. Each suggestion compares a name with every state or event.
MOST_SUGGESTIONS = 20


def format_path(path: Sequence[Edge]) -> str:
    """`initiated -pay-> paid -deliver-> delivered`, without the middle of a very long one."""
    if len(path) > 2 * _MOST_LISTED:
        return f"{format_path(path[:_MOST_LISTED])} ... {format_path(path[-_MOST_LISTED:])}"
    if not path:
        return ""
    return path[0].source + "".join(f" -{edge.event}-> {edge.target}" for edge in path)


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
