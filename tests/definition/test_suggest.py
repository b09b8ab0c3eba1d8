import pytest

from interlock.formats.suggest import did_you_mean


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("txet", "text"),
        ("TEXT", "text"),
        ("fi", "if"),
        ("Send-Message", "send_message"),
        ("cancelled", "canceled"),
        ("text", None),
        ("banana", None),
        ("", None),
    ],
)
def test_only_a_near_word_is_suggested(word, meant):
    assert did_you_mean(word, ["text", "if", "send_message", "canceled"]) == meant
