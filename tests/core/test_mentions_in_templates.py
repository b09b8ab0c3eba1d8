"""A filled template is given in parts: what its author wrote, a value, and so on."""

import pytest

from interlock.core.mentions import find_mentions

MEMBERS = {name: name for name in ("Scout", "ops", "ops-prod", "Ann")}


@pytest.mark.parametrize(
    "parts",
    [
        ("New: ", "It crashes:\n```\nTrace", "\n@Scout please"),
        ("", "I can`t", " @Scout see `log`"),
        ("", "<code>", " @Scout</code>"),
        ("`", "", "` @Scout `", "", "`"),
        ("", "me", "@Scout"),
        ("", "https://example.com/", "@Scout"),
        ("", "Straße\\", "＠Scout", "/core", ""),
        ("@Scout", ".example.com", ""),
    ],
)
def test_a_value_cannot_switch_off_a_mention_that_the_author_wrote(parts):
    assert find_mentions(parts, MEMBERS) == ["Scout"]


@pytest.mark.parametrize(
    "parts",
    [
        ("", "`", " type `@Scout`"),
        ("```\n", "```", "\n@Scout\n```"),
        ("https://example.com/", "a b", "?by=@Scout"),
        ("npm i @ops/", "core", ""),
    ],
)
def test_a_value_cannot_make_a_mention_of_the_authors_code_or_path(parts):
    assert find_mentions(parts, MEMBERS) == []


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (("@", "Ann", " and @Scout, ", "@ops", ""), ["Ann", "Scout", "ops"]),
        (("@ops-", "prod", ""), ["ops-prod"]),
        (("@Ann", "abel", ""), []),
        (("`", "@Ann", "` ", "`@ops`", ""), []),
    ],
)
def test_a_name_that_a_value_gives_is_read_in_the_whole_text(parts, expected):
    assert find_mentions(parts, MEMBERS) == expected
