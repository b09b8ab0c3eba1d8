"""NIP-42: a signed answer to the challenge that a relay opens a WebSocket with."""

import re

from interlock.errors import Unauthenticated
from interlock.nostr.event import Event, tag_value, verify_event
from interlock.nostr.http_auth import WINDOW_SECONDS, same_url
from interlock.nostr.kinds import Kind


def verify_socket_auth(event: Event, challenge: str, url: str, now_seconds: int) -> None:
    """Raises Unauthenticated with the cause. `url` is the relay's own, as http or https."""
    if event.kind != Kind.SOCKET_AUTH:
        raise _refusal(f"is of kind {event.kind}, not {Kind.SOCKET_AUTH.value}")
    if abs(event.created_at - now_seconds) > WINDOW_SECONDS:
        raise _refusal(f"was not made within {WINDOW_SECONDS} s of now; check the clock")
    if tag_value(event.tags, "challenge") != challenge:
        raise _refusal("does not have this connection's challenge")
    named = re.sub("(?i)^ws", "http", tag_value(event.tags, "relay") or "")
    if not same_url(named.rstrip("/"), url.rstrip("/")):
        raise _refusal(f"must have a `relay` tag of {re.sub('^http', 'ws', url.rstrip('/'))}")
    if not verify_event(event):
        raise _refusal("has a wrong id or signature")


def _refusal(problem: str) -> Unauthenticated:
    return Unauthenticated(f"the AUTH event {problem}")
