"""Parses what clients send. Malformed input always raises Invalid, and no other error."""

from typing import Any, TypeVar

import msgspec

from interlock.errors import Invalid
from interlock.formats.jsontext import parse_json
from interlock.nostr.event import Event

SUBSCRIPTION_ID_LENGTH = 256

T = TypeVar("T")


class _Named(msgspec.Struct):
    id: str


def split(data: bytes | str) -> tuple[str, list[msgspec.Raw]]:
    """Return a frame's verb and its other parts, of which there is at least one."""
    parts = _decode(data, list[msgspec.Raw], "a frame must be a JSON array")
    if len(parts) < 2:
        raise Invalid("a frame needs a verb and at least one more part")
    return _decode(parts[0], str, "a frame must start with a verb"), parts[1:]


def event(data: bytes | msgspec.Raw) -> Event:
    return _decode(data, Event, "that is not a Nostr event")


def event_id(data: msgspec.Raw) -> str:
    """Return the id even of a malformed event, since its sender waits for an OK with that id."""
    return _decode(data, _Named, "that is not a Nostr event").id[:64]


def subscription_id(data: msgspec.Raw) -> str:
    name = _decode(data, str, "a subscription's id must be a string")
    if not 0 < len(name) <= SUBSCRIPTION_ID_LENGTH:
        raise Invalid(f"a subscription's id has 1 to {SUBSCRIPTION_ID_LENGTH} characters")
    return name


def filter_object(data: msgspec.Raw) -> dict[str, Any]:
    return _decode(data, dict[str, Any], "a filter must be a JSON object")


def filter_list(data: bytes) -> list[Any]:
    return _decode(data, list[Any], "the body must be a JSON array of filters")


def salvage(data: bytes | str) -> Any:
    """Parse a refused frame with U+FFFD in place of bad characters, or return None."""
    try:
        return parse_json(data, repair=True)
    except Invalid:
        return None


def _decode(data: bytes | str | msgspec.Raw, kind: type[T], problem: str) -> T:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        cause = str(error)[:200]
        if not isinstance(error, msgspec.ValidationError):
            # msgspec calls half of a surrogate pair "truncated". This raises a clearer error.
            parse_json(data if isinstance(data, str) else bytes(data))
        raise Invalid(f"{problem} ({cause})", code="malformed") from None
