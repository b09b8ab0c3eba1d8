"""Parses and writes JSON. Any text or value that passes here can be stored in either database."""

import json
import re
from typing import Any

import msgspec

from interlock.errors import Invalid
from interlock.limits import DEFAULT_LIMITS, Limits

_REPLACEMENT = "\ufffd"
_BAD_CHARACTER = re.compile("[\x00\ud800-\udfff]")
# Takes escaped backslashes and surrogate pairs first, so that only a bad escape fills the group.
_ESCAPE = re.compile(
    r"\\(?:\\|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
    r"|(u0000|u[dD][89a-fA-F][0-9a-fA-F]{2}))"
)
_LONG_NUMBER = re.compile(r"[0-9]{19}")
_MAYBE_WHOLE_FLOAT = re.compile(rb"(?:\.0|e\+?[0-9]{2})(?:[,\]}]|\Z)")
_BYTE_OFFSET = re.compile(r" \(byte (\d+)\)")
_STRING = r'"(?:[^"\\]++|\\.)*+"'
# A key comes with its value, which is empty if it is an object or an array.
_BRACE_OR_STRING = re.compile(rf"[{{}}]|({_STRING})(?:\s*+:\s*+({_STRING}|[-+.\w]*+))?")
_NUMBER_OR_STRING = re.compile(rf"-?[0-9][-+.0-9eE]*+|{_STRING}")
# What people write in place of JSON, by how the text goes on from where the parser stopped.
_MISTAKES = (
    (re.compile("NaN|Infinity"), "JSON has no NaN or Infinity"),
    (re.compile("True|False|None"), "write true, false and null"),
    (re.compile("//|/\\*|#"), "JSON has no comments"),
    (re.compile("['‘’“”]"), 'JSON takes only straight double quotes (")'),
    (re.compile("```"), "leave out the Markdown fence"),
    (re.compile("<"), "this looks like XML or HTML"),
    (re.compile("\u00a0"), "this is a no-break space"),
    (re.compile("[\x01-\x1f]"), "inside a string, write a line break as \\n and a tab as \\t"),
)


def parse_json(data: bytes | str, limits: Limits = DEFAULT_LIMITS, *, repair: bool = False) -> Any:
    """The value of a JSON text, or `Invalid` (`invalid_json`) with the cause and the place.

    Integers stay exact. With `repair`, NUL, lone surrogates and bytes that are not UTF-8
    become U+FFFD and are no error.
    """
    text = _as_text(data, repair).removeprefix("\ufeff")
    if repair:
        text = repair_json(text)
    else:
        _refuse_bad_characters(text)
    try:
        value = msgspec.json.decode(text)
        # msgspec can wrap an integer just past 64 bits; the standard parser is exact.
        if _LONG_NUMBER.search(text):
            value = json.loads(text)
    except RecursionError:
        raise _too_deep(limits) from None
    except (msgspec.MsgspecError, ValueError) as error:
        raise _malformed(text, str(error)) from None
    if text.count("[") + text.count("{") > limits.json_nesting:
        _check_nesting(value, limits)
    return value


def parse_unambiguous_json(text: str, limits: Limits = DEFAULT_LIMITS) -> Any:
    """Like `parse_json`, but a repeated key is an error, unless it repeats its scalar too."""
    value = parse_json(text, limits)
    # A key that was dropped takes its colon with it, so most texts need no search.
    if "\\u003" in text or text.count(":") != msgspec.json.encode(value).count(b":"):
        _refuse_repeated_keys(text)
    return value


def compact_json(value: Any) -> str:
    """JSON with no spaces, keys in their own order and other scripts unescaped."""
    return msgspec.json.encode(value).decode()


def display_json(value: Any) -> str:
    """Compact JSON for a reader or another service: a whole float has no `.0`."""
    data = msgspec.json.encode(value)
    has_whole_float = _MAYBE_WHOLE_FLOAT.search(data)
    return compact_json(whole_floats_as_ints(value)) if has_whole_float else data.decode()


def canonical_json(value: Any) -> str:
    """A text for comparing values. Unlike `==`, it tells `true` from 1."""
    return json.dumps(whole_floats_as_ints(value), sort_keys=True)


def whole_floats_as_ints(value: Any) -> Any:
    """`value` with 1999 for 1999.0, at any depth. From 1e21 a float keeps its exponent."""
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 1e21 else value
    if isinstance(value, list | tuple):
        return [whole_floats_as_ints(item) for item in value]
    if isinstance(value, dict):
        return {key: whole_floats_as_ints(item) for key, item in value.items()}
    return value


