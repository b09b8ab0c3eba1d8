import json
import os
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ec import SECP256K1, EllipticCurvePublicKey
from msgspec.structs import replace

from interlock.core.authority import is_key
from interlock.errors import Invalid
from interlock.nostr.event import sign_event, tag_value, verify_event
from interlock.nostr.keys import Keys, verify
from interlock.nostr.kinds import Kind
from interlock.store.members import new_member_id

SECRET = sha256(b"a test key").digest()
KEYS = Keys(SECRET)
DIGEST = sha256(b"a message").digest()


def test_a_malformed_key_or_signature_does_not_verify():
    signature = KEYS.sign(DIGEST)
    for key in ("", "zz" * 32, "ff" * 32, "02" + KEYS.public, KEYS.public.upper()):
        assert not verify(key, DIGEST, signature)
    assert not verify(KEYS.public, DIGEST, signature[:-1])
    assert not is_key(KEYS.public + "\n")


@pytest.mark.parametrize("secret", [b"short", bytes(32), b"\xff" * 32])
def test_an_impossible_secret_is_refused(secret):
    with pytest.raises(Invalid, match="32 bytes"):
        Keys(secret)


def test_the_id_is_the_hash_of_compact_json_in_utf8():
    text = "".join(map(chr, range(256))) + "\u2028👍</>"
    event = sign_event(KEYS, Kind.MESSAGE, [["t", text]], text, 5)
    fields = [0, KEYS.public, 5, 9, [["t", text]], text]
    serialised = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
    assert event.id == sha256(serialised.encode()).hexdigest()
    assert verify_event(event)


@pytest.mark.parametrize(
    "change",
    [
        {"content": "no"},
        {"content": "\ud800"},
        {"kind": 7},
        {"created_at": 6},
        {"tags": []},
        {"pubkey": Keys(os.urandom(32)).public},
        {"id": "0" * 64},
        {"sig": "0" * 128},
        {"sig": "junk"},
    ],
)
def test_a_changed_event_does_not_verify(change):
    assert not verify_event(replace(sign_event(KEYS, 9, [["h", "c"]], "yes", 5), **change))


def test_a_lone_surrogate_cannot_be_signed():
    with pytest.raises(Invalid, match="surrogate"):
        sign_event(KEYS, 9, [], "\ud800", 5)


def test_the_first_tag_with_a_value_is_read():
    assert tag_value([[], ["h"], ["h", "one"], ["h", "two"]], "h") == "one"
    assert tag_value([["h", "one"]], "p") is None


def test_an_id_that_is_made_without_a_signer_is_a_valid_public_key():
    for _ in range(20):
        EllipticCurvePublicKey.from_encoded_point(
            SECP256K1(), bytes.fromhex("02" + new_member_id())
        )
