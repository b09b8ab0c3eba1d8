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
    "ming": "小明",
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
        ("请让@Scout看一下", ["scout"]),
        ("（@Scout）", ["scout"]),
        ("cc:@Scout", ["scout"]),
        ("＠Ｓｃｏｕｔ、お願い", ["scout"]),
        ("请@小明看一下", ["ming"]),
        ("@小明@Scout", ["ming", "scout"]),
        ("안녕@Scout님", ["scout"]),
        ("ให้@Scoutดู", ["scout"]),
        ("و@\u2068Scout\u2069", ["scout"]),
        ("请_@Scout_看", ["scout"]),
        ("«@Scout» „@Ann“", ["scout", "ann"]),
        ("[@Scout](https://example.com) <b>@Ann</b>", ["scout", "ann"]),
        ("|@Scout|>@Ann", ["scout", "ann"]),
        ("🙏@Scout's turn.@Ann.", ["scout", "ann"]),
        ("⚠️@Scout", ["scout"]),
        ("@Scout/@Ann Lee/@ci_bot", ["scout", "lee", "bot"]),
        ("@nobody/@Scout", ["scout"]),
        ("@Scout--or not", ["scout"]),
        ("见https://example.com，@Scout", ["scout"]),
    ],
)
def test_whole_names_in_prose_are_mentions(text, expected):
    assert find_mentions(text, MEMBERS) == expected


@pytest.mark.parametrize(
    "text",
    [
        "me@Scout",
        "me_@Scout",
        "josé@Scout",
        "用户@scout.com",
        "c++@scout.example.org",
        "@Scout@example.social",
        "npm i @scout/core",
        "@scout/*",
        "node_modules/@scout",
        "C:\\lib\\@scout",
        "https://example.com/@scout",
        "https://example.com/?user=@scout",
        "<code>@Scout</code>",
        "@Scout-two/core",
        "@Scout-two.example.com",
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
def test_code_addresses_paths_shared_names_and_parts_of_words_mention_nobody(text):
    assert find_mentions(text, MEMBERS) == []


@pytest.mark.parametrize("unit", ["@a ", "_", "` ", "\\", "_@Scou", "> ", "\n", "_\u0301", "/@"])
def test_a_mention_is_found_after_a_flood_of_markup(unit):
    assert find_mentions(unit * 60_000 + " @Ann", MEMBERS) == ["ann"]


def test_a_name_before_a_hyphen_is_mentioned_unless_a_member_has_the_longer_name():
    members = {"a": "agent", "b": "agent-two"}
    assert find_mentions("@agent-san", members) == ["a"]
    assert find_mentions("@agent-two", members) == ["b"]
