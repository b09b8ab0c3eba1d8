"""BIP-340, checked by a second library: coincurve."""

import json
from hashlib import sha256

import pytest

from interlock.nostr.keys import Keys, verify

coincurve = pytest.importorskip("coincurve", reason="coincurve has no wheel for this Python")

FIELD = 2**256 - 2**32 - 977
ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
EVERYTHING = """
name: Everything
trigger: {on: manual}
steps: [{id: gate, action: request_approval, from: Bob, message: "Ship \\u0001 \\" ✨\\n"}]
"""


def test_both_libraries_agree_on_keys_of_either_parity_and_on_spoilt_signatures():
    parities = set()
    for number in range(32):
        secret, digest = sha256(b"key %d" % number).digest(), sha256(b"%d" % number).digest()
        ours, theirs = Keys(secret), coincurve.PrivateKey(secret)
        assert theirs.public_key_xonly.format().hex() == ours.public
        parities.add(theirs.public_key.format()[0])
        assert theirs.public_key_xonly.verify(ours.sign(digest), digest)
        signature = theirs.sign_schnorr(digest)
        assert verify(ours.public, digest, signature)
        r, s = signature[:32], signature[32:]
        negated = (ORDER - int.from_bytes(s)).to_bytes(32)
        for spoilt in (r + negated, r + ORDER.to_bytes(32), FIELD.to_bytes(32) + s, bytes(32) + s):
            assert not theirs.public_key_xonly.verify(spoilt, digest)
            assert not verify(ours.public, digest, spoilt)
    assert parities == {2, 3}


async def test_every_kind_that_the_relay_signs_verifies_with_the_other_library(site, ann, bob):
    workflow = await ann.rest(f"POST /channels/{site.general}/workflows", EVERYTHING)
    await ann.command(46020, ("d", workflow["id"]))
    kinds = [9, 30620, 39000, 39001, 39002, 40099, 44100, 46001, 46002, 46010]
    events = await bob.query({"kinds": kinds, "#h": [site.general]})
    assert {event["kind"] for event in events} == set(kinds)
    for event in events:
        fields = [0, *(event[name] for name in ("pubkey", "created_at", "kind", "tags", "content"))]
        digest = sha256(json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode())
        assert (event["id"], event["pubkey"]) == (digest.hexdigest(), site.key)
        key = coincurve.PublicKeyXOnly(bytes.fromhex(site.key))
        assert key.verify(bytes.fromhex(event["sig"]), digest.digest())
