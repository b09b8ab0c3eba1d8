"""Finds the known word that is nearest to a mistyped one, and differences that are invisible."""

import difflib
import unicodedata
from collections.abc import Iterable

# Comparing is quadratic, and nobody mistypes a word this long.
_LONGEST_WORD = 100
_LEAST_LIKENESS = 0.7
_LIKENESS_OF_A_TYPO = 0.8
# The characters that word processors put in place of ASCII, besides those that NFKC undoes.
_TYPESET = {
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("“”„「」", '"'),
    **dict.fromkeys("‘’", "'"),
    "≥": ">=",
    "≤": "<=",
    "≠": "!=",
    "×": "*",
    "∗": "*",
    "、": ",",
}


def did_you_mean(word: str, options: Iterable[str]) -> str | None:
    """The option that `word` was most likely meant to be, or None if none is close.

    Letter case, accents, `-` for `_` and two swapped letters count as close. The answer is
    never `word` itself.
    """
    if len(word) > _LONGEST_WORD:
        return None
    by_shape: dict[str, str] = {}
    read_as = as_read(word)
    for option in options:
        if option != word and len(option) <= _LONGEST_WORD:
            if as_read(option) == read_as:
                return option
            by_shape.setdefault(_shape(option), option)
    shape = _shape(word)
    for variant in (shape, *_swaps(shape)):
        if variant in by_shape:
            return by_shape[variant]
    close = difflib.get_close_matches(shape, by_shape, n=1, cutoff=_LEAST_LIKENESS)
    return by_shape[close[0]] if close else None


def typo_of(word: str, options: Iterable[str]) -> str | None:
    """Stricter than `did_you_mean`: the option that differs from `word` by a single typo."""
    near = did_you_mean(word, options)
    if near is None:
        return None
    shape, other = _shape(word).replace("_", ""), _shape(near).replace("_", "")
    likeness = difflib.SequenceMatcher(None, shape, other).ratio()
    return near if likeness >= _LIKENESS_OF_A_TYPO or other in _swaps(shape) else None


def as_read(word: str) -> str:
    """A form that is equal for words which differ only in letter case, padding or encoding."""
    return _without(unicodedata.normalize("NFKC", word), "Cf").strip().casefold()


def unseen_difference(word: str, other: str) -> str:
    """A sentence to follow a suggestion that looks just like the word; otherwise nothing."""
    if unicodedata.normalize("NFC", word) != unicodedata.normalize("NFC", other):
        return ""
    return f" It looks the same, but is encoded as {other!a}, and this as {word!a}"


def look_alike(text: str) -> str | None:
    """A hint about the first character of `text` that is invisible or only looks like ASCII."""
    for character in "" if text.isascii() else text:
        code = f"U+{ord(character):04X}"
        if unicodedata.category(character) == "Cf":
            return f"retype it without the invisible {code}"
        plain = _TYPESET.get(character) or unicodedata.normalize("NFKC", character)
        if plain != character and plain.isascii() and not character.isspace():
            return f"retype {character} ({code}) as a plain {plain}"
    return None


def _shape(word: str) -> str:
    bare = _without(unicodedata.normalize("NFKD", as_read(word)), "Mn")
    return bare.replace("-", "_").replace(" ", "_")


def _without(text: str, category: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in text if unicodedata.category(c) != category)


def _swaps(word: str) -> list[str]:
    return [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1)]
