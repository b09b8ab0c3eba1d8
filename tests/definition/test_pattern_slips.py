import pytest

from interlock.definition.load import parse_definition


def hints(condition):
    text = f"""
name: Alert
trigger: {{on: message_posted, filter: '{condition}'}}
steps: [{{id: a, action: send_message, text: Seen}}]
"""
    return [(d.level, d.hint) for d in parse_definition(text.encode(), "a.yaml").diagnostics]


def test_a_pattern_between_slashes_is_warned_of():
    assert hints('matches(trigger.text, "/^P1/i")') == [("warning", 'write "(?i)^P1"')]


def test_a_pattern_in_a_search_for_text_is_warned_of():
    expected = [("warning", "for a pattern, use matches")]
    assert hints('str_contains(trigger.text, "P1|P2")') == expected


@pytest.mark.parametrize("path", ["/api/", "/users/ids", "^/deploy"])
def test_a_path_is_a_good_pattern(path):
    assert hints(f'matches(trigger.text, "{path}")') == []
