"""Which members a message names with `@Name`."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

_FENCE = re.compile(r"[ \t>]*+(?:(?:[-*+]|[0-9]{1,9}[.)])[ \t]++)?(`{3,}+|~{3,}+)(.*)")
_BACKTICKS = re.compile("`+")
_AT_OR_EMPHASIS = re.compile("@|[*_~]+")
_UNDERSCORES = re.compile("_*")

# First letter -> name length, longest first -> name -> member, or None when members share it.
_Directory = dict[str, dict[int, dict[str, str | None]]]


def find_mentions(text: str, members: Mapping[str, str]) -> list[str]:
    """The ids of the members (id -> name) that `text` mentions, in order, each once.

    Whole names match, in any case. The longest wins, and one that two members share mentions
    nobody. Markdown emphasis hides no mention; code spans and fenced blocks hold none.
    """
    if "@" not in text:
        return []
    directory = _directory(members)
    found = (
        member
        for paragraph in _paragraphs(_folded(text))
        if "@" in paragraph
        for member in _mentions(_without_code_spans(paragraph), directory)
    )
    return list(dict.fromkeys(found))


def _folded(text: str) -> str:
    """Keyboards differ in whether an accent is a character of its own."""
    return unicodedata.normalize("NFC", text.casefold())


def _directory(members: Mapping[str, str]) -> _Directory:
    names = [(_folded(name.strip()), member) for member, name in members.items()]
    directory: _Directory = {}
    for name, member in sorted(names, key=lambda entry: -len(entry[0])):
        if name:
            alike = directory.setdefault(name[0], {}).setdefault(len(name), {})
            alike[name] = None if name in alike else member
    return directory


def _paragraphs(text: str) -> Iterator[str]:
    """The prose between blank lines and fenced blocks. An unclosed fence runs to the end."""
    lines: list[str] = []
    fence = ""
    for line in text.split("\n"):
        match = _FENCE.match(line)
        marks, rest = match.groups() if match else ("", "")
        if fence:
            if marks.startswith(fence) and not rest.strip():
                fence = ""
            continue
        if marks and not (marks[0] == "`" and "`" in rest):
            fence = marks
        if fence or not line.strip():
            yield "\n".join(lines)
            lines = []
        else:
            lines.append(line)
    yield "\n".join(lines)


def _without_code_spans(text: str) -> str:
    """Shrink each span, which ends at the next run of as many backticks, to one backtick."""
    runs = [match.span() for match in _BACKTICKS.finditer(text)]
    span_ends: dict[int, int] = {}
    next_end_by_length: dict[int, int] = {}
    for start, end in reversed(runs):
        opening = end - start - _is_escaped(text, start)
        if opening in next_end_by_length:
            span_ends[start] = next_end_by_length[opening]
        next_end_by_length[end - start] = end
    prose, position = [], 0
    for start, _ in runs:
        if start >= position and start in span_ends:
            prose.append(text[position:start])
            position = span_ends[start]
    return "`".join([*prose, text[position:]])


def _is_escaped(text: str, at: int) -> bool:
    start = at
    while start and text[start - 1] == "\\":
        start -= 1
    return (at - start) % 2 == 1


def _mentions(text: str, directory: _Directory) -> Iterator[str]:
    position = 0
    emphasis_starts = -1
    in_underscores = False
    while token := _AT_OR_EMPHASIS.search(text, position):
        start, position = token.span()
        before = text[start - 1] if start else " "
        after = text[position : position + 1]
        if token[0] == "@":
            if before.isspace() or before == "(" or start == emphasis_starts:
                member, position = _name_at(text, position, directory, in_underscores)
                if member is not None:
                    yield member
        elif after.strip() and not _is_word(before) and before != "\\":
            emphasis_starts = position
            in_underscores = in_underscores or "_" in token[0]
        elif "_" in token[0] and not before.isspace() and not _is_word(after):
            in_underscores = False


def _name_at(
    text: str, start: int, directory: _Directory, in_underscores: bool
) -> tuple[str | None, int]:
    """The member whose name is the longest at `start`, and where that name ends."""
    for length, names in directory.get(text[start : start + 1], {}).items():
        end = start + length
        name = text[start:end]
        if name in names and _ends_a_name(text, end, in_underscores):
            return names[name], end
    return None, start


def _ends_a_name(text: str, at: int, in_underscores: bool) -> bool:
    if in_underscores and (closing := _UNDERSCORES.match(text, at)):
        at = closing.end()
    return not _is_word(text[at : at + 1])


def _is_word(character: str) -> bool:
    if not character:
        return False
    return character == "_" or character.isalnum() or unicodedata.category(character)[0] == "M"
