import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interlock.definition.diagnostics import DefinitionError
from interlock.definition.document import Reader, decode_source, read_document
from interlock.limits import Limits


def read(source, **limits):
    reader = Reader("a.yaml", Limits(**limits))
    root = read_document(source, reader)
    return (root and reader.value(root)), [d.code for d in reader.diagnostics]


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_unicode_encoding_gives_the_same_text(encoding, bom):
    assert decode_source(f"{bom}a: ø🔧\n".encode(encoding), "a.yaml") == "a: ø🔧\n"


def test_a_cut_off_utf_16_file_is_refused_at_its_end():
    with pytest.raises(DefinitionError, match=r"a.yaml:2:4: .* UTF-16-LE"):
        decode_source("a: 1\nb: 2".encode("utf-16-le")[:-1], "a.yaml")


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("on: no\nb: 0o10\nc: 0x1F\nd: 1_000", {"on": "no", "b": 8, "c": 31, "d": "1_000"}),
        ("a: 2026-01-02\nb: 1:30\nc: =", {"a": "2026-01-02", "b": "1:30", "c": "="}),
        ("%YAML 1.1\n---\non: yes", {"on": "yes"}),
        ("a:\tb\tc\t# note\n\t\nd:\n-\te\t\n", {"a": "b\tc", "d": ["e"]}),
        ("a: |\n  x\n  \ty\tz\n", {"a": "x\n\ty\tz\n"}),
        ("a: |\r\n  x\r\n  y\r\nb: >-\r  x\r  y\r", {"a": "x\ny\n", "b": "x y"}),
        ("a: x\u2028y\x85z", {"a": "x\u2028y\x85z"}),
        ('\t{\n\t"a"\n\t:\t"\\ud83d\\udd27\\/"}\t', {"a": "🔧/"}),
        ("---\n---\n# none\n---\na: 1\n...\n---\n", {"a": 1}),
        ("a: !!str 1\nb: !!int '2'\nc: !!map {}", {"a": "1", "b": 2, "c": {}}),
        ("a: Hi {{b}}\nc: '{{d}}'", {"a": "Hi {{b}}", "c": "{{d}}"}),
        (
            "[&a {x: 1}, &b {x: 2, y: 2}, {y: 3, <<: [*a, *b]}]",
            [{"x": 1}, {"x": 2, "y": 2}, {"x": 1, "y": 3}],
        ),
        ("'<<': 1", {"<<": 1}),
    ],
)
def test_yaml_1_2_and_json_mean_what_they_say(source, value):
    assert read(source) == (value, [])


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("a: b\0", "bad-character"),
        ("a: \ud800", "bad-character"),
        ("a: \x1b[31m", "bad-character"),
        ('"\\udd27": 1', "bad-character"),
        ('a: "\\U00110000"', "yaml-syntax"),
        ("%YAML 1.9\n---\na: 1", "yaml-syntax"),
        ("a: Alert: {{b}}", "yaml-syntax"),
        ("a: {{b | default('x')}}", "unquoted-placeholder"),
        ("a: {{b}}: c", "unquoted-placeholder"),
        ("a: |\n\tx\n", "tab-indent"),
        ("a:\u00a0b\nc: d", "odd-space"),
        ("a: !!python/object/apply:os.getcwd []", "unknown-tag"),
        ("a: !!int x", "unknown-tag"),
        ("a: " + "9" * 5000, "out-of-range"),
        ("a: 1e999", "out-of-range"),
        ('{"a": 1, "\\u0061": 2}', "duplicate-key"),
        ("&a {<<: *a}", "cyclic-alias"),
        ("[" * 100_000, "too-deep"),
        ("- " * 100_000, "too-deep"),
        ("a: &a " + "x" * 50_000 + "\nb: [" + "*a," * 100 + "]", "too-many-nodes"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_untidy_input_is_refused_by_its_cause(source, code):
    assert set(read(source)[1]) == {code}


def test_nesting_is_counted_through_aliases():
    source = "a: &a [[1]]\nb: &b [*a]\nc: [*b]"
    assert read(source, definition_nesting=5)[1] == []
    assert read(source, definition_nesting=4)[1] == ["too-deep"]


def test_size_is_counted_in_bytes():
    assert read("a: øø", definition_bytes=7)[1] == []
    assert read("a: øø", definition_bytes=6)[1] == ["too-large"]


@pytest.mark.parametrize(
    "written",
    [
        "one two HERE end",
        "one\n  two\n\n  HERE",
        "'it''s ''so''\n   HERE'",
        '"\\"a\\" \\n\\t\\u00e9\\x20\\ud83d\\udd27\\\\n \\\n  HERE"',
        "|\n  one\n    # two\n\n  HERE\n",
        ">2- # HE RE\n   one\n  two HERE\n",
        "|\r\n  \u00a0one\r\n  HERE\r\n",
        "&anchor !!str 世界\tHERE",
    ],
)
def test_a_place_inside_a_scalar_points_at_the_same_text_in_the_file(written):
    source = f"a: {written}"
    scalar = read_document(source, Reader("a.yaml")).entries["a"].value
    start = scalar.text.index("HERE")
    span = scalar.span_of(start, start + 4)
    assert source.splitlines()[span.line - 1][span.column - 1 :][: span.length] == "HERE"


TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12)
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | TEXT
    | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(JSON, st.sampled_from([None, 2, "\t"]), st.booleans(), st.sampled_from([":", " :\n"]))
def test_any_json_reads_as_its_value(value, indent, escaped, colon):
    source = json.dumps([value], indent=indent, ensure_ascii=escaped, separators=(",", colon))
    assert read(source) == ([value], [])