def require_clean(text: str, what: str) -> None:
    """Raise `Invalid` (`invalid_text`) if `text` holds NUL or a lone surrogate."""
    if found := _BAD_CHARACTER.search(text):
        raise Invalid(
            f"{what} holds {_describe(ord(found[0]))} at character {found.start() + 1}, "
            "which cannot be stored",
            code="invalid_text",
        )


def repair_text(text: str) -> str:
    """`text` with U+FFFD for each NUL and lone surrogate."""
    return _BAD_CHARACTER.sub(_REPLACEMENT, text)


def repair_json(text: str) -> str:
    """A JSON text with U+FFFD for each NUL and lone surrogate, escaped or not."""
    return _ESCAPE.sub(lambda found: _REPLACEMENT if found[1] else found[0], repair_text(text))


def _as_text(data: bytes | str, repair: bool) -> str:
    if isinstance(data, str):
        return data
    try:
        return data.decode(errors="replace" if repair else "strict")
    except UnicodeDecodeError as error:
        raise _invalid(f"byte {error.start + 1} is not UTF-8") from None


def _refuse_bad_characters(text: str) -> None:
    if found := _BAD_CHARACTER.search(text):
        raise _invalid(f"{_describe(ord(found[0]))} {_place(text[: found.start()])}")
    if "\\u" in text:
        for escape in _ESCAPE.finditer(text):
            if escape[1]:
                character = _describe(int(escape[1][1:], 16))
                raise _invalid(f"{character} {_place(text[: escape.start()])}")


def _refuse_repeated_keys(text: str) -> None:
    open_objects: list[dict[str, str]] = []
    for token in _BRACE_OR_STRING.finditer(text):
        if token[0] == "{":
            open_objects.append({})
        elif token[0] == "}":
            open_objects.pop()
        elif (scalar := token[2]) is not None:
            key, earlier = msgspec.json.decode(token[1]), open_objects[-1]
            if key in earlier and not (scalar and scalar == earlier[key]):
                raise _invalid(f'the key "{key:.100}" is repeated {_place(text[: token.start()])}')
            earlier[key] = scalar


def _check_nesting(value: Any, limits: Limits) -> None:
    level = [value]
    for _ in range(limits.json_nesting + 1):
        containers = [each for each in level if isinstance(each, (list, dict))]
        if not containers:
            return
        level = []
        for container in containers:
            level.extend(container.values() if isinstance(container, dict) else container)
    raise _too_deep(limits)


def _malformed(text: str, reason: str) -> Invalid:
    if not text.strip():
        return _invalid("it is empty")
    if "truncated" in reason:
        return _invalid(f"it ends too soon, {_place(text)}")
    reason = reason.removeprefix("JSON is malformed: ")
    if "out of range" in reason and (number := _first_too_large(text)):
        return _invalid(f"the number {_place(text[: number.start()])} is out of range")
    if offset := _BYTE_OFFSET.search(reason):
        # For this one fault, msgspec gives the byte after.
        end = int(offset[1]) - reason.startswith("trailing characters")
        before = text.encode()[:end].decode(errors="ignore")
        reason = f"{reason[: offset.start()]} {_place(before)}{_hint_at(text, len(before))}"
    return _invalid(reason[:1].lower() + reason[1:])


def _first_too_large(text: str) -> re.Match[str] | None:
    for token in _NUMBER_OR_STRING.finditer(text):
        try:
            msgspec.json.decode(token[0])
        except msgspec.MsgspecError:
            return token
    return None


def _hint_at(text: str, at: int) -> str:
    hints = (hint for mistake, hint in _MISTAKES if mistake.match(text, at))
    return f"; {hint}" if (hint := next(hints, None)) else ""


def _describe(code_point: int) -> str:
    return f"a lone surrogate (U+{code_point:04X})" if code_point else "a NUL character"


def _place(before: str) -> str:
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    return f"at line {line}, column {column}"


def _too_deep(limits: Limits) -> Invalid:
    return _invalid(f"it nests deeper than {limits.json_nesting} levels (limit json_nesting)")


def _invalid(cause: str) -> Invalid:
    return Invalid(f"The JSON cannot be read: {cause}", code="invalid_json")
