"""Finds the members that a message mentions with `@Name`."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate
from string import ascii_letters, digits
from typing import NamedTuple

from interlock.formats.text import MARKS, WORD_SORTS, Sort, comparable, is_word_boundary, sort_of

_FENCE = re.compile(r"[ \t>]*+(?:(?:[-*+]|[0-9]{1,9}[.)])[ \t]++)?(`{3,}+|~{3,}+)(.*)")
_BACKTICKS = re.compile("`+")
_HTML_CODE = re.compile(r"<(code|pre)\b[^<>]*+>[^<]*+</\1>")
# A URL is taken whole, so that an `@` in it is never looked at.
_TOKEN = re.compile(r"@|_+|(?:://|\bwww\.)[-a-z0-9._~:/?#@!$&*+,;=%]*+")
# After a name: the rest of a domain, of a package's path, or of an address such as @ann@host.org.
_ADDRESS_GOES_ON = re.compile(
    r"(?:-[-a-z0-9]{1,100}+)?(?:\.[a-z][a-z0-9]|/[a-z0-9]|/\*(?!\*)|@[-a-z0-9]++\.[a-z])"
)
_AFTER_A_HANDLE = re.compile(r"(?<![\w/])@[^\s/@]++/\Z")
_LONGEST_HANDLE = 100
_PLAIN_FORMS = {
    **{ord(plain) + 0xFEE0: plain for plain in f"@_{ascii_letters}{digits}"},
    ord("﹫"): "@",
    # Half-width katakana.
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF66, 0xFFA0)},
    # Editors put these marks of writing direction around a name in another script.
    **dict.fromkeys((0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A))),
}
_UNDERSCORES = re.compile("_*")

# Plain text, or a filled template in parts: what its author wrote, a value, and so on.
Text = str | tuple[str, ...]

# First letter -> name length, longest first -> name -> member, or None when members share it.
_Directory = dict[str, dict[int, dict[str, str | None]]]


class _Mention(NamedTuple):
    start: int
    end: int
    member: str


def has_at_sign(text: Text) -> bool:
    return any(sign in "".join(_parts(text)) for sign in "@＠﹫")


def find_mentions(text: Text, members: Mapping[str, str]) -> list[str]:
    """The ids of the members (id -> name) that `text` mentions, in order, each once.

    Whole names match, in any case. The longest wins, and one that two members share mentions
    nobody. An `@` that is part of an address, a path or code is no mention, and any other is.
    For a name that a template's author wrote, the template alone decides that.
    """
    if not has_at_sign(text):
        return []
    directory, parts = _directory(members), [folded(part) for part in _parts(text)]
    found = _filled_in(parts, directory) if len(parts) > 1 else _scan(parts[0], directory)
    return list(dict.fromkeys(each.member for each in found))


def _parts(text: Text) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else text


def _filled_in(parts: list[str], directory: _Directory) -> list[_Mention]:
    """Find names from values in the whole text, and the author's names without the values."""
    text, starts = "".join(parts), [0, *accumulate(map(len, parts))]
    found = {}
    for each in _scan(text, directory):
        part = bisect_right(starts, each.start) - 1
        if part % 2 or each.end > starts[part + 1]:
            found[each.start] = each
    # "%" continues a URL, but not a word or an address. After a slash, any value continues a path.
    bare = list(parts)
    bare[1::2] = ["x" if written.endswith("/") else "%" for written in parts[:-1:2]]
    bare_starts = [0, *accumulate(map(len, bare))]
    for start, end, member in _scan("".join(bare), directory):
        part = bisect_right(bare_starts, start) - 1
        shift = starts[part] - bare_starts[part]
        # A value may still make a longer word of the name, as in `@agent{{n}}`.
        if _ends_a_name(text, min(end + shift, len(text)), in_underscores=True):
            found.setdefault(start + shift, _Mention(start + shift, end + shift, member))
    return sorted(found.values())


def _scan(text: str, directory: _Directory) -> Iterator[_Mention]:
    for offset, paragraph in _paragraphs(text):
        if "@" in paragraph:
            prose = _HTML_CODE.sub(lambda code: "`" * len(code[0]), _without_code_spans(paragraph))
            for start, end, member in _mentions(prose, directory):
                yield _Mention(offset + start, offset + end, member)


def folded(text: str) -> str:
    """The form in which names match: keyboards differ in letters' width and in accents."""
    if text.isascii():
        return text.lower()
    # The Turkish İ folds to an i with a second dot.
    return comparable(text.translate(_PLAIN_FORMS).casefold().replace("i\u0307", "i"))


