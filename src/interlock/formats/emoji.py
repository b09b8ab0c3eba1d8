"""One emoji has many spellings: `thumbsup`, `:+1:`, the glyph, the glyph in a skin tone."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

_VARIATIONS = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
_TONE_BY_NAME = re.compile(r"::skin-tone-[1-6]\Z")
_HAS_A_NAME = re.compile("[A-Za-z0-9]")
# Nostr clients send these for a like and a dislike.
_VOTES = {"+": "\U0001f44d", "-": "\U0001f44e"}
# Slack's names that follow from no other name.
_SLACK = {
    "ladybug": "🐞",
    "lightning": "🌩️",
    "medal": "🏅",
    "mostly_sunny": "🌤️",
    "rain_cloud": "🌧️",
    "simple_smile": "🙂",
    "snow_cloud": "🌨️",
    "spock_hand": "🖖",
    "the_horns": "🤘",
}
_FLAG_LETTER = "REGIONAL INDICATOR SYMBOL LETTER "


def same_emoji(a: str, b: str) -> bool:
    return a == b or emoji_key(a) == emoji_key(b)


@lru_cache(maxsize=1024)
def emoji_key(text: str) -> str:
    """What all spellings of an emoji have in common. For a custom emoji, that is its name."""
    glyph = _glyph(text) or _bare(text)
    return _VARIATIONS.sub("", glyph) or glyph


def to_glyph(text: str) -> str:
    """The glyph that `text` names; anything else comes back unchanged."""
    return _glyph(text) or text


def is_known(text: str) -> bool:
    """Whether `text` is one standard emoji, by name or glyph."""
    return emoji_key(text) in _keys()


def names_like(text: str) -> list[str]:
    """The names among which to look for a misspelt one."""
    initial = _spelling(_bare(text))[:1]
    return [name for name in _glyphs() if name[0] == initial]


def _glyph(text: str) -> str | None:
    name = _bare(text)
    if not _HAS_A_NAME.search(name):  # spares loading the table for a glyph
        return _VOTES.get(name)
    return _glyphs().get(_spelling(name))


def _bare(text: str) -> str:
    name = text.strip()
    if len(name) > 2 and name[0] == name[-1] == ":":
        name = name[1:-1]
    return _TONE_BY_NAME.sub("", name)


def _spelling(name: str) -> str:
    return name[:1].lower() + name[1:].lower().replace("-", "_").replace(" ", "_")


@cache
def _glyphs() -> dict[str, str]:
    from emoji import EMOJI_DATA

    # Later entries win: the fully qualified glyph, and a chat alias over a Unicode name.
    entries = sorted(EMOJI_DATA.items(), key=lambda entry: -entry[1]["status"])
    names = [(data["en"], glyph) for glyph, data in entries]
    aliases = [(alias, glyph) for glyph, data in entries for alias in data.get("alias", ())]
    derived = [(name, glyph) for glyph, data in entries for name in _slack_names(glyph, data["en"])]
    every = (*_SLACK.items(), *derived, *names, *aliases)
    return {_spelling(_bare(name)): glyph for name, glyph in every}


def _slack_names(glyph: str, english: str) -> Iterator[str]:
    """Slack mostly takes the character's own name in Unicode, as in `large_red_square`."""
    parts = [unicodedata.name(each, "") for each in glyph.removesuffix("\ufe0f")]
    if len(parts) == 1 and parts[0]:
        yield parts[0]
    elif parts[0].startswith(_FLAG_LETTER):
        yield "flag_" + "".join(part[-1] for part in parts)
    elif english.startswith((":man_", ":woman_")):
        yield english.replace(":man_", ":male_").replace(":woman_", ":female_")


@cache
def _keys() -> frozenset[str]:
    return frozenset(_VARIATIONS.sub("", glyph) or glyph for glyph in _glyphs().values())
