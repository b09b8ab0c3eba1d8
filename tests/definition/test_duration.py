import pytest

from interlock.errors import Invalid
from interlock.formats.duration import format_duration, parse_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("0", 0),
        ("90", 90),
        (" 5 m ", 300),
        ("007s", 7),
        ("+2h", 7200),
        ("1h30m", 5400),
        ("1h 30m 5s", 5405),
        ("3d", 259200),
        ("1w1d", 691200),
    ],
)
def test_a_duration_is_the_sum_of_its_parts(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    "text", ["", "soon", "m", "-5m", "1.5h", "1h30", "5ms", "5M", "٣s", "1 2", "1y", "9" * 5000]
)
def test_anything_else_is_not_a_duration(text):
    with pytest.raises(Invalid) as refusal:
        parse_duration(text)
    assert refusal.value.code == "invalid_duration"


@pytest.mark.parametrize(
    ("text", "hint"), [("1.5h", '"1h30m"'), ("10 minutes", '"10m"'), ("soon", "30s")]
)
def test_a_refused_duration_says_what_to_write(text, hint):
    with pytest.raises(Invalid, match=hint):
        parse_duration(text)


@pytest.mark.parametrize("text", ["0s", "59s", "1m", "1h30m", "1d1s", "366d"])
def test_a_formatted_duration_reads_back(text):
    assert format_duration(parse_duration(text)) == text