def _directory(members: Mapping[str, str]) -> _Directory:
    names = [(folded(name.strip()), member) for member, name in members.items()]
    directory: _Directory = {}
    for name, member in sorted(names, key=lambda entry: -len(entry[0])):
        if name:
            alike = directory.setdefault(name[0], {}).setdefault(len(name), {})
            alike[name] = None if name in alike else member
    return directory


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """The prose between blank lines and fenced blocks, with its offset.

    An unclosed fence runs to the end.
    """
    lines: list[str] = []
    fence = ""
    start = next_line = 0
    for line in text.split("\n"):
        if not lines:
            start = next_line
        next_line += len(line) + 1
        match = _FENCE.match(line)
        marks, rest = match.groups() if match else ("", "")
        if fence:
            if marks.startswith(fence) and not rest.strip():
                fence = ""
            continue
        if marks and not (marks[0] == "`" and "`" in rest):
            fence = marks
        if fence or not line.strip():
            yield start, "\n".join(lines)
            lines = []
        else:
            lines.append(line)
    yield start, "\n".join(lines)


def _without_code_spans(text: str) -> str:
    """Fill each span, which ends at the next run of as many backticks, with backticks."""
    runs = [match.span() for match in _BACKTICKS.finditer(text)]
    span_ends: dict[int, int] = {}
    next_end_by_length: dict[int, int] = {}
    for start, end in reversed(runs):
        opening = end - start - _is_escaped(text, start)
        if opening in next_end_by_length:
            span_ends[start] = next_end_by_length[opening]
        next_end_by_length[end - start] = end
    prose: list[str] = []
    position = 0
    for start, _ in runs:
        if start >= position and start in span_ends:
            prose += (text[position:start], "`" * (span_ends[start] - start))
            position = span_ends[start]
    return "".join([*prose, text[position:]])


def _is_escaped(text: str, at: int) -> bool:
    start = at
    while start and text[start - 1] == "\\":
        start -= 1
    return (at - start) % 2 == 1


def _mentions(text: str, directory: _Directory) -> Iterator[_Mention]:
    position, name_end = 0, -1
    in_underscores = False
    while token := _TOKEN.search(text, position):
        start, position = token.span()
        if token[0] == "@":
            # `@ann@bob` and `@Ann Lee/@bob` are lists of names.
            is_listed = start == name_end or (start == name_end + 1 and text[name_end] == "/")
            if is_listed or not _is_inside_address(text, start):
                member, end = _name_at(text, position, directory, in_underscores)
                if end > position and not _ADDRESS_GOES_ON.match(text, end):
                    position = name_end = end
                    if member is not None:
                        yield _Mention(start, end, member)
        elif token[0][0] == "_":
            before, after = text[start - 1 : start], text[position : position + 1]
            if after.strip() and not _ends_in_local_part(text, start) and before != "\\":
                in_underscores = True
            elif before.strip() and not (after and sort_of(after) in WORD_SORTS):
                in_underscores = False


def _is_inside_address(text: str, at: int) -> bool:
    """Whether what comes before the `@` makes it part of an address or a path."""
    before = text[at - 1 : at]
    if before == "/":
        return not _AFTER_A_HANDLE.search(text, max(at - _LONGEST_HANDLE, 0), at)
    return before == "\\" or _ends_in_local_part(text, at)


def _ends_in_local_part(text: str, at: int) -> bool:
    """Scripts with no capitals write `@name` straight after a word or a prefix."""
    earliest = max(at - _LONGEST_HANDLE, 0)
    while at > earliest and (text[at - 1] == "_" or sort_of(text[at - 1]) in MARKS):
        at -= 1
    last = text[at - 1 : at]
    return last.islower() or last.isdecimal()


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
    last = text[at - 1]
    if in_underscores and (closing := _UNDERSCORES.match(text, at)):
        at = closing.end()
    following = text[at : at + 1]
    if not following or (sort := sort_of(following)) not in WORD_SORTS:
        return True
    # Korean joins particles to a name, as Arabic or Hindi may to a Latin one.
    is_suffix = sort is Sort.HANGUL or (
        sort is Sort.LETTER and last.islower() and not following.islower()
    )
    return is_suffix or (sort_of(last) in WORD_SORTS and is_word_boundary(sort_of(last), sort))
