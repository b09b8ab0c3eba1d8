import pytest

from interlock.core.mentions import find_mentions

MEMBERS = {
    "scout": "Scout",
    "ann": "Ann",
    "lee": "Ann Lee",
    "sam1": "Sam",
    "sam2": "sam",
    "zoe": "Zoë",
    "ram": "राम",
    "bot": "ci_bot",
    "blank": " ",
    "at": "Ops @Ann",
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@scout, (@ANN) and\n@Scout", ["scout", "ann"]),
        ("@Ann Lee", ["lee"]),
        ("@Ann Leeds", ["ann"]),
        ("@Ops @Ann", ["at"]),
        ("İß @ZOË @राम", ["zoe", "ram"]),
        ("@Zoe\u0308", ["zoe"]),
        ("**@Scout** go", ["scout"]),
        ("_@Scout_ go", ["scout"]),
        ("__ask @ci_bot__, ~~@Ann~~", ["bot", "ann"]),
        ("Owner:***@Ann***", ["ann"]),
        ("`code` @Ann `more`", ["ann"]),
        ("a lone ` @Ann", ["ann"]),
        ("\\` @Ann `", ["ann"]),
        ("`a\n\n@Ann `", ["ann"]),
        ("```\n@Scout\n```\n@Ann", ["ann"]),
        ("``` @Scout ``` @Ann", ["ann"]),
    ],
)
def test_whole_names_in_prose_are_mentions(text, expected):
    assert find_mentions(text, MEMBERS) == expected


@pytest.mark.parametrize(
    "text",
    [
        "me@Scout",
        "me_@Scout",
        "@Scouts",
        "@Scout_",
        "@Scout2",
        "_@Scout_two_",
        "_a_ @Scout_",
        "@रामा",
        "@Sam",
        "@ ",
        "@",
        "`@Scout`",
        "`` a ` @Scout ``",
        "`a\n @Scout`",
        "```py\n\n@Scout\n```",
        "~~~\n```\n@Scout\n~~~",
        "````\n```\n@Scout",
        "> ```\n> @Scout",
        "```\r\n@Scout\r\n```",
    ],
)
def test_code_shared_names_and_parts_of_words_mention_nobody(text):
    assert find_mentions(text, MEMBERS) == []


@pytest.mark.parametrize("unit", ["@a ", "_", "` ", "\\", "_@Scou", "> ", "\n"])
def test_a_mention_is_found_after_a_flood_of_markup(unit):
    assert find_mentions(unit * 60_000 + " @Ann", MEMBERS) == ["ann"]
