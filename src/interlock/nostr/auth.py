"""Signed events that prove who a client is: NIP-98 for a request, and NIP-42 for a WebSocket."""

import base64
import re
import secrets
from hashlib import sha256
from urllib.parse import urlsplit

import msgspec

from interlock.errors import Unauthenticated
from interlock.nostr.event import Event, sign_event, tag_value, verify_event
from interlock.nostr.keys import Keys
from interlock.nostr.kinds import Kind

WINDOW_SECONDS = 60
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def http_auth_header(
    keys: Keys, url: str, method: str, body: bytes | None, now_seconds: int
) -> str:
    """Make the `Authorization` value for one request. It has a nonce, since it works only once."""
    tags = [["u", url], ["method", method.upper()], ["nonce", secrets.token_hex(16)]]
    if body:
        tags.append(["payload", sha256(body).hexdigest()])
    event = sign_event(keys, Kind.HTTP_AUTH, tags, "", now_seconds)
    return "Nostr " + base64.b64encode(msgspec.json.encode(event)).decode()


def verify_http_auth(
    header: str, url: str, method: str, body: bytes | None, now_seconds: int
) -> Event:
    """Return the event that authorizes this request, or raise Unauthenticated with the cause.

    The body is checked only if the event has a `payload` tag. The caller must refuse an id
    that it has seen within twice `WINDOW_SECONDS`.
    """
    event, mismatch = _decode(header), None
    payload = tag_value(event.tags, "payload")
    if not _same_url(tag_value(event.tags, "u") or "", url):
        mismatch = "names another URL; its `u` tag must be the whole URL, with the query"
    elif (tag_value(event.tags, "method") or "").upper() != method.upper():
        mismatch = f"names another method; its `method` tag must be {method.upper()}"
    elif payload is not None and payload.lower() != sha256(body or b"").hexdigest():
        mismatch = "has a `payload` tag that is not the SHA-256 of the body"
    if problem := _problem(event, Kind.HTTP_AUTH, now_seconds, mismatch):
        raise Unauthenticated(f"the authorization event {problem}")
    return event


def verify_socket_auth(event: Event, challenge: str, url: str, now_seconds: int) -> None:
    """Raises Unauthenticated with the cause. `url` is the relay's own, as http or https."""
    named, mismatch = re.sub("(?i)^ws", "http", tag_value(event.tags, "relay") or ""), None
    if tag_value(event.tags, "challenge") != challenge:
        mismatch = "does not have this connection's challenge"
    elif not _same_url(named.rstrip("/"), url.rstrip("/")):
        mismatch = f"must have a `relay` tag of {re.sub('^http', 'ws', url.rstrip('/'))}"
    if problem := _problem(event, Kind.SOCKET_AUTH, now_seconds, mismatch):
        raise Unauthenticated(f"the AUTH event {problem}")


def _problem(event: Event, kind: Kind, now_seconds: int, mismatch: str | None) -> str | None:
    """`mismatch` says what is wrong with the tags. The signature costs most, so it comes last."""
    if event.kind != kind:
        return f"is of kind {event.kind}, not {kind.value}"
    if abs(event.created_at - now_seconds) > WINDOW_SECONDS:
        return f"was not made within {WINDOW_SECONDS} s of now; check the clock"
    return mismatch or (None if verify_event(event) else "has a wrong id or signature")


def _decode(header: str) -> Event:
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "nostr":
        raise Unauthenticated('the Authorization header does not start with "Nostr "')
    try:
        padded = token.strip().rstrip("=")
        padded += "=" * (-len(padded) % 4)
        return msgspec.json.decode(base64.b64decode(padded, validate=True), type=Event)
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise Unauthenticated("the authorization event is not a Nostr event in base64") from None


def _same_url(signed: str, actual: str) -> bool:
    try:
        return signed == actual or _url_parts(signed) == _url_parts(actual)
    except ValueError:
        return False


def _url_parts(url: str) -> tuple[str, str, str, str]:
    parts = urlsplit(url)
    host = parts.netloc.lower().removesuffix(_DEFAULT_PORTS.get(parts.scheme, ""))
    return parts.scheme, host, parts.path or "/", parts.query
