import pytest

from interlock.formats.emoji import same_emoji, to_glyph


@pytest.mark.parametrize(
    "spellings",
    [
        ["👍", "👍🏽", "+1", ":+1:", "+", "thumbsup", "thumbs_up", ":+1::skin-tone-3:"],
        ["👎", "-1", "-", ":thumbsdown:"],
        ["❤️", "❤", "heart", ":red_heart:"],
        ["✅", "white_check_mark", "White-Check-Mark"],
        ["👩‍💻", "👩🏿‍💻", "woman_technologist"],
        ["1️⃣", "1⃣", "one"],
        ["party_parrot", ":party_parrot:"],
    ],
)
def test_all_spellings_of_an_emoji_agree(spellings):
    assert all(same_emoji(a, b) for a in spellings for b in spellings)


@pytest.mark.parametrize(
    ("a", "b"),
    [("+1", "-1"), ("eyes", "eye"), ("ours", "theirs"), ("🏻", "🏿"), ("", "👍"), ("1", "one")],
)
def test_different_emoji_differ(a, b):
    assert not same_emoji(a, b)


@pytest.mark.parametrize(
    ("text", "glyph"),
    [("wrench", "🔧"), (":warning:", "⚠️"), ("cat", "🐱"), ("👍🏽", "👍🏽"), (":ours:", ":ours:")],
)
def test_a_known_name_becomes_its_glyph_and_the_rest_stays(text, glyph):
    assert to_glyph(text) == glyph
