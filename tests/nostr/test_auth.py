import base64
import os

import msgspec
import pytest

from interlock.errors import Unauthenticated
from interlock.nostr.auth import http_auth_header, verify_http_auth
from interlock.nostr.event import sign_event
from interlock.nostr.keys import Keys

KEYS = Keys(os.urandom(32))
REQUEST = {
    "url": "https://relay.test/events?a=1",
    "method": "POST",
    "body": b"{}",
    "now_seconds": 1000,
}
TAGS = [["u", REQUEST["url"]], ["method", "POST"]]


def header_of(event):
    return "Nostr " + base64.b64encode(msgspec.json.encode(event)).decode()


@pytest.mark.parametrize(
    "change", [{}, {"now_seconds": 1060}, {"url": "https://RELAY.test:443/events?a=1"}]
)
def test_a_header_vouches_for_its_own_request(change):
    header = http_auth_header(KEYS, **REQUEST)
    assert verify_http_auth(header, **REQUEST | change).pubkey == KEYS.public


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"url": "https://relay.test/events?a=2"}, "URL"),
        ({"url": "https://other.test/events?a=1"}, "URL"),
        ({"method": "PUT"}, "method"),
        ({"body": b""}, "payload"),
        ({"now_seconds": 1061}, "clock"),
        ({"now_seconds": 939}, "clock"),
    ],
)
def test_a_header_vouches_for_no_other_request(change, cause):
    with pytest.raises(Unauthenticated, match=cause):
        verify_http_auth(http_auth_header(KEYS, **REQUEST), **REQUEST | change)


def test_two_headers_for_one_request_have_different_ids():
    ids = {verify_http_auth(http_auth_header(KEYS, **REQUEST), **REQUEST).id for _ in range(2)}
    assert len(ids) == 2


def test_only_a_signed_event_of_the_right_kind_counts():
    event = sign_event(KEYS, 27235, TAGS, "", 1000)
    assert verify_http_auth(header_of(event), **REQUEST) == event
    with pytest.raises(Unauthenticated, match="signature"):
        verify_http_auth(header_of(msgspec.structs.replace(event, sig="0" * 128)), **REQUEST)
    with pytest.raises(Unauthenticated, match="kind"):
        verify_http_auth(header_of(sign_event(KEYS, 9, TAGS, "", 1000)), **REQUEST)


@pytest.mark.parametrize(
    "header", ["", "Bearer x", "Nostr", "Nostr é", "Nostr !!", "Nostr /w==", header_of({"id": 1})]
)
def test_junk_is_refused(header):
    with pytest.raises(Unauthenticated):
        verify_http_auth(header, **REQUEST)
