"""Turns a scalar event into a node, whose type follows YAML 1.2's core schema."""

import re

from ruamel.yaml.events import ScalarEvent

from interlock.definition.diagnostics import Span
from interlock.definition.document.mistakes import QUOTE_IT
from interlock.definition.document.nodes import Scalar, ScalarType
from interlock.definition.document.problems import Problems, quoted
from interlock.definition.document.source import Source

CORE_TAG = "tag:yaml.org,2002:"

_TYPES: dict[ScalarType, re.Pattern[str]] = {
    "null": re.compile(r"|~|null|Null|NULL"),
    "boolean": re.compile(r"true|True|TRUE|false|False|FALSE"),
    "integer": re.compile(r"[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+"),
    "number": re.compile(
        r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"
    ),
}
_TAGS: dict[str, ScalarType] = {
    CORE_TAG + "str": "text",
    CORE_TAG + "null": "null",
    CORE_TAG + "bool": "boolean",
    CORE_TAG + "int": "integer",
    CORE_TAG + "float": "number",
}
_PROPERTIES = re.compile(r"(?:[&!]\S*(?:\s|#[^\r\n]*)*)*")
_TAG = re.compile(r"!\S*")
_TAG_BEFORE = re.compile(r"!\S*[ \t]+\Z")
_LONGEST_TAG = 200
_BLOCK_HEADER = re.compile(r"[^\r\n]*[ \t\r\n]*")
_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def scalar_of(event: ScalarEvent, source: Source, problems: Problems) -> Scalar:
    start, end = event.start_mark.index, event.end_mark.index
    if event.anchor or event.tag:
        start = _end_of(_PROPERTIES, source, start, end)
    style, text = event.style or "", event.value
    if style in ("|", ">"):
        start = _end_of(_BLOCK_HEADER, source, start, end)
    span = source.span(start, end)
    if style in ("'", '"'):
        start, end = start + 1, end - 1
    if style == '"':
        text = _SURROGATE_PAIR.sub(_join_surrogates, text)
    scalar = Scalar(text, _type_of(event, source, problems), span, source, start, end, style)
    if bad := _UNSTORABLE.search(text):
        refuse_character(bad[0], scalar.span_of(*bad.span()), problems)
        return Scalar("", "invalid", span, source, start, start)
    return scalar


def refuse_character(character: str, span: Span, problems: Problems) -> None:
    code = f"U+{ord(character):04X}"
    if character == "\0":
        message, hint = "NUL (U+0000) cannot be used", "remove it"
    elif "\ud800" <= character <= "\udfff":
        message, hint = f"{code} is half of a surrogate pair", "write the whole character"
    else:
        message = f"the control character {code} cannot stand in a file"
        hint = f"remove it, or write \\x{ord(character):02x} inside double quotes"
    problems.error(span, "bad-character", message, hint)


def refuse_tag(offset: int, source: Source, problems: Problems) -> None:
    # In `!a && b` the parser starts at the `&&`, which it takes for an anchor.
    earlier = _TAG_BEFORE.search(source.text, max(offset - _LONGEST_TAG, 0), offset)
    found = _TAG.search(source.text, earlier.start() if earlier else offset)
    start, end = found.span() if found else (offset, offset)
    message = f"YAML reads {quoted(source.text[start:end])} as a tag, and none such applies here"
    problems.error(source.span(start, end), "unknown-tag", message, f"to mean the text, {QUOTE_IT}")


def _type_of(event: ScalarEvent, source: Source, problems: Problems) -> ScalarType:
    text = event.value
    if event.tag is None:
        fitting = (name for name, pattern in _TYPES.items() if pattern.fullmatch(text))
        return "text" if event.style else next(fitting, "text")
    # The bare tag "!" is refused too: `if: ! done` would lose its negation.
    tagged = _TAGS.get(event.tag)
    if tagged and (tagged == "text" or _TYPES[tagged].fullmatch(text)):
        return tagged
    refuse_tag(event.start_mark.index, source, problems)
    return "invalid"


def _end_of(pattern: re.Pattern[str], source: Source, start: int, end: int) -> int:
    found = pattern.match(source.text, start, end)
    return found.end() if found else start


def _join_surrogates(pair: re.Match[str]) -> str:
    return pair[0].encode("utf-16", "surrogatepass").decode("utf-16")
