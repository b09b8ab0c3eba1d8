import pytest

from interlock.core.matching import required_substring_of
from interlock.definition.expression import Expression


@pytest.mark.parametrize(
    ("condition", "required_substring"),
    [
        ("str_contains(trigger_text, 'P1')", "P1"),
        ("trigger.is_reply && str_starts_with(trigger.text, 'deploy ')", "deploy "),
        ("trigger_text == 'go' && true", "go"),
        ("!str_contains(trigger_text, 'P1')", ""),
        ("trigger_text != 'go'", ""),
        ("str_contains(trigger_text, 'P1') || trigger_is_reply", ""),
        ("str_contains(trigger_text, 'P1') == false", ""),
        ("str_contains('P1 P2', trigger_text)", ""),
        ("str_contains(trigger_author, 'ab')", ""),
        ("str_contains(str::to_lowercase(trigger_text), 'p1')", ""),
    ],
)
def test_a_needle_is_only_what_the_text_cannot_match_without(condition, required_substring):
    assert required_substring_of(Expression(condition)) == required_substring
