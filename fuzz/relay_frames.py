"""What a client sends to the relay, and what a host sends to the bot, is read or is refused.

Each input is tried as a frame, a filter, an event, a NIP-98 header and a host's answer. Whatever
reads as an event is signed as well, so that the checks behind the signature are reached.
"""

import base64
import json
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

import msgspec

from interlock.errors import InterlockError
from interlock.formats.jsontext import require_clean
from interlock.hosts.buzz import client, events
from interlock.limits import DEFAULT_LIMITS
from interlock.nostr import tags
from interlock.nostr.auth import verify_http_auth, verify_socket_auth
from interlock.nostr.event import Event, sign_event
from interlock.nostr.keys import Keys, read_public_key
from interlock.relay import writes
from interlock.relay.filters import read_filters
from interlock.relay.transport import frames
from interlock.relay.transport.peer import frame
from interlock.relay.transport.refusals import explain

_KEYS = Keys(sha256(b"fuzz").digest())
_URL, _NOW = "http://relay.test/query", 1_800_000_000
_CHANNEL = "00000000-0000-0000-0000-000000000001"
_EVENTS = [
    sign_event(_KEYS, kind, its_tags, content, _NOW)
    for kind, its_tags, content in [
        (9, [["h", _CHANNEL], ["e", "a" * 64, "", "reply"]], "hello"),
        (0, [], '{"display_name": "Ann"}'),
        (22242, [["relay", "ws://relay.test:80/query"], ["challenge", "c"]], ""),
        (27235, [["u", "http://[::1]:80/query"], ["method", "POST"], ["payload", "0"]], ""),
        (39000, [["d", _CHANNEL], ["name", "ops"], ["topic", "t"], ["private"]], ""),
    ]
]
_FILTER = {"kinds": [9], "#h": [_CHANNEL], "#t": ["x"], "until": 5, "search": "a b", "limit": 1}

SEEDS = [
    *map(msgspec.json.encode, _EVENTS),
    frame("EVENT", _EVENTS[0]),
    frame("REQ", "s", _FILTER, {"ids": ["a" * 64], "until": 1, "before_id": "b" * 64}),
    frame({"feed_types": ["mentions"], "authors": []}),
    b'{"error": "rate-limited: retry in 3s"}',
    b'["EVENT", {"id": "a", "content": "\\ud83d"}]',
]
WORDS = ["\\u0000", "\\ud800", "\\udc00", "1e999", "18446744073709551617", "null", "[]", "{}"]


def check(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    _refusable(_as_frame, data)
    _refusable(lambda: _as_filters(frames.filter_list(data)))
    _refusable(lambda: _as_event(frames.event(data)))
    _refusable(verify_http_auth, f"Nostr {text}", _URL, "POST", b"", _NOW)
    _refusable(read_public_key, text, "a key")
    frame(frames.salvage(data))
    assert _is_storable([reason := client._reason(data)])
    assert 1 <= client._asked_pause(text, reason) <= 60
    assert client.verified_event(msgspec.Raw(data)) in (None, *_EVENTS)


def _refusable(function: Callable[..., object], *args: Any) -> None:
    """A refusal must itself be fit to send."""
    try:
        function(*args)
    except InterlockError as error:
        frame("NOTICE", explain(error)[0])


def _as_frame(data: bytes) -> None:
    verb, (first, *rest) = frames.split(data)
    if verb == "EVENT":
        frame("OK", frames.event_id(first))
        _as_event(frames.event(first))
    else:
        frame("CLOSED", frames.subscription_id(first))
        _as_filters(list(map(frames.filter_object, rest)))


def _as_filters(given: list[Any]) -> None:
    for wanted in read_filters(given, _KEYS.public, DEFAULT_LIMITS):
        wanted.matches(_EVENTS[0], _CHANNEL)
        values = [value for each in wanted.tags.values() for value in each]
        texts = [*wanted.tags, *values, *wanted.words, *(wanted.channels or ())]
        assert _is_storable(texts)
        numbers = [wanted.since, wanted.until, wanted.limit or 0, *(wanted.kinds or ())]
        assert all(0 <= number < 2**63 for number in numbers)


def _as_event(given: Event) -> None:
    event = sign_event(_KEYS, given.kind, given.tags, given.content, given.created_at)
    fields = [0, event.pubkey, event.created_at, event.kind, event.tags, event.content]
    written = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
    assert event.id == sha256(written.encode()).hexdigest()
    header = "Nostr " + base64.b64encode(msgspec.json.encode(event)).decode()
    _refusable(verify_http_auth, header, _URL, "POST", b"", _NOW)
    _refusable(verify_socket_auth, event, "c", _URL, _NOW)
    _refusable(writes.check_event, event, _KEYS.public, DEFAULT_LIMITS)
    for read in (tags.channel_of, tags.target_of, tags.thread_of):
        _refusable(read, event)
    channel, found = events.read_channel(event), events.read_event(event, _CHANNEL, _KEYS.public)
    stored = [channel.name, channel.topic, events.read_profile(event).name]
    stored += events.read_roster(event).roles
    stored += [getattr(found, name, None) or "" for name in ("author", "parent", "root")]
    assert _is_storable(stored)


def _is_storable(texts: list[str]) -> bool:
    with suppress(InterlockError):
        require_clean("".join(texts), "text")
        return True
    return False
