"""An incoming webhook's body and headers, as a workflow sees them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from interlock.definition.headers import is_credential
from interlock.definition.jsontext import parse_json, repair_text, require_clean
from interlock.errors import Invalid
from interlock.limits import Limits

_FORM_FIELDS = 1000


def read_payload(headers: Mapping[str, str], body: bytes, limits: Limits) -> Any:
    """JSON or a form. Raises Invalid (`invalid_json`, `invalid_form`) for anything else."""
    if not body.strip():
        return {}
    is_form = "x-www-form-urlencoded" in headers.get("content-type", "").lower()
    # `curl -d` labels everything a form, JSON included.
    if is_form and body.lstrip().removeprefix(b"\xef\xbb\xbf")[:1] not in (b"{", b"["):
        return _read_form(body, limits)
    return parse_json(body, limits)


def kept_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """The headers that are safe to store and show, with `_` for `-`."""
    return {
        repair_text(name).replace("-", "_"): repair_text(value)
        for name, value in headers.items()
        if not is_credential(name)
    }


def _read_form(body: bytes, limits: Limits) -> Any:
    try:
        pairs = parse_qsl(
            body.decode().rstrip("\r\n"), True, errors="strict", max_num_fields=_FORM_FIELDS
        )
    except UnicodeDecodeError:
        raise Invalid("the form is not UTF-8", code="invalid_form") from None
    except ValueError:
        raise Invalid(f"a form has at most {_FORM_FIELDS} fields", code="invalid_form") from None
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        require_clean(name + value, "the form")
        values.setdefault(name, []).append(value)
    # GitHub and Slack send JSON as a form's only field.
    if len(pairs) == 1 and pairs[0][0] == "payload" and pairs[0][1].lstrip().startswith("{"):
        with suppress(Invalid):
            return parse_json(pairs[0][1], limits)
    return {name: given[0] if len(given) == 1 else given for name, given in values.items()}
