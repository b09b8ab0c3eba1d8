"""Signed events, as NIP-01 defines them."""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from interlock.errors import Invalid
from interlock.nostr.keys import Keys, verify
from interlock.nostr.kinds import Kind

_SIGNATURE = re.compile("[0-9a-f]{128}")


class Event(msgspec.Struct, frozen=True):
    id: str
    pubkey: str
    created_at: int  # Unix seconds
    kind: int
    tags: list[list[str]]
    content: str
    sig: str

    @property
    def columns(self) -> tuple[str, str, int, int, list[list[str]], str, str]:
        """The fields, in the order of the first columns of a stored relay event."""
        return self.id, self.pubkey, self.created_at, self.kind, self.tags, self.content, self.sig


class Envelope(msgspec.Struct, frozen=True, omit_defaults=True):
    """The parts of a signed event that a stored chat event has no columns for."""

    pubkey: str
    sig: str
    tags: list[list[str]]
    # The signed content, if it differs from the stored content.
    content: str | None = None
    # Set in the key of a post to a host, which may be signed again with a later time.
    created_at: int | None = None


read_envelope = msgspec.json.Decoder(Envelope).decode


def envelope_of(event: Event, stored_content: str) -> str:
    """The text that a Nostr host keeps as the `host_data` of a chat event."""
    content = None if event.content == stored_content else event.content
    return msgspec.json.encode(Envelope(event.pubkey, event.sig, event.tags, content)).decode()


def from_envelope(envelope: str, id: str, created_at: int, kind: int, stored_content: str) -> Event:
    parts = read_envelope(envelope)
    content = stored_content if parts.content is None else parts.content
    return Event(id, parts.pubkey, created_at, int(kind), parts.tags, content, parts.sig)


def sign_event(
    keys: Keys, kind: int, tags: list[list[str]], content: str, created_at_seconds: int
) -> Event:
    """Raises Invalid (`invalid_text`) for a lone surrogate, which UTF-8 cannot hold."""
    try:
        event = unsigned_event(keys.public, kind, tags, content, created_at_seconds)
    except UnicodeEncodeError:
        raise Invalid(
            "the text holds half of a surrogate pair, which is not a character",
            code="invalid_text",
        ) from None
    return replace(event, sig=keys.sign(bytes.fromhex(event.id)).hex())


def unsigned_event(
    pubkey: str, kind: int, tags: list[list[str]], content: str, created_at_seconds: int
) -> Event:
    """Make an event that has its id but no signature, which costs far less than signing."""
    digest = _digest(pubkey, created_at_seconds, int(kind), tags, content)
    return Event(digest.hex(), pubkey, created_at_seconds, int(kind), tags, content, "")


def verify_event(event: Event) -> bool:
    """Whether the id is the hash of the event and its author signed that hash."""
    try:
        digest = _digest(event.pubkey, event.created_at, event.kind, event.tags, event.content)
    except UnicodeEncodeError:
        return False
    return (
        digest.hex() == event.id
        and _SIGNATURE.fullmatch(event.sig) is not None
        and verify(event.pubkey, digest, bytes.fromhex(event.sig))
    )


def text_of(event: Event) -> str:
    # NIP-25: an empty reaction is a like.
    return event.content or ("+" if event.kind == Kind.REACTION else "")


def tag_value(tags: Iterable[Sequence[str]], name: str) -> str | None:
    """The value of the first tag called `name` that has one."""
    return next((tag[1] for tag in tags if len(tag) > 1 and tag[0] == name), None)


def tag_values(tags: Iterable[Sequence[str]], name: str) -> list[str]:
    return [tag[1] for tag in tags if len(tag) > 1 and tag[0] == name]


def _digest(pubkey: str, created_at: int, kind: int, tags: list[list[str]], content: str) -> bytes:
    # Control characters without a short escape become \u00XX. NIP-01's text leaves them raw,
    # but that is not JSON, and the Rust and JavaScript libraries both hash the escaped form.
    return sha256(msgspec.json.encode((0, pubkey, created_at, kind, tags, content))).digest()
