"""Reads the body and the headers of an incoming request, for a webhook or an API route."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote_to_bytes

from msgspec import Struct
from msgspec.structs import replace

from interlock.core.signatures import Signature
from interlock.definition.roots import is_credential
from interlock.egress.charsets import declared_charset
from interlock.errors import Invalid, Refusal, TooLarge
from interlock.formats.jsontext import parse_unambiguous_json, repair_json, repair_text
from interlock.limits import Limits

FORM_TYPE = "application/x-www-form-urlencoded"
_FORM_FIELDS = 1000
# One of these comes before each value but the first, in JSON and in JSON inside a form.
_VALUE_MARKS = (b",", b"[", b"{", b"%2C", b"%2c", b"%5B", b"%5b", b"%7B", b"%7b")
_JSON_START = re.compile(r'\s*[{\["]')
# `name=value` or a bare word. This refuses prose, markup and JSON inside a shell's quotes.
_FORM_FIELD = re.compile(r"""(?!')[^="<>{}`\r\n]*+=.*|[^\s"'<>{}`]*""", re.DOTALL)
_ASCII_RUN = re.compile("[\\x00-\\x7f]+")


class Content(Struct, frozen=True):
    """The payload of a webhook's body, or the reason why the body is refused."""

    payload: Any = None
    error: Refusal | None = None
    # Whether a NUL or a lone surrogate, which the databases cannot store, was replaced by U+FFFD.
    is_repaired: bool = False
    # For a signed body that was read outside the transaction: the signature that was fed it.
    signature: Signature | None = None


def size_limit(limits: Limits, *, is_signed: bool) -> tuple[int, str]:
    """The most bytes in a webhook's body, and the name of that limit."""
    if is_signed and limits.signed_body_bytes > limits.body_bytes:
        return limits.signed_body_bytes, "signed_body_bytes"
    return limits.body_bytes, "body_bytes"


def require_size(size: int, limits: Limits, *, is_signed: bool) -> None:
    most, name = size_limit(limits, is_signed=is_signed)
    if size > most:
        raise TooLarge(f"the body is over {most} bytes, which is the limit ({name})")


def read_content(
    headers: Mapping[str, str], body: bytes, limits: Limits, *, is_signed: bool = False
) -> Content:
    """JSON or a form. The error for anything else is `invalid_json` or `invalid_form`."""
    try:
        require_size(len(body), limits, is_signed=is_signed)
        _require_few_values(body, limits)
        return _read_content(body, headers.get("content-type", ""), limits)
    except (Invalid, TooLarge) as error:
        return Content(error=error)


def read_json(body: bytes, content_type: str, limits: Limits) -> Any:
    """No body at all is an empty object. Raises Invalid (`invalid_json`)."""
    return parse_unambiguous_json(_json_text(body, content_type), limits)


def _require_few_values(body: bytes, limits: Limits) -> None:
    """A value takes far more memory than its text, so a large body must be mostly text."""
    most = limits.body_bytes
    if len(body) > most and sum(map(body.count, _VALUE_MARKS)) > most:
        raise TooLarge(f"the body may hold over {most} values, which is the limit (body_bytes)")


def _read_content(body: bytes, content_type: str, limits: Limits) -> Content:
    if FORM_TYPE.removeprefix("application/") in content_type.lower():
        text = _decode(body, content_type, "the body", "invalid_form")
        # `curl -d` labels everything a form, JSON included.
        if "=" in text and not _JSON_START.match(text):
            return _read_form(text, content_type, limits)
    return _repaired_json(_json_text(body, content_type), limits)


def _json_text(body: bytes, content_type: str) -> str:
    text = _decode(body, content_type, "the body", "invalid_json")
    return text if text.strip() else "{}"


def _repaired_json(text: str, limits: Limits) -> Content:
    try:
        return Content(parse_unambiguous_json(text, limits))
    except Invalid:
        if (repaired := repair_json(text)) == text:
            raise
    return Content(parse_unambiguous_json(repaired, limits), is_repaired=True)


def kept_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """The headers that are safe to store and show, with `_` for `-`."""
    return {
        repair_text(name).replace("-", "_"): repair_text(value)
        for name, value in headers.items()
        if not is_credential(name)
    }


def _decode(
    data: bytes, content_type: str, what: str, code: str, encoding: str | None = None
) -> str:
    """The label is tried only if the bytes are not UTF-8, which many clients call ISO-8859-1."""
    encoding = encoding or json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        place = f"byte {len(data) - len(error.object) + error.start + 1} of {what}"
    declared = declared_charset(content_type) if encoding == "utf-8" else None
    if declared and declared.name.startswith(("iso-8859-", "windows-")):
        encoding = declared.name
        with suppress(UnicodeDecodeError):
            return str(declared.codec_info.decode(data)[0])
    raise Invalid(
        f"{place} is not {encoding.upper().removesuffix('-SIG')}; send UTF-8, or name the charset"
        " (iso-8859-N or windows-125N) in Content-Type",
        code=code,
    )


def _read_form(text: str, content_type: str, limits: Limits) -> Content:
    if text.count("&") >= _FORM_FIELDS:
        raise Invalid(f"a form has at most {_FORM_FIELDS} fields", code="invalid_form")
    values: dict[str, list[str]] = {}
    is_repaired = False
    # An encoder escapes the spaces in a value, so outer white space came from an editor or a shell.
    for number, field in enumerate(text.strip(" \t\r\n").split("&"), 1):
        what = f"field {number} of the form"
        if not _FORM_FIELD.fullmatch(field):
            raise Invalid(
                f"{what} is not name=value; percent-encode the form, or send JSON",
                code="invalid_form",
            )
        if field:
            name, value = (
                _unescape(part, content_type, what) for part in field.partition("=")[::2]
            )
            is_repaired |= "\0" in name or "\0" in value
            values.setdefault(repair_text(name), []).append(repair_text(value))
    form = {name: given[0] if len(given) == 1 else given for name, given in values.items()}
    # GitHub and Slack send JSON as a form's only field.
    only = form.get("payload") if len(form) == 1 else None
    if isinstance(only, str) and only.lstrip().startswith("{"):
        content = _repaired_json(only, limits)
        return replace(content, is_repaired=is_repaired or content.is_repaired)
    return Content(form, is_repaired=is_repaired)


def _unescape(part: str, content_type: str, what: str) -> str:
    def decode(escapes: re.Match[str]) -> str:
        return _decode(unquote_to_bytes(escapes[0]), content_type, what, "invalid_form", "utf-8")

    return _ASCII_RUN.sub(decode, part.replace("+", " "))
