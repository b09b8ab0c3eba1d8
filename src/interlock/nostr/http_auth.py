"""NIP-98: an `Authorization` header that holds a signed event describing the request."""

import base64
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
    event = _decode(header)
    if event.kind != Kind.HTTP_AUTH:
        raise _refusal(f"is of kind {event.kind}, not {Kind.HTTP_AUTH.value}")
    if abs(event.created_at - now_seconds) > WINDOW_SECONDS:
        raise _refusal(f"was not made within {WINDOW_SECONDS} s of now; check the clock")
    if not same_url(tag_value(event.tags, "u") or "", url):
        raise _refusal("names another URL; its `u` tag must be the whole URL, with the query")
    if (tag_value(event.tags, "method") or "").upper() != method.upper():
        raise _refusal(f"names another method; its `method` tag must be {method.upper()}")
    payload = tag_value(event.tags, "payload")
    if payload is not None and payload.lower() != sha256(body or b"").hexdigest():
        raise _refusal("has a `payload` tag that is not the SHA-256 of the body")
    if not verify_event(event):
        raise _refusal("has a wrong id or signature")
    return event


def _decode(header: str) -> Event:
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "nostr":
        raise Unauthenticated('the Authorization header does not start with "Nostr "')
    try:
        padded = token.strip().rstrip("=")
        padded += "=" * (-len(padded) % 4)
        return msgspec.json.decode(base64.b64decode(padded, validate=True), type=Event)
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise _refusal("is not a Nostr event in base64") from None


def same_url(signed: str, actual: str) -> bool:
    try:
        return signed == actual or _url_parts(signed) == _url_parts(actual)
    except ValueError:
        return False


def _url_parts(url: str) -> tuple[str, str, str, str]:
    parts = urlsplit(url)
    host = parts.netloc.lower().removesuffix(_DEFAULT_PORTS.get(parts.scheme, ""))
    return parts.scheme, host, parts.path or "/", parts.query


def _refusal(problem: str) -> Unauthenticated:
    return Unauthenticated(f"the authorization event {problem}")
