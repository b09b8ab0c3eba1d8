import pytest

from interlock.errors import Invalid
from interlock.formats.jsontext import (
    compact_json,
    parse_json,
    parse_unambiguous_json,
    repair_text,
    require_clean,
)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        ('{"é":\n  oops}', "line 2, column 3"),
        (b'{"a": [1', "ends too soon"),
        (rb'["\u0000"]', "NUL character at line 1, column 3"),
        (rb'{"\ud800": 1}', "lone surrogate"),
        ('"\udc00"', "lone surrogate"),
        (b'"\xff"', "byte 2 is not UTF-8"),
        (b"[NaN]", "column 2; JSON has no NaN"),
        (b'{"1e999": [1, 1e999]}', "column 15 is out of range"),
        (b"{} x", "trailing characters at line 1, column 4"),
        (b'["a\nb"]', "column 4; inside a string"),
        pytest.param(b"9" * 5000, "out of range", id="digits"),
        pytest.param(b"[" * 101 + b"]" * 101, "json_nesting", id="deep"),
        pytest.param(b"[" * 500_000, "json_nesting", id="endless"),
    ],
)
def test_bad_json_is_refused_with_its_cause(data, cause):
    with pytest.raises(Invalid, match=cause) as caught:
        parse_json(data)
    assert caught.value.code == "invalid_json"


@pytest.mark.parametrize(
    ("data", "value"),
    [
        (b'\xef\xbb\xbf{"a": 1}', {"a": 1}),
        (rb'"\ud83d\ude80 \\u0000"', "🚀 \\u0000"),
        (b"[19933688932870350000, -9223372036854775809]", [19933688932870350000, -(2**63) - 1]),
    ],
)
def test_unusual_but_valid_json_is_read_exactly(data, value):
    assert parse_json(data) == value


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ('{"a": 1, "a": "1"}', 10),
        ('{"a": [1], "a": [2]}', 12),
        ('[{"a": {"a": "}"}, "\\u0061": 2}]', 20),
        ('{"a": 1, "a": "\\u003a"}', 10),
    ],
)
def test_a_repeated_key_is_found_however_it_is_spelt(text, column):
    with pytest.raises(Invalid, match=f'"a" is repeated at line 1, column {column}$'):
        parse_unambiguous_json(text)


@pytest.mark.parametrize(
    "text",
    [
        '{"a": {"a": "\\u003a\\"a\\": {"}, "b": [{"a": 1}, {"a": 2}]}',
        '{"type": "a", "n": -1.5, "type":"a", "n": -1.5}',
    ],
)
def test_keys_of_different_objects_or_with_one_value_are_not_ambiguous(text):
    assert parse_unambiguous_json(text) == parse_json(text)


def test_nesting_up_to_the_limit_round_trips():
    text = "[" * 100 + '"é[{"' + "]" * 100
    assert compact_json(parse_json(text)) == text


def test_repair_replaces_only_the_bad_characters():
    assert parse_json(b'"\\u0000\\ud800\xff\x00\\ud83d\\ude80"', repair=True) == "\ufffd" * 4 + "🚀"
    assert repair_text("a\x00\ud800é") == "a\ufffd\ufffdé"


def test_unstorable_text_is_refused_with_its_place():
    require_clean("fine 🚀\n", "The topic")
    with pytest.raises(Invalid, match="The topic holds a NUL character at character 2") as caught:
        require_clean("a\x00", "The topic")
    assert caught.value.code == "invalid_text"
