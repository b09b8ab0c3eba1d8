import pytest

from interlock.formats.emoji import is_known, same_emoji


@pytest.mark.parametrize(
    ("name", "glyph"),
    [
        ("large_red_square", "🟥"),
        (":large_green_circle:", "🟢"),
        ("octagonal_sign", "🛑"),
        ("ladybug", "🐞"),
        ("flag-de", "🇩🇪"),
        ("male-technologist", "👨‍💻"),
    ],
)
def test_a_name_from_slack_matches_its_glyph(name, glyph):
    assert same_emoji(name, glyph)


def test_only_one_standard_emoji_is_known():
    given = ["eyes", "👍🏽", "+", "❤", "1️⃣", "eyse", "👀 ✅"]
    assert [each for each in given if not is_known(each)] == ["eyse", "👀 ✅"]
