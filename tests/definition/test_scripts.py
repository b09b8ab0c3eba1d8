"""Text in any script works as plain English does."""

import pytest
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from interlock.definition.expression import Expression
from interlock.definition.scope import Scope
from interlock.definition.template import Template
from interlock.formats.text import comparable, cut, cut_to_bytes, first_characters

CHARACTERS = [
    "e\u0301",
    "👨\u200d👩\u200d👧",
    "🇫🇷",
    "👍🏽",
    "1\ufe0f\u20e3",
    "कि",
    "\r\n",
    "\u1100\u1161",
]
MATCHES = Expression("matches(text, pattern)")


def matches(text, pattern):
    return MATCHES.evaluate({"text": text, "pattern": pattern})


@pytest.mark.parametrize(
    ("pattern", "found_in", "not_in"),
    [
        (r"\béchec\b", "un échec ce matin", "les échecs"),
        (r"\béchec\b", "un e\u0301chec", "préchec"),
        (r"\bcaf\b", "é caf", "café"),
        (r"(?i)\bошибка\b", "ОШИБКА!", "ошибками"),
        (r"\bP1\b", "请看P1问题", "请看P10问题"),
        (r"\bP1\b", "🔥P1🔥", "éP1"),
        (r"\b故障\b", "发生故障了", "故 障"),
        (r"\bराम\b", "श्री राम", "रामा"),
        (r"\Bé", "café", "un é"),
        (r"^\w+$", "Zoë_राम", "Zoë!"),
        (r"^\w{200}$", "é" * 200, "é" * 199),
        (r"^[\w.-]+$", "é.-ü", "é ü"),
        (r"^[^\W\d]+$", "été", "é٣"),
        (r"^[[:alpha:]]+$", "été", "é_"),
        (r"^\d+$", "٣４", "三"),
        (r"^a\sb$", "a\u3000b", "aéb"),
        (r"(?m)^\w$", "un\né\ndeux", "un\néé"),
    ],
)
def test_a_pattern_knows_the_words_digits_and_spaces_of_every_script(pattern, found_in, not_in):
    assert (matches(found_in, pattern), matches(not_in, pattern)) == (True, False)


PARTS = [
    *"ab1_ -.^$|()*+?[]{},",
    *(r"\b", r"\B", r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", r"\A", r"\z", r"\n", r"\.", r"\pL"),
    *("(?m)", "(?s)", "(?i:B)", "[^", "{2}", "{1,}", r"\x61", r"\Qa.\E", "[:word:]", "[a-b]"),
]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PARTS), max_size=6).map("".join), st.text("zab1_ -.\n]", max_size=5)
)
def test_a_pattern_treats_a_cyrillic_letter_as_re2_treats_a_latin_one(pattern, text):
    options = re2.Options()
    options.log_errors = False
    try:
        plain = re2.compile(pattern, options)
    except re2.error:
        return
    for latin in (text + "z", "z" + text):
        assert matches(latin.replace("z", "ж"), pattern) == bool(plain.search(latin))


def test_a_pattern_that_would_backtrack_without_end_finishes():
    assert matches("é" * 20_000 + "!", r"^(\w+\b|\w+)+$") is False


@pytest.mark.parametrize(
    "source",
    [
        "composed == decomposed",
        "contains((composed, 1), decomposed)",
        "str_contains(decomposed, 'é') && str_ends_with(composed, decomposed)",
        "!str_starts_with(decomposed, 'cafe')",
        "matches(composed, decomposed) && matches(decomposed, '^.{4}$')",
        "'❤\ufe0f' == '❤'",
    ],
)
def test_texts_that_read_the_same_are_the_same(source):
    assert Expression(source).evaluate({"composed": "café", "decomposed": "cafe\u0301"}) is True


@pytest.mark.parametrize("character", CHARACTERS)
def test_truncate_counts_what_a_reader_sees(character):
    scope = Scope({"item": character * 300})
    assert Template("{{item | truncate(299)}}").render(scope) == character * 299


@pytest.mark.parametrize("character", CHARACTERS)
def test_substring_gives_whole_characters_at_every_offset(character):
    halves = Expression("str::substring(text, 0, at), str::substring(text, at)")
    size = len(character.encode())
    for at in range(2 * size + 1):
        expected = (character * (at // size), character * (2 - at // size))
        assert halves.evaluate({"text": character * 2, "at": at}) == expected


@pytest.mark.parametrize("character", CHARACTERS)
def test_text_that_is_cut_to_fit_ends_with_a_whole_character(character):
    text = character * 3
    assert cut(text, len(text) - 1) == cut_to_bytes(text, len(text.encode()) - 1) == character * 2


def test_trim_leaves_a_space_that_carries_an_accent():
    assert Expression("str::trim(text)").evaluate({"text": "  \u0301a "}) == " \u0301a"


def test_a_flood_of_flags_or_accents_is_handled():
    assert first_characters("🇫🇷" * 40_000, 39_999) == "🇫🇷" * 39_999
    assert len(comparable("q" + "\u0301\u0316" * 100_000)) == 200_001
