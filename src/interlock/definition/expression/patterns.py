r"""`matches`: RE2, which takes linear time, with `\b`, `\w`, `\d` and `\s` for every script.

RE2 knows those for ASCII only, and has no look-around to build them from. So other text is
annotated before it is searched. Each code point becomes four: `EDGE SORT code-point EDGE`.

- SORT says whether it is a letter, a digit and so on, and a class such as `\w` tests that.
- Two EDGEs meet between code points. One is a word character and the other is not exactly where
  a word starts or ends, and a line break has line breaks as its edges. RE2's own `\b`, `\B`, `^`
  and `$` are therefore right as they stand.

The pattern is rewritten to match four code points wherever it matched one.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from interlock.definition.expression.effort import spend, spend_on_text
from interlock.definition.expression.errors import BadOperand
from interlock.formats.text import WORD_SORTS, Sort, comparable, is_word_boundary, sort_of, utf8
from interlock.limits import KIB

_LONGEST_PATTERN = 4 * KIB
_MEMORY = 512 * KIB
_ANNOTATED_MEMORY = 8 * _MEMORY
_COUNT = re.compile(r"\{[0-9]")
_NEEDS_ANNOTATING = re.compile(r"\\[bBwWdDsS]|\[:")
_SPELLS_A_MARK = re.compile(r"\\x\{0*(?:fe0[ef]|3[0-6][0-9a-f])\}", re.IGNORECASE)

_ALL = frozenset(Sort)
_DIGITS = frozenset((Sort.DIGIT,))
_SPACES = frozenset((Sort.SPACE, Sort.NEWLINE))
_LETTERS = WORD_SORTS - {Sort.DIGIT, Sort.CONNECTOR}
_CLASSES = {
    spelling: chosen
    for names, sorts in (
        ((r"\w", "[:word:]"), WORD_SORTS),
        ((r"\d", "[:digit:]"), _DIGITS),
        ((r"\s", "[:space:]"), _SPACES),
        (("[:alpha:]",), _LETTERS),
        (("[:alnum:]",), _LETTERS | _DIGITS),
    )
    for name in names
    for spelling, chosen in (
        (name, sorts),
        (name.replace("[:", "[:^") if name[0] == "[" else name.upper(), _ALL - sorts),
    )
}
_CASED = {"[:upper:]": r"\p{Lu}", "[:lower:]": r"\p{Ll}"}

# These read only patterns that RE2 has accepted.
_NAMED_CLASS = r"\[:\^?[a-z]+:\]|\\[pP](?:\{[^}]*\}|.)|\\[wWdDsS]"
_ONE = r"\\x\{[^}]*\}|\\x..|\\[0-7]{1,3}|\\.|."
_CLASS_ITEM = re.compile(rf"({_NAMED_CLASS})|({_ONE})(?:-({_ONE}))?", re.DOTALL)
_NUMBER = "(?:0|[1-9][0-9]{0,8})"
_TOKEN = re.compile(
    rf"""(?P<kept>\\[bBAz]|\(\?(?:P?<[^>]*>|[-a-zA-Z]*[:)])|[()|^$*+?]|\{{{_NUMBER}(?:,{_NUMBER}?)?\}})
    |\\Q(?P<quoted>.*?)(?:\\E|\Z)
    |\[(?P<negated>\^?+)(?P<items>\]?+(?:\[:\^?[a-z]+:\]|\\.|[^\]])*+)\]
    |(?P<one>{_NAMED_CLASS}|{_ONE})""",
    re.VERBOSE | re.DOTALL,
)
_ANY = "(?s:.)"


def matches(text: str, pattern: str) -> bool:
    program = compile_pattern(pattern)
    if not _SPELLS_A_MARK.search(pattern):
        text = comparable(text)
        if (plain := comparable(pattern)) != pattern:
            program, pattern = compile_pattern(plain), plain
    # At worst each byte meets each part of the pattern, which a count such as {20} multiplies.
    parts = program.programsize if _COUNT.search(pattern) else len(pattern)
    spend_on_text(len(utf8(text)) * parts)
    if not text.isascii() and _NEEDS_ANNOTATING.search(pattern):
        spend(len(text))
        program, text = _compile_for_annotated(pattern), _annotated(text)
    return program.search(utf8(text)) is not None


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> Any:
    """An RE2 program; `BadOperand` if the pattern is invalid or too big."""
    if len(pattern) > _LONGEST_PATTERN:
        raise BadOperand(f"the pattern is longer than {_LONGEST_PATTERN} characters")
    return _compile(pattern, _MEMORY)


@lru_cache(maxsize=64)
def _compile_for_annotated(pattern: str) -> Any:
    rewritten = "".join(map(_rewritten, _TOKEN.finditer(pattern)))
    # A search must not start inside a group of four.
    return _compile(rf"\A{_annotated_one(_ALL, _ANY)}*?(?:{rewritten})", _ANNOTATED_MEMORY)


def _compile(pattern: str, memory: int) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = memory
    try:
        return re2.compile(utf8(pattern), options)
    except re2.error as error:
        cause = error.args[0]
        reason = cause.decode(errors="replace") if isinstance(cause, bytes) else cause
        raise BadOperand(f"the pattern is not valid: {reason[:100]}") from None


def _annotated(text: str) -> str:
    sorts = list(map(sort_of, text))
    edges = list(map(_edges, pairwise([Sort.OTHER, *sorts, Sort.OTHER])))
    # The two ends of the text have one edge each, and to RE2 no word lies beyond them.
    first, last = (edges[0][1], edges[-1][0])
    return first + "".join(map("".join, zip(sorts, text, [*edges[1:-1], last], strict=True)))


@cache
def _edges(sorts: tuple[Sort, Sort]) -> str:
    before, after = ("\n" if sort is Sort.NEWLINE else " " for sort in sorts)
    if not is_word_boundary(*sorts):
        return before + after
    return "w" + after if sorts[0] in WORD_SORTS else before + "w"


def _rewritten(token: re.Match[str]) -> str:
    if token["kept"]:
        return token[0]
    if token["quoted"] is not None:
        return "".join(_annotated_one(_ALL, _escaped(each)) for each in token["quoted"])
    if token["items"] is not None:
        return _class(token["items"], negated=bool(token["negated"]))
    if token[0] in _CLASSES:
        return _annotated_one(_CLASSES[token[0]], _ANY)
    return _annotated_one(_ALL, "." if token[0] == "." else _escaped(token[0]))


def _class(items: str, *, negated: bool) -> str:
    sorts: set[Sort] = set()
    rest = ""
    for named, low, high in _CLASS_ITEM.findall(items):
        if named in _CLASSES:
            sorts |= _CLASSES[named]
        else:
            rest += _CASED.get(named, named) or "-".join(map(_escaped, filter(None, (low, high))))
    if negated:
        return _annotated_one(_ALL - sorts, f"[^{rest}]" if rest else _ANY)
    others = f"|{_annotated_one(_ALL, f'[{rest}]')}" if rest else ""
    return f"(?:{_annotated_one(sorts, _ANY)}{others})"


def _annotated_one(sorts: Iterable[Sort], code_point: str) -> str:
    # No sort is a zero, which keeps the class valid when there is none.
    return rf"(?:\C[0{''.join(sorted(sorts))}]{code_point}\C)"


def _escaped(written: str) -> str:
    return written if len(written) > 1 else rf"\x{{{ord(written):x}}}"
