"""What the tags of Buzz's events mean. A tag that is absent or malformed raises Invalid."""

import re

from interlock.core.authority import is_key
from interlock.errors import Invalid
from interlock.nostr.event import Event, tag_values

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def is_uuid(text: str) -> bool:
    return _UUID.fullmatch(text) is not None


def as_uuid(text: str, what: str) -> str:
    if not is_uuid(text := text.lower()):
        raise Invalid(f"{what} must be a UUID", code="invalid_id")
    return text


def as_hex(text: str, what: str) -> str:
    if not is_key(text := text.lower()):
        raise Invalid(f"{what} must be 64 hex digits", code="invalid_tag")
    return text


def only(event: Event, name: str) -> str:
    """The value of a tag that must be there, and must not be there with two values."""
    values = set(tag_values(event.tags, name))
    if len(values) != 1:
        raise Invalid(f"kind {event.kind} needs exactly one `{name}` tag", code="invalid_tag")
    return values.pop()


def channel_of(event: Event) -> str:
    return as_uuid(only(event, "h"), "the `h` tag")


def target_of(reaction: Event) -> str:
    targets = tag_values(reaction.tags, "e")
    if not targets:
        raise Invalid("a reaction needs an `e` tag that names its message", code="invalid_tag")
    return as_hex(targets[-1], "the `e` tag")


def thread_of(event: Event) -> tuple[str | None, str | None]:
    """The ids marked `root` and `reply`. Without the latter, the event is no reply."""
    marked = {
        tag[3]: as_hex(tag[1], f"the `{tag[3]}` tag")
        for tag in event.tags
        if len(tag) > 3 and tag[0] == "e" and tag[3] in ("root", "reply")
    }
    return marked.get("root"), marked.get("reply")
