import pytest

from tests.support.parsing import parse_definition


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


def test_a_word_edge_that_yaml_has_made_a_backspace_is_refused():
    text = r"""
name: Page
trigger: {on: message_posted, filter: "matches(trigger.text, '\bP1\b')"}
steps: [{id: a, action: send_message, text: Seen}]
"""
    (found,) = parse_definition(text.encode(), "a.yaml").diagnostics
    assert (found.level, "backspace" in found.message) == ("error", True)


def test_a_value_that_an_input_cannot_have_is_warned_of():
    text = """
name: Deploy
trigger: {on: manual}
inputs: {env: {type: string, choices: [prod, dev]}}
steps:
  - {id: a, if: 'inputs.env == "prod" || inputs.env == ""', action: send_message, text: Seen}
  - {id: b, if: 'inputs.env == "production"', action: send_message, text: Seen}
"""
    (found,) = parse_definition(text.encode(), "a.yaml").diagnostics
    assert (found.level, found.span.line, found.hint) == ("warning", 7, "they are prod, dev")
