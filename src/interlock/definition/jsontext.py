"""JSON and text at the door: what passes here can be stored in either database."""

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
_BYTE_OFFSET = re.compile(r" \(byte (\d+)\)")


def parse_json(data: bytes | str, limits: Limits = DEFAULT_LIMITS, *, repair: bool = False) -> Any:
    """The value of a JSON text, or `Invalid` (`invalid_json`) with the cause and the place.

    Integers stay exact. With `repair`, NUL, lone surrogates and bytes that are not UTF-8
    become U+FFFD and are no error.
    """
    text = _as_text(data, repair).removeprefix("\ufeff")
    if repair:
        text = _ESCAPE.sub(lambda found: _REPLACEMENT if found[1] else found[0], repair_text(text))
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


def compact_json(value: Any) -> str:
    """JSON with no spaces, keys in their own order and other scripts unescaped."""
    return msgspec.json.encode(value).decode()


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
    if offset := _BYTE_OFFSET.search(reason):
        before = text.encode()[: int(offset[1])].decode(errors="ignore")
        reason = f"{reason[: offset.start()]} {_place(before)}"
    return _invalid(reason[:1].lower() + reason[1:])


def _describe(code_point: int) -> str:
    return f"a lone surrogate (U+{code_point:04X})" if code_point else "a NUL character"


def _place(before: str) -> str:
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    return f"at line {line}, column {column}"


def _too_deep(limits: Limits) -> Invalid:
    return _invalid(f"it nests deeper than {limits.json_nesting} levels (limit json_nesting)")


def _invalid(cause: str) -> Invalid:
    return Invalid(f"The JSON cannot be read: {cause}", code="invalid_json")
