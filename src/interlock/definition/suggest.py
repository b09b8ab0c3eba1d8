"""The nearest known word to one that was mistyped."""

import difflib
import unicodedata
from collections.abc import Iterable

# Comparing is quadratic, and nobody mistypes a word this long.
_LONGEST_WORD = 100
_LEAST_LIKENESS = 0.7


def did_you_mean(word: str, options: Iterable[str]) -> str | None:
    """The option that `word` was most likely meant to be, or None if none is close.

    Letter case, accents, `-` for `_` and two swapped letters count as close. The answer is
    never `word` itself.
    """
    if len(word) > _LONGEST_WORD:
        return None
    by_shape: dict[str, str] = {}
    for option in options:
        if option != word and len(option) <= _LONGEST_WORD:
            by_shape.setdefault(_shape(option), option)
    shape = _shape(word)
    for variant in (shape, *_swaps(shape)):
        if variant in by_shape:
            return by_shape[variant]
    close = difflib.get_close_matches(shape, by_shape, n=1, cutoff=_LEAST_LIKENESS)
    return by_shape[close[0]] if close else None


def _shape(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.strip()).casefold()
    bare = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return bare.replace("-", "_").replace(" ", "_")


def _swaps(word: str) -> list[str]:
    return [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1)]
